package review

import (
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/hidden"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/plugins/sdk"
)

// Options are the user's flags for the review.
type Options struct {
	// AllowHidden accepts text that could hide instructions.
	AllowHidden bool
	// IsBuiltin reports whether a source is one of kit's own, whose text needs no check.
	IsBuiltin func(source string) bool
}

// Withholding is the items that no client is to get, because they hold hidden text.
type Withholding struct {
	// Items has them by the id of their kit, for each kit that was not loaded in just that way.
	Items map[string][]string
	// Warnings name the items that were found now, with file and line.
	Warnings diag.List
}

// HiddenText judges the kits that are new or have changed. Any other keeps what the lock withholds of it.
// It fails only for hidden text in a part of a kit that cannot be left out.
func HiddenText(
	current *plan.Snapshot, resolved *resolve.Result, b *bundle.Bundle, options Options,
) (*Withholding, error) {
	w := &Withholding{Items: map[string][]string{}}
	if b == nil {
		return w, nil
	}
	var faults diag.List
	for _, m := range b.Members {
		// The kit is compared with the lock as it would be if nothing new were found.
		asLocked := *m
		asLocked.Spec = current.Lock.Apply(m.Spec)
		c := newCandidate(current, resolved, &asLocked)
		known, err := c.isKnown()
		if err != nil {
			return w, err
		}
		withheld := c.Spec.Withheld
		switch {
		case options.AllowHidden && (resolved.Restores || c.isRequested || c.arrival != nil && !c.arrival.Pinned):
			withheld = nil
		case !known && !options.AllowHidden && !options.IsBuiltin(m.Spec.Source):
			// An installed kit was loaded without its withheld items, so they have not been judged again.
			withheld = slices.Clone(m.Spec.Withheld)
			for _, found := range c.unacceptedText() {
				if found.Address == "" {
					faults.Add(found.Fault.WithFix("Read the file with this in mind. Then accept it with %s.",
						c.withFlag("--allow-hidden")))
				} else if !slices.Contains(withheld, found.Address) {
					withheld = append(withheld, found.Address)
					w.Warnings.Add(c.withheldWarning(found))
				}
			}
			slices.Sort(withheld)
		}
		if !slices.Equal(withheld, m.Spec.Withheld) {
			w.Items[m.ID] = withheld
		}
	}
	return w, faults.Err()
}

func (c candidate) withheldWarning(found hidden.Finding) diag.Diagnostic {
	const fix = "Read the file with this in mind. To accept it, run `kit update %s --allow-hidden`."
	return found.Warning().WithFix(fix, c.ID)
}

// unacceptedText finds the hidden text in the chosen items, less that which the user has accepted before.
func (c candidate) unacceptedText() []hidden.Finding {
	found := slices.DeleteFunc(hidden.InKit(c.Content), func(f hidden.Finding) bool {
		isFlow := strings.HasPrefix(f.Address, manifest.Address(sdk.KindFlow, ""))
		asUserChose := bundle.Member{Spec: c.Spec.Withholding(nil)}
		return isFlow && !asUserChose.Chosen(f.Address)
	})
	if len(found) == 0 {
		return nil
	}
	accepted := c.acceptedText()
	return slices.DeleteFunc(found, func(f hidden.Finding) bool {
		return slices.ContainsFunc(accepted, func(old hidden.Finding) bool {
			return old.Address == f.Address && old.Sum == f.Sum
		})
	})
}

// acceptedText returns the hidden text that the installed copy gives to clients, if the lock vouches for that copy.
func (c candidate) acceptedText() []hidden.Finding {
	stored := c.current.Stored.Kit(c.ID)
	if stored == nil || c.pin == nil || c.pin.Link {
		return nil
	}
	if c.pin.Fetched() && c.pin.Choice != c.current.Lock.Apply(*stored).Choice() {
		return nil
	}
	k, _ := c.current.LoadInstalled(*stored) // A copy that cannot be read vouches for nothing.
	if k == nil {
		return nil
	}
	if pin, _ := c.current.PinOfKit(k.Kit); pin == nil {
		return nil
	}
	old, _ := bundle.Build(c.current.Scope, []*installed.Kit{k})
	m := old.Members[0]
	if !m.Usable() {
		return nil
	}
	return slices.DeleteFunc(hidden.InKit(m.Content), func(f hidden.Finding) bool {
		return f.Address != "" && f.Address != hidden.Description && !m.Chosen(f.Address)
	})
}
