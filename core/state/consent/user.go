package consent

import (
	"os"
	"path/filepath"
	"time"

	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
)

// userFile holds the consent of the user's scope. That scope is $KIT_HOME itself, so its path does not matter.
const userFile = "user.json"

// readUserByPath finds consent for the user's scope that is stored as a project's is: under the
// path that the state folder had then.
func readUserByPath(w *workspace.Workspace) (Record, error) {
	if record, err := fileByPath(w, w.Abs(w.State)).Read(); err != nil || record.stored() {
		return record, err
	}
	if activation, err := state.ReadRecord(w); err == nil {
		formerDir := state.MoveSince(w, activation).From[0].State
		if record, err := fileByPath(w, w.Abs(formerDir)).Read(); err != nil || record.stored() {
			return record, err
		}
	}
	// A project's state folder is always named .kit, so any other was $KIT_HOME.
	var newest Record
	var newestTime time.Time
	entries, _ := os.ReadDir(filepath.Join(w.Machine.Home, folder)) // without the folder there is no consent
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || filepath.Ext(entry.Name()) != ".json" || !info.ModTime().After(newestTime) {
			continue
		}
		record, _ := fileNamed(w, entry.Name()).Read() // a project reports the damage in its own file
		if record.stored() && filepath.Base(record.Workspace) != workspace.StateDir {
			newest, newestTime = record, info.ModTime()
		}
	}
	return newest, nil
}
