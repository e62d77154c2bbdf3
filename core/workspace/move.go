package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/paths"
	"github.com/kit/kit/core/record"
	"github.com/kit/kit/plugins/sdk"
)

// Home returns where the user's scope lies now. For a project it is zero.
func (w *Workspace) Home() record.Home {
	if w.Scope != sdk.ScopeUser {
		return record.Home{}
	}
	return record.Home{Path: w.UserHome, State: w.State}
}

// MoveSince returns how the user's scope has moved since a record was stored. A project's paths never change.
func (w *Workspace) MoveSince(stored *record.Record) record.Move {
	if w.Scope != sdk.ScopeUser {
		return record.Move{}
	}
	if len(stored.Homes) > 0 {
		return record.Move{From: stored.Homes, To: w.Home()}
	}
	return record.Move{From: []record.Home{w.homeOf(stored)}, To: w.Home()}
}

// homeOf works out the home of a record that does not name it.
func (w *Workspace) homeOf(stored *record.Record) record.Home {
	state := stateOf(stored)
	// Output lies in the state folder, in the recorded roots, or else in the home.
	inHome := slices.DeleteFunc(stored.Paths(), func(name string) bool {
		inRoot := func(root record.Folder) bool { return paths.Within(name, root.Path) }
		inState := state != "" && paths.Within(name, state)
		return paths.Confined(name) != nil || inState || slices.ContainsFunc(stored.Roots, inRoot)
	})
	home := record.Home{Path: w.UserHome, State: state}
	stateInHome, isInHome := strings.CutPrefix(w.State, w.UserHome+"/")
	if len(inHome) > 0 {
		home.Path = w.homeAbove(inHome)
	} else if above, ok := strings.CutSuffix(state, "/"+stateInHome); ok && isInHome {
		home.Path = above
	}
	switch {
	case state != "":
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
			if at := strings.LastIndex(f.Path, "/"+KitsDir+"/"+k.ID+"/"); at >= 0 {
				return f.Path[:at]
			}
		}
	}
	return ""
}

// homeAbove chooses among the folders that hold all these files. The home is the one from which the most
// of them lead to a file in today's home. Failing that, it is the one in which clients have their hidden folders.
func (w *Workspace) homeAbove(files []string) string {
	holdsAll := func(dir string) bool {
		return !slices.ContainsFunc(files, func(name string) bool { return !paths.Within(name, dir) })
	}
	if holdsAll(w.UserHome) && slices.ContainsFunc(files, w.has) {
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
			if w.has(path.Join(w.UserHome, rest)) {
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
		return w.UserHome // the output was deleted, and nothing speaks for a move
	}
	return best
}

func (w *Workspace) has(name string) bool {
	info, _ := paths.Lstat(w.FS, name) // what cannot be seen is no evidence
	return info != nil
}
