package consent

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/wording"
)

// Keeper says which hooks and servers of one workspace may run. It may be shared.
type Keeper struct {
	w      *workspace.Workspace
	record func() (Record, error)
	// wasAsked means that the record was needed.
	wasAsked atomic.Bool

	mutex sync.Mutex
	// changed holds the scripts without consent, for each kit whose scripts were looked at.
	changed map[*state.Pin][]string
	// settled holds the copies whose scripts all have consent, though the record does not list the copy yet.
	settled []Kit
}

// NewKeeper reads nothing until it is asked.
func NewKeeper(w *workspace.Workspace) *Keeper {
	record := sync.OnceValues(func() (Record, error) { return Read(w) })
	return &Keeper{w: w, record: record, changed: map[*state.Pin][]string{}}
}

// Objection says why a process may not run.
type Objection struct {
	// Why follows "because", and Remedy is the command that ends it.
	Why, Remedy string
}

// Objection returns nil if a process of the lock may run.
func (k *Keeper) Objection(pin *state.Pin, p *kit.Process) *Objection {
	const trust, restore = "kit trust", "kit install"
	k.wasAsked.Store(true)
	record, err := k.record()
	if err != nil {
		return &Objection{"your consent cannot be read: " + err.Error(), trust}
	}
	action := p.Action()
	if !record.accepts(Kit{ID: pin.ID, Source: pin.Source}, action) {
		return &Objection{"you have not accepted what it runs", trust}
	}
	if !action.MayRunScripts() {
		return nil
	}
	if script := k.missingScript(record, pin, action); script != "" {
		return &Objection{"its script " + script + " is missing", restore}
	}
	changed, err := k.changedScripts(record, pin)
	switch {
	case err != nil:
		return &Objection{"its scripts cannot be read: " + err.Error(), restore}
	case len(changed) > 0:
		return &Objection{"you have not accepted the changes to " + wording.Some(changed, 3), trust}
	}
	return nil
}

// missingScript returns an accepted script that an action names and that the installed copy lacks, or "".
func (k *Keeper) missingScript(record Record, pin *state.Pin, action kit.Action) string {
	one := Kit{ID: pin.ID, Source: pin.Source, Actions: []kit.Action{action}}
	accepted := record.Scripts[one.key()]
	if pin.Link || !accepted.hasCopy(pin.Hash) {
		return ""
	}
	// An earlier version may have had a script whose name is the start of the one that is meant.
	longest := ""
	for name := range accepted.Files {
		if one.names(name) && cmp.Or(len(name)-len(longest), cmp.Compare(name, longest)) > 0 {
			longest = name
		}
	}
	_, err := k.w.FS.Stat(k.w.Path(workspace.KitsDir, pin.ID, longest))
	if !paths.Missing(err) {
		return ""
	}
	return longest
}

func (k *Keeper) changedScripts(record Record, pin *state.Pin) ([]string, error) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if changed, isKnown := k.changed[pin]; isKnown {
		return changed, nil
	}
	inherited, err := record.Inherited(k.w, pin)
	if err != nil || inherited != nil {
		k.changed[pin], k.settled = nil, append(k.settled, inherited...)
		return nil, err
	}
	found, err := record.withInstalledScripts(k.w, pin, declaredIn(pin))
	if err != nil {
		return nil, err
	}
	found.Actions, k.changed[pin] = nil, nil
	if lacking := record.Lacking(found); lacking != nil {
		k.changed[pin] = lacking[0].Scripts
	} else if found.content != nil && !record.Scripts[found.key()].hasCopy(pin.Hash) {
		k.settled = append(k.settled, found)
	}
	return k.changed[pin], nil
}

// Settle notes the copies that have proved to hold only accepted scripts. That spares the next look at all their
// files, and ties consent from the first release to the scripts as they are now. It also ties consent to a project's
// new place after a move. A failure costs no more than that.
func (k *Keeper) Settle() {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if len(k.settled) > 0 {
		_ = Give(k.w, k.settled...)
	}
	k.settled = nil
	if k.wasAsked.Load() && hasMoved(k.w) {
		Follow(k.w)
	}
}

// Skip is the hooks and servers of one kit that do not run for want of consent.
type Skip struct {
	Kit string
	// Objection is that to the first of them.
	*Objection
	Processes []kit.Process
}

// HasGuards reports whether any of the processes is a guard.
func (s Skip) HasGuards() bool {
	return slices.ContainsFunc(s.Processes, func(p kit.Process) bool { return p.IsGuard() })
}

// Skipped returns what does not run of a lock's kits.
func (k *Keeper) Skipped(lock *state.Lock) (all []Skip) {
	for i := range lock.Kits {
		skip := Skip{Kit: lock.Kits[i].ID}
		for _, p := range lock.Kits[i].Processes {
			if p.URL != nil {
				continue
			}
			if objection := k.Objection(&lock.Kits[i], &p); objection != nil {
				skip.Objection, skip.Processes = cmp.Or(skip.Objection, objection), append(skip.Processes, p)
			}
		}
		if skip.Objection != nil {
			all = append(all, skip)
		}
	}
	return all
}
