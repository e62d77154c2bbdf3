package ops_test

import (
	"reflect"
	"testing"

	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/ops/opstest"
	"github.com/kit/kit/plugins/sdk"
)

const notesSkill = "../notes/skills/a/SKILL.md"

// linkNotes activates a linked kit, with the no-change cache on.
func linkNotes(t *testing.T, w *opstest.World) {
	w.Write("../program", "one", notesSkill, described("Old."), "../notes/rules/r.md", "Old.",
		"../notes/kit.hcl", "kit \"notes\" {\n name = \"Notes\"\n discover = true\n}\n")
	w.Program = w.Abs("../program")
	w.Must(w.Kit().Install(t.Context(), resolve.Request{Source: "../notes", Link: true}, ops.Options{}))
	w.Must(w.Activate())
}

func TestAnAdapterThatReadsSkillsSeesEachEdit(t *testing.T) {
	project := func(r *sdk.Request, out *sdk.Output) error {
		out.Write("all.md", []byte(r.Skills[0].Body), r.Skills[0].Item)
		return nil
	}
	w := opstest.OnDisk(t, t.TempDir(), opstest.Func{Name: "reader", SkillText: true, Do: project})
	linkNotes(t, w)
	w.Edit(notesSkill, "Old.", "New.")
	w.Must(w.Activate())
	wantFile(t, w, "all.md", "New.\n")
}

func TestAdaptersAreAskedOnlyAfterAChange(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*opstest.World)
		asked  bool
	}{
		"nothing":                 {func(*opstest.World) {}, false},
		"a skill's text":          {func(w *opstest.World) { w.Edit(notesSkill, "Old.", "New.") }, true},
		"a skill's description":   {func(w *opstest.World) { w.Edit(notesSkill, "a thing", "a stunt") }, true},
		"a skill's files":         {func(w *opstest.World) { w.Write("../notes/skills/a/more.md", "More.") }, true},
		"a rule":                  {func(w *opstest.World) { w.Write("../notes/rules/r.md", "New.") }, true},
		"an output":               {func(w *opstest.World) { w.Remove("out/skills/a.txt") }, true},
		"the program":             {func(w *opstest.World) { w.Write("../program", "two") }, true},
		"the adapter's program":   {func(w *opstest.World) { w.Write("../adapter", "new") }, true},
		"another adapter program": {func(w *opstest.World) { w.AdapterProgram = w.Abs("../other") }, true},
	} {
		t.Run(name, func(t *testing.T) {
			calls := 0
			project := func(r *sdk.Request, out *sdk.Output) error {
				calls++
				s, rule := r.Skills[0], r.Rules[0]
				out.Copy("out/skills/a", s.Folder, s.Item)
				out.Write("out/skills/a.txt", []byte(s.Description), s.Item)
				out.Block("RULES.md", rule.Kit, rule.Body, rule.Item)
				out.Lose(rule.Item, "its colour", "there is none")
				return nil
			}
			w := opstest.OnDisk(t, t.TempDir(), opstest.Func{Name: "counted", Do: project})
			w.Write("../adapter", "old", "../other", "old")
			w.AdapterProgram = w.Abs("../adapter")
			linkNotes(t, w)
			test.change(w)

			// A manager without a program has no cache, and so says what is right.
			plain := w.Kit()
			plain.Program = ""
			want := w.Must(plain.Activate(t.Context(), nil, "", ops.Options{DryRun: true}))
			calls = 0
			got := w.Must(w.Activate())
			if (calls > 0) != test.asked {
				t.Errorf("the adapter was asked %d times", calls)
			}
			if !reflect.DeepEqual(got.Files, want.Files) || !reflect.DeepEqual(got.Losses, want.Losses) {
				t.Errorf("got %+v, want %+v", got, want)
			}
			if w.Must(plain.Activate(t.Context(), nil, "", ops.Options{Check: true})).Refused() {
				t.Error("the cache left drift")
			}
		})
	}
}
