package ops

import (
	"path"
	"slices"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// A kit that was imported from a project replaces the files that it came from, or
// the clients would see each item twice. While the kit serves a client, that client's
// originals wait in .kit/originals, which is committed so that any clone can put them back.

// originals is the part of one activation that moves them.
type originals struct {
	*draft
	// waiting is what is set aside now, and staying the part of it that is still replaced.
	waiting *tree.Tree
	staying map[string]bool
	leaving []*tree.File
	// wanted and recorded hold the output by its real place.
	wanted   map[string]*tree.File
	recorded map[string]bool
}

// planAroundOriginals is [plan.Make] for a project that may hold originals.
func (d *draft) planAroundOriginals(b *bundle.Bundle, want plan.Want) (*plan.Plan, error) {
	// Without an answer from every adapter, it is not known what replaces what.
	if d.Workspace.Scope != sdk.ScopeProject || len(want.Frozen) > 0 {
		return plan.Make(d.site, want, d.Force)
	}
	o := &originals{draft: d, waiting: &tree.Tree{}, staying: map[string]bool{}}
	dir := d.Workspace.Path(workspace.OriginalsDir)
	if place, err := d.site.Resolve(dir); err == nil && place.Info != nil && place.Path == dir {
		var diags diag.List
		if o.waiting, diags = tree.Scan(d.Workspace.FS, dir, dir); diags.HasErrors() {
			return nil, diags
		}
	}
	for i := 0; b != nil && len(d.config.Adapters) > 0 && i < len(b.Members); i++ {
		if err := o.replaceFor(b.Members[i], &want); err != nil {
			return nil, err
		}
	}
	p, err := plan.Make(d.site, want, d.Force)
	if err != nil || len(o.leaving)+len(o.waiting.Files) == 0 {
		return p, err
	}
	return p, o.move(p)
}

func (o *originals) replaceFor(m *bundle.Member, want *plan.Want) error {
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
			if err := o.replace(m, original); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *originals) index(want *plan.Want) {
	o.wanted, o.recorded = map[string]*tree.File{}, map[string]bool{}
	for _, f := range want.Files {
		if place, err := o.site.Resolve(f.Path); err == nil {
			o.wanted[place.Path] = f.Content
		}
	}
	for _, f := range o.site.Record.Files {
		o.recorded[f.Path] = true
	}
}

func (o *originals) replace(m *bundle.Member, original packaging.Original) error {
	name := original.Path
	adapter, ok := packaging.ReaderOf(name)
	if !ok || o.wanted[name] == nil && !slices.Contains(o.config.Adapters, adapter) {
		return nil
	}
	if o.staying[name] || o.waiting.File(name) != nil {
		o.staying[name] = true
		return nil
	}
	found, place, err := o.site.Sum(name)
	if err != nil || found == "" || place.Path != name || o.recorded[name] {
		return err
	}
	if content := o.wanted[name]; content != nil {
		if sum, err := content.Sum(); err != nil || sum == found {
			return err // it is what kit would write, so it can stay
		}
	}
	if found != original.Hash {
		o.report.Diagnostics.Add(diag.Warnf("this file has changed since kit %q was imported from it, so it stays", m.ID).In(name).
			WithFix("Carry the change over to the kit's %s, and delete this file.", original.Item))
		return nil
	}
	o.site.SetAside(name)
	o.staying[name], o.leaving = true, append(o.leaving, tree.OnDisk(o.Workspace.FS, name, place.Info))
	return nil
}

// yieldEntry leaves a server to the user's own entry for as long as that is there.
func (o *originals) yieldEntry(item string, original packaging.Original, want *plan.Want) {
	isEntry := func(part record.Part) bool {
		return part.Path == original.Path && slices.Equal(part.Items, []string{item}) && !part.Default
	}
	data, _, _ := o.site.Read(original.Path) // the plan reports a file that cannot be read
	if packaging.HasServer(original.Path, data, original.Entry) && !slices.ContainsFunc(o.site.Record.Parts, isEntry) {
		want.Parts = slices.DeleteFunc(want.Parts, func(part plan.Part) bool { return isEntry(part.Part) })
	}
}

// move adds to a plan, which took the leaving files for absent, the changes that set files aside and put them back.
func (o *originals) move(p *plan.Plan) error {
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
		for dir := path.Dir(from); dir != "." && dir != o.Workspace.State; dir = path.Dir(dir) {
			p.Prune = append(p.Prune, dir)
		}
		return tree.NewFile(f.Path, data, f.Executable), nil
	}
	for _, f := range o.leaving {
		content, err := carry(f, f.Path)
		if err != nil {
			return err
		}
		p.Changes = append(p.Changes, apply.Change{Path: o.Workspace.Path(workspace.OriginalsDir, f.Path), New: content, Users: true})
		o.report.SetAside = append(o.report.SetAside, f.Path)
	}
	for _, f := range o.waiting.Files {
		if _, ok := packaging.ReaderOf(f.Path); !ok || o.staying[f.Path] {
			continue
		}
		from := o.waiting.Show(f.Path)
		place, err := o.site.Resolve(f.Path)
		i, planned := changes[f.Path]
		if err != nil || place.Path != f.Path || planned && p.Changes[i].New != nil || !planned && place.Info != nil {
			p.Warnings.Add(diag.Warnf("your original cannot be put back, since %s is taken", f.Path).In(from).WithFix("Keep the one that you want, and delete the other."))
			continue
		}
		content, err := carry(f, from)
		if err != nil {
			return err
		}
		if planned {
			p.Changes[i].New = content
		} else {
			p.Changes = append(p.Changes, apply.Change{Path: f.Path, New: content, Users: true})
		}
		o.report.PutBack = append(o.report.PutBack, f.Path)
	}
	return nil
}
