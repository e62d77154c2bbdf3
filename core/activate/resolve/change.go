package resolve

import (
	"cmp"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/version"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
)

// namedByID returns the installed kit whose id the request has in place of a source, or nil.
func (i *installer) namedByID() *state.Spec {
	request := i.request
	spec := i.Config.Kit(request.Source)
	if spec == nil {
		return nil
	}
	spelled, err := i.sources.Spell(request.Source, i.current.Machine.Dir)
	if err != nil {
		return spec
	}
	// The word is a built-in kit or a folder as well. It means that, unless a setting is to change.
	changesSetting := request.Chooses() || request.Only != nil || request.Exclude != nil || i.options.NoExec
	if !changesSetting || request.Update || request.Link || request.Plugins != nil {
		return nil
	}
	// Naming a source is consent to what it runs, so that meaning is kept wherever it moves no pin.
	if i.sources.Same(spelled.Source, spec.Source) && i.isAsPinned(*spec) {
		return nil
	}
	return spec
}

// isAsPinned reports whether a kit's source holds what the lock pins.
func (i *installer) isAsPinned(spec state.Spec) bool {
	pin := i.pinFor(spec)
	if pin == nil || pin.Link {
		return true
	}
	_, sum, err := i.openPinned(spec, pin)
	return err == nil && sum == pin.Hash
}

// change gives an installed kit the request's settings. Only a ref or a version moves its pin.
func (i *installer) change(old state.Spec) error {
	request := i.request
	if err := i.checkChange(old); err != nil {
		return err
	}
	spec := old
	spec.Link, spec.Whole = old.Link || request.Link, old.Whole || request.Whole
	if request.Ref+request.Version != "" {
		spec.Ref, spec.Version = request.Ref, request.Version
	}
	arrival, k, err := i.readToChange(old, spec)
	if err != nil {
		return err
	}
	if faults := request.applyTo(&spec, k); faults.HasErrors() {
		return WithItemFaults(faults, k)
	}
	spec.NoExec = spec.NoExec || i.options.NoExec
	i.Requested = append(i.Requested, spec.ID)
	if arrival != nil {
		err = i.add(arrival, spec)
	} else {
		i.Confirmed = append(i.Confirmed, spec.ID)
		err = i.store(spec)
	}
	if err != nil {
		return err
	}
	if err := i.addDependencies(nil); err != nil {
		return err
	}
	return i.addAdapters(request.Adapters)
}

// checkChange refuses the flags that cannot apply to an installed kit.
func (i *installer) checkChange(spec state.Spec) error {
	request := i.request
	switch {
	case len(request.Plugins) > 0:
		return diag.Errorf("--plugin chooses from a marketplace, and %q is an installed kit", spec.ID).
			WithFix("Name the marketplace: `kit install SOURCE --plugin NAME`.")
	case request.Update:
		return diag.Errorf("--update takes a kit from another source, and %q is its id", spec.ID).
			WithFix("Name the new source, or run `kit update %s` for the newest from the present one.", spec.ID)
	case request.Link && !spec.Link && (!source.IsFolder(spec.Source) || spec.Plugin != ""):
		return diag.Errorf("only a kit's own folder can be linked, and kit %q is from %s", spec.ID, spec.Source).
			WithFix("Name a folder that holds it: `kit install FOLDER --link --update`.")
	}
	_, err := version.Range(cmp.Or(request.Version, "*"))
	return err
}

// readToChange returns a kit as it is to be with its new settings. The arrival is nil if the installed
// copy can stay, and the source then need not be there, nor be as it was.
func (i *installer) readToChange(old, spec state.Spec) (*Arrival, *kit.Kit, error) {
	var arrival *Arrival
	var err error
	files, _ := installed.ScanCopy(i.current.Workspace, spec.ID) // One that cannot be read is restored.
	switch pin := i.pinFor(old); {
	case i.request.Ref+i.request.Version != "" || pin == nil || spec.Link:
		arrival, err = i.open(spec, nil)
	case spec.Whole != old.Whole && !i.isAsPinned(old):
		err = diag.Errorf("--whole needs the files of kit %q as they are pinned, and %s does not give them",
			spec.ID, spec.Source).WithFix("Run `kit update %s` first.", spec.ID)
	case spec.Whole != old.Whole:
		arrival, err = i.open(spec, &pin.Origin)
	case files == nil:
		err = i.fetchPinned(old)
		arrival = i.Arrivals[spec.ID]
	default:
		files.Name = spec.ID
		k, faults := kit.Load(files)
		return nil, k, faults.Err()
	}
	if err != nil {
		return nil, nil, err
	}
	return arrival, arrival.Kit, nil
}
