package ops

import (
	"cmp"
	"context"
	"slices"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/consent"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
)

// attributes keeps git from changing the line ends of installed scripts.
const attributes = "kits/** -text\noriginals/** -text\n"

// draft is the next state of a workspace while a command edits it.
type draft struct {
	*Manager
	Options
	ctx  context.Context
	site *plan.Site
	// short is nil unless the command is an activation.
	short *shortcut
	// setups is nil until the adapters are asked in user scope.
	setups *setups
	// stored and lock are as they were read.
	stored *state.Config
	lock   *state.Lock
	// mixed holds the kits whose installed copies a merge has spoiled.
	mixed map[string]bool

	config *state.Config
	// incoming holds the kits that come from their sources now, by id.
	incoming map[string]*arrival
	// needsKits says that the command is pointless, and so an error, if the kits cannot be activated.
	needsKits bool
	// removesOnly says that the command takes output away, and so goes on if the kits cannot be loaded.
	removesOnly bool
	// restores and updates say that the command is `kit install` with no source, or `kit update`.
	restores, updates bool
	// claimed holds a digest of each item of a marketplace's plugins, by its name.
	claimed map[string]string
	// answers are the person's, and consented is what to record once the transaction is through.
	answers   map[string]bool
	consented []consent.Kit

	transaction apply.Transaction
	report      *Report
}

// arrival is a kit read from its source, and its pin without the hash.
type arrival struct {
	kit *kit.Kit
	pin state.Pin
	// dir is its folder in a marketplace.
	dir string
	// notes are the warnings of reading it.
	notes diag.List
	// named means that the user named it or a kit that needs it, and pinned that it is just as the lock has it.
	named, pinned bool
}

func (m *Manager) newDraft(ctx context.Context, options Options) (*draft, error) {
	d := &draft{Manager: m, Options: options, ctx: ctx, incoming: map[string]*arrival{}, report: newReport(options)}
	config, configErr := state.ReadConfig(m.Workspace)
	lock, lockErr := state.ReadLock(m.Workspace)
	owned, recordErr := readRecord(m.Workspace)
	if faults := slices.Concat(diag.From(configErr), diag.From(lockErr), diag.From(recordErr)); faults != nil {
		return nil, faults
	}
	var err error
	d.stored, d.config, d.lock = config, config.Settled(), lock
	if d.site, err = plan.NewSite(m.Workspace, owned); err != nil {
		return d, err
	}
	return d, d.settleMerge()
}

// finish turns the draft into the changes that make it so.
func (d *draft) finish() (*apply.Transaction, error) {
	activates := !d.NoActivate && (len(d.config.Adapters) > 0 || !d.site.Record.Empty() || d.site.Record.Conflicted)
	if activates && len(d.config.Adapters) > 0 && !d.short.mayRecall() {
		d.startAdapters(d.ctx, d.config.Adapters)
	}
	var b *bundle.Bundle
	var err error
	if !d.removesOnly || len(d.config.Adapters) > 0 {
		var complete bool
		b, complete, err = d.resolve()
		activates = activates && complete
	}
	switch {
	case err != nil && d.removesOnly:
		b = nil
		d.report.Diagnostics.Add(diag.Warnf("the other adapters' output is left as it is, since the kits do not load").WithFix("Run `kit activate` to see why."))
	case err != nil:
		return nil, err
	case b != nil:
		if err := d.review(b); err != nil {
			return nil, err
		}
		if err := d.planKits(b); err != nil {
			return nil, err
		}
	}
	if activates || d.removesOnly {
		if err := d.planOutput(b); err != nil {
			return nil, err
		}
	}
	if d.config != d.stored {
		if err := d.planState(workspace.ConfigFile, d.config.Text); err != nil {
			return nil, err
		}
	}
	if err := d.planHomeSources(); err != nil {
		return nil, err
	}
	return &d.transaction, d.conclude()
}

// loadKits returns the kits of the draft that load.
func (d *draft) loadKits() (kits []*installed.Kit, diags diag.List) {
	type loaded struct {
		kit   *installed.Kit
		diags diag.List
	}
	all, _ := parallel.Map(d.config.Kits, func(spec state.Spec) (l loaded, _ error) {
		if in := d.incoming[spec.ID]; in != nil {
			if l.kit, l.diags = installed.Bind(d.Workspace, in.kit, spec); l.diags.HasErrors() {
				l.diags = withItemFaults(l.diags, in.kit)
			}
		} else {
			l.kit, l.diags = d.loadInstalled(spec)
		}
		return l, nil
	})
	for _, l := range all {
		if diags.Add(l.diags...); !l.diags.HasErrors() {
			kits = append(kits, l.kit)
		}
	}
	return kits, diags
}

// loadInstalled gives a kit that states no version the one of its tag.
func (d *draft) loadInstalled(spec state.Spec) (*installed.Kit, diag.List) {
	if d.mixed[spec.ID] {
		return nil, d.mixedCopy(spec.ID)
	}
	k, diags := installed.Load(d.Workspace, spec)
	if pin := d.lock.Pin(spec.ID); k != nil && pin != nil {
		k.Version = cmp.Or(k.Version, git.VersionOf(pin.Ref))
	}
	return k, diags
}

// resolve bundles all kits. They are complete if none lacks a dependency.
func (d *draft) resolve() (b *bundle.Bundle, complete bool, err error) {
	kits, diags := d.loadKits()
	b, faults := bundle.Build(d.Workspace.Scope, kits)
	if diags.Add(faults...); diags.HasErrors() {
		return nil, false, diags.Only(diag.Error)
	}
	// A kit's own warnings are told when it is installed, and not again at each activation.
	if len(d.incoming) > 0 {
		d.report.Diagnostics.Add(diags...)
	}
	missing, faults := bundle.CheckDependencies(kits)
	if d.needsKits {
		faults.Add(missing...)
	}
	for _, m := range missing {
		if m.Severity = diag.Warning; !d.needsKits {
			d.report.Diagnostics.Add(m.WithFix("%s Until then nothing is activated.", m.Fix))
		}
	}
	return b, len(missing) == 0, faults.Err()
}

// planState writes a file of the state folder, unless it is already so. Nil content removes it.
func (d *draft) planState(name string, text []byte) error {
	old, place, err := d.site.Sum(d.Workspace.Path(name))
	change, wanted := apply.Change{Path: place.Path, Old: old, Users: name == workspace.ConfigFile}, ""
	if err == nil && text != nil {
		change.New = tree.NewFile(name, text, false)
		wanted, err = change.New.Sum()
		err = cmp.Or(err, limit.File.Check(d.Workspace.Show(place.Path), change.New.Size)) // or kit could not read it back
	}
	if err == nil && wanted != old {
		d.transaction.Changes = append(d.transaction.Changes, change)
	}
	return err
}

func sumOf(text []byte) string {
	if text == nil {
		return ""
	}
	return digest.Of(text)
}

// conclude notes what the plan rests on, and what it comes to.
func (d *draft) conclude() error {
	t := &d.transaction
	t.Premises = map[string]string{}
	for name, sum := range map[string]string{workspace.ConfigFile: sumOf(d.stored.Text), workspace.LockFile: sumOf(d.lock.Text), workspace.RecordFile: d.site.Record.Sum} {
		place, err := d.site.Resolve(d.Workspace.Path(name))
		if err != nil {
			return err
		}
		t.Premises[place.Path] = sum
	}
	for _, change := range t.Changes {
		if change.New == nil {
			d.report.Changed = true
		} else if sum, err := change.New.Sum(); err != nil || sum != change.Old {
			d.report.Changed = true
		}
	}
	if d.Diff {
		return d.diff()
	}
	return nil
}
