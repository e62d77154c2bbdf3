package ops_test

import (
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/ops/opstest"
	"github.com/kit/kit/plugins/builtin"
)

const spelledSkill = ".agents/skills/plan/"

// writeSpelled makes a kit whose one skill has these files, given as names and texts in turn.
func writeSpelled(w *opstest.World, files ...string) {
	w.Remove("../demo")
	w.Write("../demo/kit.hcl", "kit \"demo\" {\n name = \"Demo\"\n discover = true\n}\n")
	w.Write("../demo/skills/plan/SKILL.md", "---\ndescription: Plans.\n---\nPlan.\n")
	for pair := range slices.Chunk(files, 2) {
		w.Write("../demo/skills/plan/"+pair[0], pair[1])
	}
}

// The two kinds of disk, for activeSpelled.
const ignoresCase, heedsCase = true, false

func activeSpelled(t *testing.T, folding bool, files ...string) *opstest.World {
	w := opstest.OnDisk(t, t.TempDir(), builtin.All()...)
	// The disk of Windows does that by itself.
	if folding && runtime.GOOS != "windows" {
		w.Wrap = opstest.Folding
	}
	writeSpelled(w, files...)
	w.Must(w.Install("../demo"))
	w.Must(w.Activate("codex-local"))
	return w
}

func TestANewSpellingEndsAsAFreshActivationWould(t *testing.T) {
	for name, c := range map[string]struct{ before, after []string }{
		"file":                  {[]string{"Guide.md", "1"}, []string{"guide.md", "1"}},
		"file and text":         {[]string{"Guide.md", "1"}, []string{"guide.md", "2"}},
		"accent":                {[]string{"caf\u00e9.md", "1"}, []string{"cafe\u0301.md", "1"}},
		"folder":                {[]string{"Refs/a", "1", "Refs/b", "1"}, []string{"refs/a", "1", "refs/b", "2"}},
		"folder and its files":  {[]string{"Refs/a", "1", "Refs/Old/a", "1"}, []string{"refs/b", "1"}},
		"each level":            {[]string{"A/B/C", "1"}, []string{"a/b/c", "1"}},
		"file becomes a folder": {[]string{"Refs", "1"}, []string{"refs/a", "1"}},
		"folder becomes a file": {[]string{"Refs/a", "1"}, []string{"refs", "1"}},
	} {
		for _, folding := range []bool{ignoresCase, heedsCase} {
			w := activeSpelled(t, folding, c.before...)
			writeSpelled(w, c.after...)
			w.Must(w.Kit().Update(t.Context(), nil, ops.Options{}))
			if diff := activeSpelled(t, folding, c.after...).Tree(".").Diff(w.Tree(".")); diff != "" {
				t.Errorf("%s, folding %t:\n%s", name, folding, diff)
			}
			if report := w.Must(w.Activate()); report.Changed || len(report.Diagnostics) > 0 {
				t.Errorf("%s, folding %t: the next activation finds work: %v", name, folding, report.Diagnostics)
			}
			w.Must(w.Deactivate())
			if left := w.Tree(".", ".kit"); len(left) > 0 {
				t.Errorf("%s, folding %t: deactivation left:\n%s", name, folding, left)
			}
		}
	}
}

func TestANewSpellingKeepsEditsAndAdditions(t *testing.T) {
	w := activeSpelled(t, ignoresCase, "Refs/Guide.md", "1")
	w.Write(spelledSkill+"Refs/Guide.md", "edited", spelledSkill+"Refs/mine", "added")
	writeSpelled(w, "refs/guide.md", "1")
	w.Must(w.Kit().Update(t.Context(), nil, ops.Options{}))
	tree := w.Tree(spelledSkill)
	if tree["refs/guide.md"].Text != "edited" || tree["refs/mine"].Text != "added" {
		t.Errorf("the skill holds:\n%s", tree)
	}
}

func TestWhereCaseCountsAUsersOtherSpellingStaysTheirs(t *testing.T) {
	w := activeSpelled(t, heedsCase, "Guide.md", "1")
	w.Write(spelledSkill+"guide.md", "1")
	if _, distinct := w.Tree(spelledSkill)["guide.md"]; !distinct {
		t.Skip("this disk ignores case")
	}
	writeSpelled(w, "guide.md", "2")
	_, err := w.Kit().Update(t.Context(), nil, ops.Options{})
	if err == nil || !strings.Contains(err.Error(), "already exists, and kit did not create it") {
		t.Errorf("an update over the user's file returned %v", err)
	}
	writeSpelled(w, "guide.md", "1")
	w.Must(w.Kit().Update(t.Context(), nil, ops.Options{}))
	w.Must(w.Deactivate())
	if left := slices.Collect(maps.Keys(w.Tree(spelledSkill))); !slices.Equal(left, []string{"guide.md"}) {
		t.Errorf("deactivation left %v", left)
	}
}
