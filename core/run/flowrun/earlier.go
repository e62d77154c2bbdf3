package flowrun

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/internal/history"
	"github.com/kit/kit/core/run/internal/results"
	"github.com/kit/kit/core/run/internal/safeguard"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/run/worktree"
	"github.com/kit/kit/core/workspace"
)

// To give a run up and start another must be no way round a gate. So a new run answers for what the unfinished
// ones before it have left behind.

// earlierRun is one that a new run follows. It is settled if a run has since completed, or was cancelled by a person.
type earlierRun struct {
	*runlog.Log
	place     *workspace.Workspace
	isSettled bool
	// isElsewhere means that it is in another worktree.
	isElsewhere bool
}

// earlierRuns has this worktree's, and those that were given up in another. A run that goes on there is other work.
func (w *world) earlierRuns() []earlierRun {
	runs := w.earlierRunsIn(w.workspace)
	// The run of one pass leaves all questions to the run that it is a part of.
	if worktree.IsOfPass(w.workspace, w.id) {
		return runs
	}
	for _, other := range worktree.Others(w.ctx, w.workspace) {
		for _, run := range w.earlierRunsIn(other) {
			isGivenUp := !run.isSettled && (isCancelled(run.Log) || run.Block != nil)
			if isGivenUp && !worktree.IsOfPass(other, run.Run) {
				run.isElsewhere = true
				runs = append(runs, run)
			}
		}
	}
	return runs
}

// earlierRunsIn has the latest first.
func (w *world) earlierRunsIn(place *workspace.Workspace) (runs []earlierRun) {
	const mostRuns = 20
	isSettled := false
	ids := runlog.IDs(place)
	for _, id := range ids[:min(len(ids), mostRuns)] {
		earlier, err := runlog.Load(place, id)
		// A damaged run does not stand in the way of a new one.
		if err != nil || earlier.Base == nil || !w.follows(earlier) {
			continue
		}
		isSettled = isSettled || earlier.Ended != nil && (!isCancelled(earlier) || earlier.Ended.By != "")
		runs = append(runs, earlierRun{Log: earlier, place: place, isSettled: isSettled})
	}
	return runs
}

func isCancelled(log *runlog.Log) bool {
	return log.Ended != nil && log.Ended.Type == flow.EventCancelled
}

// leftovers returns the ids of the files that an agent had changed in a run which it then cancelled, by their paths.
func (r earlierRun) leftovers() map[string]string {
	if r.isSettled || r.isElsewhere || !isCancelled(r.Log) {
		return nil
	}
	return r.Ended.Changed
}

// inheritFrom adds to the base of a run that is about to start.
func (w *world) inheritFrom(runs []earlierRun) error {
	own := sync.OnceValue(func() []flow.Concern {
		concerns, _ := w.weakenings() // The first gate reports a file that cannot be read.
		return concerns
	})
	for _, run := range runs {
		earlier, id, isSettled := run.Log, run.Run, run.isSettled
		accepted := slices.DeleteFunc(earlier.AcceptedIDs(), func(id string) bool {
			return earlier.IsImported || strings.HasPrefix(id, flow.CommandConcern)
		})
		w.Base.Accepted = append(w.Base.Accepted, accepted...)
		summary := w.summaryOf(run)
		if isCancelled(earlier) || earlier.Block != nil || summary.HasLeftSomething() {
			w.Base.Earlier = append(w.Base.Earlier, summary)
		}
		if earlier.Block != nil && earlier.Flow.ID == w.Flow.ID {
			title := fmt.Sprintf("run %s of this flow is blocked, and this one was started in its place", id)
			w.Base.Concerns = append(w.Base.Concerns,
				flow.NewConcern(title, []string{summary.Why}, "blocked", id))
		}
		if !isSettled && !run.isElsewhere {
			w.Base.Concerns = append(w.Base.Concerns, w.leftBy(earlier, own)...)
		}
	}
	slices.Sort(w.Base.Accepted)
	w.Base.Accepted = slices.Compact(w.Base.Accepted)
	return w.ctx.Err()
}

// inheritedFindings has a concern for each earlier run whose findings are about code that is here now.
// That may have been put away at the start, and brought back since.
func (w *world) inheritedFindings() (concerns []flow.Concern) {
	for _, run := range w.Base.Earlier {
		if run.Findings == nil || !w.hasAnyOf(run.Faulted) {
			continue
		}
		// A run that was only open may have been taken further.
		if then := w.reopen(run); then != nil {
			if open, _ := then.openFindings(); open == nil {
				continue
			}
		}
		title := "run " + run.Run + " was left with findings open, and its code is still here"
		concerns = append(concerns, flow.NewConcern(title, run.Findings, run.Findings...))
	}
	return concerns
}

// openFindings is [flow.State.OpenFindings], with those that the gate of an open run has yet to read.
func (w *world) openFindings() (findings []string, files map[string]string) {
	findings, files = w.OpenFindings()
	if findings != nil || !w.Phase.Open() {
		return findings, files
	}
	for _, e := range w.Step().Gate.Expects {
		if e.Kind == flow.Artifact && e.CoversTree && e.Required {
			unread, _ := w.Inspect(w.Step(), &e) // The gate itself reports a file that cannot be read.
			findings = append(findings, unread.Findings...)
			maps.Copy(files, unread.Changed)
		}
	}
	return findings, files
}

// hasAnyOf reports whether a file of code is as some ids have it, or has been changed further without a commit.
func (w *world) hasAnyOf(ids map[string]string) bool {
	changes, err := w.changes()
	for name, id := range ids {
		f := w.seen.File(name)
		if err == nil && f != nil && w.isCode(name) && !safeguard.IsTest(name) &&
			(f.ID == id || changes.Find(name) != nil) {
			return true
		}
	}
	return false
}

// follows reports whether the run begins where an earlier one did, or within a day on its branch or on later commits.
func (w *world) follows(earlier *runlog.Log) bool {
	switch then := earlier.Base; {
	case then.Commit == w.Base.Commit && then.Commit != "":
		return true
	case time.Since(earlier.Started) > 24*time.Hour:
		return false
	case history.MayBeAmended(then.Stamp, w.Base.Stamp):
		return true
	default:
		return then.Commit == "" || then.Branch == w.Base.Branch ||
			w.repository(w.seen).IsAncestor(then.Commit, w.Base.Commit)
	}
}

func (w *world) summaryOf(earlier earlierRun) flow.EarlierRun {
	run := flow.EarlierRun{
		Run: earlier.Run, Flow: earlier.Flow.ID, Phase: earlier.Phase,
		Started: earlier.Started, IsElsewhere: earlier.isElsewhere,
	}
	switch {
	case earlier.Ended != nil && !isCancelled(earlier.Log):
		return run
	case earlier.Block != nil:
		run.Phase, run.Why = flow.Blocked, cmp.Or(earlier.Block.Note, earlier.Block.Reason)
	case earlier.Ended != nil:
		run.Phase, run.Why = flow.Cancelled, earlier.Ended.Note
	}
	run.Step = earlier.Step().Name
	if earlier.isSettled {
		return run
	}
	if len(earlier.Failed) > 0 {
		run.Failed = earlier.Failed
	}
	for _, red := range earlier.PassedReds {
		for _, name := range cmp.Or(red.Tests, &flow.Tests{}).Red {
			if _, isNew := earlier.Failed[name]; !isNew {
				run.OldReds = append(run.OldReds, name)
			}
		}
	}
	slices.Sort(run.OldReds)
	if findings, files := w.worldOf(earlier.place, earlier.Log).openFindings(); findings != nil {
		run.Findings, run.Faulted = findings, files
	}
	return run
}

// reopen returns the world of an earlier run, or nil if that run is gone or damaged.
func (w *world) reopen(run flow.EarlierRun) *world {
	key := fmt.Sprint(run.Run, run.IsElsewhere, run.Started)
	then, isKnown := w.reopened[key]
	if !isKnown {
		then = w.findEarlier(run)
		w.reopened[key] = then
	}
	if then != nil {
		then.seen = w.seen
	}
	return then
}

func (w *world) findEarlier(run flow.EarlierRun) *world {
	places := []*workspace.Workspace{w.workspace}
	if run.IsElsewhere {
		places = worktree.Others(w.ctx, w.workspace)
	}
	for _, place := range places {
		// Runs in two worktrees may have the same id.
		if log, err := runlog.Load(place, run.Run); err == nil && log.Started.Equal(run.Started) {
			return w.worldOf(place, log)
		}
	}
	return nil
}

// worldOf returns the world of an earlier run, which looks at the files that this one sees.
func (w *world) worldOf(place *workspace.Workspace, earlier *runlog.Log) *world {
	then := Run{Workspace: place, ID: earlier.Run}.world(w.ctx, earlier)
	then.seen = w.seen
	return then
}

// leftBy returns what has been weakened since an earlier run began, which the new one would take for its base.
// own returns what the new run finds by itself.
func (w *world) leftBy(earlier *runlog.Log, own func() []flow.Concern) (concerns []flow.Concern) {
	if len(commandsOf(earlier.Flow)) == 0 {
		return nil
	}
	then := w.worldOf(w.workspace, earlier)
	found, _ := then.weakenings() // Without its files, the run has nothing to compare with.
	for _, concern := range found {
		// What this run finds by itself ends when it is undone.
		if !hasConcern(own(), concern) {
			concern.Title = "since run " + earlier.Run + " began, " + concern.Title
			concerns = append(concerns, concern)
		}
	}
	// Other people's commits may have removed or broken tests.
	hasMoved := then.source == nil || then.source.Commit != earlier.Base.Commit || then.source.Merged != ""
	var changed []string
	for _, command := range slices.Sorted(maps.Keys(earlier.Base.Baselines)) {
		old, now := w.storedBaseline(earlier.Base.Baselines[command]), w.storedBaseline(w.Base.Baselines[command])
		_, isKept := w.Base.Baselines[command]
		switch {
		case !isKept && (earlier.Flow.Kit() == w.Flow.Kit() || len(w.Base.Baselines) > 0):
			changed = append(changed, "-"+command)
		case old != nil && now != nil && !hasMoved:
			if broken := brokenSince(old, now); len(broken) > 0 {
				concern := lostConcern(broken, "passed when run "+earlier.Run+" began")
				concern.Title = "failing, " + concern.Title
				concerns = append(concerns, concern)
			}
		}
	}
	if changed != nil && len(commandsOf(w.Flow)) > 0 {
		for _, command := range slices.Compact(commandsOf(w.Flow)) {
			changed = append(changed, "+"+command)
		}
		title := "the tests are run in another way than in run " + earlier.Run + ", which was left unfinished"
		concerns = append(concerns, flow.NewConcern(title, changed, changed...))
	}
	return concerns
}

func brokenSince(old, now *results.Results) []string {
	c := now.Compare(old)
	// The runner may have stopped at a test that fails only now. The safeguards still see a test that was removed.
	if len(c.New)+len(c.Regressed) > 0 {
		return c.Regressed
	}
	return slices.Concat(c.Regressed, c.Lost)
}
