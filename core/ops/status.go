package ops

import (
	"context"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/ops/internal/watch"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/record"
)

// Listing is what is installed, and what is built in.
type Listing struct {
	Installed []Listed `json:"installed"`
	Builtin   []Listed `json:"builtin"`
	Adapters  []string `json:"adapters"`
}

// Listed is one kit.
type Listed struct {
	ID          string `json:"id"`
	Version     string `json:"version,omitempty"`
	Source      string `json:"source"`
	Link        bool   `json:"link,omitempty"`
	Description string `json:"description,omitempty"`
}

// List reads no more than the workspace file, the lock and the built-in manifests.
func (m *Manager) List() (*Listing, error) {
	config, err := state.ReadConfig(m.Workspace)
	if err != nil {
		return nil, err
	}
	lock, err := state.ReadLock(m.Workspace)
	if err != nil {
		return nil, err
	}
	listing := &Listing{Installed: []Listed{}, Adapters: append([]string{}, config.Adapters...)}
	for _, spec := range config.Kits {
		listing.Installed = append(listing.Installed, listed(spec, lock))
	}
	listing.Builtin, err = parallel.Map(m.sources().Builtins(), func(id string) (Listed, error) {
		files, _ := source.Builtin(m.Catalog, id)
		k, diags := kit.Load(files)
		if k == nil {
			return Listed{}, diags
		}
		return Listed{ID: id, Version: k.Version, Source: id, Description: k.Description}, nil
	})
	return listing, err
}

func listed(spec state.Spec, lock *state.Lock) Listed {
	entry := Listed{ID: spec.ID, Source: spec.Source, Link: spec.Link}
	if pin := lock.Pin(spec.ID); pin != nil {
		entry.Version = pin.Version
	}
	return entry
}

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
	// Unusable kits are missing, or do not load.
	Unusable KitState = "unusable"
)

// Status is what has drifted in a workspace.
type Status struct {
	Adapters []string    `json:"adapters"`
	Kits     []KitStatus `json:"kits"`
	// Outputs counts kit's files, blocks and entries, and Drifted has those that are not as kit wrote them.
	Outputs int          `json:"outputs"`
	Drifted []plan.Owned `json:"drifted"`
	// Conflicted means that the workspace file, the lock or the record has merge markers.
	Conflicted bool `json:"conflicted"`

	Diagnostics diag.List `json:"-"`
}

// KitStatus is one kit.
type KitStatus struct {
	Listed
	State KitState `json:"state"`
}

// Refused reports whether anything has drifted.
func (s *Status) Refused() bool {
	return s.Conflicted || len(s.Drifted) > 0 || slices.ContainsFunc(s.Kits, func(k KitStatus) bool { return k.State != Active && k.State != Inactive })
}

// look runs f on the workspace as it is, and writes nothing.
func (m *Manager) look(ctx context.Context, f func(*draft) error) error {
	return apply.Read(ctx, m.Workspace, m.Notify, func() error {
		d, err := m.under(watch.Start(m.Workspace, m.Program)).newDraft(ctx, Options{DryRun: true})
		if err != nil {
			return err
		}
		return f(d)
	})
}

// Status compares one kit, or all if id is "", with the lock and the record. It starts no adapter.
func (m *Manager) Status(ctx context.Context, id string) (status *Status, err error) {
	err = m.look(ctx, func(d *draft) error {
		status, err = d.status(id)
		return err
	})
	return status, err
}

func (d *draft) status(id string) (*Status, error) {
	if id != "" && d.config.Kit(id) == nil {
		return nil, d.config.NotInstalled(id)
	}
	s := &Status{
		Adapters: append([]string{}, d.config.Adapters...), Kits: []KitStatus{}, Drifted: []plan.Owned{},
		Conflicted: d.config != d.stored || d.lock.Conflicted || d.site.Record.Conflicted,
	}
	kits, diags := d.loadKits()
	b, faults := bundle.Build(d.Workspace.Scope, kits)
	missing, wrong := bundle.CheckDependencies(kits)
	for _, fault := range slices.Concat(diags, faults, missing, wrong).Only(diag.Error) {
		fault.Severity = diag.Warning
		s.Diagnostics.Add(fault)
	}
	for _, spec := range d.config.Kits {
		if id == "" || id == spec.ID {
			state, err := d.kitState(b.Member(spec.ID))
			if err != nil {
				return nil, err
			}
			s.Kits = append(s.Kits, KitStatus{listed(spec, d.lock), state})
		}
	}
	owned, err := d.site.Survey(func(string) bool { return true })
	for _, o := range owned {
		if id == "" || slices.ContainsFunc(o.Items, func(item string) bool { return strings.HasPrefix(item, id+"/") }) {
			if s.Outputs++; o.State != plan.Intact {
				s.Drifted = append(s.Drifted, o)
			}
		}
	}
	return s, err
}

func (d *draft) kitState(m *bundle.Member) (KitState, error) {
	if m == nil || !m.Usable() {
		return Unusable, nil
	}
	if !m.Spec.Link {
		if pin, err := pinOf(d.site, d.lock, m.ID, m.Source); err != nil || pin == nil {
			return Modified, err
		}
	}
	if len(d.config.Adapters) == 0 {
		return Inactive, nil
	}
	hash, err := m.Fingerprint()
	if !slices.Contains(d.site.Record.Kits, record.Kit{ID: m.ID, Hash: hash}) || d.namesFormerRoot(m) {
		return Outdated, err
	}
	return Active, err
}
