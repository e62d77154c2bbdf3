package hook

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/consent"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// This file finds the workspaces that have a say in an event.

// site is one workspace, as far as it has a say.
type site struct {
	// w holds the kits. project is where the agent works, which is mostly the same workspace.
	w, project *workspace.Workspace
	lock       *state.Lock
	// unreadable is why the lock could not be read.
	unreadable error
	keeper     *consent.Keeper
	// onlyRules means that just its permissions count, and none of its hooks.
	onlyRules bool
}

// startDir returns the folder in which the conversation started.
func (r *run) startDir() string {
	return r.Machine.Abs(cmp.Or(r.projectOfClient(), slices.Concat(r.seen.Roots, []string{""})[0]))
}

// locate finds the workspace that the agent is in, the one in which the conversation started, and those between them.
// Before a tool runs, the workspaces around these count too, so that no folder is a way out from under a guard.
func (r *run) locate(dir string) error {
	start := r.startDir()
	here := r.Machine.Abs(cmp.Or(dir, start))
	var tops []string
	if r.Dest == "" {
		started := workspace.Around(paths.Real(start))
		tops = started
		if here != start {
			tops = slices.Concat(workspace.Around(paths.Real(here)), started)
		}
		if r.Event != sdk.PreTool && len(started) > 0 {
			isAround := func(top string) bool { return slices.Contains(started[1:], top) }
			tops = slices.DeleteFunc(slices.Clone(tops), isAround)
		}
		r.startTop = slices.Concat(started, []string{""})[0]
	}
	r.sites = nil
	for _, top := range tops {
		r.note(r.addSite(top, false))
	}
	if len(r.sites) == 0 {
		if err := r.addNearest(here, start); err != nil {
			return err
		}
	}
	r.home = r.sites[max(0, slices.IndexFunc(r.sites, func(s *site) bool { return s.project.Top == r.startTop }))]
	if r.home.lacksLock() && r.hasEntryIn(r.home.project.Top) {
		r.home.unreadable = diag.Errorf("%s is missing", r.home.w.Path(workspace.LockFile)).
			WithFix("Run `kit install` there, and commit the lock.")
	}
	return nil
}

// hasEntryIn reports whether a project's own file of hooks calls kit, which shows that the project has had a lock.
func (r *run) hasEntryIn(top string) bool {
	p := r.profile()
	return p != nil && p.Hooks != nil && fileHas(filepath.Join(top, p.Hooks.File), r.Adapter)
}

// addNearest is for an event outside any workspace, or with one that is named.
func (r *run) addNearest(dirs ...string) (err error) {
	for _, dir := range dirs {
		from := r.Machine
		from.Dir = dir
		var project *workspace.Workspace
		project, err = workspace.Find(from, r.Dest)
		if err == nil {
			return r.addSite(project.Top, false)
		}
	}
	return err
}

// addSite adds a project's workspace. In user scope it adds the user's for that project.
func (r *run) addSite(top string, onlyRules bool) error {
	isUsers := r.Scope == sdk.ScopeUser
	isKnown := func(s *site) bool { return s.project.Top == top }
	if slices.ContainsFunc(r.sites, isKnown) {
		return nil
	}
	project, err := workspace.Find(r.Machine, top)
	if err != nil {
		return err
	}
	s := &site{w: project, project: project, onlyRules: onlyRules}
	if isUsers {
		s.w, err = workspace.Global(r.Machine)
		if err != nil {
			return err
		}
	}
	s.lock, s.unreadable = state.ReadLock(s.w)
	if s.lacksLock() {
		s.useMainCheckout()
	}
	s.keeper = consent.NewKeeper(s.w)
	r.sites = append(r.sites, s)
	r.note(s.unreadable)
	if s.w.HasPersonal() {
		r.addPersonalSite(*s)
	}
	return nil
}

// addPersonalSite adds the personal layer of a project's site.
func (r *run) addPersonalSite(s site) {
	s.w = s.w.Personal()
	s.keeper = consent.NewKeeper(s.w)
	s.lock, s.unreadable = state.ReadRunningLock(s.w)
	r.sites = append(r.sites, &s)
	r.note(s.unreadable)
}

func (s *site) lacksLock() bool {
	return s.w.Scope == sdk.ScopeProject && s.unreadable == nil && s.lock.Text == nil
}

// useMainCheckout gives a worktree the kits of its main checkout. It has none of its own if git ignores them.
func (s *site) useMainCheckout() {
	top := git.InMainCheckout(s.w.Top)
	if top == s.w.Top {
		return
	}
	if main, err := workspace.Find(s.w.Machine, top); err == nil {
		s.w = main
		s.lock, s.unreadable = state.ReadLock(main)
	}
}

// addEntered adds the nested workspaces that a call goes into, in a client whose own folder never changes.
// A command that runs in one is under all its guards, and a file in one is under its permissions.
func (r *run) addEntered(call sdk.HookCall) {
	if r.Scope == sdk.ScopeUser || r.Dest != "" {
		return
	}
	meant := r.meaningOf(call)
	seen := map[string]bool{paths.Real(r.Machine.Abs(call.Dir)): true, r.home.project.Top: true}
	add := func(dir string, onlyRules bool) {
		const mostFolders = 64
		if seen[dir] || len(seen) > mostFolders || paths.Inside(dir, r.home.project.Top) == "" {
			return
		}
		seen[dir] = true
		for _, top := range workspace.Around(dir) {
			r.note(r.addSite(top, onlyRules))
		}
	}
	for _, command := range meant.Line().Commands {
		for _, dir := range command.Dirs {
			add(dir, false)
		}
	}
	for _, file := range meant.Touched() {
		add(filepath.Dir(file), true)
	}
}

// isTwinOf reports whether two sites have the kits of one workspace: the user's, or a project's in two worktrees.
func (s *site) isTwinOf(other *site) bool {
	if s.w.State != other.w.State {
		return false
	}
	return s.w.Top == other.w.Top || git.InMainCheckout(s.w.Top) == git.InMainCheckout(other.w.Top)
}
