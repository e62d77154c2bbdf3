package consent

import (
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/homefile"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

const folder = "consent"

func fileNamed(w *workspace.Workspace, name string) homefile.File[Record] {
	return homefile.File[Record]{Home: w.Machine.Home, Name: folder + "/" + name, Format: 1}
}

func fileByPath(w *workspace.Workspace, stateDir string) homefile.File[Record] {
	return fileNamed(w, digest.Exact([]byte(w.Abs(stateDir)))[:32]+".json")
}

func file(w *workspace.Workspace) homefile.File[Record] {
	if w.Scope == sdk.ScopeUser {
		return fileNamed(w, userFile)
	}
	return fileByPath(w, w.State)
}

func (r Record) stored() bool { return r.Workspace != "" }

// Read returns this user's record for a workspace.
func Read(w *workspace.Workspace) (Record, error) {
	record, err := file(w).Read()
	if err != nil || record.stored() || w.Scope != sdk.ScopeUser {
		return record, err
	}
	return readUserByPath(w)
}

// update changes the record, while no other process can.
func update(w *workspace.Workspace, change func(*Record)) error {
	earlier, err := Read(w)
	if err != nil {
		return err
	}
	return file(w).Update(func(r *Record) {
		if !r.stored() {
			*r = earlier
		}
		r.Workspace = w.Abs(w.State)
		change(r)
	})
}
