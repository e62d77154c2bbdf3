package ops

import (
	"context"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/load"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/state/record"
)

// KitState is how an installed kit stands.
type KitState string

// The states of a kit.
const (
	// Active kits are as the lock says, and so is their output's source.
	Active KitState = "active"
	// Inactive kits are in a workspace without adapters.
	Inactive KitState = "installed"
	// Outdated kits have changed since they were activated.
	Outdated KitState = "outdated"
	// Modified kits have an installed copy that differs from the lock.
	Modified KitState = "modified"
	// Behind kits have an installed copy of another version, as after a pull where git does not have the copies.
	Behind KitState = "behind"
	// Unusable kits are missing, or do not load.
	Unusable KitState = "unusable"
)

// Status is what has drifted in a workspace.
type Status struct {
	Adapters []string `json:"adapters"`
	// Missing has the active adapters that this machine lacks.
	Missing []MissingAdapter `json:"missing_adapters"`
	Kits    []KitStatus      `json:"kits"`
	// Outputs counts kit's files, blocks and entries, and Drifted has those that are not as kit wrote them.
	Outputs int          `json:"outputs"`
	Drifted []plan.Owned `json:"drifted"`
	// EditedOriginals has the files that a kit was imported from, and that were edited where they are.
	EditedOriginals []plan.EditedOriginal `json:"edited_originals,omitempty"`
	// ChangedInputs has the files outside the kits that output was made from, and that have changed since.
	ChangedInputs []string `json:"changed_inputs,omitempty"`
	// Nested has the workspaces within this one that were looked at too.
	Nested []Nested `json:"nested,omitempty"`
	// Conflicted means that the workspace file, the lock or the record has merge markers.
	Conflicted bool `json:"conflicted"`

	Diagnostics diag.List `json:"-"`
}

// NewStatus returns the status of a workspace that has nothing.
func NewStatus() *Status {
	return &Status{Adapters: []string{}, Missing: []MissingAdapter{}, Kits: []KitStatus{}, Drifted: []plan.Owned{}}
}

// KitStatus is one kit.
type KitStatus struct {
	Listed
	State KitState `json:"state"`
}

// Refused reports whether anything has drifted.
func (s *Status) Refused() bool {
	hasDrifted := func(k KitStatus) bool { return k.State != Active && k.State != Inactive }
	return s.Conflicted || len(s.Drifted)+len(s.Missing)+len(s.EditedOriginals)+len(s.ChangedInputs) > 0 ||
		slices.ContainsFunc(s.Kits, hasDrifted) || slices.ContainsFunc(s.Nested, Nested.isRefused)
}

// Status compares one kit, or all if id is "", with the lock and the record. It starts no adapter.
func (m *Manager) Status(ctx context.Context, id string) (*Status, error) {
	var s *Status
	err := m.look(ctx, func(current *plan.Snapshot) error {
		var err error
		s, err = m.status(ctx, current, id)
		return err
	})
	return s, err
}

func (m *Manager) status(ctx context.Context, current *plan.Snapshot, id string) (*Status, error) {
	if id != "" && current.Config.Kit(id) == nil {
		return nil, current.Config.NotInstalled(id)
	}
	loaded := load.UsableKits(current)
	s := NewStatus()
	s.Adapters = append(s.Adapters, current.Active()...)
	s.Conflicted, s.Diagnostics, s.Missing = current.Conflicted(), loaded.Warnings, m.missingAdapters(current, loaded)
	for _, spec := range current.Config.Kits {
		if id != "" && id != spec.ID {
			continue
		}
		standing, err := kitState(current, loaded.Bundle.Member(spec.ID))
		if err != nil {
			return nil, err
		}
		s.Kits = append(s.Kits, KitStatus{Listed: listed(spec, current.Lock), State: standing})
		if standing != Unusable {
			s.EditedOriginals = append(s.EditedOriginals, current.EditedOriginals(loaded.Bundle.Member(spec.ID))...)
		}
	}
	s.Diagnostics.Add(guardsOff(current, id)...)
	s.Diagnostics.Add(personalWarnings(ctx, current)...)
	var err error
	if id == "" {
		s.ChangedInputs, err = current.ChangedInputs()
		if err != nil {
			return nil, err
		}
	}
	owned, err := current.Survey(func(string) bool { return true })
	isOfKit := func(item string) bool { return strings.HasPrefix(item, id+"/") }
	for _, o := range owned {
		if id != "" && !slices.ContainsFunc(o.Items, isOfKit) {
			continue
		}
		s.Outputs++
		if o.State != plan.Intact {
			s.Drifted = append(s.Drifted, o)
		}
	}
	return s, err
}

func kitState(current *plan.Snapshot, m *bundle.Member) (KitState, error) {
	if m == nil || !m.Usable() {
		return Unusable, nil
	}
	if !m.Spec.Link {
		pin, err := current.PinOfKit(m.Kit)
		if pin == nil && current.IsAsLastInstalled(m.ID, m.Copy()) {
			return Behind, err
		}
		if pin == nil {
			return Modified, err
		}
	}
	if len(m.Repatched()) > 0 {
		return Outdated, nil
	}
	if len(current.Active()) == 0 {
		return Inactive, nil
	}
	hash, err := m.Fingerprint()
	if !slices.Contains(current.Record.Kits, record.Kit{ID: m.ID, Hash: hash}) || current.NamesFormerRoot(m) {
		return Outdated, err
	}
	return Active, err
}
