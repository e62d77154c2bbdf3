package relay

import (
	"context"
	"os"
	"time"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/proc"
	"github.com/kit/kit/core/run/caller"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/shell"
)

const probeTimeout = 30 * time.Second

// checkAgent makes sure that the other agent can be started from here.
func (r Relay) checkAgent(ctx context.Context) error {
	getenv := r.Workspace.Machine.Getenv
	if getenv(runlog.RunEnv) != "" {
		return diag.Errorf("a relay cannot start inside a relay or a gate").WithFix("Do the step yourself.")
	}
	if host := caller.Agent(r.Workspace); host == r.Adapter {
		return diag.Errorf("cannot relay to %s from inside it", host).
			WithFix("Do the step yourself, or name another adapter.")
	}
	plan, err := r.Client.PlanRelay(ctx, sdk.RelayTurn{})
	if err != nil {
		return err
	}
	probe, err := proc.Run(ctx, proc.Command{
		Argv: append([]string{plan.Program}, plan.VersionArgs...), Dir: r.Workspace.Top, Timeout: probeTimeout,
	})
	switch {
	case err != nil && probe.Status == proc.NotFound:
		return diag.Errorf("%s is not installed, or not on PATH", plan.Program).WithFix("%s", plan.Install)
	case !probe.OK():
		return diag.Errorf("%s is installed, but does not run", plan.Program).
			WithDetail("`%s %s` failed with status %d.",
				shell.Quote(plan.Program), shell.Join(plan.VersionArgs), probe.Status).
			WithFix("%s", plan.Install)
	}
	return nil
}

// checkCleanTree makes sure that git will show the other agent's changes, and no others.
func (r Relay) checkCleanTree(ctx context.Context) error {
	if git.Find(r.Workspace.Top, os.Lstat) == nil {
		return diag.Errorf("a relay needs a git repository, to keep your work apart from the other agent's").
			WithFix("Run `git init`, and commit.")
	}
	changes, err := git.Run(ctx, r.Workspace.Top, "", "status", "--short", "--untracked-files=normal", "--", ".")
	if err != nil {
		return err
	}
	if changes != "" {
		return diag.Errorf("a relay starts from a clean working tree").WithDetail("%.500s", changes).
			WithFix("Commit these changes first.")
	}
	return nil
}

// catchUp keeps an agent from a task that has changed, or that nobody has approved. It returns the run as it is
// then, and gives the result an ending if the step is not the one to do.
func (r Relay) catchUp(ctx context.Context, result *Result) (*runlog.Log, error) {
	step := flow.Declared(result.Step)
	moved, err := r.CatchUp(ctx)
	if err != nil {
		return nil, err
	}
	result.Status = moved.Status
	switch {
	case moved.Outcome == nil:
	case moved.Waiting:
		result.Ending, result.Gate, result.isUnstarted = Waiting, moved.Outcome, true
	case moved.Move != flow.MoveRoutedBack || flow.Declared(moved.Step) != step:
		result.Ending, result.Gate, result.isUnstarted = HandedBack, moved.Outcome, true
	default:
		// The last step to relay may be a pass that is gone now.
		if err := r.checkWorkIsLeft(moved.Status); err != nil {
			return nil, err
		}
	}
	return runlog.Load(r.Workspace, r.ID)
}
