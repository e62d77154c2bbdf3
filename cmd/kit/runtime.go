package main

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/run/runtimefile"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/shell"
	"github.com/kit/kit/plugins/sdk/wording"
)

func (a *app) runtimeCommand() *cobra.Command {
	return parent(&cobra.Command{
		Use:     "runtime",
		Short:   "Scaffold, check and generate the files that kits have schemas for",
		Example: "  kit runtime new knowledge.decision --set topic=storage\n  kit runtime check",
	}, a.runtimeNewCommand(), a.runtimeCheckCommand(), a.runtimeGenerateCommand())
}

func (a *app) runtimeNewCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new KIT[.SCHEMA]...",
		Short: "Start runtime files from their templates",
		Long: "Start runtime files from their templates. " +
			"A kit alone stands for each of its schemas whose captures are set,\n" +
			"less those of a run. A file that exists is kept.",
		Example: "  kit runtime new knowledge.decision --set topic=storage\n  kit runtime new team --set scope=billing",
		Args:    cobra.MinimumNArgs(1),
	}
	settings := cmd.Flags().StringArray("set", nil,
		"give a capture of the path, or a parameter of the template, as `NAME=VALUE`")
	run := cmd.Flags().String("run", "", "fill {run} with `ID`, not the current run")
	return define(a, cmd, inWorkspace(a, func(w *workspace.Workspace, names []string) (*runtimefile.Scaffolded, error) {
		request := runtimefile.Request{
			Names: names, Params: map[string]string{}, Today: time.Now().Format(time.DateOnly),
			CurrentRun: func() (string, error) {
				if id, err := runlog.Current(w); id != "" || err != nil {
					return id, err
				}
				return "", diag.Errorf("this file belongs to a run of a flow").
					WithFix("Start one with `kit flow start`, or name it with --run ID.")
			},
		}
		for _, setting := range *settings {
			name, value, ok := strings.Cut(setting, "=")
			if !ok {
				return nil, usageError{diag.Errorf("--set %s has no value", setting).
					WithFix("Write --set %s=VALUE.", shell.Quote(setting))}
			}
			request.Params[name] = value
		}
		if *run != "" {
			request.Params[manifest.RunCapture] = *run
		}
		ctx, stop := interruptible(cmd.Context())
		defer stop()
		result, err := runtimefile.New(ctx, w, term.New(a.stderr).Text, request)
		if err == nil {
			a.report(result.Warnings)
		}
		return result, err
	}), func(p *term.Printer, r *runtimefile.Scaffolded) {
		for _, name := range r.Created {
			p.Linef("%s %s", term.Green.Of("created"), name)
		}
		for _, name := range r.Kept {
			p.Linef("kept    %s (it exists)", name)
		}
		for _, skipped := range r.Skipped {
			needs := strings.Join(skipped.Needs, "=VALUE --set ")
			p.Linef("skipped %s (it needs --set %s=VALUE)", skipped.Schema, needs)
		}
	})
}

func (a *app) runtimeCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "check [FILE|DIR]...",
		Short:   "Report every violation in runtime files",
		Example: "  kit runtime check\n  kit runtime check docs/decisions/storage.md",
	}
	run := cmd.Flags().String("run", "", "leave out the files of runs other than `ID`")
	return define(a, cmd, inWorkspace(a, func(w *workspace.Workspace, names []string) (*runtimefile.Checked, error) {
		result, err := runtimefile.Check(w, names, *run)
		if result != nil {
			a.report(result.Violations)
		}
		return result, err
	}), func(p *term.Printer, r *runtimefile.Checked) {
		files := wording.Count(len(r.Files), "file")
		errors := len(r.Violations.Only(diag.Error))
		switch {
		case errors > 0:
			p.Linef("Checked %s: %s.", files, wording.Count(errors, "violation"))
		case len(r.Files) == 0:
			p.Linef("No runtime file was found.")
		case len(r.Violations) > 0:
			warnings := wording.Count(len(r.Violations), "warning")
			p.Linef("Checked %s: valid as a draft, with %s that a flow's gate refuses.", files, warnings)
		default:
			p.Linef("Checked %s: valid.", files)
		}
	})
}

func (a *app) runtimeGenerateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "generate",
		Short:   "Rebuild the files that are derived from runtime files",
		Example: "  kit runtime generate\n  kit runtime generate --check",
		Args:    cobra.NoArgs,
	}
	check := cmd.Flags().Bool("check", false, "write nothing, and exit 3 if a file is out of date")
	run := cmd.Flags().String("run", "", "leave out the files of runs other than `ID`")
	return define(a, cmd, inWorkspace(a, func(w *workspace.Workspace, _ []string) (*runtimefile.Generated, error) {
		ctx, stop := interruptible(cmd.Context())
		defer stop()
		result, err := runtimefile.Generate(ctx, w, term.New(a.stderr).Text, *run, *check)
		if err == nil {
			a.report(result.Diagnostics)
		}
		return result, err
	}), func(p *term.Printer, r *runtimefile.Generated) {
		for _, name := range r.Written {
			p.Linef("%s %s", term.Green.Of("wrote"), name)
		}
		for _, name := range r.Removed {
			p.Linef("removed %s", name)
		}
		for _, name := range r.Stale {
			p.Linef("%s is out of date: run `kit runtime generate`.", name)
		}
		switch {
		case r.Diagnostics.HasErrors():
			p.Linef("Some files cannot be generated until these faults are mended.")
		case len(r.Written)+len(r.Removed)+len(r.Stale) == 0:
			p.Linef("Up to date: %s.", wording.Count(len(r.Unchanged), "generated file"))
		}
	})
}
