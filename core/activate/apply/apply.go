// Package apply changes a workspace, and nothing else in kit does. A change is
// one transaction under a lock: all of it happens or, after an error, a signal
// or a crash, none. It does not decide what to change.
package apply

import (
	"context"
	"errors"
	"syscall"
	"time"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/workspace"
)

const (
	lockFile    = "lock"
	journalFile = "journal"
	stagingFile = "staging"
	backupsDir  = "backups"
	// attempts bounds how often a plan is made anew because someone saved a file meanwhile.
	attempts = 5
)

// Change is what becomes of one file. Its path has no link in it: see [paths.Resolver].
type Change struct {
	Path string
	// Old is the digest of what must be there now, or "" if nothing may be.
	Old string
	// New is the content, or nil to remove the file.
	New *tree.File
	// HoldsUserText marks a file that holds the user's own text. It keeps its mode, and is flushed to the disk.
	HoldsUserText bool
	// Backup keeps a copy of what is there now.
	Backup bool
}

// Transaction is a set of changes. Missing folders are made as they are needed.
type Transaction struct {
	Changes []Change
	// Prune lists folders to remove if the changes leave them empty.
	Prune []string
	// Renames change only how the disk spells a name: see [Spelling].
	Renames []Rename
	// MustBeUnchanged holds the digests, by path, of files that must not have changed since the plan. "" means absent.
	MustBeUnchanged map[string]string
}

// Outcome is what a user should know of a transaction.
type Outcome struct {
	// Backup is the folder with the backups, if any were made.
	Backup   string
	Warnings diag.List
	// Staged is when all new content had been written, and none was in its place yet.
	Staged time.Time
}

// changedError means that a file is not as the plan found it.
type changedError struct{ path string }

func (e *changedError) Error() string { return e.path + " was changed while kit was working" }

// Run takes the workspace's lock, rolls back an unfinished transaction, and
// applies what plan returns, which may be nil. It calls plan again if a file
// changes in between. notify tells the user what Run waits for.
func Run(
	ctx context.Context, w *workspace.Workspace, notify func(string), plan func() (*Transaction, error),
) (Outcome, error) {
	var t *Transaction
	if !hasLock(w) && !Unfinished(w) {
		// Planning comes first here, so that a refused command leaves no trace.
		early, err := plan()
		if err == nil && !early.empty() {
			t = early
		} else if !hasLock(w) {
			return Outcome{}, interrupted(ctx, err)
		}
		// If a lock has appeared, a failed or empty plan may have seen another command's work half done.
		// It is made again below.
	}
	if err := MakeLocalDir(w); err != nil {
		return Outcome{}, err
	}
	unlock, err := lock(ctx, w, notify)
	if err != nil {
		return Outcome{}, err
	}
	defer unlock()
	var outcome Outcome
	outcome.Warnings, err = recoverJournal(w)
	if err != nil {
		return outcome, explain(err)
	}
	for attempt := 1; ; attempt++ {
		if t == nil {
			t, err = plan()
			if err != nil || t.empty() {
				return outcome, interrupted(ctx, err)
			}
		}
		err = commit(ctx, w, t, scratchInLocal, &outcome)
		if errors.Is(err, syscall.EXDEV) {
			// A folder is on another filesystem than kit's own, and a rename cannot cross filesystems.
			err = commit(ctx, w, t, scratchBesideFiles, &outcome)
		}
		if _, changed := errors.AsType[*changedError](err); !changed || attempt == attempts {
			return outcome, explain(err)
		}
		t = nil
	}
}

// Read runs look while no transaction is under way, and writes nothing.
func Read(ctx context.Context, w *workspace.Workspace, notify func(string), look func() error) error {
	if hasLock(w) {
		// A reader that may not lock, as in a sandbox, still gets its answer.
		if unlock, err := lock(ctx, w, notify); err == nil {
			defer unlock()
		}
	}
	if Unfinished(w) {
		return diag.Errorf("an earlier kit command was interrupted").
			WithFix("Run `kit activate`, which first undoes what it left.")
	}
	return look()
}

// Unfinished reports whether a transaction is under way or was interrupted.
func Unfinished(w *workspace.Workspace) bool {
	info, _ := paths.Lstat(w.FS, w.Path(workspace.LocalDir, journalFile))
	return info != nil
}

func (t *Transaction) empty() bool { return t == nil || len(t.Changes)+len(t.Renames) == 0 }

// interrupted hides the faults that only follow from Ctrl-C, such as an adapter that gave no answer.
func interrupted(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return explain(ctx.Err())
	}
	return err
}

// explain turns an error into a diagnostic that says that nothing was changed, and what to do.
func explain(err error) error {
	if _, isFault := errors.AsType[diag.Diagnostic](err); err == nil || isFault {
		return err
	}
	if errors.Is(err, context.Canceled) {
		return diag.Errorf("interrupted: nothing was changed")
	}
	d := diag.Errorf("%v", err).WithDetail("Nothing was changed.")
	if _, changed := errors.AsType[*changedError](err); changed {
		return d.WithFix("Run the command again once nothing else writes to that file.")
	}
	return d.WithFix("Check the permissions and the free space there. " +
		"In an agent's sandbox, run the command outside it.")
}
