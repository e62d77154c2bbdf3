package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/caller"
	"github.com/kit/kit/core/run/flowrun"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/workspace"
)

func (a *app) flowCommand() *cobra.Command {
	return parent(&cobra.Command{
		Use:   "flow",
		Short: "Take work through steps whose gates kit checks",
		Example: `  kit flow start builder.build --goal "Add a login page"
  kit flow next`,
	},
		a.flowListCommand(), a.flowShowCommand(), a.flowStartCommand(),
		a.flowNextCommand(), a.flowClaimCommand(), a.flowAskCommand(), a.flowBackCommand(),
		a.flowStatusCommand(), a.flowHandoffCommand(), a.flowReportCommand(), a.flowSaveCommand(),
		a.flowApproveCommand(), a.flowWaiveCommand(),
		a.flowPauseCommand(), a.flowResumeCommand(), a.flowCancelCommand(),
		a.flowPromoteCommand(), a.flowArchiveCommand(), a.flowVerifyCommand(), a.flowRelayCommand(),
	)
}

// inProject is [inWorkspace] for flows, whose runs always belong to a project.
func inProject[R any](a *app, do func(w *workspace.Workspace, args []string) (*R, error)) work[R] {
	return func(args []string) (*R, error) {
		if a.global {
			return nil, usageError{diag.Errorf("flows run in a project").
				WithFix("Leave out --global: the flows of your user scope serve in every project.")}
		}
		return inWorkspace(a, do)(args)
	}
}

// runFinder returns the run that the user means, with the workspace that has it.
type runFinder func(*workspace.Workspace) (*workspace.Workspace, *flow.Status, error)

// runFlag gives a command --run, which may name a run of another worktree.
// Without the flag, a run of this one is meant, and one in the given phases is preferred.
func (a *app) runFlag(cmd *cobra.Command, phases ...flow.Phase) runFinder {
	id := cmd.Flags().String("run", "", "the run's `ID`, if there are several")
	_ = cmd.RegisterFlagCompletionFunc("run", a.completion(runlog.IDs)) // the flag exists
	return func(w *workspace.Workspace) (*workspace.Workspace, *flow.Status, error) {
		there := flowrun.Elsewhere(w, *id)
		if there != w {
			a.flowProgress("Run " + *id + " is in the worktree " + there.Top + ".")
		}
		status, err := runlog.Pick(there, *id, phases...)
		return there, status, err
	}
}

// runWork is what a command does with one run of a flow.
type runWork[R any] func(ctx context.Context, run flowrun.Run, args []string) (*R, error)

// onRun adapts a command's work that needs the run that the user means. Ctrl-C ends its context.
func onRun[R any](a *app, cmd *cobra.Command, phases []flow.Phase, do runWork[R]) work[R] {
	pick := a.runFlag(cmd, phases...)
	return inProject(a, func(w *workspace.Workspace, args []string) (*R, error) {
		w, status, err := pick(w)
		if err != nil {
			return nil, err
		}
		ctx, stop := interruptible(context.Background())
		defer stop()
		run := flowrun.Run{Workspace: w, ID: status.Run, Progress: a.flowProgress}
		if term.IsTerminal(a.stdin) && caller.Agent(w) == "" {
			run.Person = flow.Terminal
		}
		return do(ctx, run, args)
	})
}

// underWay returns the phases of the run that most commands mean.
func underWay() []flow.Phase { return []flow.Phase{flow.Active, flow.Blocked} }

func (a *app) flowProgress(line string) { term.New(a.stderr).Text(line) }

// completion offers the names that list finds in the workspace.
func (a *app) completion(list func(*workspace.Workspace) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
		if w, err := a.workspace(); err == nil {
			for _, name := range list(w) {
				if strings.HasPrefix(name, typed) {
					offers = append(offers, name)
				}
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
}

// completeFromRun offers names from the run that the command line means.
func (a *app) completeFromRun(list func(*flow.Status) []string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		return a.completion(func(w *workspace.Workspace) []string {
			status, err := runlog.Pick(w, cmd.Flag("run").Value.String(), underWay()...)
			if err != nil || len(args) > 0 {
				return nil
			}
			return list(status)
		})(cmd, args, typed)
	}
}

// completeExpectations offers the current gate's expectations of one kind, or all of them if kind is empty.
func (a *app) completeExpectations(kind flow.Kind) cobra.CompletionFunc {
	return a.completeFromRun(func(status *flow.Status) (names []string) {
		for _, c := range status.Checks {
			if kind == "" || c.Kind == kind {
				names = append(names, c.Name)
			}
		}
		return names
	})
}

func (a *app) completeFlows() cobra.CompletionFunc {
	return a.completion(func(w *workspace.Workspace) (ids []string) {
		flows, _ := flowrun.List(w) // a broken kit offers nothing
		for _, f := range flows {
			ids = append(ids, f.ID)
		}
		return ids
	})
}

func optionalArg(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}
