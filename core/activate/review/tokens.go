package review

import (
	"maps"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/hcldoc"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/secret"
)

// literalTokens refuses a key that is about to be written into a project's committed files for the first time.
// A key in a kit from git is not refused, since it is in a repository already.
func (c candidate) literalTokens() (faults diag.List) {
	if !c.current.IsCommitted() {
		return nil
	}
	const fix = `Keep it in the environment, and refer to it as env("NAME") in the kit, or as $NAME in a shell command.`
	for _, name := range slices.Sorted(maps.Keys(c.Spec.Vars)) {
		if value := hcldoc.Encode(c.Spec.Vars[name]); secret.HoldsToken(value) && value != c.storedVariable(name) {
			faults.Add(diag.Errorf("the value of %s is a secret key, and %s is committed", name, workspace.ConfigFile).
				WithFix(fix))
		}
	}
	if faults != nil || c.isFetched() || c.arrival == nil && !c.Spec.Link {
		return faults
	}
	for _, p := range c.Processes {
		if !c.isPinned(p) && secret.HoldsToken(p.Action().Shown) {
			faults.Add(diag.Errorf("%s of kit %q holds a secret key, and kit would write it into committed files",
				p.Address(), c.ID).WithFix(fix))
		}
	}
	return faults
}

// storedVariable returns a variable's value as the workspace file spells it now, or "".
func (c candidate) storedVariable(name string) string {
	if stored := c.current.Stored.Kit(c.ID); stored != nil {
		if value, isSet := stored.Vars[name]; isSet {
			return hcldoc.Encode(value)
		}
	}
	return ""
}
