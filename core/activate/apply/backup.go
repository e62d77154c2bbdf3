package apply

import (
	"io/fs"
	"path"
	"time"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/workspace"
)

// durableCopy is how a backup is written: with the original's mode, and flushed to the disk.
var durableCopy = writeOptions{exactMode: true, flush: true}

// backupFolder names the folder that holds all of a transaction's backups.
func (j *journal) backupFolder() string {
	return path.Join(j.local, backupsDir, time.Unix(j.Time, 0).UTC().Format("20060102-150405-")+j.Token)
}

// prepareBackup makes the folder that target will be in.
func prepareBackup(w *workspace.Workspace, target string) error {
	linked, err := (&paths.Resolver{FS: w.FS, Top: w.Top}).Linked(target)
	if err != nil {
		return err
	}
	if linked {
		return diag.Errorf("the folder for backups lies behind a link").In(w.Show(target)).WithFix("Remove the link.")
	}
	return w.FS.MkdirAll(path.Dir(target), 0o700)
}

// saveBackup keeps a file's earlier text, and returns the backup folder as the user knows it.
func saveBackup(w *workspace.Workspace, j *journal, name string, data []byte, mode fs.FileMode) (string, error) {
	target := path.Join(j.backupFolder(), name)
	if err := prepareBackup(w, target); err != nil {
		return "", err
	}
	if err := removeIfThere(w.FS, target); err != nil {
		return "", err
	}
	return w.Show(j.backupFolder()), write(w.FS, target, data, mode, durableCopy)
}

// moveToBackups moves what the user saved as name from a slot to a free name among the backups, which it returns.
func moveToBackups(w *workspace.Workspace, j *journal, name, slot string, saved found) (string, error) {
	target := path.Join(j.backupFolder(), name+".saved-"+newToken())
	if err := prepareBackup(w, target); err != nil {
		return "", err
	}
	if !saved.info.Mode().IsRegular() {
		return target, w.FS.Rename(slot, target)
	}
	// A copy can cross filesystems.
	if err := write(w.FS, target, saved.data, saved.info.Mode().Perm(), durableCopy); err != nil {
		return "", err
	}
	return target, w.FS.Remove(slot)
}
