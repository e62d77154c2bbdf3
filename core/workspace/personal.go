package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/sdk"
)

// PersonalDir is the state folder of the personal layer, within the project's. That layer is one user's own kits
// and adapters. It has a workspace file, a lock, a record and installed copies, as the project has.
const PersonalDir = "personal"

// Personal returns a project's personal layer, which need not exist.
func (w *Workspace) Personal() *Workspace {
	layer := *w
	layer.State = path.Join(StateDir, PersonalDir)
	return &layer
}

// IsPersonal reports whether the workspace is a project's personal layer.
func (w *Workspace) IsPersonal() bool {
	return w.Scope == sdk.ScopeProject && w.State == StateDir+"/"+PersonalDir
}

// IsCommitted reports whether git is meant to have the workspace's files, so that nothing private may go there.
func (w *Workspace) IsCommitted() bool { return w.Scope == sdk.ScopeProject && !w.IsPersonal() }

// Shared returns the project that a personal layer lies on. Any other workspace is returned as it is.
func (w *Workspace) Shared() *Workspace {
	if !w.IsPersonal() {
		return w
	}
	project := *w
	project.State = StateDir
	return &project
}

// HasPersonal reports whether the workspace is a project with a personal layer.
func (w *Workspace) HasPersonal() bool {
	if !w.IsCommitted() {
		return false
	}
	_, err := w.FS.Stat(w.Personal().Path(ConfigFile))
	return err == nil
}

// Layers returns the workspace, and then its personal layer if it has one.
func (w *Workspace) Layers() []*Workspace {
	if w.HasPersonal() {
		return []*Workspace{w, w.Personal()}
	}
	return []*Workspace{w}
}

// PersonalAdvice adds --personal to the commands that a text suggests, where they would change the project.
func PersonalAdvice(advice string) string {
	const layered = "activate add adopt deactivate doctor inspect install status uninstall update"
	return withFlag(advice, "--personal", strings.Fields(layered))
}

// withFlag adds a flag to those of some commands that a text has between backticks, unless they name a layer.
func withFlag(advice, flag string, commands []string) string {
	pieces := strings.Split(advice, "`")
	// Every second piece stands between backticks.
	for i := 1; i < len(pieces); i += 2 {
		words := strings.Fields(pieces[i])
		isCommand := len(words) > 1 && words[0] == "kit" && slices.Contains(commands, words[1])
		if isCommand && !slices.Contains(words, "--global") && !slices.Contains(words, "--personal") {
			pieces[i] += " " + flag
		}
	}
	return strings.Join(pieces, "`")
}
