package hook

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// This file has all that a hook takes from the clients' profiles without starting an adapter.

// projectOfClient returns the folder that the client was started in, if it tells its hooks.
func (r *run) projectOfClient() string {
	for _, p := range []*profile.Profile{clients.Named(r.Adapter), clients.Reference()} {
		if p != nil && p.Hooks != nil && p.Hooks.ProjectVariable != "" {
			if dir := r.Machine.Getenv(p.Hooks.ProjectVariable); dir != "" {
				return dir
			}
		}
	}
	return ""
}

// profileInKit returns the calling client's profile if a kit has brought it, and otherwise nil.
func (r *run) profileInKit() *profile.Profile {
	if clients.Named(r.Adapter) != nil {
		return nil
	}
	for _, s := range r.sites {
		if pin := state.FindAdapter(s.lock.KitAdapters(), r.Adapter); pin != nil {
			return pin.ParseProfile()
		}
	}
	return nil
}

// isProfileOnly reports whether the adapter needs no program but kit's own.
func (r *run) isProfileOnly() bool { return clients.Named(r.Adapter) != nil || r.profileInKit() != nil }

// profile returns that of the adapter, or nil if it has none.
func (r *run) profile() *profile.Profile {
	p := cmp.Or(clients.Named(r.Adapter), r.profileInKit())
	for _, s := range r.sites {
		if pin := state.FindAdapter(s.lock.Adapters, r.Adapter); p == nil && pin != nil {
			return pin.ParseProfile()
		}
	}
	return p
}

// clientOf returns the profile of the client that has made a call, which may be a guest of the adapter's.
func (r *run) clientOf(call sdk.HookCall) *profile.Profile {
	return cmp.Or(clients.Named(call.Dialect), r.profile())
}

// guests lists the clients that also run the hooks in this adapter's file.
func (r *run) guests() []*profile.Profile {
	host := clients.Named(r.Adapter)
	if host == nil {
		return nil
	}
	return slices.DeleteFunc(clients.All(), func(p *profile.Profile) bool { return !p.RunsHooksOf(host) })
}

// standsIn reports whether an entry for subfolders has to act: a workspace around the client has the usual entry,
// and the client was started where it does not read one.
func (r *run) standsIn() bool {
	p := clients.Named(r.Adapter)
	if p == nil || p.Hooks == nil {
		return true
	}
	isIn := func(dir, file string) bool {
		text, _ := os.ReadFile(filepath.Join(dir, file)) // A file that cannot be read has no entry.
		return hooks.HasEntry(text, r.Event, r.Adapter)
	}
	personal := p.PersonalFiles.Text(p.Hooks.File)
	hasEntry := func(dir string) bool { return isIn(dir, p.Hooks.File) || personal != "" && isIn(dir, personal) }
	start := paths.Real(r.startDir())
	if hasEntry(start) || r.guestWithoutInput() != nil {
		return false
	}
	checkout, main := git.Checkouts(start)
	if p.Hooks.LocalFile != "" && isIn(main, p.Hooks.LocalFile) {
		return false
	}
	tops := workspace.Around(start)
	if checkout != main {
		tops = append(tops, checkout) // A worktree has no workspace of its own if git ignores that.
	}
	isGuarded := func(top string) bool { return hasEntry(top) || hasEntry(git.InMainCheckout(top)) }
	return slices.ContainsFunc(tops, isGuarded) && !state.LeavesSubfoldersOpen(r.Machine)
}

// readsFilesOf reports whether a client has loaded its own files in a workspace, with the rules that they hold.
func (r *run) readsFilesOf(s *site, p *profile.Profile) bool {
	if p == nil || p.Hooks == nil || !p.Hooks.RootOnly || s.w.Scope == sdk.ScopeUser {
		return true
	}
	return !r.FromSubfolder && paths.Real(r.startDir()) == s.project.Top
}

// mayBeGuests reports whether the event has any sign of coming from a guest.
func (r *run) mayBeGuests() bool {
	payload := textcodec.Decode(r.Payload)
	return slices.ContainsFunc(r.guests(), func(p *profile.Profile) bool {
		return p.Hooks.SignField != "" && bytes.Contains(payload, []byte(`"`+p.Hooks.SignField+`"`)) ||
			slices.Contains(r.EnvNames, p.Hooks.SignVariable)
	})
}

// guestWithoutInput returns the guest that has run this hook and put its input where kit does not get it, or nil.
func (r *run) guestWithoutInput() *profile.Profile {
	isSet := func(name string) bool { return slices.Contains(r.EnvNames, name) }
	for _, p := range r.guests() {
		if len(r.Payload) == 0 && p.Hooks.AppendsInput && slices.ContainsFunc(p.Hooks.Variables, isSet) {
			return p
		}
	}
	return nil
}

// otherClients lists the variables by which handlers that are written for several clients pick a form of reply
// other than the one that kit reads.
func otherClients() (variables []string) {
	for _, p := range clients.All() {
		if p.Hooks != nil {
			variables = append(variables, p.Hooks.Variables...)
		}
	}
	return variables
}
