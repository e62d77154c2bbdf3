package manage

import (
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/apply"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/git"
	"github.com/kit/kit/core/paths"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// ignoredByProject names the new files that a rule such as "dist/" would keep from every clone.
// The rule is the user's and may guard a secret, so kit does not override it.
func (m *Manager) ignoredByProject(changes []apply.Change) diag.List {
	w := m.Workspace
	var created []string
	tops := map[string]bool{}
	for _, change := range changes {
		if top, _, nested := strings.Cut(change.Path, "/"); nested && change.Old == "" && change.New != nil {
			created, tops[top] = append(created, change.Path), true
		}
	}
	if created == nil || w.Scope != sdk.ScopeProject || !w.Machine.Git {
		return nil
	}
	// Asking git takes as long as a small activation, and a project without a .gitignore has no such rule.
	if _, hasRules := git.Around(w.Top, w.Machine.Lstat); !hasRules {
		return nil
	}
	ignored, originals := git.IgnoredIn(w.Top, slices.Collect(maps.Keys(tops))...), w.Path(workspace.OriginalsDir)
	lost := map[string]bool{}
	for _, name := range created {
		if cover := ignored.Singles(name); cover != "" {
			lost[flow.Quote(cover)] = true
		} else if paths.Within(name, originals) && ignored.Covering(name) != "" {
			lost[originals] = true
		}
	}
	if len(lost) == 0 {
		return nil
	}
	return diag.List{diag.Warnf("git ignores some of the new files, so a clone would lack them").
		WithFix("In %s, run `git add -f %s`.", w.Top, strings.Join(slices.Sorted(maps.Keys(lost)), " "))}
}
