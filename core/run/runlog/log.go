// Package runlog keeps each run of a flow as an append-only log under .kit/local/runs.
// It loads no kit, so that hooks and "kit flow status" stay quick.
package runlog

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/spf13/afero"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/workspace"
)

// RunEnv is the variable that names the run to the commands that kit starts for it.
const RunEnv = "KIT_RUN"

const (
	logFile     = "events.jsonl"
	summaryFile = "summary"
	// appendLock is held for one event, and verbLock for a whole verb.
	// With two locks, a hook can write while a gate's command runs.
	appendLock = "append.lock"
	verbLock   = "verb.lock"
	// openDir has an empty file for each open run, so that finding them reads no finished one.
	openDir = ".open"
)

// Dir returns the path in the workspace of the folder of all runs, or of something in it.
func Dir(w *workspace.Workspace, elements ...string) string {
	return w.Path(workspace.LocalDir, "runs", path.Join(elements...))
}

// Log is one run's log, and the state that it leads to.
type Log struct {
	replay
	w  *workspace.Workspace
	id string
}

// CheckID refuses an id that is not fit for a folder's name and a command line.
func CheckID(id string) error {
	if !validID(id) {
		return diag.Errorf("%q is not a valid id for a run", id).
			WithFix("Use up to %d letters, digits, hyphens, underscores and dots, and start with a letter or a digit.",
				manifest.MaxName)
	}
	return nil
}

func validID(id string) bool {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	if id == "" || len(id) > manifest.MaxName || !strings.Contains(alphanumeric, id[:1]) {
		return false
	}
	return strings.Trim(id, alphanumeric+"-_.") == "" && paths.Check(id) == nil
}

// CheckFree refuses an id that is not valid, or that a run has.
func CheckFree(w *workspace.Workspace, id string) error {
	if err := CheckID(id); err != nil {
		return err
	}
	if text, _ := afero.ReadFile(w.FS, Dir(w, id, logFile)); bytes.Contains(text, []byte("\n")) {
		return taken(id)
	}
	return nil
}

func taken(id string) error {
	return diag.Errorf("there is a run %q already", id).
		WithFix("Choose another id, or see that run with `kit flow status --run %s`.", id)
}

// Unrecorded returns the state that a run will have once it is created.
func Unrecorded(w *workspace.Workspace, id string, started flow.Event) *Log {
	l := &Log{w: w, id: id}
	started.Run, started.Time = id, time.Now()
	_ = l.Apply(started) // Create reports an event that starts no run.
	return l
}

// Create starts a run with its first event.
func Create(w *workspace.Workspace, id string, started flow.Event) (*Log, error) {
	if err := CheckID(id); err != nil {
		return nil, err
	}
	if err := apply.MakeLocalDir(w); err != nil {
		return nil, err
	}
	if err := w.FS.MkdirAll(Dir(w, id), 0o777); err != nil {
		return nil, cannotWrite(err)
	}
	l := &Log{w: w, id: id}
	started.Run = id
	return l, l.Record(started)
}

// Load replays a run's log.
func Load(w *workspace.Workspace, id string) (*Log, error) {
	if err := CheckID(id); err != nil {
		return nil, err
	}
	l := &Log{w: w, id: id}
	err := l.Refresh()
	if errors.Is(err, fs.ErrNotExist) || err == nil && l.Flow == nil {
		missing := diag.Errorf("there is no run %q", id).WithFix("Run `kit flow list` to see the runs.")
		return nil, unknownRun{missing.Suggest(id, IDs(w))}
	}
	if err != nil {
		return nil, err
	}
	return l, nil
}

type unknownRun struct{ error }

func (e unknownRun) Unwrap() error { return e.error }

// Refresh applies the events that others have recorded since.
func (l *Log) Refresh() error {
	file, err := l.w.FS.Open(Dir(l.w, l.id, logFile))
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = l.catchUp(file)
	return err
}

// catchUp applies the lines that are new in the file, and reports whether its last line was cut short.
func (l *Log) catchUp(file afero.File) (torn bool, err error) {
	data, err := io.ReadAll(io.NewSectionReader(file, l.size, math.MaxInt64-l.size))
	if err != nil {
		return false, err
	}
	end := l.size + int64(len(data))
	err = l.read(l.w.Show(Dir(l.w, l.id, logFile)), data)
	l.Run = l.id // a folder may have been copied under another name
	return l.size < end, err
}

// Record applies an event and appends it, unless the state refuses it.
func (l *Log) Record(e flow.Event) error {
	const patience = 10 * time.Second
	lock, err := l.acquire(appendLock, patience)
	if err != nil {
		return err
	}
	defer lock.Close()
	file, err := l.w.FS.OpenFile(Dir(l.w, l.id, logFile), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return cannotWrite(err)
	}
	defer file.Close()
	torn, err := l.catchUp(file)
	if err != nil {
		return err
	}
	if e.Type == flow.EventStarted && l.Flow != nil {
		return taken(l.id)
	}
	e.Time = time.Now().UTC().Truncate(time.Second)
	if e.Type == flow.EventBegan {
		e.Process = os.Getpid()
	}
	line, err := l.encode(e)
	if err != nil {
		return err
	}
	if err := l.Apply(e); err != nil {
		return err
	}
	return cannotWrite(l.write(file, line, torn))
}

// write orders its steps so that, wherever it is cut short, an open run is marked as open.
func (l *Log) write(file afero.File, line []byte, torn bool) error {
	if l.Phase.Open() {
		if err := markOpen(l.w, l.id); err != nil {
			return err
		}
	}
	if torn {
		if err := file.Truncate(l.size); err != nil {
			return err
		}
	}
	if _, err := file.WriteAt(line, l.size); err != nil {
		return err
	}
	l.count(line)
	if err := file.Sync(); err != nil {
		return err
	}
	// The event is kept by now. A marker that stays, or a summary that is not written, only costs time.
	if !l.Phase.Open() {
		_ = l.w.FS.Remove(Dir(l.w, openDir, l.id))
	}
	_ = l.writeSummary()
	return nil
}

func markOpen(w *workspace.Workspace, id string) error {
	if _, err := w.FS.Stat(Dir(w, openDir, id)); err == nil {
		return nil
	}
	if err := w.FS.MkdirAll(Dir(w, openDir), 0o777); err != nil {
		return err
	}
	return afero.WriteFile(w.FS, Dir(w, openDir, id), nil, 0o666)
}

// Lock keeps other verbs away from the run until release, and brings the state up to date.
func (l *Log) Lock() (release func(), err error) {
	const patience = time.Second // enough for any other verb that runs no command
	lock, err := l.acquire(verbLock, patience)
	if err != nil {
		return nil, err
	}
	if err := l.Refresh(); err != nil {
		lock.Close()
		return nil, err
	}
	l.Running = nil // the lock was free, so a command that had begun was interrupted
	return func() { lock.Close() }, nil
}

func (l *Log) acquire(name string, patience time.Duration) (*flock.Flock, error) {
	// The workspace's filesystem makes the file, since it follows no link out of the workspace.
	file, err := l.w.FS.OpenFile(Dir(l.w, l.id, name), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, cannotWrite(err)
	}
	file.Close()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	lock := flock.New(l.w.Abs(Dir(l.w, l.id, name)))
	_, err = lock.TryLockContext(ctx, 2*time.Millisecond)
	if !errors.Is(err, context.DeadlineExceeded) {
		return lock, err
	}
	busy := diag.Errorf("run %s is in use by another kit command", l.id).WithFix("Wait for it to end, and try again.")
	if err := l.Refresh(); err == nil && l.Running != nil {
		busy = busy.WithFix("%s", l.Status().Advice())
	}
	return nil, busy
}

// ForgetInterrupted forgets a command that has begun, if the process that ran it is gone.
func (l *Log) ForgetInterrupted() {
	if l.Running != nil && !IsLocked(l.w, l.id, verbLock) {
		l.Running = nil
	}
}

// Len returns the number of events.
func (l *Log) Len() int { return l.lines }

// IsLocked reports whether a process holds the lock file of this name in a run's folder.
func IsLocked(w *workspace.Workspace, id, name string) bool {
	lock := flock.New(w.Abs(Dir(w, id, name)), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

func cannotWrite(err error) error {
	if err == nil {
		return nil
	}
	return diag.Errorf("cannot write the run's state: %v", err).
		WithFix("Check the permissions and the free space of .kit/local.")
}
