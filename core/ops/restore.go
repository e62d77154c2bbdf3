package ops

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
)

// Restore installs each kit of the workspace file whose copy is missing or is not as the lock says.
func (m *Manager) Restore(ctx context.Context, options Options) (*Report, error) {
	return m.transact(ctx, options, func(d *draft) error {
		if d.config.Text == nil {
			return diag.Errorf("there is nothing to restore: %s does not exist", m.Workspace.Show(m.Workspace.Path(workspace.ConfigFile))).
				WithFix("Name a kit to install: `kit install SOURCE`.")
		}
		d.restores = true
		for _, spec := range d.stored.Kits {
			if err := d.restore(spec); err != nil {
				return err
			}
		}
		return d.addDependencies(nil)
	})
}

// Update moves the pins of the named kits, or of all, to the newest that the workspace file allows.
func (m *Manager) Update(ctx context.Context, ids []string, options Options) (*Report, error) {
	return m.transact(ctx, options, func(d *draft) error {
		for _, id := range ids {
			if d.config.Kit(id) == nil {
				return d.config.NotInstalled(id)
			}
		}
		d.updates = true
		ranged := map[string]bool{}
		for _, spec := range d.stored.Kits {
			var err error
			switch pin := d.lock.Pin(spec.ID); {
			case len(ids) > 0 && !slices.Contains(ids, spec.ID):
				err = d.restore(spec)
			case pin != nil && pin.Ref != "" && spec.Ref == "":
				ranged[spec.ID] = true
			default:
				err = d.refresh(spec)
			}
			if err != nil {
				return err
			}
		}
		return d.addDependencies(ranged)
	})
}

// refresh takes a kit from its source as that is now.
func (d *draft) refresh(spec state.Spec) error {
	var ranges []string
	// A kit that came by a tag stays with releases, even if nothing names a range any more.
	if pin := d.lock.Pin(spec.ID); pin != nil && pin.Ref != "" && d.updates && spec.Version == "" {
		ranges = []string{">= 0"}
	}
	in, err := d.open(spec, nil, ranges...)
	if err != nil {
		return err
	}
	return d.add(in, spec)
}

func (d *draft) restore(spec state.Spec) error {
	i := slices.IndexFunc(d.lock.Kits, func(pin state.Pin) bool { return pin.ID == spec.ID && pin.Fits(spec) })
	if i < 0 {
		if d.Frozen {
			return frozen("the lock has no pin for what is asked of kit " + spec.ID).At(spec.At)
		}
		return d.refresh(spec)
	}
	pin := &d.lock.Kits[i]
	if pin.Link {
		return nil
	}
	if files, _ := installed.Copy(d.Workspace, spec.ID); files != nil && (!d.NoExec || !d.restores || spec.NoExec) {
		if matching, err := pinOf(d.site, d.lock, spec.ID, files); err != nil || matching != nil && matching.Fits(spec) {
			return err
		}
	}
	in, sum, err := d.openPinned(spec, pin)
	// The cache may be what is damaged.
	if err == nil && sum != pin.Hash && d.sources().Forget(&pin.Origin) {
		in, sum, err = d.openPinned(spec, pin)
	}
	if err != nil {
		return err
	}
	if sum != pin.Hash {
		update := "update " + spec.ID
		if d.Force {
			update += " --force"
		}
		return diag.Errorf("kit %q at %s does not have the hash that the lock holds", spec.ID, spec.Source).At(spec.At).
			WithDetail("The lock has %s, and the source has %s.", pin.Hash, sum).
			WithFix("If the change is meant, run `%s`.", d.Workspace.Command(update))
	}
	in.pinned = true
	return d.add(in, spec)
}

// openPinned gives an empty sum for files that cannot be read.
func (d *draft) openPinned(spec state.Spec, pin *state.Pin) (*arrival, string, error) {
	from, err := d.sources().Open(spec.Request, &pin.Origin)
	if err != nil {
		return nil, "", err
	}
	sum, err := from.Files.Sum()
	if err != nil && pin.Commit == "" {
		return nil, "", err
	} else if sum != pin.Hash {
		return nil, sum, from.Diagnostics.Err()
	}
	in, err := d.load(from)
	return in, sum, err
}

func frozen(why string) diag.Diagnostic {
	return diag.Errorf("--frozen forbids a change to the lock, and %s", why).WithFix("Run `kit install` without --frozen, and commit the lock.")
}

// checkFrozen refuses a transaction that would write the lock or the workspace file.
func (d *draft) checkFrozen(lock []byte) error {
	if d.Frozen && (!sameJSON(lock, d.lock.Text) || d.config != d.stored) {
		return frozen("it does not match " + workspace.ConfigFile).In(d.Workspace.Show(d.Workspace.Path(workspace.LockFile)))
	}
	return nil
}

// sameJSON reports whether two texts differ only in their spacing, which a formatter may have changed.
func sameJSON(a, b []byte) bool {
	var compactA, compactB bytes.Buffer
	return json.Compact(&compactA, a) == nil && json.Compact(&compactB, b) == nil && bytes.Equal(compactA.Bytes(), compactB.Bytes())
}
