package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kit/kit/core/author/addition"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

func (a *app) addCommand() *cobra.Command {
	return parent(&cobra.Command{
		Use:   "add",
		Short: "Add one rule, skill, server or permission",
		Long: `Add one item to the project's own kit, in .kit/project, and activate it. The
kit is made with the first item. Edit the item there, and run ` + "`kit activate`" + `.`,
		Example: `  kit add rule tabs --text "Indent with tabs."
  kit add deny "Read(.env)"`,
	},
		a.addTextCommand(sdk.KindRule, "Add a rule, which is always on or for some paths",
			`  kit add rule tabs --text "Indent with tabs." --paths "**/*.go"`),
		a.addTextCommand(sdk.KindSkill, "Add a skill", "  kit add skill release --from ../notes/release"),
		a.addTextCommand(sdk.KindCommand, "Add a command", `  kit add command explain --text 'Explain $ARGUMENTS.'`),
		a.addTextCommand(sdk.KindAgent, "Add an agent", `  kit add agent critic --description "Reviews a plan"`),
		a.addServerCommand(),
		a.addRulesCommand("deny", "Refuse some calls of tools", `"Read(.env)" "Bash(git push --force *)"`),
		a.addRulesCommand("ask", "Have a person approve some calls of tools", `"Bash(terraform apply *)"`),
		a.addRulesCommand("allow", "Let some calls of tools go without approval", `"Bash(make test)"`),
	)
}

// adding completes a command that adds what a function makes of its arguments.
func (a *app) adding(
	cmd *cobra.Command, from func(w *workspace.Workspace, args []string) (addition.Addition, error),
) *cobra.Command {
	var options ops.Options
	activationFlags(cmd, &options)
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	return a.changing(cmd, &options, func(ctx context.Context, m *ops.Manager, args []string) (*ops.Report, error) {
		item, err := from(m.Workspace, args)
		if err != nil {
			return nil, err
		}
		return m.Add(ctx, item, options)
	})
}

func (a *app) addTextCommand(kind sdk.Kind, short, example string) *cobra.Command {
	item := addition.Text{Kind: kind}
	cmd := &cobra.Command{Use: string(kind) + " NAME", Short: short, Example: example, Args: cobra.ExactArgs(1)}
	flags := cmd.Flags()
	flags.StringVar(&item.Body, "text", "", "give it this `TEXT`")
	from := flags.String("from", "", "copy it from `PATH`")
	flags.StringVar(&item.Description, "description", "", "say in `TEXT` when it is to be used")
	cmd.MarkFlagsMutuallyExclusive("text", "from")
	if kind == sdk.KindRule {
		flags.StringArrayVar(&item.Paths, "paths", nil, "apply it only to the files that match `GLOB`")
	}
	return a.adding(cmd, func(w *workspace.Workspace, args []string) (_ addition.Addition, err error) {
		// A starter's text would be in every conversation.
		if kind == sdk.KindRule && strings.TrimSpace(item.Body)+*from == "" {
			return nil, usageError{diag.Errorf("a rule needs its text").WithFix("Give it with --text or --from.")}
		}
		item.Name = args[0]
		if *from != "" {
			item.From, err = addition.Read(w, *from)
		}
		if item.From != nil {
			a.report(item.From.LeftOut)
		}
		return item, err
	})
}

func (a *app) addServerCommand() *cobra.Command {
	var server addition.Server
	cmd := &cobra.Command{
		Use:   "mcp NAME [-- COMMAND...]",
		Short: "Add an MCP server",
		Example: `  kit add mcp docs --env DOCS_TOKEN -- npx -y docs-server
  kit add mcp tracker --url https://tracker.example.com/mcp`,
		Args: cobra.MinimumNArgs(1),
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&server.Env, "env", nil, "pass on each user's variable `NAME`, or set NAME=VALUE")
	flags.StringVar(&server.URL, "url", "", "use the remote server at `URL`")
	flags.StringArrayVar(&server.Headers, "header", nil, "send `'NAME: VALUE'`, where ${VAR} is a variable")
	return a.adding(cmd, func(w *workspace.Workspace, args []string) (addition.Addition, error) {
		server.Name, server.Command = args[0], args[1:]
		isRemote := server.URL != "" && len(server.Command)+len(server.Env) == 0
		isLocal := len(server.Command) > 0 && server.URL == "" && server.Headers == nil
		if !isRemote && !isLocal {
			return nil, usageError{diag.Errorf("a server is either local or remote").
				WithFix("Give a command after --, with any --env. Or give --url, with any --header.")}
		}
		if w.IsCommitted() {
			return server, server.CheckSecrets()
		}
		return server, nil
	})
}

func (a *app) addRulesCommand(list, short, example string) *cobra.Command {
	rules := addition.Rules{List: list}
	cmd := &cobra.Command{
		Use: list + " RULE...", Short: short, Example: "  kit add " + list + " " + example, Args: cobra.MinimumNArgs(1),
	}
	if list != "allow" {
		cmd.Flags().StringVar(&rules.Reason, "reason", "", "tell the model this `TEXT` when a rule stops a call")
	}
	return a.adding(cmd, func(_ *workspace.Workspace, args []string) (addition.Addition, error) {
		rules.Rules = args
		return rules, nil
	})
}
