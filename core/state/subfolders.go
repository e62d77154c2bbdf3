package state

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/sdk"
)

// Some clients read a project's hooks only when they are started in its root. For these, kit repeats the entries for
// guards in the user's own settings.

// IsOpenInSubfolders reports whether a workspace has guards for a client that still lacks its entries for subfolders.
// A client that is not on this machine lacks nothing, and neither does one whose user wants no such entries.
func IsOpenInSubfolders(w *workspace.Workspace, adapter string) bool {
	file := SubfolderHookFile(w.Machine, adapter)
	if w.Scope == sdk.ScopeUser || file == "" {
		return false
	}
	text, _ := os.ReadFile(file) // A file that cannot be read has no entry.
	if bytes.Contains(text, []byte(hooks.FromSubfolder)) {
		return false
	}
	lock, _ := ReadLock(w) // A damaged lock is reported by the commands that need it.
	isGuarded := func(pin Pin) bool {
		return pin.Restricts() || slices.ContainsFunc(pin.Processes, func(p kit.Process) bool {
			return p.IsGuard() && !pin.IsNative(p.Name, adapter)
		})
	}
	return slices.ContainsFunc(lock.Kits, isGuarded) && !LeavesSubfoldersOpen(w.Machine)
}

// SubfolderHookFile returns the absolute path of the file for a client's entries, or "" if it needs none here.
// Only a built-in profile can have kit write into the user's settings.
func SubfolderHookFile(m workspace.Machine, adapter string) string {
	p := clients.Named(adapter)
	if p == nil || p.Hooks == nil || !p.Hooks.RootOnly || m.UserHome == "" {
		return ""
	}
	home := m.RootFolder(p.Roots()[0])
	if _, err := os.Stat(home); err != nil {
		return ""
	}
	_, inHome, _ := strings.Cut(p.RootPath(p.In(sdk.ScopeUser).Hooks.File), "/")
	return filepath.Join(home, hooks.SubfolderScript(inHome))
}

// LeavesSubfoldersOpen reports whether the user's own workspace file keeps kit's entry out of their clients' settings.
func LeavesSubfoldersOpen(m workspace.Machine) bool {
	user, err := workspace.Global(m)
	if err != nil {
		return false
	}
	config, _ := ReadConfig(user) // The commands for the user's scope report a fault in that file.
	return config != nil && config.LeavesSubfoldersOpen
}

// OpenInSubfoldersWarning is what to say of a client for which [IsOpenInSubfolders] holds.
func OpenInSubfoldersWarning(m workspace.Machine, adapter string) diag.Diagnostic {
	return diag.Warnf("the guards are off when %s is started in a subfolder", clients.Named(adapter).ShortName).
		WithFix("Run `kit activate`, which adds kit's hook to %s.", SubfolderHookFile(m, adapter))
}
