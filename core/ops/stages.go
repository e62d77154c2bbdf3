package ops

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/load"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/activate/project"
	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/activate/review"
	"github.com/kit/kit/core/state/consent"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// A command that changes a workspace goes through six stages: resolve, load, review, project, plan and apply.
// The first five only read, and are below. The last is in apply.go.

// stages holds the three stages in which commands differ.
type stages struct {
	resolve func(*plan.Snapshot) (*resolve.Result, error)
	load    func(*plan.Snapshot, *resolve.Result) (*load.Result, error)
	project func(context.Context, project.Input) (*project.Result, error)
}

// resolveNothing is the first stage of a command that takes the installed kits as they are.
func resolveNothing(current *plan.Snapshot) (*resolve.Result, error) {
	return resolve.Unchanged(current), nil
}

// planned is what the first five stages come to.
type planned struct {
	// report is what to tell the user. After an error, it has the warnings that were found until then.
	report *Report
	// current and plan are nil after an error, and if the last activation's report still holds.
	current *plan.Snapshot
	plan    *plan.Plan
	// keepsOutOfGit means that git is meant to ignore the output.
	keepsOutOfGit bool
	// consented is recorded once the plan has been applied.
	consented []consent.Kit
	// losses is noted once the plan has been applied, unless it is nil.
	losses []byte
	// beforeApply and afterApply may be nil. They are for what lies outside the transaction's reach.
	beforeApply func() error
	afterApply  func(apply.Outcome)
}

// planner plans a command on a workspace. It is called again if someone saves a file before the plan is applied.
type planner func(*workspace.Workspace) (*planned, error)

func (c *command) planner(s stages) planner {
	return func(w *workspace.Workspace) (*planned, error) {
		p := &planned{report: NewReport(c.options)}
		return p, c.runStages(w, s, p)
	}
}

// runStages fills in p.
func (c *command) runStages(w *workspace.Workspace, s stages, p *planned) error {
	report := p.report
	current, err := plan.Read(c.ctx, w)
	if err != nil {
		return err
	}

	// Resolve: the next workspace file, and the kits that must come from their sources.
	resolved, err := s.resolve(current)
	if resolved != nil {
		report.Diagnostics.Add(resolved.Warnings...)
	}
	if resolved != nil && (err != nil || !c.options.Strict) {
		report.Diagnostics.Add(resolved.Skipped...)
	}
	if err != nil {
		return err
	}
	if err := resolved.Patch(current); err != nil {
		return err
	}
	if !c.options.NoActivate {
		c.Adapters.Start(resolved.Active())
	}

	// Load: all kits, as one bundle.
	loaded, err := s.load(current, resolved)
	report.Diagnostics.Add(loaded.Warnings...)
	if err != nil {
		return err
	}
	if err := c.defineAdapters(current, resolved, loaded); err != nil {
		return err
	}

	// Review: what the new kits hide or execute, and the user's consent to that.
	loaded, err = c.withhold(current, resolved, loaded, s, report)
	if err != nil {
		return err
	}
	reviewed, err := review.Kits(current, resolved, loaded.Bundle)
	report.Diagnostics.Add(reviewed.Warnings...)
	if err != nil {
		return err
	}
	lacked := lackedParts(resolved, loaded.Bundle)
	if c.options.Strict && lacked != nil {
		return lacked
	}
	report.lacksParts = lacked != nil
	report.addNotes(reviewed.Arrived, loaded)
	p.consented, err = c.seekConsent(reviewed, report)
	if err != nil {
		return err
	}

	// Project: what each client needs.
	next := plan.Next{
		Config: resolved.Config, Layer: resolved.Layer, Bundle: loaded.Bundle, Arriving: resolved.Origins(),
		Edits: resolved.Edits,
	}
	if !c.options.NoActivate && !loaded.PutOffActivation {
		projected, err := s.project(c.ctx, project.Input{
			Adapters: c.Adapters, Current: current, Config: next.Config, Active: resolved.Active(), Bundle: next.Bundle,
		})
		c.Adapters.Dismiss()
		if err != nil {
			return err
		}
		report.addProjection(projected, next.Bundle, resolved)
		p.losses = c.sortOutLosses(current, next.Bundle, report)
		next.Want = &projected.Want
	}
	if c.options.Strict && len(report.Losses) > 0 {
		return report.strictError()
	}

	// Plan: the changes to the disk.
	made, err := plan.Make(current, next, c.options.Force)
	report.Diagnostics.Add(made.Warnings...)
	if err != nil {
		return err
	}
	if c.options.Frozen && changesLock(current, next, made) {
		return resolve.FrozenError("it does not match " + workspace.ConfigFile + ", or what the kits run").
			In(w.Show(w.Path(workspace.LockFile)))
	}
	p.current, p.plan = current, made
	p.keepsOutOfGit = next.Config.KeepsOutputOut
	report.addPlan(current, next, made, resolved)
	if c.options.Diff {
		report.Diff, err = diff(current, made)
	}
	return err
}

// withhold returns the kits without the items that hold hidden text. Only if there are any does it load them again.
func (c *command) withhold(
	current *plan.Snapshot, resolved *resolve.Result, loaded *load.Result, s stages, report *Report,
) (*load.Result, error) {
	options := review.Options{AllowHidden: c.options.AllowHidden, IsBuiltin: c.sources.IsBuiltin}
	withholding, err := review.HiddenText(current, resolved, loaded.Bundle, options)
	report.Reading.Add(withholding.Warnings...)
	if err != nil || len(withholding.Items) == 0 {
		return loaded, err
	}
	return s.load(current, resolved.Withholding(withholding.Items))
}

// changesLock reports whether a plan would write the workspace file, or more of the lock than its spacing.
func changesLock(current *plan.Snapshot, next plan.Next, made *plan.Plan) bool {
	if made.Lock == nil {
		return false
	}
	var stored, planned bytes.Buffer
	err := errors.Join(json.Compact(&stored, textcodec.Decode(current.Lock.Text)), json.Compact(&planned, made.Lock))
	return err != nil || !bytes.Equal(stored.Bytes(), planned.Bytes()) || next.Config != current.Stored
}
