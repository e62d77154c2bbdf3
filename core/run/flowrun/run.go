package flowrun

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/run/worktree"
	"github.com/kit/kit/core/workspace"
)

// Run is one run of a workspace, as a caller may drive it.
type Run struct {
	Workspace *workspace.Workspace
	ID        string
	// Person is the channel by which a person speaks, if the caller is known to be one.
	Person flow.Channel
	// Progress may be nil.
	Progress Progress
}

// Moved is the result of [Run.Next] or [Run.Back].
type Moved struct {
	*flow.Status
	*flow.Outcome
	// byGate is set if a gate, and not the caller, decided.
	byGate bool
}

// Refused reports whether a gate said no, or the run is blocked.
func (m *Moved) Refused() bool {
	return m.Move == flow.MoveHeld || m.Move == flow.MoveBlocked || m.Move == flow.MoveRoutedBack && m.byGate
}

// Do applies a verb while it holds the run's lock, and returns where the run then stands.
func (r Run) Do(ctx context.Context, verb func(flow.Machine) error) (*flow.Status, error) {
	log, err := runlog.Load(r.Workspace, r.ID)
	if err != nil {
		return nil, err
	}
	release, err := log.Lock()
	if err != nil {
		return nil, err
	}
	defer release()
	if err := verb(r.machine(ctx, log)); err != nil {
		return nil, err
	}
	return WithModels(r.Workspace, log.Status()), nil
}

func (r Run) machine(ctx context.Context, log *runlog.Log) flow.Machine {
	return flow.Machine{State: &log.State, World: r.world(ctx, log), Person: r.Person}
}

// Word is what an agent may say in the call that has a gate evaluated.
type Word struct {
	// Targets names tests for [flow.Machine.Target], and Claims has a note for each claim.
	Targets []string
	Claims  map[string]string
}

// Next records the agent's word, evaluates the current gate, and moves on if it is met.
func (r Run) Next(ctx context.Context, word Word) (*Moved, error) {
	moved, err := r.move(ctx, func(m flow.Machine) (*flow.Outcome, error) {
		for _, name := range slices.Sorted(maps.Keys(word.Claims)) {
			if err := m.Claim(name, word.Claims[name]); err != nil {
				return nil, err
			}
		}
		if len(word.Targets) > 0 {
			if err := m.Target(word.Targets); err != nil {
				return nil, err
			}
		}
		return m.Next()
	})
	if err != nil {
		return nil, err
	}
	moved.byGate = true
	return moved, nil
}

// CatchUp follows what has changed in the files of the earlier steps. The outcome is nil if nothing has.
func (r Run) CatchUp(ctx context.Context) (*Moved, error) { return r.move(ctx, flow.Machine.CatchUp) }

// Back routes the run back for a reason.
func (r Run) Back(ctx context.Context, reason, note string) (*Moved, error) {
	return r.move(ctx, func(m flow.Machine) (*flow.Outcome, error) { return m.Back(reason, note) })
}

func (r Run) move(ctx context.Context, verb func(flow.Machine) (*flow.Outcome, error)) (*Moved, error) {
	var outcome *flow.Outcome
	status, err := r.Do(ctx, func(m flow.Machine) (err error) {
		outcome, err = verb(m)
		return err
	})
	if err != nil {
		return nil, err
	}
	moved := &Moved{Status: status, Outcome: outcome}
	if outcome == nil {
		return moved, nil
	}
	for i, c := range moved.Unmet {
		if c.Standing == flow.StandingFailed && c.Output != "" {
			moved.Unmet[i].Tail = tail(r.Workspace, c.Output)
		}
	}
	return moved, nil
}

// Report gathers the run's evidence. It needs no lock, and records nothing.
func (r Run) Report(ctx context.Context) (*flow.Report, error) {
	log, err := runlog.Load(r.Workspace, r.ID)
	if err != nil {
		return nil, err
	}
	log.ForgetInterrupted()
	report, err := r.machine(ctx, log).Report()
	if err != nil {
		return nil, err
	}
	WithModels(r.Workspace, report.Status)
	return report, nil
}

// Promote records the documents, named as the user typed them, that keep what the run taught.
func (r Run) Promote(ctx context.Context, names []string, reason string) (*flow.Status, error) {
	var kept []string
	for _, name := range names {
		rel, err := durablePath(r.Workspace, name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(kept, rel) {
			kept = append(kept, rel)
		}
	}
	return r.Do(ctx, func(m flow.Machine) error { return m.Promote(kept, reason) })
}

// durablePath returns a document's path from the workspace's root. It refuses one that cannot be committed there.
func durablePath(w *workspace.Workspace, name string) (string, error) {
	target, err := filepath.EvalSymlinks(w.Machine.Abs(name))
	if err != nil { // with --dest, the path may be from the workspace's root
		target, err = filepath.EvalSymlinks(w.Folder(name))
	}
	if err != nil {
		return "", diag.Errorf("%s does not exist", name).WithFix("Write the document first, or correct the path.")
	}
	rel, err := filepath.Rel(w.Top, target)
	rel = filepath.ToSlash(rel)
	if err != nil || paths.Confined(rel) != nil || paths.Within(rel, w.Path(workspace.LocalDir)) {
		return "", diag.Errorf("%s is not a durable document of this workspace", name).
			WithFix("Name a file that is committed with the project.")
	}
	return rel, nil
}

// Archive puts a finished run away. Its working files move into the folder of its log,
// so that checks of runtime files no longer find them.
func (r Run) Archive(ctx context.Context) (*flow.Status, error) {
	return r.Do(ctx, func(m flow.Machine) error {
		// A worktree may still be there to put away.
		if m.Phase == flow.Archived && worktree.Others(ctx, r.Workspace) != nil {
			return nil
		}
		if err := m.Archive(); err != nil {
			return err
		}
		err := r.Workspace.FS.Rename(manifest.WorkDir+r.ID, runlog.Dir(r.Workspace, r.ID, "work"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return diag.Errorf("run %s is archived, but its working files stay where they are: %v", r.ID, err).
				WithFix("Move or delete them yourself.")
		}
		return nil
	})
}
