// Package runtimefile scaffolds, checks and generates the runtime files of a
// workspace, by the schemas of its installed kits. It starts no plugin.
package runtimefile

import (
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/schema"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

func folderOf(w *workspace.Workspace) *paths.Resolver { return &paths.Resolver{FS: w.FS, Top: w.Top} }

func open(w *workspace.Workspace, k *installed.Kit) *schema.Set {
	return schema.Open(runtimeOf(k), folderOf(w))
}

func runtimeOf(k *installed.Kit) schema.Kit { return k.Unresolved().Runtime() }

func installedKits(w *workspace.Workspace) ([]*installed.Kit, error) {
	if w.Scope == sdk.ScopeUser {
		return nil, diag.Errorf("runtime files belong to a project").
			WithFix("Run this in the project, without --global.")
	}
	kits, err := installed.LoadAll(w)
	if err == nil && len(kits) == 0 {
		return nil, diag.Errorf("no kit is installed in %s", w.Top).
			WithFix("Run `kit install SOURCE` first, or name the workspace with --dest.")
	}
	return kits, err
}

// openAll returns the set of runtime files of each installed kit.
func openAll(w *workspace.Workspace) (sets []*schema.Set, err error) {
	kits, err := installedKits(w)
	if err != nil {
		return nil, err
	}
	for _, k := range kits {
		sets = append(sets, open(w, k))
	}
	return sets, nil
}

func ofRun(run string) map[string]string {
	if run == "" {
		return nil
	}
	return map[string]string{manifest.RunCapture: run}
}
