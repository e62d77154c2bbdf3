package apply

import (
	"github.com/kit/kit/core/record"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// followHome makes the journal of a home that was moved or copied undo this home, and not the former one.
func (j *journal) followHome(w *workspace.Workspace) {
	if w.Scope != sdk.ScopeUser {
		return
	}
	move := record.Move{From: []record.Home{j.Home}, To: w.Home()}
	if j.Home == (record.Home{}) {
		stored, err := w.Record()
		if err != nil {
			return // the record may be what the journal restores
		}
		move = w.MoveSince(stored)
	}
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
