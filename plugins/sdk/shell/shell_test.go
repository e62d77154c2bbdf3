package shell

import (
	"slices"
	"strings"
	"testing"
)

func TestCommands(t *testing.T) {
	for line, want := range map[string]string{
		`f() { a b; }; function g { c; }; f`:      "f a,b } function,g c } f",
		`git status`:                              "git,status",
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
	f.Add("\xa0`0")
	f.Fuzz(func(t *testing.T, line string) {
		if commands := Commands(line); len(commands) > len(line) {
			t.Errorf("%d commands in %q", len(commands), line)
		}
	})
}

func hasCommand(commands []Command, words ...string) bool {
	return slices.ContainsFunc(commands, func(c Command) bool { return slices.Equal(c.Words, words) })
}

func TestCommandsOfLinesThatDoNotParse(t *testing.T) {
	const push = `git push "a b"`
	for name, line := range map[string]string{
		"PowerShell":           `if ($x -eq "a") { Get-Item (Join-Path $a b); ` + push + `; }`,
		"half a pipe":          push + ` |`,
		"half a quote":         `git push "a b`,
		"half a substitution":  `echo "$(` + push,
		"a stray bracket":      `) } ; ` + push,
		"PowerShell in quotes": `echo "$(Get-Item (pwd)) ${a b}"; ` + push,
		"a long word":          `echo "` + strings.Repeat("x", 16<<20) + `"; ` + push,
		"quotes in quotes":     `echo "$(Get-Item (pwd); ` + push + `)"`,
		"a bad substitution":   `echo ${a b}; ` + push,
		"bytes that are wrong": "echo \"\xff\"; " + push,
		"deep parentheses":     strings.Repeat("(", 100_000) + push,
		"a long document":      "cat <<END\n" + strings.Repeat("it's long\n", 16<<20/10) + "END\n" + push,
	} {
		if !hasCommand(Commands(line), "git", "push", "a b") {
			t.Errorf("%s hides the command", name)
		}
	}
}

func TestUnreadWordHidesNoCommand(t *testing.T) {
	for name, start := range map[string]string{
		"PowerShell in quotes": `echo "$(Get-Item (pwd)) # a << b`,
		"deep substitutions":   strings.Repeat(`"$(`, 100_000),
	} {
		if !hasCommand(Commands(start+`; git "push"`), "git", "push") {
			t.Errorf("%s hides the command", name)
		}
	}
}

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
