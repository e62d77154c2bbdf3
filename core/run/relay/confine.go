package relay

import (
	"io/fs"
	"os"
	"path/filepath"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/plugins/sdk"
)

// checkConfinement refuses a workspace out of which the program could write.
// It runs before each turn, since a gate's command may have made a link.
func checkConfinement(plan sdk.RelayPlan, top string) error {
	repository := git.Find(top, os.Lstat)
	if plan.EditsWholeRepository && repository != nil && repository.Top != top {
		return diag.Errorf("%s could edit all of %s, and not only this workspace", plan.Program, repository.Top).
			WithFix("Relay to another adapter.")
	}
	if !plan.FollowsLinks {
		return nil
	}
	top, err := filepath.EvalSymlinks(top)
	if err != nil {
		return err
	}
	return fs.WalkDir(os.DirFS(top), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() != fs.ModeSymlink || staysInside(top, name) {
			return err
		}
		return diag.Errorf("%s could write outside the workspace, through the link %s", plan.Program, name).
			WithFix("Remove the link, or relay to another adapter.")
	})
}

// staysInside is false for a link that leads nowhere, since a write could make its target.
func staysInside(top, link string) bool {
	target, err := filepath.EvalSymlinks(filepath.Join(top, link))
	if err != nil {
		return false
	}
	relative, err := filepath.Rel(top, target)
	return err == nil && filepath.IsLocal(relative)
}

// commandLine returns the plan's command line, and a function that removes the file of settings which that names.
func commandLine(plan sdk.RelayPlan) (argv []string, remove func(), err error) {
	argv = append([]string{plan.Program}, plan.Args...)
	if plan.Settings == "" {
		return argv, func() {}, nil
	}
	dir, err := os.MkdirTemp("", "kit-relay")
	if err != nil {
		return nil, nil, err
	}
	remove = func() { _ = os.RemoveAll(dir) }
	file := filepath.Join(dir, "settings.json")
	if err := os.WriteFile(file, []byte(plan.Settings), 0o600); err != nil {
		remove()
		return nil, nil, err
	}
	return append(argv, plan.SettingsFlag+"="+file), remove, nil
}
