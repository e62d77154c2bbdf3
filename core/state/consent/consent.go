// Package consent remembers what one user lets the kits of one repository execute. It is
// stored in $KIT_HOME, so no clone can bring it along. Asking is left to the caller.
package consent

import (
	"slices"
	"strings"

	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/wording"
)

// Kit is some of what one kit can execute. Consent does not pass to a kit of the same id from another source.
type Kit struct {
	ID      string       `json:"id"`
	Source  string       `json:"source"`
	Actions []kit.Action `json:"actions"`
	// Scripts lists the files of the installed copy that the actions may run.
	Scripts []string `json:"scripts,omitempty"`

	content *content
}

func (k Kit) key() string { return k.ID + " " + k.Source }

func (k Kit) isEmpty() bool { return len(k.Actions)+len(k.Scripts) == 0 }

// Shown returns what to show the user: the actions, and one more that names the scripts.
func (k Kit) Shown() []kit.Action {
	if len(k.Scripts) == 0 {
		return k.Actions
	}
	const named = 12
	return append(slices.Clip(k.Actions), kit.Action{Name: "scripts", Shown: wording.Some(k.Scripts, named)})
}

// declaredIn returns the hooks and servers of a pin that run a command.
func declaredIn(pin *state.Pin) Kit {
	k := Kit{ID: pin.ID, Source: pin.Source}
	for _, p := range pin.Processes {
		if p.URL == nil {
			k.Actions = append(k.Actions, p.Action())
		}
	}
	return k
}

// Record is a user's answers for one workspace, in all working trees of its repository.
type Record struct {
	Workspace string `json:"workspace"`
	// Accepted keeps earlier answers too, so that going back to a branch asks nothing.
	// It holds the sorted digests of actions, by [Kit.key].
	Accepted map[string][]string `json:"accepted"`
	// Scripts has the same keys. It lacks a kit that the first release of kit stored consent for.
	Scripts map[string]*acceptedScripts `json:"scripts,omitempty"`
}

func (r Record) accepts(k Kit, action kit.Action) bool {
	has := func(digest string) bool {
		_, found := slices.BinarySearch(r.Accepted[k.key()], digest)
		return found
	}
	return has(action.Digest) || slices.ContainsFunc(action.FormerDigests[:], has)
}

// Lacking returns the kits that have actions or scripts without consent, each with only those.
func (r Record) Lacking(kits ...Kit) []Kit { return r.narrow(kits, false) }

// Given is the opposite of [Record.Lacking].
func (r Record) Given(kits ...Kit) []Kit { return r.narrow(kits, true) }

func (r Record) narrow(kits []Kit, accepted bool) (rest []Kit) {
	for _, k := range kits {
		k.Actions = slices.DeleteFunc(slices.Clone(k.Actions), func(a kit.Action) bool {
			return r.accepts(k, a) != accepted
		})
		k.Scripts = slices.DeleteFunc(slices.Clone(k.Scripts), func(name string) bool {
			return r.Scripts[k.key()].has(name, k.content.sums[name]) != accepted
		})
		if !k.isEmpty() {
			rest = append(rest, k)
		}
	}
	return rest
}

func (r *Record) add(k Kit) {
	var digests []string
	for _, action := range k.Actions {
		digests = append(digests, action.Digest)
	}
	var other Record
	if digests != nil {
		other.Accepted = map[string][]string{k.key(): digests}
	}
	if k.content != nil {
		other.Scripts = map[string]*acceptedScripts{k.key(): k.content.accepted()}
	}
	r.merge(other)
}

func (r *Record) merge(other Record) {
	if r.Accepted == nil {
		r.Accepted = map[string][]string{}
	}
	if r.Scripts == nil {
		r.Scripts = map[string]*acceptedScripts{}
	}
	for key, digests := range other.Accepted {
		r.Accepted[key] = union(r.Accepted[key], digests)
	}
	for key, scripts := range other.Scripts {
		r.Scripts[key] = r.Scripts[key].with(scripts)
	}
}

func union(first, second []string) []string {
	all := append(append([]string{}, first...), second...)
	slices.Sort(all)
	return slices.Compact(all)
}

// Give records consent. It writes nothing if there is nothing new.
func Give(w *workspace.Workspace, kits ...Kit) error {
	record, err := Read(w)
	isNewCopy := func(k Kit) bool { return k.content != nil && !record.Scripts[k.key()].hasCopy(k.content.hash) }
	if err != nil || record.Lacking(kits...) == nil && !slices.ContainsFunc(kits, isNewCopy) {
		return err
	}
	return update(w, func(r *Record) {
		for _, k := range kits {
			r.add(k)
		}
	})
}

// Withdraw forgets the consent for one kit, or for all kits if id is "".
func Withdraw(w *workspace.Workspace, id string) error {
	return update(w, func(r *Record) {
		for key := range r.Accepted {
			if id == "" || strings.HasPrefix(key, id+" ") {
				delete(r.Accepted, key)
				delete(r.Scripts, key)
			}
		}
	})
}
