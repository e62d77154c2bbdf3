package shell

import (
	"strings"
	"testing"
)

func TestCommands(t *testing.T) {
	for line, want := range map[string]string{
		`git status`: "git,status",
		`A=1 B="x y" git commit -m 'a; b' # c; d`: "git,commit,-m,a; b",
		`cd x && make||echo no; ls | wc &`:        "cd,x make echo,no ls wc",
		"echo \"a $(git log \"x\") b\" `id`":      "git,log,x id echo,a  b",
		`(cd x; ls) 2>&1 >>out <in`:               "cd,x ls >1>out",
		"if true; then a\\ b \\\n c; fi":          "true a b,c fi",
		"cat >f <<'END'\nrm x\nEND\nls":           "cat>f ls",
		`echo "\"" "\x" 'open`:                    `echo,",\x,open`,
	} {
		var got []string
		for _, c := range Commands(line) {
			got = append(got, strings.Join(append([]string{strings.Join(c.Words, ",")}, c.Writes...), ">"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func FuzzCommands(f *testing.F) {
	f.Add("a $(b `c` \"d) <<E\n\\")
	f.Fuzz(func(t *testing.T, line string) {
		if commands := Commands(line); len(commands) > len(line) {
			t.Errorf("%d commands in %q", len(commands), line)
		}
	})
}
