package ops

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/workspace"
)

// manyChanges is the number of changed files from which a transaction takes long enough to announce.
const manyChanges = 2000

// command is one run of a command that changes a workspace.
type command struct {
	*Manager
	ctx     context.Context
	options Options
	sources *source.Sources
	person  *interview
}

func (m *Manager) newCommand(ctx context.Context, options Options) *command {
	return &command{Manager: m, ctx: ctx, options: options, sources: m.openSources(ctx), person: newInterview(m.Person)}
}

func (c *command) close() { c.sources.Git.Close() }

// apply is the last stage. It plans under the workspace's lock, and makes the changes as one transaction.
func (c *command) apply(makePlan planner) (*Report, error) {
	if c.options.readOnly() {
		return c.preview(makePlan)
	}
	p := &planned{report: NewReport(c.options)}
	outcome, err := apply.Run(c.ctx, c.Workspace, c.Notify, func() (*apply.Transaction, error) {
		var err error
		p, err = makePlan(c.Workspace)
		if err != nil || p.plan == nil {
			return nil, err
		}
		if err := c.prepare(p); err != nil {
			return nil, err
		}
		p.plan.Changes = append(p.plan.Changes, p.plan.Bookkeeping...)
		if c.Progress != nil && len(p.plan.Changes) >= manyChanges {
			fmt.Fprintf(c.Progress, "Changing %d files…\n", len(p.plan.Changes))
		}
		return &p.plan.Transaction, nil
	})
	if _, isUsage := errors.AsType[UnknownAdapterError](err); isUsage {
		return nil, err
	}
	if err != nil {
		return nil, slices.Concat(outcome.Warnings, p.report.failure(c.quote(diag.From(err))))
	}
	if p.afterApply != nil {
		p.afterApply(outcome)
	}
	c.noteLosses(p.losses)
	report := p.report
	report.Backup = outcome.Backup
	report.Diagnostics.Add(outcome.Warnings...)
	if p.plan != nil {
		report.Diagnostics.Add(c.checkWithGit(p)...)
	}
	report.Diagnostics.Add(c.recordConsent(p.consented)...)
	if c.options.NoActivate {
		return report, nil
	}
	if c.Workspace.HasPersonal() {
		c.refreshPersonal(report)
	}
	c.guardSubfolders(report)
	c.openSubfolders(report)
	return report, nil
}

// prepare does what must come before the transaction.
func (c *command) prepare(p *planned) error {
	if c.Workspace.IsPersonal() {
		if err := hidePersonal(c.Workspace, p.current.Record, p.plan.Record); err != nil {
			return err
		}
	}
	if p.beforeApply == nil {
		return nil
	}
	return p.beforeApply()
}

// preview plans, and writes nothing.
func (c *command) preview(makePlan planner) (*Report, error) {
	p := &planned{report: NewReport(c.options)}
	err := apply.Read(c.ctx, c.Workspace, c.Notify, func() error {
		var err error
		p, err = makePlan(c.Workspace)
		return err
	})
	if _, isUsage := errors.AsType[UnknownAdapterError](err); isUsage {
		return nil, err
	}
	if err != nil {
		return nil, p.report.failure(c.quote(diag.From(err)))
	}
	// A check is about the project, and passes whatever this user's own settings lack.
	if !c.options.Check && !c.options.NoActivate {
		c.guardSubfolders(p.report)
		c.openSubfolders(p.report)
	}
	return p.report, nil
}

// quote adds the snippets of faults in the workspace file.
func (m *Manager) quote(diags diag.List) diag.List {
	w := m.Workspace
	return diags.Quote(func(file string) ([]byte, error) {
		if file != w.Show(w.Path(workspace.ConfigFile)) {
			return nil, fs.ErrNotExist
		}
		return w.ReadState(workspace.ConfigFile)
	})
}

// look gives f a snapshot of the workspace while no transaction is under way. It writes nothing.
func (m *Manager) look(ctx context.Context, f func(*plan.Snapshot) error) error {
	return apply.Read(ctx, m.Workspace, m.Notify, func() error {
		current, err := plan.Read(ctx, m.withKnownDigests())
		if err != nil {
			return err
		}
		return f(current)
	})
}
