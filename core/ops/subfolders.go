package ops

import (
	"os"
	"path/filepath"

	"github.com/kit/kit/core/activate/load"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/activate/project"
	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/profile/hooks"
)

// A client that is started in a subfolder may read nothing but the user's own settings. One entry there runs the guards
// of whichever project it is in. Each client's entry is the output of a user scope of its own, so that it is written
// and removed as safely as any output, and apart from the kits that the user has installed with --global.

// subfoldersDir, in kit's home, has the state folder of each of those scopes.
const subfoldersDir = "subfolders"

// GuardsOffInSubfolders names the clients that lack the entries with which they run a project's guards from a
// subfolder.
func GuardsOffInSubfolders(w *workspace.Workspace) (warnings diag.List) {
	config, err := state.ReadConfig(w)
	if err != nil {
		return nil
	}
	for _, adapter := range config.Adapters {
		if state.IsOpenInSubfolders(w, adapter) {
			warnings.Add(state.OpenInSubfoldersWarning(w.Machine, adapter))
		}
	}
	return warnings
}

// guardSubfolders gives each active client the entries that it lacks. A fault there leaves the project as it is now.
func (c *command) guardSubfolders(report *Report) {
	for _, adapter := range report.Adapters {
		if !state.IsOpenInSubfolders(c.Workspace, adapter.Name) {
			continue
		}
		files, err := c.setSubfolderEntry(adapter.Name, true)
		report.SubfolderGuards = append(report.SubfolderGuards, files...)
		if err != nil {
			cause := diag.From(err)[0]
			report.Diagnostics.Add(state.OpenInSubfoldersWarning(c.Workspace.Machine, adapter.Name).
				WithDetail("%s", cause.Error()).
				WithFix("Make %s a valid file that you may write, and run `kit activate`.",
					state.SubfolderHookFile(c.Workspace.Machine, adapter.Name)))
		}
	}
}

// openSubfolders removes all such entries, if the user has asked for that.
func (c *command) openSubfolders(report *Report) {
	scopes, _ := os.ReadDir(filepath.Join(c.Workspace.Machine.Home, subfoldersDir)) // Mostly there is no such folder.
	if len(scopes) == 0 || !state.LeavesSubfoldersOpen(c.Workspace.Machine) {
		return
	}
	for _, scope := range scopes {
		files, err := c.setSubfolderEntry(scope.Name(), false)
		report.SubfolderGuardsRemoved = append(report.SubfolderGuardsRemoved, files...)
		report.Diagnostics.Add(diag.From(err).AsWarnings()...)
	}
}

// setSubfolderEntry writes or removes one client's entry, and returns the files that it has changed.
func (c *command) setSubfolderEntry(adapter string, isWanted bool) (files []string, err error) {
	machine := c.Workspace.Machine
	machine.Home = filepath.Join(machine.Home, subfoldersDir, adapter)
	scope := *c.Manager
	scope.Workspace, err = workspace.Global(machine)
	if err != nil {
		return nil, err
	}
	own := scope.newCommand(c.ctx, Options{DryRun: c.options.readOnly()})
	defer own.close()
	report, err := own.apply(own.planner(stages{
		resolve: func(current *plan.Snapshot) (*resolve.Result, error) {
			if isWanted {
				return resolve.WithAdapter(current, adapter)
			}
			return resolve.Deactivate(current, nil)
		},
		load:    loadSubfolderGuard,
		project: project.OutputWithNewFolders,
	}))
	if err != nil {
		return nil, err
	}
	for _, f := range report.Files {
		if f.Changes() {
			files = append(files, f.Path)
		}
	}
	return files, report.Diagnostics.Err()
}

func loadSubfolderGuard(current *plan.Snapshot, resolved *resolve.Result) (*load.Result, error) {
	loaded, err := load.Kits(current, resolved)
	if err == nil {
		loaded.Bundle.Hooks = hooks.SubfolderGuards()
	}
	return loaded, err
}
