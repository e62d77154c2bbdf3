package ops

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/hcldoc"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/secret"
)

// hideIgnored makes the files that git ignores count as absent. What kit writes
// for git to commit must be the same in every clone, and hold nothing of them.
func (d *draft) hideIgnored(sets ...map[string]sdk.Fact) error {
	w := d.Workspace
	var present []string
	for _, facts := range sets {
		for name, fact := range facts {
			if (fact.Exists || fact.Link != "") && paths.Confined(name) == nil {
				present = append(present, name)
			}
		}
	}
	ignored, err := w.Ignores(present)
	if err != nil || len(ignored) == 0 {
		return err
	}
	// Where git ignores the whole project, nothing of it is committed.
	if whole, err := w.Machine.GitFolder(w.Top).IsIgnored(); err != nil || whole {
		return err
	}
	for name := range ignored {
		hidden := sdk.Fact{Ignored: true}
		// Output that is written through a linked folder lands where the link leads, whoever made the link.
		if place, _ := d.site.Resolve(name); place.Path != name && (place.Info == nil || place.Info.IsDir()) {
			hidden.Link = place.Path
		}
		for _, facts := range sets {
			if _, asked := facts[name]; asked {
				facts[name] = hidden
			}
		}
	}
	return nil
}

// sharedFacts describes files of a project, with their text, as every clone has them.
func (d *draft) sharedFacts(names []string) (map[string]sdk.Fact, error) {
	facts := map[string]sdk.Fact{}
	for _, name := range names {
		fact, err := d.site.Fact(name, true)
		if err != nil {
			return nil, err
		}
		facts[name] = fact
	}
	return facts, d.hideIgnored(facts)
}

// literalTokens refuses a key that is about to be written into a project's committed files for the first time.
// A kit from git has published its own already.
func (d *draft) literalTokens(m *bundle.Member) (faults diag.List) {
	if d.Workspace.Scope != sdk.ScopeProject {
		return nil
	}
	const fix = `Keep it in the environment, and refer to it as env("NAME") in the kit, or as $NAME in a shell command.`
	stored := d.stored.Kit(m.ID)
	for _, name := range slices.Sorted(maps.Keys(m.Spec.Vars)) {
		value := hcldoc.Encode(m.Spec.Vars[name])
		if secret.HoldsToken(value) && (stored == nil || stored.Vars[name] == cty.NilVal || hcldoc.Encode(stored.Vars[name]) != value) {
			faults.Add(diag.Errorf("the value of %s is a secret key, and %s is committed", name, workspace.ConfigFile).
				WithFix(fix))
		}
	}
	pin, in := d.lock.Pin(m.ID), d.incoming[m.ID]
	if faults != nil || in != nil && in.pin.Fetched() || in == nil && !m.Spec.Link {
		return faults
	}
	for _, p := range m.Processes {
		action := p.Action()
		isPinned := func(pinned kit.Process) bool { return pinned.Name == p.Name && pinned.Action() == action }
		if (pin == nil || !slices.ContainsFunc(pin.Processes, isPinned)) && secret.HoldsToken(action.Shown) {
			faults.Add(diag.Errorf("%s of kit %q holds a secret key, and kit would write it into files that are committed",
				p.Address(), m.ID).WithFix(fix))
		}
	}
	return faults
}
