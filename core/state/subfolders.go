package state

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/sdk"
)

// Some clients read a project's hooks only when they are started in its root. For these, kit repeats the entry for
// guards in a file that is not committed: the project's local settings, or else the user's own.

// IsGuardedFromHome reports whether a client's entry for subfolders goes into the user's own settings.
// Only a built-in profile can have kit write there.
func IsGuardedFromHome(p *profile.Profile) bool {
	return p != nil && p.Hooks != nil && p.Hooks.RootOnly && p.Hooks.LocalFile == "" && clients.Named(p.Name) != nil
}

// IsOpenInSubfolders reports whether a workspace has guards for a client that still lacks its entry for subfolders.
// A client that is not on this machine lacks nothing, and neither does one whose user wants no such entry.
func IsOpenInSubfolders(w *workspace.Workspace, p *profile.Profile) bool {
	if w.Scope == sdk.ScopeUser || p == nil {
		return false
	}
	file := subfolderEntryFile(w, p)
	if file == "" {
		return false
	}
	text, _ := os.ReadFile(file) // A file that cannot be read has no entry.
	if bytes.Contains(text, []byte(hooks.FromSubfolder)) {
		return false
	}
	lock, _ := ReadLock(w) // A damaged lock is reported by the commands that need it.
	if !slices.ContainsFunc(lock.Kits, func(pin Pin) bool { return pin.guardsToolsIn(p.Name) }) {
		return false
	}
	return !IsGuardedFromHome(p) || !LeavesSubfoldersOpen(w.Machine)
}

// subfolderEntryFile returns the absolute path of the file for a client's entry, or "" if it needs none.
func subfolderEntryFile(w *workspace.Workspace, p *profile.Profile) string {
	if p.Hooks != nil && p.Hooks.LocalFile != "" && !w.IsPersonal() {
		return w.Abs(p.Hooks.LocalFile)
	}
	if !IsGuardedFromHome(p) || w.Machine.UserHome == "" {
		return ""
	}
	home := w.Machine.RootFolder(p.Roots()[0])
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
func OpenInSubfoldersWarning(w *workspace.Workspace, p *profile.Profile) diag.Diagnostic {
	warning := diag.Warnf("the guards are off when %s is started in a subfolder", p.ShortName)
	if IsGuardedFromHome(p) {
		return warning.WithFix("Run `kit activate`, which adds one hook to %s.", subfolderEntryFile(w, p))
	}
	return warning.WithFix("Run `kit activate` in this clone, which adds them to %s unless git tracks that.",
		p.Hooks.LocalFile)
}

// guardsToolsIn reports whether kit's hook judges an adapter's calls of tools for the kit.
func (p Pin) guardsToolsIn(adapter string) bool {
	restricts := func(list manifest.Permissions) bool {
		return list.Restricts() && !p.IsNative(sdk.KindPermissions, list.Name, adapter)
	}
	isBeforeTool := func(process kit.Process) bool {
		return process.Event == sdk.PreTool && !p.IsNative(sdk.KindHook, process.Name, adapter)
	}
	return slices.ContainsFunc(p.Permissions, restricts) || slices.ContainsFunc(p.Processes, isBeforeTool)
}
