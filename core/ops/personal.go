package ops

import (
	"context"
	"slices"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/load"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/activate/project"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/clients"
)

// refreshPersonal fits the personal layer to the project as a command has left it. That is a transaction of
// its own, since a fault in one user's kits must not keep the project from changing.
func (c *command) refreshPersonal(report *Report) {
	layer := *c.Manager
	layer.Workspace = c.Workspace.Personal()
	own := layer.newCommand(c.ctx, Options{})
	defer own.close()
	refreshed, err := own.apply(own.planner(stages{
		resolve: resolveNothing,
		load:    load.Kits,
		project: project.Output,
	}))
	warnings := diag.From(err).AsWarnings()
	if err != nil {
		warnings.Add(diag.Warnf("your personal layer is left as it was").
			WithFix("Run `kit activate` once that is mended."))
	} else {
		report.PersonalChanged = slices.ContainsFunc(refreshed.Files, plan.Output.Changes)
		warnings = refreshed.Diagnostics
		for _, loss := range refreshed.NewLosses {
			warnings.Add(diag.Warnf("of your personal layer, %s loses %s: %s", loss.Adapter, loss.What, loss.Why).
				WithDetail("This concerns %s.", loss.Concerns()))
		}
	}
	for _, warning := range warnings {
		warning.Fix = workspace.PersonalAdvice(warning.Fix)
		report.Diagnostics.Add(warning)
	}
	if err == nil && c.hasGivenUpInstructions(refreshed) {
		c.activateAgain(report)
	}
}

// hasGivenUpInstructions reports whether a file of instructions that the personal layer made is the project's now.
func (c *command) hasGivenUpInstructions(refreshed *Report) bool {
	var left []string
	for _, f := range refreshed.Files {
		if !f.Changes() || !slices.Contains(clients.SharedInstructions(), f.Path) {
			continue
		}
		if _, err := c.Workspace.FS.Stat(f.Path); err == nil {
			left = append(left, f.Path)
		}
	}
	if left == nil {
		return false
	}
	seen, _ := seenByGit(c.Workspace, left) // If git fails, `kit status` tells what is out of date.
	return seen != nil
}

// activateAgain fits the project's output to a file that git hid when the command began.
func (c *command) activateAgain(report *Report) {
	again := c.newCommand(c.ctx, Options{})
	defer again.close()
	later, err := again.apply(again.planner(stages{resolve: resolveNothing, load: load.Kits, project: project.Output}))
	report.Diagnostics.Add(diag.From(err).AsWarnings()...)
	if err == nil {
		report.Files, report.Notes = later.Files, later.Notes
	}
}

// personalWarnings tells of what is amiss between a project, its personal layer and git. None of it is drift.
func personalWarnings(ctx context.Context, current *plan.Snapshot) diag.List {
	if current.IsPersonal() {
		return misseen(current)
	}
	var warnings diag.List
	if !current.Config.KeepsOutputOut {
		warnings = hiddenByAnother(current.Workspace, current.Record)
	}
	if !current.HasPersonal() {
		return warnings
	}
	layer, err := plan.Read(ctx, current.Personal())
	if err != nil {
		return append(warnings, diag.From(err).AsWarnings()...)
	}
	changed, err := layer.ChangedInputs()
	if changed != nil {
		warnings.Add(diag.Warnf("the project has changed since your personal layer was activated").
			WithFix("Run `kit activate`."))
	}
	return slices.Concat(warnings, diag.From(err).AsWarnings(), misseen(layer))
}

// shadowed warns of each personal kit that gives way to a kit of the project.
func shadowed(b *bundle.Bundle) (warnings diag.List) {
	for _, m := range b.Members {
		if b.IsBeneath(m.ID) {
			warnings.Add(diag.Warnf("your kit %q is not used, since the project has one of that id", m.ID).
				WithFix("Run `kit uninstall %s`.", m.ID))
		}
	}
	return warnings
}
