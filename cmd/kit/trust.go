package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/state/consent"
	"github.com/kit/kit/core/workspace"
)

type trustResult struct {
	// Kits holds all that can be executed, and Lacking the part that has no consent now.
	Kits    []consent.Kit `json:"kits"`
	Lacking []consent.Kit `json:"lacking"`
}

func (a *app) trustCommand() *cobra.Command {
	var yes, revoke bool
	cmd := define(a, &cobra.Command{
		Use:     "trust [ID]",
		Short:   "Show what the workspace's kits would execute, and record your consent",
		Example: "  kit trust\n  kit trust review --yes",
		Args:    cobra.MaximumNArgs(1),
	}, inWorkspace(a, func(w *workspace.Workspace, args []string) (*trustResult, error) {
		return a.trust(w, optionalArg(args), yes, revoke)
	}), func(p *term.Printer, r *trustResult) {
		switch {
		case len(r.Kits) == 0:
			p.Text("No kit here executes anything.")
		case len(r.Lacking) == 0:
			p.Text("You have accepted all of this.")
		case revoke:
			p.Text("Your consent is withdrawn.")
		}
	})
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "accept without being asked")
	cmd.Flags().BoolVar(&revoke, "revoke", false, "withdraw your consent")
	cmd.MarkFlagsMutuallyExclusive("yes", "revoke")
	return cmd
}

func (a *app) trust(w *workspace.Workspace, id string, yes, revoke bool) (*trustResult, error) {
	kits, record, warnings, err := consent.Review(w, id)
	a.report(warnings)
	if err != nil {
		return nil, err
	}
	result := &trustResult{Kits: append([]consent.Kit{}, kits...), Lacking: []consent.Kit{}}
	if revoke {
		result.Lacking = result.Kits
		if err := consent.Withdraw(w, id); err != nil {
			return nil, err
		}
		return result, nil
	}
	lacking := record.Lacking(kits...)
	if a.format != "json" {
		showActions(term.New(a.stdout), "You have accepted that %s runs:", record.Given(kits...))
		showActions(term.New(a.stdout), "%s asks to run:", lacking)
	}
	accepted := yes || len(lacking) == 0
	if !accepted {
		// A question that is left unanswered counts as no.
		accepted, _ = a.asker().YesNo(context.Background(), "Accept?", false)
	}
	if accepted {
		if len(kits) > 0 {
			_ = apply.MakeLocalDir(w) // It holds the key by which consent follows a project that is moved.
		}
		if err := consent.Give(w, kits...); err != nil {
			return nil, err
		}
		consent.Follow(w)
		a.report(ops.GuardsOffInSubfolders(w))
		return result, nil
	}
	result.Lacking = lacking
	return result, diag.Errorf("no consent was recorded").
		WithFix("Answer yes to `kit trust` on a terminal, or add --yes.")
}

// showActions lists each kit's actions under a heading that has a %s for its id.
func showActions(p *term.Printer, heading string, kits []consent.Kit) {
	for _, k := range kits {
		p.Linef(heading, term.Bold.Of(k.ID+" ("+k.Source+")"))
		showActionList(p, k.Shown())
	}
}

func showActionList(p *term.Printer, actions []kit.Action) {
	for _, action := range actions {
		p.Linef("  %s: %s", action.Name, strings.ReplaceAll(action.Shown, "\n", "\n      "))
	}
}
