package ops

import (
	"path/filepath"
	"slices"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/state"
)

// linkedSources returns the test for [plan.Want.IsSource]. A linked kit can lie where a client reads,
// as a project's own .cursor/rules does. That client has the item already, and the output must not replace it.
func (d *draft) linkedSources(b *bundle.Bundle) func(name string, items []string) bool {
	w := d.Workspace
	return func(name string, items []string) bool {
		m := b.Member(kitOf(items))
		if m == nil || !m.Spec.Link {
			return false
		}
		inKit, err := filepath.Rel(w.Machine.GitFolder(state.SourceFolder(w, m.Spec.Source)).Dir, w.Abs(name))
		return err == nil && slices.ContainsFunc(m.Source.Files, func(f *tree.File) bool {
			return f.Source() == filepath.ToSlash(inKit)
		})
	}
}
