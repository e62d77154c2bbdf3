package review

import (
	"fmt"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/state/consent"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/wording"
)

// Lack is what one kit can execute without the user having accepted it.
type Lack struct {
	consent.Kit
	// required means that the kit is not installed without consent. Any other is, and its commands do not run.
	required bool
	fix      string
}

// notAccepted narrows the kits to what has no consent, with the required kits first.
func notAccepted(accepted consent.Record, wanted []Lack) []Lack {
	var required, optional []Lack
	for _, lack := range wanted {
		left := accepted.Lacking(lack.Kit)
		if len(left) == 0 {
			continue
		}
		lack.Kit = left[0]
		if lack.required {
			required = append(required, lack)
		} else {
			optional = append(optional, lack)
		}
	}
	return append(required, optional...)
}

// consentFix tells the user how to accept or leave out what this kit runs, without touching another kit.
func (c candidate) consentFix() string {
	// An active adapter cannot be left out, so that is no advice for a kit which has one.
	if len(c.Adapters) > 0 {
		return fmt.Sprintf("Accept this with %s.", c.withFlag("--allow-exec"))
	}
	without := "--no-exec"
	switch {
	case c.isRequested:
	case c.arrival == nil || c.arrival.Pinned:
		without = "`no_exec = true` in its block in " + workspace.ConfigFile
	case !c.arrival.Named && c.current.Stored.Kit(c.ID) != nil:
		without = "`kit update " + c.ID + " --no-exec`"
	}
	return fmt.Sprintf("Accept this with %s, or take the kit without it with %s.", c.withFlag("--allow-exec"), without)
}

func (l Lack) actions() string {
	var lines []string
	for _, action := range l.Shown() {
		lines = append(lines, action.Name+": "+action.Shown)
	}
	return strings.Join(lines, "\n")
}

// Question returns what to ask the user to accept.
func (r *Result) Question() []consent.Kit {
	var kits []consent.Kit
	for _, lack := range r.Lacking {
		kits = append(kits, lack.Kit)
	}
	return kits
}

// Preview returns the warnings for a command that writes nothing, and so asks nothing.
func (r *Result) Preview() (warnings diag.List) {
	for _, lack := range r.Lacking {
		if lack.required {
			warnings.Add(diag.Warnf("kit %q would need your consent to run", lack.ID).WithDetail("%s", lack.actions()))
		}
	}
	return warnings
}

// Declined says what follows if the user does not accept: an error for each kit that
// cannot be installed without consent, and one warning for all the others.
func (r *Result) Declined() (diags diag.List) {
	var idle []string
	for _, lack := range r.Lacking {
		if lack.required {
			diags.Add(diag.Errorf("kit %q from %s needs your consent to run", lack.ID, lack.Source).
				WithDetail("%s", lack.actions()).WithFix("%s", lack.fix))
		} else {
			idle = append(idle, lack.ID)
		}
	}
	const fix, named = "Run `kit trust` to see it, and to accept it.", 3
	if len(idle) == 1 {
		diags.Add(diag.Warnf("you have not accepted what kit %q runs", idle[0]).WithFix(fix))
	} else if len(idle) > 1 {
		diags.Add(diag.Warnf("you have not accepted what %d kits run: %s", len(idle), wording.Some(idle, named)).
			WithFix(fix))
	}
	return diags
}
