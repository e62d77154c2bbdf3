package state

import (
	"path"
	"path/filepath"

	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// SourceFolder returns the absolute path of a folder source. In user scope, it follows a home that has moved.
func SourceFolder(w *workspace.Workspace, source string) string {
	return w.Folder(followHome(w, source))
}

// KitRoot returns an installed kit's folder as texts name it: relative to a project, and absolute in user scope.
func KitRoot(w *workspace.Workspace, id, source string, link bool) string {
	if link {
		return path.Clean(followHome(w, source))
	}
	return w.Show(w.Path(workspace.KitsDir, id))
}

// followHome returns where a folder source is now, if it has moved with the home. Any other name stays as it is.
func followHome(w *workspace.Workspace, source string) string {
	if w.Scope != sdk.ScopeUser || !filepath.IsAbs(filepath.FromSlash(source)) ||
		paths.Within(filepath.ToSlash(source), w.Show(w.Path(workspace.KitsDir))) {
		return source
	}
	known, _ := homeSources(w) // each command that writes reports a fault in these files
	for _, s := range known {
		if now := path.Join(w.UserHome, s.InHome); s.Source == source && exists(w, now) {
			return w.Show(now)
		}
	}
	return source
}
