package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/manage"
)

func (a *app) installCommand() *cobra.Command {
	var request manage.Install
	var vars, renames []string
	cmd := &cobra.Command{
		Use:   "install [SOURCE]",
		Short: "Install a kit, or restore the workspace's kits",
		Long: `Install a kit from a folder, or a built-in one by its id. In a workspace that
has adapters, it is activated in the same transaction.

With no source, restore the kits of .kit/workspace.hcl as the lock pins them.`,
		Example: `  kit install builder --var test_command="go test ./..."
  kit install ./my-kit --link
  kit install`,
		Args: cobra.MaximumNArgs(1),
	}
	flags := cmd.Flags()
	flags.BoolVar(&request.Link, "link", false, "use the folder in place, without a copy")
	flags.BoolVar(&request.Update, "update", false, "replace a kit of the same id from another source")
	flags.StringArrayVar(&vars, "var", nil, "set a variable, as `NAME=VALUE`")
	flags.StringSliceVar(&request.Only, "only", nil, "take only this `ITEM`, such as skill.review")
	flags.StringSliceVar(&request.Exclude, "exclude", nil, "leave out this `ITEM`")
	flags.StringArrayVar(&renames, "rename", nil, "give an item another name, as `KIND.OLD=NEW`")
	activationFlags(cmd, &request.Options)
	return a.changing(cmd, &request.Options, func(ctx context.Context, m *manage.Manager, args []string) (_ *manage.Report, err error) {
		if len(args) == 0 {
			for _, name := range []string{"link", "update", "var", "only", "exclude", "rename"} {
				if flags.Changed(name) {
					return nil, usageError{diag.Errorf("--%s needs a source", name).WithFix("Name the kit: `kit install SOURCE --%s`.", name)}
				}
			}
			return m.Restore(ctx, request.Options)
		}
		if request.Vars, err = assignments("var", vars); err != nil {
			return nil, err
		}
		if request.Rename, err = assignments("rename", renames); err != nil {
			return nil, err
		}
		request.Source = args[0]
		return m.Install(ctx, request)
	})
}

// activationFlags are for the commands that end by activating.
func activationFlags(cmd *cobra.Command, options *manage.Options) {
	cmd.Flags().BoolVar(&options.NoActivate, "no-activate", false, "leave the clients' files as they are")
	cmd.Flags().BoolVar(&options.Strict, "strict", false, "fail if a client cannot express something")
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
	var options manage.Options
	cmd := &cobra.Command{
		Use:               "uninstall ID",
		Short:             "Remove a kit that no other needs, and its output",
		Example:           "  kit uninstall builder",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: a.completeKits,
	}
	activationFlags(cmd, &options)
	return a.changing(cmd, &options, func(ctx context.Context, m *manage.Manager, args []string) (*manage.Report, error) {
		return m.Uninstall(ctx, args[0], options)
	})
}
