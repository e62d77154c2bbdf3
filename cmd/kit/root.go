package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/ops"
)

// moreFormats is the annotation by which a command names a value of --format besides text and json.
const moreFormats = "format"

func (a *app) root() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := parent(&cobra.Command{
		Use:   "kit",
		Short: "Install kits of skills, rules and gated flows, and activate them in AI coding tools",
		Example: `  kit init --bare
  kit install ./my-kit
  kit activate --adapter codex-local --adapter claude-code`,
		Version:       ops.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			formats := []string{"text", "json"}
			if more := cmd.Annotations[moreFormats]; more != "" {
				formats = append(formats, more)
			}
			if !slices.Contains(formats, a.format) {
				return diag.Errorf("there is no format %q", a.format).Suggest(a.format, formats)
			}
			return nil
		},
	})
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	flags := root.PersistentFlags()
	flags.StringVar(&a.dest, "dest", "", "use the workspace in `DIR`, not the nearest one")
	flags.BoolVarP(&a.global, "global", "g", false, "work in your user scope, for all projects")
	flags.StringVar(&a.format, "format", "text", "print the result as `text` or json")

	addGroup(root, "Use kits",
		a.initCommand(),
		a.withPersonal(a.installCommand()),
		a.withPersonal(a.addCommand()),
		a.withPersonal(a.adoptCommand()),
		a.withPersonal(a.activateCommand()),
		a.withPersonal(a.deactivateCommand()),
		a.withPersonal(a.updateCommand()),
		a.withPersonal(a.uninstallCommand()),
		a.trustCommand(),
	)
	addGroup(root, "See what is there",
		a.withListViews(a.listCommand()),
		a.searchCommand(),
		a.withPersonal(a.inspectCommand()),
		a.withPersonal(a.statusCommand()),
		a.withPersonal(a.explainCommand()),
		a.withPersonal(a.doctorCommand()),
	)
	addGroup(root, "Do gated work",
		a.flowCommand(),
		a.runtimeCommand(),
		a.knowledgeCommand(),
		a.modelCommand(),
	)
	addGroup(root, "Write kits and adapters",
		a.newCommand(),
		a.validateCommand(),
		a.testCommand(),
		a.fmtCommand(),
		a.importCommand(),
		a.packCommand(),
		a.adapterCommand(),
	)
	addGroup(root, "Run by clients", a.hookCommand(), a.mcpCommand())
	root.AddCommand(a.versionCommand())
	return root
}

func addGroup(root *cobra.Command, title string, commands ...*cobra.Command) {
	root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
	for _, cmd := range commands {
		cmd.GroupID = title
	}
	root.AddCommand(commands...)
}

// parent completes a command that only holds others, so that a wrong name is an error with a suggestion.
func parent(cmd *cobra.Command, children ...*cobra.Command) *cobra.Command {
	cmd.AddCommand(children...)
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return cmd.Help()
		}
		var names []string
		for _, child := range cmd.Commands() {
			if child.IsAvailableCommand() {
				names = append(names, child.Name())
			}
		}
		return diag.Errorf("unknown command %q for %q", args[0], cmd.CommandPath()).Suggest(args[0], names)
	}
	return cmd
}

type versionResult struct {
	Version string `json:"version"`
}

func (a *app) versionCommand() *cobra.Command {
	return define(a, &cobra.Command{
		Use:     "version",
		Short:   "Print the version of kit",
		Example: "  kit version",
		Args:    cobra.NoArgs,
	}, func([]string) (*versionResult, error) {
		return &versionResult{ops.Version()}, nil
	}, func(p *term.Printer, r *versionResult) { p.Linef("kit %s", r.Version) })
}
