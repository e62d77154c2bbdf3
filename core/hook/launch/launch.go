// Package launch turns a hook or an MCP server of the lock into a command, without loading its kit.
package launch

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/proc"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile/hookform"
	"github.com/kit/kit/plugins/sdk"
)

// Command returns what runs a process in the folder of a project. The caller sees to consent.
func Command(w *workspace.Workspace, pin *state.Pin, p *kit.Process, project string) (proc.Command, error) {
	root := w.Folder(state.KitRoot(w, pin.ID, pin.Source, pin.Link))
	// Some interpreters exit with status 2 for a missing script, which from a hook would block every call.
	if _, err := os.Stat(root); err != nil {
		return proc.Command{}, diag.Errorf("kit %q has no installed copy", pin.ID).
			WithFix("Run `kit install` to restore it.")
	}
	data := w.Path(workspace.LocalDir, workspace.DataDir, pin.ID)
	// Few processes use this folder, and those report it themselves if it is missing.
	if _, err := w.FS.Stat(data); err != nil && apply.MakeLocalDir(w) == nil {
		_ = w.FS.MkdirAll(data, 0o755)
	}
	folders := hookform.Setting{Root: root, Data: w.Abs(data), Project: project}
	if p.WrittenFor != "" {
		folders.Root, folders.Data = plainPath(w.Machine, folders.Root), plainPath(w.Machine, folders.Data)
	}
	reference := clients.Reference()
	set := map[string]string{
		kit.RootEnv:                     folders.Root,
		kit.DataEnv:                     folders.Data,
		reference.Plugin.RootVariable:   folders.Root,
		reference.Plugin.DataVariable:   folders.Data,
		reference.Hooks.ProjectVariable: project,
	}
	if form := hookform.Of(p.WrittenFor); form != nil {
		maps.Copy(set, form.Variables(folders))
	}
	getenv := func(name string) string {
		if value, ok := set[name]; ok {
			return value
		}
		if isUnfilled(name, w.Machine.Getenv(name)) {
			return ""
		}
		return w.Machine.Getenv(name)
	}
	env := maps.Clone(set)
	for _, name := range p.Variables() {
		if isUnfilled(name, w.Machine.Getenv(name)) {
			env[name] = ""
		}
	}
	for name, value := range p.Env {
		env[name] = proc.Words([]sdk.Value{value}, getenv)[0]
	}
	command := proc.Command{Argv: proc.Words(p.Command, getenv), Shell: proc.Line(p.Shell), Dir: project}
	if p.WindowsCommand != "" && runtime.GOOS == "windows" {
		command.Argv, command.Shell = []string{"powershell", "-NoProfile", "-Command", p.WindowsCommand}, ""
	}
	if p.Dir != nil {
		command.Dir = filepath.FromSlash(proc.Words([]sdk.Value{p.Dir}, getenv)[0])
	}
	if !filepath.IsAbs(command.Dir) {
		command.Dir = filepath.Join(project, command.Dir)
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		command.Env = append(command.Env, name+"="+env[name])
	}
	return command, nil
}

// isUnfilled reports whether a client has passed on its reference to a variable as text, as some do if it is unset.
func isUnfilled(name, value string) bool {
	return value == "${"+name+"}" || value == "${env:"+name+"}"
}
