package plan

import (
	"path"
	"slices"
	"sync"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
)

// A kit that was imported from a project replaces the files that it came from, or
// the clients would see each item twice. While the kit serves a client, that client's
// originals wait in .kit/originals, which is committed so that any clone can put them back.

// originals is the part of one activation that moves them.
type originals struct {
	*builder
	// waiting is what is set aside now, and staying the part of it that is still replaced.
	waiting *tree.Tree
	staying map[string]bool
	leaving []*tree.File
	// wanted and recorded hold the output by its real place.
	wanted   map[string]*tree.File
	recorded map[string]bool
	// places knows the clients' folders. It is worked out on first use, since few projects have originals.
	places func() *packaging.Places
}

// outputAroundOriginals is planOutput for a project that may hold originals.
func (b *builder) outputAroundOriginals(want Want) (*outputPlan, error) {
	// Without an answer from every adapter, it is not known what replaces what.
	if !b.IsCommitted() || len(want.Unanswered) > 0 {
		return planOutput(b.Snapshot, want, b.force)
	}
	o := &originals{builder: b, waiting: &tree.Tree{}, staying: map[string]bool{}}
	o.places = sync.OnceValue(func() *packaging.Places {
		profiles := state.Profiles(b.Workspace)
		for _, pin := range want.Programs {
			if p := pin.ParseProfile(); p != nil {
				profiles = append(profiles, p)
			}
		}
		return packaging.PlacesOf(profiles)
	})
	dir := b.Path(workspace.OriginalsDir)
	if place, err := b.Resolve(dir); err == nil && place.Info != nil && place.Path == dir {
		var diags diag.List
		o.waiting, diags = tree.Scan(b.FS, dir, dir)
		if diags.HasErrors() {
			return nil, diags
		}
	}
	if b.next.Bundle != nil && len(b.next.Config.Adapters) > 0 {
		for _, m := range b.next.Bundle.Members {
			if err := o.replaceFor(m, &want); err != nil {
				return nil, err
			}
		}
	}
	// The files that leave count as absent, since this transaction moves them away.
	without := *b.Snapshot
	without.aside = map[string]bool{}
	for _, f := range o.leaving {
		without.aside[f.Path] = true
	}
	p, err := planOutput(&without, want, b.force)
	if err != nil || len(o.leaving)+len(o.waiting.Files) == 0 {
		return p, err
	}
	return p, o.move(p)
}

// WithoutReplacedRules returns a view that lacks the rules which this activation will set aside. Such a file may be
// one that another client reads in place of all others, and that client's rules must not be put into it.
func (s *Snapshot) WithoutReplacedRules(members []*bundle.Member, active []string) *Snapshot {
	if s.IsPersonal() {
		return s
	}
	without := *s
	without.aside = map[string]bool{}
	isActive := func(adapter string) bool { return slices.Contains(active, adapter) }
	for _, m := range members {
		list, _ := packaging.ReadOriginals(m.Source) // The plan reports a fault.
		for _, original := range list {
			isOriginal := func(item *kit.Item) bool { return item.Address() == original.Item }
			if !packaging.IsInstructions(original.Path) || !slices.ContainsFunc(m.Items, isOriginal) {
				continue
			}
			isRead := slices.ContainsFunc(packaging.BuiltInPlaces().AllReadersOf(original.Path), isActive)
			found, _, _ := s.Sum(original.Path) // The plan reports a file that cannot be read.
			if source.IsFolder(m.Spec.Source) && isRead && found == original.Hash {
				without.aside[original.Path] = true
			}
		}
	}
	return &without
}

func (o *originals) replaceFor(m *bundle.Member, want *Want) error {
	if !source.IsFolder(m.Spec.Source) {
		return nil
	}
	list, err := packaging.ReadOriginals(m.Source)
	if err != nil || len(list) == 0 {
		return err
	}
	o.index(want)
	// An item that the kit no longer has replaces nothing.
	has := map[string]bool{}
	for _, item := range m.Items {
		has[item.Address()] = true
	}
	for _, original := range list {
		if original.Entry != "" {
			o.yieldEntry(m.ID+"/"+original.Item, original, want)
		} else if has[original.Item] {
			if err := o.replace(m, original, want); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *originals) index(want *Want) {
	o.wanted, o.recorded = map[string]*tree.File{}, map[string]bool{}
	for _, f := range want.Files {
		if place, err := o.Resolve(f.Path); err == nil {
			o.wanted[place.Path] = f.Content
		}
	}
	for _, f := range o.Record.Files {
		o.recorded[f.Path] = true
	}
}

func (o *originals) replace(m *bundle.Member, original packaging.Original, want *Want) error {
	name := original.Path
	if _, ok := o.places().ReaderOf(name); !ok {
		return nil
	}
	getsItem := func(adapter string) bool {
		isWithheld := want.Withheld[Delivery{Adapter: adapter, Item: m.ID + "/" + original.Item}]
		return slices.Contains(o.next.Config.Adapters, adapter) && !isWithheld
	}
	if o.wanted[name] == nil && !slices.ContainsFunc(o.places().AllReadersOf(name), getsItem) {
		return nil
	}
	if o.staying[name] || o.waiting.File(name) != nil {
		o.staying[name] = true
		return nil
	}
	found, place, err := o.Sum(name)
	if err != nil || found == "" || place.Path != name || o.recorded[name] {
		return err
	}
	if content := o.wanted[name]; content != nil {
		if sum, err := content.Sum(); err != nil || sum == found {
			return err // it is what kit would write, so it can stay
		}
	}
	// A file whose edit the kit has too is as good as unchanged. Force sets it aside, which loses nothing either.
	if found != original.Hash && !isCarriedOver(m, original, found) && (!o.force || o.wanted[name] == nil) {
		o.keepEdited(m, original, want)
		return nil
	}
	o.staying[name] = true
	o.leaving = append(o.leaving, tree.OnDisk(o.FS, name, place.Info))
	return nil
}

// yieldEntry leaves a server to the user's own entry for as long as that is there.
func (o *originals) yieldEntry(item string, original packaging.Original, want *Want) {
	isEntry := func(part record.Part) bool {
		return part.Path == original.Path && slices.Equal(part.Items, []string{item}) && !part.Default
	}
	data, _, _ := o.Read(original.Path) // the plan reports a file that cannot be read
	isListed := o.places().HasServer(original.Path, data, original.Entry)
	if isListed && !slices.ContainsFunc(o.Record.Parts, isEntry) {
		want.Parts = slices.DeleteFunc(slices.Clone(want.Parts), func(part Part) bool { return isEntry(part.Part) })
	}
}

// move adds to a plan, which took the leaving files for absent, the changes that set files aside and put them back.
func (o *originals) move(p *outputPlan) error {
	changes := map[string]int{}
	for i, change := range p.Changes {
		changes[change.Path] = i
	}
	// carry changes the place that f is at now, and gives f in memory, since that place may be written first.
	carry := func(f *tree.File, from string) (*tree.File, error) {
		data, err := f.Read()
		if err != nil {
			return nil, err
		}
		sum, _ := f.Sum()
		if i, planned := changes[from]; planned {
			p.Changes[i].Old = sum
		} else {
			p.Changes = append(p.Changes, apply.Change{Path: from, Old: sum})
		}
		for dir := path.Dir(from); dir != "." && dir != o.State; dir = path.Dir(dir) {
			p.Prune = append(p.Prune, dir)
		}
		return tree.NewFile(f.Path, data, f.Executable), nil
	}
	for _, f := range o.leaving {
		content, err := carry(f, f.Path)
		if err != nil {
			return err
		}
		aside := o.Path(workspace.OriginalsDir, f.Path)
		p.Changes = append(p.Changes, apply.Change{Path: aside, New: content, HoldsUserText: true})
		o.plan.SetAside = append(o.plan.SetAside, f.Path)
	}
	for _, f := range o.waiting.Files {
		if _, ok := o.places().ReaderOf(f.Path); !ok || o.staying[f.Path] {
			continue
		}
		from := o.waiting.Show(f.Path)
		place, err := o.Resolve(f.Path)
		i, planned := changes[f.Path]
		if err != nil || place.Path != f.Path || planned && p.Changes[i].New != nil || !planned && place.Info != nil {
			p.Warnings.Add(diag.Warnf("your original cannot be put back, since %s is taken", f.Path).In(from).
				WithFix("Keep the one that you want, and delete the other."))
			continue
		}
		content, err := carry(f, from)
		if err != nil {
			return err
		}
		if planned {
			p.Changes[i].New = content
		} else {
			p.Changes = append(p.Changes, apply.Change{Path: f.Path, New: content, HoldsUserText: true})
		}
		o.plan.PutBack = append(o.plan.PutBack, f.Path)
	}
	return nil
}
