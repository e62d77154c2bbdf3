package state

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// MoveSince returns how the user's scope has moved since a record was stored. A project's paths never change.
func MoveSince(w *workspace.Workspace, stored *record.Record) workspace.Move {
	if w.Scope != sdk.ScopeUser {
		return workspace.Move{}
	}
	if len(stored.Homes) > 0 {
		return workspace.Move{From: stored.Homes, To: w.Home()}
	}
	return workspace.Move{From: []workspace.Home{homeOf(w, stored)}, To: w.Home()}
}

// homeOf works out the home of a record that does not name it.
func homeOf(w *workspace.Workspace, stored *record.Record) workspace.Home {
	stateDir := stateOf(stored)
	// Output lies in the state folder, in the recorded roots, or else in the home.
	inHome := slices.DeleteFunc(stored.Paths(), func(name string) bool {
		inRoot := func(root record.Folder) bool { return paths.Within(name, root.Path) }
		inState := stateDir != "" && paths.Within(name, stateDir)
		return paths.Confined(name) != nil || inState || slices.ContainsFunc(stored.Roots, inRoot)
	})
	home := workspace.Home{Path: w.UserHome, State: stateDir}
	stateInHome, isInHome := strings.CutPrefix(w.State, w.UserHome+"/")
	if len(inHome) > 0 {
		home.Path = homeAbove(w, inHome)
	} else if above, ok := strings.CutSuffix(stateDir, "/"+stateInHome); ok && isInHome {
		home.Path = above
	}
	switch {
	case stateDir != "":
	case isInHome:
		home.State = path.Join(home.Path, stateInHome)
	default:
		home.State = w.State
	}
	return home
}

// stateOf returns the state folder if the record has a file there, and otherwise "".
// Only the templates that are rendered into an installed copy have no adapter.
func stateOf(stored *record.Record) string {
	for _, f := range stored.Files {
		if len(f.Adapters) > 0 {
			continue
		}
		for _, k := range stored.Kits {
			if at := strings.LastIndex(f.Path, "/"+workspace.KitsDir+"/"+k.ID+"/"); at >= 0 {
				return f.Path[:at]
			}
		}
	}
	return ""
}

// homeAbove guesses which of the folders that hold all these files was the home. It prefers the folder whose
// files are found again in today's home, and then the one with the most files in hidden folders, as clients have.
func homeAbove(w *workspace.Workspace, files []string) string {
	holdsAll := func(dir string) bool {
		return !slices.ContainsFunc(files, func(name string) bool { return !paths.Within(name, dir) })
	}
	if holdsAll(w.UserHome) && slices.ContainsFunc(files, func(name string) bool { return exists(w, name) }) {
		return w.UserHome
	}
	best, bestScore := w.UserHome, []int{0, 0}
	for dir := path.Dir(files[0]); dir != "."; dir = path.Dir(dir) {
		if !holdsAll(dir) {
			continue
		}
		var found, hidden int
		for _, name := range files {
			rest := name[len(dir)+1:]
			if exists(w, path.Join(w.UserHome, rest)) {
				found++
			}
			if rest[0] == '.' {
				hidden++
			}
		}
		if score := []int{found, hidden}; slices.Compare(score, bestScore) > 0 || !holdsAll(best) {
			best, bestScore = dir, score
		}
	}
	if bestScore[0] == 0 && holdsAll(w.UserHome) {
		return w.UserHome // The output was deleted, and nothing suggests a move.
	}
	return best
}

func exists(w *workspace.Workspace, name string) bool {
	info, _ := paths.Lstat(w.FS, name) // A file that cannot be reached counts as missing.
	return info != nil
}
