package state_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
)

func read(t *testing.T, text string) (*state.Config, error) {
	top := filepath.FromSlash("/no/repository")
	w := &workspace.Workspace{FS: afero.NewMemMapFs(), Top: top, State: workspace.StateDir}
	if err := afero.WriteFile(w.FS, ".kit/workspace.hcl", []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return state.ReadConfig(w)
}

func conflicted(ours, base, theirs string) string {
	return "<<<<<<< ours\n" + ours + "||||||| base\n" + base + "=======\n" + theirs + ">>>>>>> theirs\n"
}

func TestMergeConflicts(t *testing.T) {
	const (
		a      = "kit \"a\" { source = \"a\" }\n"
		b      = "# Why.\nkit \"b\" { source = \"b\" } # Since.\n"
		otherA = "kit \"a\" { source = \"x\" }\n"
	)
	for name, c := range map[string]struct{ text, want, fault string }{
		"two kits":            {text: conflicted(a, "", b), want: a + "\n" + b},
		"the same kit":        {text: conflicted(a, "", "kit \"a\" {\n  source = \"a\"\n}\n"), want: a},
		"one added, one gone": {text: conflicted(a+b, a, ""), want: b},
		"adapters": {
			text: conflicted("adapters = [\"a\", \"b\"]\n", "adapters = [\"a\"]\n", "adapters = [\"c\"]\n"),
			want: "adapters = [\"b\", \"c\"]\n",
		},
		"two sources":          {text: conflicted(a, "", otherA), fault: `disagree about kit "a"`},
		"changed and removed":  {text: conflicted(otherA, a, ""), fault: `disagree about kit "a"`},
		"another setting":      {text: conflicted(a, "", "requires = \">= 0\"\n"), fault: "disagree about requires"},
		"a comment on its own": {text: conflicted(a, "", "# Mine.\n"), fault: "would lose this comment: # Mine."},
		"a broken side":        {text: conflicted(a, "", "kit {\n"), fault: "not a valid workspace file"},
	} {
		got, err := read(t, c.text)
		says := func(text string) bool { return err != nil && strings.Contains(err.Error(), text) }
		switch {
		case c.fault != "" && (!says(c.fault) || !says("workspace.hcl:1:")):
			t.Errorf("%s: the error is %v, want %q", name, err, c.fault)
		case c.fault == "" && err != nil:
			t.Errorf("%s: %v", name, err)
		case c.fault == "" && string(got.Settled().Text) != c.want:
			t.Errorf("%s gives:\n%s\nwant:\n%s", name, got.Settled().Text, c.want)
		}
	}
}

// FuzzMerge checks that a conflict is refused, or settled with every kit that either side added.
func FuzzMerge(f *testing.F) {
	f.Add(byHand, "# A.\nkit \"a\" { source = \"a\" } /* b\n*/\nadapters = [\"c\"]\n")
	f.Fuzz(func(t *testing.T, ours, theirs string) {
		got, err := read(t, conflicted(ours+"\n", "\n", theirs+"\n"))
		for _, text := range []string{ours, theirs} {
			side, invalid := state.ParseConfig("", []byte(text))
			hasMarkers := strings.Contains(ours+theirs, "=======") || strings.Contains(ours, "|||||||")
			if err != nil || invalid != nil || hasMarkers {
				t.Skip("the property is about valid input")
			}
			for _, spec := range side.Kits {
				if kept := got.Kit(spec.ID); kept == nil || !kept.SameSettings(spec) {
					t.Fatalf("kit %q is lost in:\n%s", spec.ID, got.Settled().Text)
				}
			}
		}
	})
}
