package datafile

import (
	"errors"
	"strings"
	"testing"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
)

func TestTooManyValuesAreRefused(t *testing.T) {
	const file, frontmatter = "the limit for a runtime file is 400000", "the limit for frontmatter is 100000"
	many := func(text string) string { return strings.Repeat(text, limit.Values+1) }
	for _, c := range []struct{ name, text, want string }{
		{"flow.yaml", "a: [" + many("1,") + "]", file},
		{"block.yaml", many("- 1\n"), file},
		{"documents.yaml", many("---\n"), file},
		{"comments.yaml", many("#\n\n") + "a: 1", file},
		{"mappings.yaml", strings.Repeat("- a: 1\n", limit.Values/4), file},
		{"tags.yaml", "%TAG ! " + strings.Repeat("a", 100_000) + "\n---\n" + strings.Repeat("- !a b\n", 1000), file},
		{"json.yaml", "[" + many("1,") + "1]", file},
		{"list.json", "// comment\n[" + many("1,") + "1]", file},
		{"headings.md", many("# a\n"), file},
		{"strict.md", "---\na: [" + many("1,") + "]\n---\n", frontmatter},
		{"behind-a-quote.md", "---\nb: \"\na: [" + many("1,") + "]\n---\n", frontmatter},
		{"loose-list.md", "---\na: [\"" + many("1,") + "]\n---\n", frontmatter},
		{"lines.md", "---\n" + many("\n") + "---\n", "the limit is 400000 lines"},
	} {
		if _, err := Parse(c.name, []byte(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %.200v, want %q", c.name, err, c.want)
		}
	}
}

func TestProseIsOneValue(t *testing.T) {
	prose := strings.Repeat("- a, b: c\n  ", limit.Values+1)
	for name, text := range map[string]string{
		"a.yaml": "a: |\n  " + prose,
		"a.json": `{"a": "` + strings.ReplaceAll(prose, "\n", "") + `"}`,
		"a.md":   "---\na: b\n---\n" + prose,
	} {
		if file, err := Parse(name, []byte(text)); err != nil || file.Values > 5 {
			t.Errorf("%s: %.200v", name, err)
		}
	}
}

func TestRoomIsNoFaultOfTheFile(t *testing.T) {
	if _, err := ParseWithin("a.yaml", []byte("- 1\n- 2\n- 3"), 3); !errors.Is(err, ErrNoRoom) {
		t.Errorf("with room for 3: %v", err)
	}
	if _, err := ParseWithin("a.yaml", []byte("- 1\n- 2\n- 3"), 4); err != nil {
		t.Errorf("with room for 4: %v", err)
	}
}

func TestFaultsAreFewAndShort(t *testing.T) {
	member := `"` + strings.Repeat("k", 5000) + `": 1,`
	_, err := Parse("a.json", []byte("{"+strings.Repeat(member, 300)+"}"))
	faults := diag.From(err)
	if len(faults) != limit.FileFaults+1 || len(faults[0].Summary) > 300 {
		t.Errorf("%d faults: %.400v", len(faults), err)
	}
}
