package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/workspace"
	packer "github.com/kit/kit/plugins/pack"
	"github.com/kit/kit/plugins/sdk/wording"
)

func (a *app) packCommand() *cobra.Command {
	var request ops.PackRequest
	var vars []string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "pack [DIR] --out DIR",
		Short: "Write a kit as a plugin that clients install without kit",
		Long: "Write a kit as one folder that Claude Code, Codex, Copilot, Cursor and Gemini install as a native " +
			"plugin, with a marketplace file. What a client does not get is reported as a loss.",
		Example: "  kit pack ./my-kit --out dist\n  kit pack --out dist --check",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := cmd.Flags()
	flags.StringVar(&request.Out, "out", "", "write the plugin to `DIR`")
	flags.BoolVar(&request.Check, "check", false, "write nothing, and exit with status 3 if the folder is out of date")
	flags.BoolVar(&request.Strict, "strict", false, "fail if a client cannot express something")
	flags.StringArrayVar(&vars, "var", nil, "set a variable, as `NAME=VALUE`")
	flags.BoolVar(&asJSON, "json", false, "print the result as --format json does")
	return define(a, cmd, func(args []string) (*ops.Packed, error) {
		if asJSON {
			a.format = "json"
		}
		if request.Out == "" {
			return nil, usageError{diag.Errorf("kit pack needs --out").WithFix("Name a folder, as in --out dist.")}
		}
		machine, err := workspace.ThisMachine()
		if err != nil {
			return nil, err
		}
		request.Dir = a.folderArg(args)
		request.Vars, err = assignments("var", vars)
		if err != nil {
			return nil, err
		}
		packed, err := ops.Pack(machine, request, packer.Pack)
		if err == nil {
			a.report(packed.Warnings)
		}
		return packed, err
	}, showPacked)
}

func showPacked(p *term.Printer, r *ops.Packed) {
	name := term.Bold.Of(strings.TrimSpace(r.Name + " " + r.Version))
	counts := map[plan.Action]int{}
	for _, f := range r.Files {
		counts[f.Action]++
		if r.Checked && f.Action != plan.Unchanged {
			p.Linef("  %-7s %s", f.Action, f.Path)
		}
	}
	switch {
	case !r.Changed:
		p.Linef("%s %s in %s (%s).", term.Green.Of("Up to date:"), name, r.Out, wording.Count(len(r.Files), "file"))
	case r.Checked:
		p.Linef("%s %s in %s. Nothing was written.", term.Yellow.Of("Out of date:"), name, r.Out)
	default:
		p.Linef("%s %s in %s: %s written, %d removed.", term.Green.Of("Packed"), name, r.Out,
			wording.Count(counts[plan.Create]+counts[plan.Update], "file"), counts[plan.Remove])
		p.Linef("It is a plugin for %s.", strings.Join(r.Clients, ", "))
	}
	if r.Changed {
		showLosses(p, r.Losses)
	}
}
