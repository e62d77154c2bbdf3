// Package ops is the commands that change a workspace. Each edits a draft of
// the workspace's next state, which is then projected, planned and applied as one transaction.
package ops

import (
	"context"
	"fmt"
	"io"
	"io/fs"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state/consent"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// Manager works on one workspace.
type Manager struct {
	Workspace *workspace.Workspace
	Adapters  Adapters
	// Catalog has a folder for each built-in kit.
	Catalog fs.FS
	// Notify tells the user what kit is doing or waiting for.
	Notify func(string)
	// Program is kit's own executable. If it is set, an activation uses what the last one saw.
	Program string
	// Person answers questions, and Progress shows long work. Both are nil without a terminal.
	Person   Person
	Progress io.Writer

	places *source.Sources
}

// Adapters finds and calls adapters. See [Hosted].
type Adapters interface {
	// Names lists all that can be found.
	Names() []string
	// Locate returns an adapter's executable, and starts nothing.
	Locate(name string) (string, error)
	Describe(ctx context.Context, name string) (sdk.Description, error)
	Project(ctx context.Context, name string, request *sdk.Request) (*sdk.Result, error)
	// Dismiss says that no call is likely to follow.
	Dismiss()
}

// Options are what all commands that change a workspace take.
type Options struct {
	// Force replaces what stands in the way, after a backup.
	Force bool
	// Strict makes a loss an error.
	Strict bool
	// NoActivate leaves the clients' files as they are.
	NoActivate bool
	// DryRun, Diff and Check each write nothing. With Check, any change is a refusal.
	DryRun, Diff, Check bool
	// AllowExec consents to what the incoming kits execute, and NoExec leaves that out.
	AllowExec, NoExec bool
	// AllowHidden accepts text that could hide instructions.
	AllowHidden bool
	// Frozen makes any change to the lock an error.
	Frozen bool
}

func (o Options) readOnly() bool { return o.DryRun || o.Diff || o.Check }

func (m *Manager) sources() *source.Sources {
	if m.places == nil {
		client := &git.Client{Cache: source.CacheDir(m.Workspace.Machine), Progress: m.Progress}
		m.places = &source.Sources{Workspace: m.Workspace, Folders: installed.Folders{Workspace: m.Workspace}, Catalog: m.Catalog, Git: client}
	}
	return m.places
}

// manyChanges is from how many files on a transaction takes long enough to announce.
const manyChanges = 2000

// transact runs one command. edit may be called again, if a file is saved while kit works.
func (m *Manager) transact(ctx context.Context, options Options, edit func(*draft) error) (*Report, error) {
	return m.transactBy(ctx, nil, options, edit)
}

// transactBy is transact with a shortcut, which may be nil.
func (m *Manager) transactBy(ctx context.Context, short *shortcut, options Options, edit func(*draft) error) (*Report, error) {
	var d *draft
	answers := map[string]bool{}
	m.sources().Git.Interrupt = ctx.Done()
	defer func() { m.places.Git.Close(); m.places = nil }()
	prepare := func() (t *apply.Transaction, err error) {
		report, reader := short.take(m, options)
		if report != nil {
			d = &draft{report: report}
			return nil, nil
		}
		if short != nil && !short.mayRecall() {
			reader.startAdapters(ctx, short.adapters)
		}
		if d, err = reader.newDraft(ctx, options); err != nil {
			return nil, err
		}
		d.answers, d.short = answers, short
		m.sources().Rescan()
		if err = edit(d); err == nil {
			t, err = d.finish()
		}
		if err == nil && m.Progress != nil && !options.readOnly() && len(t.Changes) >= manyChanges {
			fmt.Fprintf(m.Progress, "Changing %d files…\n", len(t.Changes))
		}
		return t, err
	}
	var outcome apply.Outcome
	var err error
	if options.readOnly() {
		err = apply.Read(ctx, m.Workspace, m.Notify, func() error { _, err := prepare(); return err })
	} else {
		outcome, err = apply.Run(ctx, m.Workspace, m.Notify, prepare)
	}
	if d != nil {
		outcome.Warnings.Add(d.report.Diagnostics...)
	}
	if err != nil {
		return nil, append(outcome.Warnings, m.quote(diag.From(err))...)
	}
	short.keep(d, outcome.Staged)
	if !options.readOnly() {
		outcome.Warnings.Add(m.ignoredByProject(d.transaction.Changes)...)
	}
	if len(d.consented) > 0 && !options.readOnly() {
		if err := consent.Give(m.Workspace, d.consented...); err != nil {
			outcome.Warnings.Add(diag.Warnf("your consent was not recorded: %v", err).WithFix("Run `%s`.", consent.Command(m.Workspace)))
		}
	}
	d.report.Backup, d.report.Diagnostics = outcome.Backup, outcome.Warnings
	return d.report, nil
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
