// Package ops has one function for each command that works on a workspace's kits and their output.
// Those that change something are made of the stages in core/activate, which stages.go puts in order.
package ops

import (
	"context"
	"io"
	"io/fs"

	"github.com/kit/kit/core/activate/project"
	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/version"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/profile"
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
}

// Adapters finds and calls adapters. See [project.Hosted].
type Adapters interface {
	project.Adapters
	// ProgramFiles lists the files that alone decide what an adapter answers, or is nil if they are not known.
	ProgramFiles(name string) []string
	// Define says which adapters the kits bring.
	Define(profiles []*profile.Profile)
	// Start lets the adapters get ready while the kits are read.
	Start(names []string)
	// Dismiss says that no call is likely to follow.
	Dismiss()
}

// Options are what all commands that change a workspace take.
type Options struct {
	// Force replaces what stands in the way, after a backup.
	Force bool
	// Strict makes an error of a loss, and of any part of a kit that is skipped or withheld.
	Strict bool
	// NoActivate leaves the clients' files as they are.
	NoActivate bool
	// DryRun, Diff and Check each write nothing. With Check, any change is a refusal.
	DryRun, Diff, Check bool
	// AllowExec consents to what the arriving kits execute, and NoExec leaves that out.
	AllowExec, NoExec bool
	// AllowHidden accepts text that could hide instructions.
	AllowHidden bool
	// Frozen makes any change to the lock an error.
	Frozen bool
}

func (o Options) readOnly() bool { return o.DryRun || o.Diff || o.Check }

func (o Options) forResolve() resolve.Options {
	return resolve.Options{NoExec: o.NoExec, Frozen: o.Frozen, Force: o.Force}
}

// openSources returns the places that one command can take kits from. The caller closes their git client.
func (m *Manager) openSources(ctx context.Context) *source.Sources {
	w := m.Workspace
	return &source.Sources{
		Workspace: w, Folders: installed.Folders{Workspace: w}, Catalog: m.Catalog,
		Git: &git.Client{
			Cache: source.CacheDir(w.Machine), Project: w.Machine.Dir, Progress: m.Progress, Interrupt: ctx.Done(),
		},
	}
}

// Version returns the version of this program.
func Version() string { return version.Current() }
