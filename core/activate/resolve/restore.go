package resolve

import (
	"slices"

	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
)

// Restore gets each kit of the workspace file whose installed copy is missing, or is not as the lock says.
func Restore(current *plan.Snapshot, sources *source.Sources, options Options) (*Result, error) {
	if current.Config.Text == nil {
		file := current.Show(current.Path(workspace.ConfigFile))
		return nil, diag.Errorf("there is nothing to restore: %s does not exist", file).
			WithFix("Name a kit to install: `kit install SOURCE`.")
	}
	r := newResolver(current, sources, options)
	r.Restores = true
	for _, spec := range current.Stored.Kits {
		var err error
		if options.NoExec && !spec.NoExec {
			// The kit has to arrive anew, since its settings change.
			spec.NoExec = true
			err = r.fetchPinned(spec)
		} else {
			err = r.restore(spec)
		}
		if err != nil {
			return nil, err
		}
		if r.Arrivals[spec.ID] == nil {
			r.Confirmed = append(r.Confirmed, spec.ID)
		}
	}
	return r.Result, r.addDependencies(nil)
}

// Update moves the named kits, or all, to the newest that the workspace file allows. It restores the others.
func Update(current *plan.Snapshot, sources *source.Sources, ids []string, options Options) (*Result, error) {
	r := newResolver(current, sources, options)
	for _, id := range ids {
		if r.Config.Kit(id) == nil {
			return nil, r.Config.NotInstalled(id)
		}
	}
	// A kit that came by a tag waits until it is known which versions the other kits ask for.
	waiting := map[string]bool{}
	for _, spec := range current.Stored.Kits {
		var err error
		isLeftAlone := len(ids) > 0 && !slices.Contains(ids, spec.ID)
		switch pin := current.Lock.Pin(spec.ID); {
		case isLeftAlone && r.pinFor(spec) != nil:
			err = r.restore(spec)
		case isLeftAlone:
			// Its block was edited, so there is no pin to restore.
			err = r.update(spec)
		case pin != nil && pin.Ref != "" && spec.Ref == "":
			waiting[spec.ID] = true
		default:
			err = r.update(spec)
		}
		if err != nil {
			return nil, err
		}
	}
	return r.Result, r.addDependencies(waiting)
}

// update moves a kit on. One that came by a tag stays with releases, even if nothing names a range any more.
func (r *resolver) update(spec state.Spec) error {
	if pin := r.current.Lock.Pin(spec.ID); pin != nil && pin.Ref != "" && spec.Version == "" {
		return r.fetchNewest(spec, ">= 0")
	}
	return r.fetchNewest(spec)
}

// fetchNewest takes a kit from its source as that is now, within the spec's own range and these.
func (r *resolver) fetchNewest(spec state.Spec, ranges ...string) error {
	arrival, err := r.open(spec, nil, ranges...)
	if err != nil {
		return err
	}
	return r.add(arrival, spec)
}

// pinFor returns the pin that answers what the workspace file asks of a kit, or nil.
func (r *resolver) pinFor(spec state.Spec) *state.Pin {
	pins := r.current.Lock.Kits
	if i := slices.IndexFunc(pins, func(pin state.Pin) bool { return pin.ID == spec.ID && pin.Fits(spec) }); i >= 0 {
		return &pins[i]
	}
	return nil
}

// restore fetches a kit unless its installed copy is as the lock pins it.
func (r *resolver) restore(spec state.Spec) error {
	w := r.current.Workspace
	// A patch with a merge conflict is settled on the files as they come from their source.
	_, patchesErr := installed.ReadPatches(w, installed.PatchesDir(w, spec.ID))
	if pin := r.pinFor(spec); pin != nil && !pin.Link && patchesErr == nil {
		if files, _ := installed.ScanCopy(w, spec.ID); files != nil {
			matching, err := r.current.PinOf(spec.ID, files)
			if err != nil || matching != nil && matching.Fits(spec) {
				return err
			}
		}
	}
	return r.fetchPinned(spec)
}

// fetchPinned takes a kit from its source as the lock pins it, or as it is now if the lock does not.
func (r *resolver) fetchPinned(spec state.Spec) error {
	pin := r.pinFor(spec)
	switch {
	case pin == nil && r.options.Frozen:
		return FrozenError("the lock has no pin for what is asked of kit " + spec.ID).At(spec.At)
	case pin == nil:
		return r.fetchNewest(spec)
	case pin.Link:
		return nil
	}
	arrival, sum, err := r.openPinned(spec, pin)
	// The cache may be what is damaged.
	if err == nil && sum != pin.Hash && r.sources.Forget(&pin.Origin) {
		arrival, sum, err = r.openPinned(spec, pin)
	}
	if err != nil {
		return err
	}
	if sum != pin.Hash {
		update := "update " + spec.ID
		if r.options.Force {
			update += " --force"
		}
		fix := "If the change is meant, run `kit " + update + "`."
		if source.IsFolder(spec.Source) {
			fix += " Do so too if the folder has not changed: this version of kit may leave out more private files."
		}
		return diag.Errorf("kit %q at %s does not have the hash that the lock holds", spec.ID, spec.Source).At(spec.At).
			WithDetail("The lock has %s, and the source has %s.", pin.Hash, sum).WithFix("%s", fix)
	}
	arrival.Pinned = true
	return r.add(arrival, spec)
}

// openPinned returns the digest of a pin's files, and the kit if that is the pin's hash.
// The digest is "" if the cache's copy of a commit cannot be read.
func (r *resolver) openPinned(spec state.Spec, pin *state.Pin) (*Arrival, string, error) {
	from, err := r.sources.OpenPinned(spec.Request, &pin.Origin)
	if err != nil {
		return nil, "", err
	}
	sum, err := from.Files.Sum()
	if err == nil && sum != pin.Hash {
		if first := r.openAsFirstPinned(spec, pin); first != nil {
			from, sum = first, pin.Hash
		}
	}
	if err != nil && pin.Commit == "" {
		return nil, "", err
	}
	if sum != pin.Hash {
		return nil, sum, from.Diagnostics.Err()
	}
	arrival, err := r.read(from)
	return arrival, sum, err
}

// openAsFirstPinned returns a kit's files as the first release copied them, or nil if the pin is not of those.
func (r *resolver) openAsFirstPinned(spec state.Spec, pin *state.Pin) *source.Opened {
	from, err := r.sources.OpenAsFirstPinned(spec.Request, &pin.Origin)
	if err != nil {
		return nil
	}
	if sum, _ := from.Files.Sum(); sum != pin.Hash {
		return nil
	}
	return from
}

// FrozenError is the refusal of a change to the lock under --frozen.
func FrozenError(why string) diag.Diagnostic {
	return diag.Errorf("--frozen forbids a change to the lock, and %s", why).
		WithFix("Run `kit install` without --frozen, and commit the lock.")
}
