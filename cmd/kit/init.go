package main

import (
	"context"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/ask"
	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/ops/detect"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/codex"
	"github.com/kit/kit/plugins/sdk"
)

// firstKit is the kit that init installs.
const firstKit = "builder"

func (a *app) initCommand() *cobra.Command {
	var options ops.Options
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Set up a project, and share what it has",
		Long: `Set up a project for the AI coding tools that its team uses. Each tool gets the
project's instructions, such as a CLAUDE.md or an AGENTS.md.

With --bare, each also gets the skills, commands, agents, rules, servers, hooks
and permissions that the project has for any of them. Those files stay where
they are. Without --bare, kit installs the builder kit, with the test command
that it finds.

On a terminal, you can change what was found. Whatever the workspace has set
already is kept.`,
		Example: "  kit init\n  kit init --bare --adapter claude-code --adapter codex-local --yes",
		Args:    cobra.NoArgs,
	}
	adapters := a.adapterFlag(cmd, "use the adapter `NAME`, and look for no others")
	yes := cmd.Flags().BoolP("yes", "y", false, "take what was found without being asked")
	bare := cmd.Flags().Bool("bare", false, "share what the project has, and install no kit")
	setUp := func(ctx context.Context, m *ops.Manager, _ []string) (*ops.Report, error) {
		var asker ask.Asker
		if !*yes {
			asker = a.asker()
		}
		if err := checkAdapterNames(m, *adapters); err != nil {
			return nil, err
		}
		chosen, err := a.chooseSetup(ctx, m, *bare, asker)
		if err != nil {
			return nil, err
		}
		return a.setUp(ctx, m, chosen, *adapters, options, asker)
	}
	return a.changing(cmd, &options, setUp)
}

// setUp fills in what neither the flags nor the workspace have set, and makes the chosen setup.
func (a *app) setUp(
	ctx context.Context, m *ops.Manager, chosen string, adapters []string, options ops.Options, asker ask.Asker,
) (*ops.Report, error) {
	request := resolve.Request{Source: firstKit, Adapters: adapters, SharesInPlace: chosen != builderOnly}
	config, err := state.ReadConfig(m.Workspace)
	if err != nil {
		return nil, err
	}
	if len(request.Adapters) == 0 && len(config.Adapters) == 0 {
		request.Adapters, err = a.chooseAdapters(ctx, m, asker)
		if err != nil {
			return nil, err
		}
	}
	spec := config.Kit(firstKit)
	// A kit of the user's own with this id stays.
	isTaken := spec != nil && spec.Source != firstKit
	if chosen == sharingOnly || isTaken && request.SharesInPlace {
		return m.ShareInPlace(ctx, request.Adapters, options)
	}
	if isTaken {
		return m.Activate(ctx, request.Adapters, codex.Name, options)
	}
	if m.Workspace.Scope == sdk.ScopeProject && !slices.ContainsFunc(config.Kits, func(s state.Spec) bool {
		return s.SetsTestCommand()
	}) {
		request.Vars, err = a.chooseTests(ctx, m.Workspace, asker)
		if err != nil {
			return nil, err
		}
	}
	return m.Install(ctx, request, options)
}

// chooseAdapters proposes the clients that have files in the project or, if none has, in the user's home.
func (a *app) chooseAdapters(ctx context.Context, m *ops.Manager, asker ask.Asker) ([]string, error) {
	w := m.Workspace
	var folders []fs.FS
	if w.Scope == sdk.ScopeProject {
		folders = append(folders, os.DirFS(w.Top))
	}
	if w.Machine.UserHome != "" {
		folders = append(folders, os.DirFS(w.Machine.UserHome))
	}
	found, warnings, err := detect.Adapters(ctx, m.Adapters, w.Scope, folders...)
	a.report(warnings)
	if err != nil {
		return nil, err
	}
	return askClients(ctx, m, asker, found)
}

func (a *app) chooseTests(ctx context.Context, w *workspace.Workspace, asker ask.Asker) (map[string]string, error) {
	command, err := asker.Line(ctx, "Test command", detect.TestCommand(os.DirFS(w.Top)))
	if err != nil {
		return nil, err
	}
	if command == "" {
		a.report(diag.List{diag.Warnf("no test command was found").
			WithDetail("A command counts only if the project has a test for it. "+
				"Flows that run tests will not start without one.").
			WithFix("Write a test and run `kit init` again, or run `kit install %s --var %s='COMMAND'`.",
				firstKit, state.TestCommand)})
		return nil, nil
	}
	return map[string]string{state.TestCommand: command}, nil
}

// checkAdapterNames refuses a misspelt name as wrong usage, before any more is asked.
func checkAdapterNames(m *ops.Manager, names []string) error {
	for _, name := range names {
		if _, err := m.Adapters.Locate(name); err != nil {
			return usageError{err}
		}
	}
	return nil
}
