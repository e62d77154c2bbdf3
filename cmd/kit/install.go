package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/ops/detect"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/shell"
	"github.com/kit/kit/plugins/sdk/wording"
)

func (a *app) installCommand() *cobra.Command {
	var options ops.Options
	var link, whole, update bool
	cmd := &cobra.Command{
		Use:   "install [SOURCE]",
		Short: "Install a kit, or restore the workspace's kits",
		Long: `Install a kit. SOURCE is the id of a built-in kit, a folder, a git address or
owner/repo; a git source may end in //FOLDER. It needs no kit.hcl: skills, plugins,
marketplaces, extensions and rules install as they are. In a workspace that has
adapters, the kit is activated in the same transaction.

NAME@CATALOG installs what ` + "`kit search`" + ` finds. The id of an installed kit changes that
kit's settings, and moves its pin only with --version or --ref.

With no source, restore the kits of .kit/workspace.hcl as the lock pins them.`,
		Example: `  kit install builder --var test_command="go test ./..."
  kit install ./my-kit --link
  kit install https://example.com/team/kits.git//review --version "^1.2"
  kit install owner/repo --plugin NAME
  kit install review@acme
  kit install review --version "^2"
  kit install --frozen`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeSources,
	}
	choice := sourceFlags(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&options.Frozen, "frozen", false, "restore, and fail if the lock would change")
	flags.BoolVar(&link, "link", false, "use the folder in place, without a copy")
	flags.BoolVar(&whole, "whole", false, "copy also the files that no item seems to need")
	flags.BoolVar(&update, "update", false, "replace a kit of the same id from another source")
	adapters := a.adapterFlag(cmd, "also activate the adapter `NAME`")
	activationFlags(cmd, &options)
	consentFlags(cmd, &options)
	install := func(ctx context.Context, m *ops.Manager, args []string) (*ops.Report, error) {
		if len(args) == 0 {
			if err := checkRestoreFlags(cmd); err != nil {
				return nil, err
			}
			return m.Restore(ctx, options)
		}
		if options.Frozen {
			return nil, usageError{diag.Errorf("--frozen is for a restore, which takes no source").
				WithFix("Run `kit install --frozen`.")}
		}
		request, err := choice.request(args[0], *adapters)
		if err != nil {
			return nil, err
		}
		request.Link, request.Whole, request.Update = link, whole, update
		report, err := m.Install(ctx, request, options)
		if err == nil {
			a.report(missingTestCommands(m.Workspace, report))
		}
		return report, err
	}
	return a.changing(cmd, &options, install)
}

func missingTestCommands(w *workspace.Workspace, report *ops.Report) (warnings diag.List) {
	for _, k := range report.Kits {
		if !k.LacksTestCommand {
			continue
		}
		command := "COMMAND"
		if w.Scope == sdk.ScopeProject {
			command = cmp.Or(detect.TestCommand(os.DirFS(w.Top)), command)
		}
		warnings.Add(diag.Warnf("kit %q has no test command, and its flows do not start without one", k.ID).
			WithFix("Run `kit install %s --var %s`.", k.ID, shell.Quote(state.TestCommand+"="+command)))
	}
	return warnings
}

// sourceChoice holds the flags that choose from a source.
type sourceChoice struct {
	resolve.Request
	vars, renames []string
}

func sourceFlags(cmd *cobra.Command) *sourceChoice {
	c, flags := &sourceChoice{}, cmd.Flags()
	flags.StringVar(&c.Ref, "ref", "", "take this tag, branch or commit, given as `REF`")
	flags.StringVar(&c.Version, "version", "", "take the highest tag in this `RANGE`, such as ^1.2")
	flags.StringSliceVar(&c.Plugins, "plugin", nil, "take the plugin `NAME` of a marketplace, or all")
	flags.StringArrayVar(&c.vars, "var", nil, "set a variable, as `NAME=VALUE`")
	flags.StringSliceVar(&c.Only, "only", nil, "take only this `ITEM`, such as skill.review")
	flags.StringSliceVar(&c.Exclude, "exclude", nil, "leave out this `ITEM`")
	flags.StringArrayVar(&c.renames, "rename", nil, "give an item another name, as `KIND.OLD=NEW`")
	flags.StringVar(&c.In, "in", "", "look the name up in the catalog at `SOURCE`, which need not be listed")
	cmd.MarkFlagsMutuallyExclusive("ref", "version")
	return c
}

func (c *sourceChoice) request(source string, adapters []string) (request resolve.Request, err error) {
	request = c.Request
	request.Source, request.Adapters = source, adapters
	request.Vars, err = assignments("var", c.vars)
	if err != nil {
		return request, err
	}
	request.Rename, err = assignments("rename", c.renames)
	return request, err
}

// checkRestoreFlags refuses the flags of `kit install` that mean nothing without a source.
func checkRestoreFlags(cmd *cobra.Command) error {
	needSource := []string{
		"ref", "version", "plugin", "adapter", "link", "whole", "update", "var", "only", "exclude", "rename", "in",
	}
	for _, name := range needSource {
		if cmd.Flags().Changed(name) {
			return usageError{diag.Errorf("--%s needs a source", name).
				WithFix("Name the kit: `kit install SOURCE --%s`.", name)}
		}
	}
	return nil
}

func (a *app) updateCommand() *cobra.Command {
	var options ops.Options
	cmd := &cobra.Command{
		Use:   "update [ID]...",
		Short: "Move kits to the newest that the workspace allows",
		Long: `Take the named kits, or all, from their sources as these are now, within each
kit's version range or ref. This also rebuilds a lock that has merge markers.`,
		Example:           "  kit update --dry-run\n  kit update review",
		ValidArgsFunction: a.completeKits,
	}
	activationFlags(cmd, &options)
	consentFlags(cmd, &options)
	return a.changing(cmd, &options, func(ctx context.Context, m *ops.Manager, args []string) (*ops.Report, error) {
		return m.Update(ctx, args, options)
	})
}

// consentFlags are for the commands that bring in a kit's files.
func consentFlags(cmd *cobra.Command, options *ops.Options) {
	flags := cmd.Flags()
	flags.BoolVar(&options.AllowExec, "allow-exec", false, "consent to all that the kit can execute")
	flags.BoolVar(&options.NoExec, "no-exec", false, "leave out all that the kit can execute")
	flags.BoolVar(&options.AllowHidden, "allow-hidden", false, "accept invisible and direction-changing characters")
	cmd.MarkFlagsMutuallyExclusive("allow-exec", "no-exec")
}

const strictUsage = "fail if kit or a client leaves anything out"

// activationFlags are for the commands that end by activating.
func activationFlags(cmd *cobra.Command, options *ops.Options) {
	cmd.Flags().BoolVar(&options.NoActivate, "no-activate", false, "leave the clients' files as they are")
	cmd.Flags().BoolVar(&options.Strict, "strict", false, strictUsage)
}

// assignments reads the values of a flag that takes NAME=VALUE.
func assignments(flag string, pairs []string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range pairs {
		name, value, found := strings.Cut(pair, "=")
		if !found || name == "" {
			return nil, usageError{diag.Errorf("--%s takes NAME=VALUE, not %q", flag, pair)}
		}
		values[name] = value
	}
	return values, nil
}

func (a *app) uninstallCommand() *cobra.Command {
	var options ops.Options
	cmd := &cobra.Command{
		Use:               "uninstall ID",
		Short:             "Remove a kit that no other needs, and its output",
		Example:           "  kit uninstall builder",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeKits,
	}
	activationFlags(cmd, &options)
	return a.changing(cmd, &options, func(ctx context.Context, m *ops.Manager, args []string) (*ops.Report, error) {
		return m.Uninstall(ctx, args[0], options)
	})
}

func showRevision(p *term.Printer, k ops.KitChange) {
	describe := func(r ops.Revision) string {
		return strings.TrimSpace(fmt.Sprintf("%s %.12s", cmp.Or(r.Ref, r.Version), r.Commit))
	}
	now := describe(ops.Revision{Version: k.Version, Ref: k.Ref, Commit: k.Commit})
	if k.Was != nil && describe(*k.Was) != now {
		p.Linef("  Moves from %s to %s.", cmp.Or(describe(*k.Was), "no version"), cmp.Or(now, "no version"))
	} else if k.Commit != "" {
		p.Linef("  Pinned at %s.", now)
	}
}

func showContext(p *term.Printer, c *ops.Context) {
	if c.Tokens() == 0 {
		return
	}
	p.Linef("  Always in the model's context: about %s (%d characters of rules, %d of descriptions).",
		wording.Count(c.Tokens(), "token"), c.Rules, c.Descriptions)
	if c.IsTooLarge() {
		warning := term.Yellow.Of("That is more than some clients load.")
		p.Linef("  %s Take what you need with --only or --exclude.", warning)
	}
}
