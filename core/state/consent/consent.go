// Package consent remembers what one user lets the kits of one workspace execute. It is
// stored in $KIT_HOME, so no repository can bring it along. Asking is left to the caller.
package consent

import (
	"slices"
	"strings"

	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
)

// Kit is some of what one kit can execute. Consent does not pass to a kit of the same id from another source.
type Kit struct {
	ID      string       `json:"id"`
	Source  string       `json:"source"`
	Actions []kit.Action `json:"actions"`
}

// Pinned returns the hooks and servers of a lock that run a command.
func Pinned(lock *state.Lock) []Kit {
	kits := make([]Kit, len(lock.Kits))
	for i, pin := range lock.Kits {
		kits[i] = Kit{ID: pin.ID, Source: pin.Source}
		for _, p := range pin.Processes {
			if p.URL == nil {
				kits[i].Actions = append(kits[i].Actions, p.Action())
			}
		}
	}
	return kits
}

// Record is a user's answers for one workspace.
type Record struct {
	Workspace string `json:"workspace"`
	// Accepted keeps earlier answers too, so that going back to a branch asks nothing.
	Accepted digestsByKit `json:"accepted"`
	// Mentioned holds what the user was told is being skipped.
	Mentioned digestsByKit `json:"mentioned,omitempty"`
}

// digestsByKit holds the sorted digests of actions, by [Kit.key].
type digestsByKit map[string][]string

func (k Kit) key() string { return k.ID + " " + k.Source }

func (d digestsByKit) lacks(k Kit) (actions []kit.Action) {
	has := func(digest string) bool {
		_, found := slices.BinarySearch(d[k.key()], digest)
		return found
	}
	for _, action := range k.Actions {
		if !has(action.Digest) && !slices.ContainsFunc(action.FormerDigests[:], has) {
			actions = append(actions, action)
		}
	}
	return actions
}

func (d *digestsByKit) add(k Kit) {
	if *d == nil {
		*d = digestsByKit{}
	}
	digests := (*d)[k.key()]
	for _, action := range k.Actions {
		digests = append(digests, action.Digest)
	}
	slices.Sort(digests)
	(*d)[k.key()] = slices.Compact(digests)
}

// Lacking returns the kits that have actions without consent, each with only those.
func (r Record) Lacking(kits ...Kit) []Kit { return r.Accepted.without(kits) }

// Given is the opposite of [Record.Lacking].
func (r Record) Given(kits ...Kit) []Kit {
	var lacking digestsByKit
	for _, k := range r.Lacking(kits...) {
		lacking.add(k)
	}
	return lacking.without(kits)
}

// Allows reports whether a process of the lock may run.
func (r Record) Allows(pin *state.Pin, p *kit.Process) bool {
	return r.Lacking(Kit{ID: pin.ID, Source: pin.Source, Actions: []kit.Action{p.Action()}}) == nil
}

// Unmentioned returns the part of kits that the user has not been told about.
func (r Record) Unmentioned(kits ...Kit) []Kit { return r.Mentioned.without(kits) }

func (d digestsByKit) without(kits []Kit) (rest []Kit) {
	for _, k := range kits {
		k.Actions = d.lacks(k)
		if len(k.Actions) > 0 {
			rest = append(rest, k)
		}
	}
	return rest
}

// Skipped returns the hooks and servers in the lock that do not run for want of consent.
func Skipped(w *workspace.Workspace) ([]Kit, error) {
	lock, err := state.ReadLock(w)
	if err != nil {
		return nil, err
	}
	record, err := Read(w)
	return record.Lacking(Pinned(lock)...), err
}

// Give records consent. It writes nothing if there is nothing new.
func Give(w *workspace.Workspace, kits ...Kit) error {
	_, err := note(w, kits, func(r *Record) *digestsByKit { return &r.Accepted })
	return err
}

// Mention records that the user is being told of skipped actions. If several processes
// call it at once, first is true for only one of them, so the user is told once.
func Mention(w *workspace.Workspace, kits ...Kit) (first bool, err error) {
	return note(w, kits, func(r *Record) *digestsByKit { return &r.Mentioned })
}

// note adds the actions of kits to the list that in picks from the record.
func note(w *workspace.Workspace, kits []Kit, in func(*Record) *digestsByKit) (changed bool, err error) {
	if record, err := Read(w); err != nil || in(&record).without(kits) == nil {
		return false, err
	}
	err = update(w, func(r *Record) {
		for _, k := range in(r).without(kits) {
			in(r).add(k)
			changed = true
		}
	})
	return changed, err
}

// Withdraw forgets the consent for one kit, or for all kits if id is "".
func Withdraw(w *workspace.Workspace, id string) error {
	return update(w, func(r *Record) {
		for key := range r.Accepted {
			if id == "" || strings.HasPrefix(key, id+" ") {
				delete(r.Accepted, key)
			}
		}
	})
}
