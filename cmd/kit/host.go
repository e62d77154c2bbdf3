package main

import (
	"os"

	"github.com/kit/kit/core/host"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
)

// serveAdapters is the argument with which kit runs itself to serve the built-in adapters.
const serveAdapters = "--serve-adapters"

// hostOptions says where a workspace's adapters come from.
func hostOptions(w *workspace.Workspace) host.Options {
	self, err := os.Executable()
	if err != nil {
		self = os.Args[0]
	}
	options := host.Options{Self: []string{self, serveAdapters}, Builtins: clients.Names(), Home: w.Machine.Home}
	options.Lock = func() *state.Lock {
		lock, _ := state.ReadLock(w) // The commands that need the lock report its faults.
		if lock == nil || !w.IsPersonal() {
			return lock
		}
		if project, err := state.ReadLock(w.Shared()); err == nil {
			lock.Adapters = append(lock.Adapters, project.Adapters...)
		}
		return lock
	}
	// The host runs no adapter from inside a project, which may be a stranger's repository.
	// The user's home is an exception, since it holds the folders where adapters are installed.
	top, _ := os.Stat(w.Top)
	home, _ := os.Stat(w.Machine.UserHome)
	if w.Scope == sdk.ScopeProject && !os.SameFile(top, home) {
		options.Workspace = w.Top
	}
	return options
}
