package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/host"
	"github.com/kit/kit/core/run/flowrun"
	"github.com/kit/kit/core/run/relay"
)

func (a *app) flowRelayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "relay --to ADAPTER",
		Short: "Have another agent's program do the current step, or several",
		Long: "Have another agent's program do the current step, or several, and check its work at each gate.\n" +
			"If the work is handed back or a person is needed, the exit status is 3.",
		Example: "  kit flow relay --to codex-local\n  kit flow relay --to claude-code --through execute\n" +
			"  kit flow relay --to codex-local --jobs 3",
		Args: cobra.NoArgs,
	}
	var r relay.Relay
	to := requiredText(cmd, "to", "the other agent's `ADAPTER`, such as claude-code, codex-local or gemini")
	cmd.Flags().StringVar(&r.Through, "through", "", "go on until this `STEP` has passed")
	cmd.Flags().IntVar(&r.Rounds, "rounds", 3, "hand a step back after `N` tries")
	cmd.Flags().DurationVar(&r.Timeout, "timeout", 30*time.Minute, "end a try after this `TIME`")
	jobs := cmd.Flags().Int("jobs", 0, "give the passes of a parallel step to `N` agents at once, each in a worktree")
	cmd.MarkFlagsMutuallyExclusive("jobs", "through")
	handOver := func(ctx context.Context, run flowrun.Run, _ []string) (*relay.Result, error) {
		if r.Rounds < 1 || r.Timeout <= 0 || cmd.Flags().Changed("jobs") && *jobs < 1 {
			return nil, usageError{diag.Errorf("--rounds, --timeout and --jobs must be more than zero")}
		}
		adapters := host.New(hostOptions(run.Workspace))
		defer adapters.Close()
		if _, err := adapters.Locate(*to); err != nil {
			return nil, usageError{err}
		}
		client, err := adapters.Open(ctx, *to)
		if err != nil {
			return nil, err
		}
		r.Run = run
		r.Adapter = *to
		r.Client = client
		if *jobs > 0 {
			return r.DoJobs(ctx, *jobs)
		}
		return r.Do(ctx)
	}
	show := func(p *term.Printer, result *relay.Result) { p.Text(result.Text()) }
	return define(a, cmd, onRun(a, cmd, underWay(), handOver), show)
}
