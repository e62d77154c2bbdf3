package paths

import (
	"fmt"
	"testing"
)

func TestPatternMatches(t *testing.T) {
	for c, want := range map[[2]string]string{
		{"d/{a}.md", "d/x.y.md"}:         "map[a:x.y]",
		{"d/{a}.md", "d/x/y.md"}:         "map[]",
		{"d/{a}.md", "d/.x.md"}:          "map[]",
		{"{a}/{a}-{b}.md", "x/x-y-z.md"}: "map[a:x b:y-z]",
		{"{a}/{a}.md", "x/y.md"}:         "map[]",
		{"(d)/{a}.md", "(d)/é.md"}:       "map[a:é]",
	} {
		if got, _ := Pattern(c[0]).Matcher()(c[1]); fmt.Sprint(got) != want {
			t.Errorf("%q: got %v", c, got)
		}
	}
	for _, bad := range []Pattern{"{a", "a}", "}a{", "{}", "{A}", "{a}{b}", "{a/b}", "../{a}", ".git/{a}", "*/{a}"} {
		if bad.Check() == nil {
			t.Errorf("%s passes", bad)
		}
	}
}

func TestOverlap(t *testing.T) {
	for c, want := range map[[2]string]bool{
		{"src", "src/a.go"}:           true,
		{"./src/", "src/**/*.go"}:     true,
		{"src", "**/*.go"}:            true,
		{"v1.2", "v1.2/a"}:            true,
		{".", "a"}:                    true,
		{"a*.go", "*b.go"}:            true,
		{"*.{go,md}", "a.md"}:         true,
		{"[ab].go", "a.go"}:           true,
		{"app/[id]/a.ts", "app/[id]"}: true,
		{`src\a`, "src/a"}:            true,
		{"src", "src2"}:               false,
		{"**/*.go", "**/*.md"}:        false,
		{"**/*.go", "README.md"}:      false,
		{"src/*.go", "src/a/b.go"}:    false,
		{"[!a].go", "a.go"}:           false,
		{"a/**", "b/**"}:              false,
		{"?.go", "ab.go"}:             false,
		{"", "a"}:                     false,
	} {
		free := func(int) bool { return true }
		if Overlap(c[:1], c[1:], free) != want || Overlap(c[1:], c[:1], free) != want {
			t.Errorf("%q: want %t", c, want)
		}
	}
}
