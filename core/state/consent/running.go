package consent

import (
	"cmp"
	"slices"
	"sync"

	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/wording"
)

// Keeper says which hooks and servers of one workspace may run. It may be shared.
type Keeper struct {
	w      *workspace.Workspace
	record func() (Record, error)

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

// Objection says why a process of the lock may not run, in words that follow "because". It is "" if it may.
func (k *Keeper) Objection(pin *state.Pin, p *kit.Process) string {
	record, err := k.record()
	if err != nil {
		return "your consent cannot be read: " + err.Error()
	}
	action := p.Action()
	if !record.accepts(Kit{ID: pin.ID, Source: pin.Source}, action) {
		return "you have not accepted what it runs"
	}
	if !action.MayRunScripts() {
		return ""
	}
	changed, err := k.changedScripts(record, pin)
	switch {
	case err != nil:
		return "its scripts cannot be read: " + err.Error()
	case len(changed) > 0:
		return "you have not accepted the changes to " + wording.Some(changed, 3)
	}
	return ""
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
	} else if found.content != nil && !record.Scripts[found.key()].hasCopy(found.content.hash) {
		k.settled = append(k.settled, found)
	}
	return k.changed[pin], nil
}

// Settle notes the copies that have proved to hold only accepted scripts. That spares the next look at all their
// files, and ties consent from the first release to the scripts as they are now. A failure costs no more than that.
func (k *Keeper) Settle() {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if len(k.settled) > 0 {
		_ = Give(k.w, k.settled...)
	}
	k.settled = nil
}

// Skip is the hooks and servers of one kit that do not run for want of consent.
type Skip struct {
	Kit string
	// Why is the objection to the first of them.
	Why       string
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
			if why := k.Objection(&lock.Kits[i], &p); why != "" {
				skip.Why, skip.Processes = cmp.Or(skip.Why, why), append(skip.Processes, p)
			}
		}
		if skip.Why != "" {
			all = append(all, skip)
		}
	}
	return all
}
