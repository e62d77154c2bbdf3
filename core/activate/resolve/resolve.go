// Package resolve is the first stage of a command. It works out the next workspace file, and gets the
// kits that must come from their sources for it. It writes nothing but git's cache.
package resolve

import (
	"cmp"
	"slices"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/version"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
)

// Result is what a command asks the workspace to become.
type Result struct {
	// Config is the next workspace file.
	Config *state.Config
	// Arrivals holds the kits that come from their sources now, by id. All others stay as they are installed.
	Arrivals map[string]*Arrival
	// Edits change the user's own files, such as those of a linked kit, in the command's transaction.
	Edits []apply.Change
	// Confirmed lists the kits that the user asked to restore, and that were in order.
	Confirmed []string
	// Requested lists the kits that the user asked to install, without their dependencies.
	Requested []string
	// Restores means that the command is a restore, whose flags are for all kits.
	Restores bool
	// Skipped names the plugins that were asked for with all the others, and that cannot be installed.
	Skipped  diag.List
	Warnings diag.List
	// Layer is how a personal layer is to stand.
	Layer state.Layer

	current *plan.Snapshot
}

// Active names the adapters whose output is wanted next.
func (r *Result) Active() []string { return r.current.ActiveWith(r.Config, r.Layer) }

// Withholding returns the result for loading the kits without some of their items, which are listed by the kit's id.
func (r *Result) Withholding(items map[string][]string) *Result {
	config := *r.Config
	config.Kits = slices.Clone(config.Kits)
	for i, spec := range config.Kits {
		if addresses, isListed := items[spec.ID]; isListed {
			config.Kits[i] = spec.Withholding(addresses)
		}
	}
	result := *r
	result.Config = &config
	return &result
}

// Arrival is a kit as it was just read from its source.
type Arrival struct {
	Kit    *kit.Kit
	Origin source.Origin
	// Notes are the warnings of getting it. Those of converting it are the kit's own.
	Notes diag.List
	// TrimmedFiles counts the files of its source that no item needs, and that are left out.
	TrimmedFiles int
	// Named means that the user named this kit in the command, or named a kit that depends on it.
	Named bool
	// Pinned means that the kit is just as the lock has it.
	Pinned bool

	// market is the marketplace that it is from, or nil, and dir its folder there.
	market *packaging.Marketplace
	dir    string
}

// Origins returns where each arriving kit came from.
func (r *Result) Origins() map[string]source.Origin {
	origins := make(map[string]source.Origin, len(r.Arrivals))
	for id, arrival := range r.Arrivals {
		origins[id] = arrival.Origin
	}
	return origins
}

// Unchanged is the result for a command that asks for nothing new.
func Unchanged(current *plan.Snapshot) *Result {
	return &Result{Config: current.Config, Arrivals: map[string]*Arrival{}, Layer: current.Layer, current: current}
}

// Options are the user's flags for the kits that a command brings.
type Options struct {
	// NoExec leaves out all that they can execute.
	NoExec bool
	// Frozen refuses a kit that the lock does not pin.
	Frozen bool
	// Force is repeated in the commands that an error suggests.
	Force bool
}

// resolver builds one result.
type resolver struct {
	*Result
	sources *source.Sources
	options Options
}

func newResolver(current *plan.Snapshot, sources *source.Sources, options Options) *resolver {
	// A command is resolved again if someone saves a file meanwhile, and must then see that file.
	sources.Rescan()
	return &resolver{Result: Unchanged(current), sources: sources, options: options}
}

// read makes a kit of a source's files. If it has faults, all of them are reported.
func (r *resolver) read(from *source.Opened) (*Arrival, error) {
	k, faults := from.Load()
	if k != nil {
		faults.Add(k.CheckFiles()...)
		faults.Add(k.CheckSchemas()...)
	}
	if k != nil && (from.Diagnostics.HasErrors() || faults.HasErrors()) {
		_, faults = kit.Validate(from.Files)
	}
	if all := slices.Concat(from.Diagnostics, faults); all.HasErrors() {
		return nil, all
	}
	k.Version = cmp.Or(k.Version, git.VersionOf(from.Origin.Ref))
	return &Arrival{
		Kit: k, Origin: from.Origin, Notes: slices.Concat(from.Diagnostics, faults), TrimmedFiles: from.TrimmedFiles,
		market: from.Market, dir: from.Dir,
	}, nil
}

// open reads the kit that a spec names: from an origin if one is given, and otherwise the newest in all ranges.
func (r *resolver) open(spec state.Spec, origin *source.Origin, ranges ...string) (*Arrival, error) {
	if spec.InPlace {
		k, faults := installed.ReadInPlace(r.current.Workspace, spec, nil)
		return &Arrival{Kit: k, Origin: source.Origin{Source: spec.Source}}, faults.Err()
	}
	from, err := r.sources.Open(spec.Request, origin, ranges...)
	if err != nil {
		return nil, err
	}
	arrival, err := r.read(from)
	if err == nil && arrival.Kit.ID != spec.ID {
		return nil, diag.Errorf("%s holds the kit %q, not %q", spec.Source, arrival.Kit.ID, spec.ID).At(spec.At).
			WithFix("Correct the name or the source in this block.")
	}
	return arrival, err
}

// add puts a kit in the result, with its settings.
func (r *resolver) add(arrival *Arrival, spec state.Spec) error {
	has := arrival.Kit.Version
	if arrival.Origin.Commit == "" && spec.Version != "" && !version.Satisfies(has, spec.Version) {
		return diag.Errorf("%s has version %s, which is not in the range %s",
			spec.Source, cmp.Or(has, "none"), spec.Version).At(spec.At).WithFix("Change the range, or leave it out.")
	}
	// An update restores the kits that it does not name, and its flags are not for them.
	if r.options.NoExec && !arrival.Pinned {
		spec.NoExec = true
	}
	r.Arrivals[spec.ID] = arrival
	return r.store(spec)
}

// store puts a kit's settings in the next workspace file.
func (r *resolver) store(spec state.Spec) error {
	if old := r.Config.Kit(spec.ID); old == nil || !old.SameSettings(spec) {
		config, err := r.Config.WithKit(spec)
		if err != nil {
			return err
		}
		r.Config = config
	}
	return nil
}

// WithItemFaults adds to the faults of a kit's variables those of its items, so that one run reports all.
func WithItemFaults(faults diag.List, k *kit.Kit) diag.List {
	_, own := kit.Validate(k.Source)
	return slices.Concat(faults, own.Only(diag.Error)).Sorted()
}
