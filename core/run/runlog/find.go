package runlog

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/caller"
	"github.com/kit/kit/core/workspace"
)

// idsIn lists the entries of a folder that can be ids of runs.
func idsIn(w *workspace.Workspace, dir string) []string {
	folder, err := w.FS.Open(dir)
	if err != nil {
		return nil
	}
	defer folder.Close()
	found, _ := folder.Readdirnames(0) // what cannot be listed holds no run
	slices.Sort(found)
	return slices.DeleteFunc(found, func(name string) bool { return CheckID(name) != nil })
}

// IDs lists all runs, the one that changed last first.
func IDs(w *workspace.Workspace) []string {
	changed := map[string]time.Time{}
	ids := slices.DeleteFunc(idsIn(w, Dir(w)), func(id string) bool {
		info, err := w.FS.Stat(Dir(w, id, logFile))
		if err == nil {
			changed[id] = info.ModTime()
		}
		return err != nil || info.Size() == 0
	})
	slices.SortStableFunc(ids, func(a, b string) int { return changed[b].Compare(changed[a]) })
	return ids
}

// AnyOpen reports whether a run may be open. It lists one folder, and reads no log.
func AnyOpen(w *workspace.Workspace) bool { return len(idsIn(w, Dir(w, openDir))) > 0 }

// Open returns the runs that are active, paused or blocked, and the faults of those that cannot be read.
func Open(w *workspace.Workspace) ([]*flow.Status, diag.List) {
	runs, faults := statuses(w, idsIn(w, Dir(w, openDir)))
	return slices.DeleteFunc(runs, func(s *flow.Status) bool { return !s.Phase.Open() }), faults
}

// All is [Open] for every run.
func All(w *workspace.Workspace) ([]*flow.Status, diag.List) { return statuses(w, IDs(w)) }

func statuses(w *workspace.Workspace, ids []string) (runs []*flow.Status, faults diag.List) {
	for _, id := range ids {
		if status, err := Status(w, id); err == nil {
			runs = append(runs, status)
		} else if _, gone := errors.AsType[unknownRun](err); !gone {
			faults.Add(diag.From(err)...)
		}
	}
	return runs, faults
}

// Current returns the id of the open run that a command is about, or "" if none is open.
func Current(w *workspace.Workspace) (string, error) {
	status, err := implied(w, []flow.Phase{flow.Active, flow.Blocked})
	if status == nil {
		return "", err
	}
	return status.Run, nil
}

// Pick returns the run with an id. With none, it returns the only one that a verb for runs
// in the given phases can mean, and if no run is open, the one that changed last.
func Pick(w *workspace.Workspace, id string, phases ...flow.Phase) (*flow.Status, error) {
	if id != "" {
		return Status(w, id)
	}
	if status, err := implied(w, phases); status != nil || err != nil {
		return status, err
	}
	ids := IDs(w)
	if saved := idsIn(w, w.Path(workspace.RunsDir)); len(ids) == 0 && len(saved) > 0 {
		return nil, diag.Errorf("there is no run in this clone, only saved ones").
			WithFix("`kit flow list` shows those that are open. Take one up with `kit flow resume --run ID`, " +
				"or start a new one.")
	}
	if len(ids) == 0 {
		return nil, diag.Errorf("there is no run in this workspace").
			WithFix("Start one with `kit flow start FLOW`; `kit flow list` shows the flows.")
	}
	return Status(w, ids[0])
}

// implied returns the run that a command without --run is about, or nil if there is no candidate.
func implied(w *workspace.Workspace, phases []flow.Phase) (*flow.Status, error) {
	// The variable may name a run of another workspace, whose gate started this command.
	if id := w.Machine.Getenv(RunEnv); CheckID(id) == nil {
		if _, err := w.FS.Stat(Dir(w, id, logFile)); err == nil {
			return Status(w, id)
		}
	}
	runs, faults := Open(w)
	if slices.Contains(phases, flow.Completed) {
		all, _ := All(w) // an old run that is damaged must not stand in the way
		for _, s := range all {
			if !s.Phase.Open() && slices.Contains(phases, s.Phase) {
				runs = append(runs, s)
			}
		}
	}
	if faults != nil || len(runs) == 0 {
		return nil, faults.Err()
	}
	runs = Likeliest(runs, phases, caller.Conversation(w))
	if len(runs) == 1 {
		return runs[0], nil
	}
	var lines []string
	for _, s := range runs {
		lines = append(lines, strings.TrimSpace(s.Headline()+" "+s.Goal))
	}
	return nil, diag.Errorf("cannot tell which run is meant").
		WithDetail("%s", strings.Join(lines, "\n")).WithFix("Add --run ID.")
}

// Likeliest narrows runs to those in the given phases, and then to those that a conversation drives.
// It skips a narrowing that would leave no run.
func Likeliest(runs []*flow.Status, phases []flow.Phase, conversation string) []*flow.Status {
	narrow := func(keep func(*flow.Status) bool) {
		if slices.ContainsFunc(runs, keep) {
			runs = slices.DeleteFunc(slices.Clone(runs), func(s *flow.Status) bool { return !keep(s) })
		}
	}
	narrow(func(s *flow.Status) bool { return slices.Contains(phases, s.Phase) })
	narrow(func(s *flow.Status) bool { return conversation != "" && s.Conversation == conversation })
	return runs
}
