// Package review is the third stage of a command. It looks at what the kits bring before any of it is written:
// hidden text, secret keys, and things to execute. It finds what needs consent, and leaves the asking to its caller.
package review

import (
	"slices"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/audit"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/consent"
	"github.com/kit/kit/plugins/sdk"
)

// Result is what the kits may execute, sorted by what becomes of it.
type Result struct {
	// Given is what the user has consented to by naming a folder or a built-in kit.
	Given []consent.Kit
	// Lacking is what this user has not accepted yet.
	Lacking []Lack
	// Warnings name what was left out or changed in getting the kits that are new.
	Warnings diag.List
	// Arrived lists those kits. Their own notes say what was skipped or changed in reading them.
	Arrived []*kit.Kit
}

// candidate is one kit under review.
type candidate struct {
	*bundle.Member
	current *plan.Snapshot
	// arrival is nil for a kit that stays as it is installed, and pin for one that is new.
	arrival *resolve.Arrival
	pin     *state.Pin
	// isRequested means that the command names the kit, so that its flags are for it even if it does not arrive.
	isRequested bool
}

func newCandidate(current *plan.Snapshot, resolved *resolve.Result, m *bundle.Member) candidate {
	return candidate{
		Member: m, current: current, arrival: resolved.Arrivals[m.ID], pin: current.Lock.Pin(m.ID),
		isRequested: slices.Contains(resolved.Requested, m.ID),
	}
}

// Kits reviews each kit that arrives, that the user asked to restore, whose settings now let in more of it, or that
// now runs something else. Any other has been through this before. Consent follows three rules:
//
//   - Naming a folder or a built-in kit in the command is consent to it.
//   - A kit from git that is new or has changed is not installed without consent.
//   - Any other kit, such as one that a teammate has added, is installed, and runs nothing until the user consents.
func Kits(current *plan.Snapshot, resolved *resolve.Result, b *bundle.Bundle) (*Result, error) {
	result := &Result{}
	if b == nil {
		return result, nil
	}
	var faults, notes diag.List
	var wanted []Lack
	for _, m := range b.Members {
		c := newCandidate(current, resolved, m)
		faults.Add(c.literalTokens()...)
		if c.arrival == nil && !c.isWidened() && !c.runsOtherwise() && !slices.Contains(resolved.Confirmed, m.ID) {
			continue
		}
		known, err := c.isKnown()
		if err != nil {
			return result, err
		}
		if !known && c.arrival != nil {
			notes.Add(c.arrival.Notes...)
			result.Arrived = append(result.Arrived, m.Kit)
		}
		actions := audit.MaskActions(m.Processes, m.ActionsNeedingConsent(c.isFetched()))
		k := consent.Kit{ID: m.ID, Source: m.Spec.Source, Actions: actions}
		if !m.Spec.Link {
			k, err = k.WithScripts(m.Source)
			if err != nil {
				return result, err
			}
		}
		if !c.isFetched() && c.arrival != nil && c.arrival.Named {
			result.Given = append(result.Given, k)
		} else if len(k.Actions) > 0 {
			wanted = append(wanted, Lack{Kit: k, required: c.isFetched() && !known, fix: c.consentFix()})
		}
	}
	result.Warnings = packaging.Compact(notes)
	if faults != nil || len(wanted) == 0 {
		return result, faults.Err()
	}
	return result, result.compare(current, wanted)
}

// compare finds what the user has not accepted of some kits.
func (r *Result) compare(current *plan.Snapshot, wanted []Lack) error {
	accepted, err := consent.Read(current.Workspace)
	if err != nil {
		return err
	}
	for _, lack := range wanted {
		pin := current.Lock.Pin(lack.ID)
		if pin == nil {
			continue
		}
		// This is noted before an update replaces the scripts that it covers.
		inherited, err := accepted.Inherited(current.Workspace, pin)
		if err != nil {
			return err
		}
		accepted, r.Given = accepted.With(inherited...), append(r.Given, inherited...)
	}
	r.Lacking = notAccepted(accepted, wanted)
	return nil
}

// isFetched reports whether the kit comes, or came, from git.
func (c candidate) isFetched() bool {
	if c.arrival != nil {
		return c.arrival.Origin.Fetched()
	}
	return c.pin != nil && c.pin.Fetched()
}

// isWidened reports whether the settings let in more of a kit from git than its last review covered.
// A variable can change a server or switch one on, and a client may start that without kit.
func (c candidate) isWidened() bool {
	if c.pin == nil || !c.pin.Fetched() {
		return false
	}
	return c.pin.Choice != c.Spec.Choice() || slices.ContainsFunc(c.Processes, func(p kit.Process) bool {
		return p.Kind == sdk.KindServer && !c.isPinned(p) && !slices.Contains(c.Spec.Withheld, p.Address())
	})
}

// runsOtherwise reports whether a kit's hooks, servers or allow rules are not those in the lock, as after an edit,
// or an upgrade of kit. Without new consent they would stop running.
func (c candidate) runsOtherwise() bool {
	isNew := func(allow kit.Action) bool { return !slices.Contains(kit.AllowActions(c.pin.Permissions), allow) }
	return slices.ContainsFunc(c.Processes, func(p kit.Process) bool { return p.URL == nil && !c.isPinned(p) }) ||
		c.pin != nil && slices.ContainsFunc(kit.AllowActions(c.PinnedPermissions()), isNew)
}

// isPinned reports whether the lock has a hook or a server just as it is now.
func (c candidate) isPinned(p kit.Process) bool {
	return c.pin != nil && slices.ContainsFunc(c.pin.Processes, func(pinned kit.Process) bool {
		return pinned.Name == p.Name && pinned.Action() == p.Action()
	})
}

// isKnown reports whether the kit is just what an earlier review has seen.
func (c candidate) isKnown() (bool, error) {
	if c.arrival == nil {
		return !c.isWidened(), nil
	}
	// A new kit gets its digest while it is read for hidden text, and so is read once.
	if c.pin == nil {
		return !c.isWidened() && c.arrival.Pinned, nil
	}
	sum, err := c.Unpatched().Sum()
	stored := c.current.Stored.Kit(c.ID)
	unchanged := c.pin.Hash == sum && stored != nil && stored.SameSettings(c.Spec)
	return !c.isWidened() && (c.arrival.Pinned || unchanged), err
}

// withFlag says how to give a flag for this kit. If the kit arrives with this command, the user adds the
// flag to it. Otherwise the command may not take the flag, so the advice is `kit install` with it.
func (c candidate) withFlag(flag string) string {
	if c.arrival != nil || c.isRequested {
		return flag
	}
	return "`kit install " + flag + "`"
}
