package state

import (
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/workspace"
)

// UnusedExtensions warns of each extend block in a project's file whose kit none of the project's scopes has.
func UnusedExtensions(w *workspace.Workspace, config *Config) (warnings diag.List) {
	for _, x := range config.Extensions {
		if w.IsCommitted() && config.Kit(x.Kit()) == nil && !isInOtherScope(w, x.Kit()) {
			warnings.Add(diag.Warnf("nothing is added to %s, since kit %q is not installed", x.Flow, x.Kit()).At(x.At).
				WithFix("Install that kit, or remove this block.").Suggest(x.Kit(), config.IDs()))
		}
	}
	return warnings
}

func isInOtherScope(w *workspace.Workspace, id string) bool {
	scopes := []*workspace.Workspace{w.Personal()}
	if user, err := workspace.Global(w.Machine); err == nil {
		scopes = append(scopes, user)
	}
	for _, scope := range scopes {
		if config, err := ReadConfig(scope); err == nil && config.Kit(id) != nil {
			return true
		}
	}
	return false
}
