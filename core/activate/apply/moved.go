package apply

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// followHome changes the journal's paths if the home was moved or copied, so that undoing acts on today's home.
func (j *journal) followHome(w *workspace.Workspace) {
	if w.Scope != sdk.ScopeUser {
		return
	}
	former := j.Home
	if former == (workspace.Home{}) {
		former = j.homeOfSteps(w)
	}
	move := workspace.Move{From: []workspace.Home{former}, To: w.Home()}
	for i := range j.NewDirs {
		j.NewDirs[i] = move.Path(j.NewDirs[i])
	}
	for i := range j.Pruned {
		j.Pruned[i].Path = move.Path(j.Pruned[i].Path)
	}
	for _, s := range j.Steps {
		if s != nil {
			s.Path = move.Path(s.Path)
		}
	}
}

// homeOfSteps works out the home of a journal that does not name it, from the files that it changes.
func (j *journal) homeOfSteps(w *workspace.Workspace) workspace.Home {
	home := w.Home()
	own := []string{workspace.RecordFile, workspace.LockFile, workspace.ConfigFile}
	for _, s := range j.Steps {
		if s == nil {
			continue
		}
		if slices.Contains(own, path.Base(s.Path)) && !strings.Contains(s.Path, "/"+workspace.KitsDir+"/") {
			home.State = path.Dir(s.Path)
		}
		// Clients keep hidden folders in the home. If today's home has the same one, the folder above it was the home.
		above, rest, isHidden := strings.Cut(s.Path, "/.")
		folder, _, _ := strings.Cut("."+rest, "/")
		info, _ := paths.Lstat(w.FS, path.Join(w.UserHome, folder)) // An unreachable folder counts as missing.
		if isHidden && info != nil && !paths.Within(s.Path, w.UserHome) {
			home.Path = above
		}
	}
	return home
}
