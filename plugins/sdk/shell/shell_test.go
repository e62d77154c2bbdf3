package shell

import "testing"

func TestOpenQuote(t *testing.T) {
	for line, want := range map[string]rune{
		`a 'b' "c" \'`:          0,
		`a "it's `:              '"',
		`a 'say "`:              '\'',
		"# it's\na ":            0,
		`a "$(b `:               0,
		`a "$(b '`:              '\'',
		`a "$(b 'c') `:          '"',
		`a "$(if [ -f '`:        '\'',
		`if exist (a) "`:        '"',
		"a <<END\nit's\nEND\nb": 0,
	} {
		if got := OpenQuote(line); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
