package relay

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/flowrun"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/run/worktree"
	"github.com/kit/kit/plugins/sdk/wording"
)

// This file gives the passes of a parallel step to several agents at once. Each works in a worktree, on a run of that
// pass alone. So git and the logs hold all that is needed to go on after an interruption.

// conflict is how a job ends whose work cannot be merged.
const conflict = "conflict"

// Job is one pass, and what has become of it.
type Job struct {
	Step string `json:"step"`
	// Ending is "passed", "merged" if the gate has yet to accept it, "conflict", "waiting", "handed_back" or "failed".
	Ending string `json:"ending"`
	// Worktree and Branch are set while they hold the job's work.
	Worktree string `json:"worktree,omitempty"`
	Branch   string `json:"branch,omitempty"`
	// Detail says what stands in the way.
	Detail string `json:"detail,omitempty"`

	pass   flow.Step
	tree   *worktree.Tree
	own    flowrun.Run
	claims map[string]string
}

// DoJobs relays the remaining passes of a parallel step, so many at once, merges them in order and checks their gates.
func (r Relay) DoJobs(ctx context.Context, atOnce int) (*Result, error) {
	log, unlock, err := r.open()
	if err != nil {
		return nil, err
	}
	defer unlock()
	result := &Result{Status: log.Status(), Adapter: r.Adapter}
	if err := r.checkReadyForJobs(ctx, log); err != nil {
		return nil, err
	}
	log, err = r.catchUp(ctx, result)
	if err != nil || result.isUnstarted {
		return result, err
	}
	r.Progress = oneAtATime(r.Progress)
	result.Jobs, err = r.prepareJobs(ctx, log)
	if err != nil {
		return nil, err
	}
	branch := result.Jobs[0].tree.CheckedOut(ctx)
	r.workOn(ctx, log, result.Jobs, atOnce)
	if ctx.Err() != nil {
		return nil, diag.Errorf("the relay was interrupted").
			WithFix("Run the same command to go on. Each agent's work is in its worktree, which `kit flow list` shows.")
	}
	if now := result.Jobs[0].tree.CheckedOut(ctx); now != branch {
		return nil, diag.Errorf("this checkout has left the branch %q meanwhile, so nothing is merged", branch).
			WithFix("Go back to that branch, and run the same command. The agents' work is kept in their worktrees.")
	}
	for _, job := range result.Jobs {
		if err := r.merge(ctx, job); err != nil {
			return nil, err
		}
	}
	if err := r.checkGates(ctx, result); err != nil {
		return nil, err
	}
	result.Ending = Passed
	if slices.ContainsFunc(result.Jobs, func(j *Job) bool { return j.Ending != Passed }) {
		result.Ending = HandedBack
	}
	if result.Waiting {
		result.Ending = Waiting
	}
	return result, nil
}

func (r Relay) checkReadyForJobs(ctx context.Context, log *runlog.Log) error {
	if !log.Step().Parallel {
		return diag.Errorf("the step %q has no passes that can be done at once", log.Step().Name).
			WithFix("Leave out --jobs.")
	}
	if log.IsImported {
		return diag.Errorf("run %s was saved in another clone, so each of its commands needs a person's leave", r.ID).
			WithFix("Leave out --jobs.")
	}
	if err := r.checkAgent(ctx); err != nil {
		return err
	}
	return r.checkCleanTree(ctx)
}

func oneAtATime(progress flowrun.Progress) flowrun.Progress {
	var mutex sync.Mutex
	return func(line string) {
		mutex.Lock()
		defer mutex.Unlock()
		progress(line)
	}
}

// prepareJobs makes the worktrees in turn, since git cannot add several at once.
func (r Relay) prepareJobs(ctx context.Context, log *runlog.Log) (jobs []*Job, err error) {
	passes := log.Passes(log.Step().Name)
	current := slices.IndexFunc(passes, func(pass flow.Step) bool { return pass.Name == log.Step().Name })
	for _, pass := range passes[current:] {
		job := &Job{Step: pass.Name, pass: pass}
		jobs = append(jobs, job)
		job.tree, err = worktree.Named(ctx, r.Workspace, r.ID+"-"+strings.Replace(pass.Name, flow.PassSign, "-", 1))
		if err != nil {
			return nil, err
		}
		last := lastRelayOf(log, pass.Name)
		if last.Outcome == merged || log.IsStillDone(&pass) && (last.Outcome == "" || last.Outcome == Passed) {
			job.Ending, job.claims = merged, last.Claims
			continue
		}
		job.own.Workspace, err = job.tree.Open(ctx)
		if err != nil {
			return nil, err
		}
		job.Worktree, job.Branch = job.own.Workspace.Top, job.tree.Branch
	}
	return jobs, nil
}

func lastRelayOf(log *runlog.Log, step string) (last flow.Relay) {
	for _, e := range log.Relays {
		if e.Step == step {
			last = *e.Relay
		}
	}
	return last
}

// workOn has an agent do each job that is not merged yet. One that fails does not stop the others.
func (r Relay) workOn(ctx context.Context, log *runlog.Log, jobs []*Job, atOnce int) {
	var working sync.WaitGroup
	places := make(chan struct{}, atOnce)
	for _, job := range jobs {
		if job.Ending == merged {
			continue
		}
		places <- struct{}{}
		// Two starts at once can collide in a client's own files, so each waits until the one before it is up.
		isUp := make(chan struct{})
		one := r
		one.onOutput = sync.OnceFunc(func() { close(isUp) })
		working.Go(func() {
			defer func() { <-places }()
			defer one.onOutput()
			if err := one.work(ctx, log, job); err != nil {
				job.fail(err)
			}
		})
		select {
		case <-isUp:
		case <-time.After(probeTimeout):
		}
	}
	working.Wait()
}

func (r Relay) work(ctx context.Context, log *runlog.Log, job *Job) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	progress := r.Progress
	r.Progress = func(line string) { progress(job.Step + ": " + line) }
	job.own, err = r.StartPass(ctx, log, job.pass, job.own.Workspace)
	if err != nil {
		return err
	}
	status, err := runlog.Status(job.own.Workspace, r.ID)
	if err != nil {
		return err
	}
	if status.Phase == flow.Completed {
		job.Ending = Passed
		return nil
	}
	r.Run, r.tree = job.own, job.tree
	result, err := r.Do(ctx)
	if err != nil {
		return err
	}
	job.Ending = result.Ending
	if result.Ending != Passed {
		job.Detail = unmetText(result.Gate)
	}
	return nil
}

// merge brings a finished job's work into the run's own tree, and then puts its worktree away.
func (r Relay) merge(ctx context.Context, job *Job) error {
	wasMerged := job.Ending == merged
	if job.Ending == Passed {
		r.bringIn(ctx, job)
	}
	if !wasMerged {
		noted := flow.Relay{Adapter: r.Adapter, Outcome: job.Ending, Claims: job.claims}
		if err := flowrun.NoteRelay(r.Workspace, r.ID, job.Step, noted); err != nil {
			return err
		}
	}
	if job.Ending != merged || !job.tree.Exists() {
		return nil
	}
	removal, err := job.tree.Remove(ctx, flowrun.IgnoredFilesOf(r.Workspace, r.ID))
	if err != nil {
		removal.WhyKept = err.Error()
	}
	job.Worktree, job.Branch, job.Detail = "", "", removal.String()
	if removal.WhyKept != "" {
		job.Worktree, job.Branch = job.tree.Dir, job.tree.Branch
	}
	return nil
}

func (r Relay) bringIn(ctx context.Context, job *Job) {
	conflicts, err := r.commitAndMerge(ctx, job)
	if err == nil && conflicts == nil {
		job.claims, err = r.Gather(job.Step, job.own)
	}
	switch {
	case err != nil:
		job.fail(err)
	case conflicts != nil:
		job.Ending, job.Detail = conflict, "It conflicts in "+wording.Some(conflicts, 10)+"."
	default:
		job.Ending = merged
	}
}

func (r Relay) commitAndMerge(ctx context.Context, job *Job) (conflicts []string, err error) {
	subject, _, _ := strings.Cut(job.pass.Instructions, "\n")
	const message = "%.72s\n\nThis is %s of run %s, done by %s."
	if err := job.tree.Commit(ctx,
		fmt.Sprintf(message, cmp.Or(subject, job.Step), job.Step, r.ID, r.Adapter)); err != nil {
		return nil, err
	}
	own, err := runlog.Load(job.own.Workspace, r.ID)
	if err != nil {
		return nil, err
	}
	if !job.tree.Follows(ctx, own.Base.Commit) {
		return nil, fmt.Errorf("it began at the commit %.12s, which this branch lacks, "+
			"so merge %s by hand if you want both",
			own.Base.Commit, job.tree.Branch)
	}
	return job.tree.Merge(ctx)
}

// fail notes the cause. The result's text has the advice for all jobs.
func (j *Job) fail(err error) {
	cause := diag.From(err)[0]
	j.Ending, j.Detail = failed, strings.TrimSpace(cause.Summary+"\n"+cause.Detail)
	if cause.File != "" {
		j.Detail += "\nSee " + filepath.Join(j.Worktree, cause.File) + "."
	}
}

// checkGates takes the run through the passes that are merged, as far as their gates are met on the merged tree.
func (r Relay) checkGates(ctx context.Context, result *Result) error {
	for _, job := range result.Jobs {
		if job.Ending != merged || result.Step != job.Step {
			return nil
		}
		moved, err := r.Next(ctx, flowrun.Word{Claims: job.claims})
		if err != nil {
			return err
		}
		result.Status, result.Gate = moved.Status, moved.Outcome
		switch {
		case !moved.Refused():
			job.Ending = Passed
		case moved.Waiting:
			// The work is done, so the next relay must not have it done again.
			job.Ending = Waiting
			return nil
		default:
			job.Ending = HandedBack
			job.Detail = "It is merged, but its gate is not met on the merged tree.\n" + job.Detail
		}
		if err := flowrun.NoteRelay(r.Workspace, r.ID, job.Step,
			flow.Relay{Adapter: r.Adapter, Outcome: job.Ending}); err != nil {
			return err
		}
	}
	return nil
}
