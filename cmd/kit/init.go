package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/ops/detect"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/codex"
	"github.com/kit/kit/plugins/sdk"
)

// The kit that init installs, and its variable.
const (
	firstKit     = "builder"
	testVariable = "test_command"
)

func (a *app) initCommand() *cobra.Command {
	var request ops.Install
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Set up a project with the builder kit",
		Long: `Find the clients and the test command in use, install the builder kit and
activate it. On a terminal, you can change what was found. Whatever the
workspace has set already is kept.`,
		Example: "  kit init\n  kit init --adapter claude-code --yes",
		Args:    cobra.NoArgs,
	}
	adapters := a.adapterFlag(cmd, "use the adapter `NAME`, and look for no others")
	yes := cmd.Flags().BoolP("yes", "y", false, "take what was found without being asked")
	return a.changing(cmd, &request.Options, func(ctx context.Context, m *ops.Manager, _ []string) (*ops.Report, error) {
		config, err := state.ReadConfig(m.Workspace)
		if err != nil {
			return nil, err
		}
		ask := a.asker(ctx, !*yes && a.interactive())
		if request.Adapters = *adapters; len(request.Adapters)+len(config.Adapters) == 0 {
			if request.Adapters, err = a.chooseAdapters(ctx, m, ask); err != nil {
				return nil, err
			}
		}
		if err := knownAdapters(m, request.Adapters); err != nil {
			return nil, err
		}
		spec := config.Kit(firstKit)
		if spec != nil && spec.Source != firstKit { // the user's own builder
			return m.Activate(ctx, request.Adapters, codex.Name, request.Options)
		}
		if m.Workspace.Scope == sdk.ScopeProject && !hasTestCommand(spec) {
			if request.Vars, err = a.chooseTests(m.Workspace, ask); err != nil {
				return nil, err
			}
		}
		request.Source = firstKit
		return m.Install(ctx, request)
	})
}

func hasTestCommand(spec *state.Spec) bool {
	if spec == nil {
		return false
	}
	value, set := spec.Vars[testVariable]
	return set && !value.RawEquals(cty.StringVal(""))
}

// chooseAdapters goes by the project's files or, if those show no client, by the user's home.
func (a *app) chooseAdapters(ctx context.Context, m *ops.Manager, ask asker) ([]string, error) {
	w := m.Workspace
	var folders []fs.FS
	if w.Scope == sdk.ScopeProject {
		folders = append(folders, os.DirFS(w.Top))
	}
	if w.Machine.UserHome != "" {
		folders = append(folders, os.DirFS(w.Machine.UserHome))
	}
	found, warnings, err := detect.Adapters(ctx, m.Adapters, w.Scope, folders...)
	if a.report(warnings); err != nil {
		return nil, err
	}
	answer, err := ask("Adapters", cmp.Or(strings.Join(found, ", "), codex.Name))
	return strings.Fields(strings.ReplaceAll(answer, ",", " ")), err
}

func (a *app) chooseTests(w *workspace.Workspace, ask asker) (map[string]string, error) {
	command, err := ask("Test command", detect.TestCommand(os.DirFS(w.Top)))
	if err != nil {
		return nil, err
	}
	if command == "" {
		a.report(diag.List{diag.Warnf("no test command was found").
			WithDetail("A command counts only if the project has a test for it. Flows that run tests will not start without one.").
			WithFix("Write a test and run `kit init` again, or run `kit install %s --var %s='COMMAND'`.", firstKit, testVariable)})
		return nil, nil
	}
	return map[string]string{testVariable: command}, nil
}

// asker puts a question, and returns the proposal unless the person types something else.
type asker func(question, proposal string) (string, error)

func (a *app) asker(ctx context.Context, person bool) asker {
	input := bufio.NewScanner(a.stdin)
	return func(question, proposal string) (string, error) {
		if !person {
			return proposal, nil
		}
		fmt.Fprintf(a.stderr, "%s [%s]: ", question, proposal)
		// Ctrl-C ends the context, and not the read.
		answered := make(chan bool, 1)
		go func() { answered <- input.Scan() }()
		select {
		case ok := <-answered:
			if ok {
				return cmp.Or(strings.TrimSpace(input.Text()), proposal), nil
			}
		case <-ctx.Done():
		}
		fmt.Fprintln(a.stderr)
		return "", diag.Errorf("there was no answer, and nothing was written").WithFix("Run `kit init --yes` to take what it finds.")
	}
}
