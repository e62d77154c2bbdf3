package hidden_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/hidden"
)

func TestHiddenTextBelongsToTheItemThatBringsIt(t *testing.T) {
	const override, lone = "one \u202eowt", "pass\u200bword"
	message := strings.Repeat("\U000e0041", 8)
	for _, c := range []struct {
		file, text string
		want       []string
	}{
		{"commands/go.md", lone, []string{"command.go"}},
		{"skills/a/more.md", lone, []string{"skill.a"}},
		{"skills/a/table.csv", override, []string{"skill.a"}},
		{"skills/a/run.py", message, []string{"skill.a"}},
		{"notes/linked.md", override, []string{"skill.a"}},
		{"notes/further.md", override, []string{"skill.a"}},
		{".claude-plugin/plugin.json", `{"name": "demo", "description": "` + override + `"}`,
			[]string{hidden.Description}},
		{".mcp.json", `{"mcpServers": {"s": {"command": "` + override + `"}}}`, []string{"mcp.s"}},
		{"skills/a/run.py", override, nil},
		{"skills/a/table.csv", lone, nil},
		{"skills/a/CHANGELOG.md", override, nil},
		{"README.md", override, nil},
		{"src/app.js", message, nil},
	} {
		texts := map[string]string{
			".claude-plugin/plugin.json": `{"name": "demo"}`,
			"commands/go.md":             "Go.",
			"skills/a/SKILL.md":          "---\nname: a\ndescription: A.\n---\nSee [it](../../notes/linked.md).",
			"notes/linked.md":            "See [more](further.md).",
		}
		texts[c.file] = c.text
		var files []*tree.File
		for name, text := range texts {
			files = append(files, tree.NewFile(name, []byte(text), false))
		}
		content, faults := kit.Validate(tree.New("demo", files...))
		if faults.HasErrors() {
			t.Fatal(faults)
		}
		found := hidden.InKit(content)
		if got := hidden.Addresses(found); !slices.Equal(got, c.want) || len(found) != len(c.want) {
			t.Errorf("%s with %+q: withholds %q, want %q", c.file, c.text, got, c.want)
		} else if len(found) > 0 && found[0].Fault.String() != "demo/"+c.file+":1" {
			t.Errorf("%s: the place is %s", c.file, found[0].Fault.String())
		}
	}
}
