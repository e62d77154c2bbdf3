package ops

import (
	"path"
	"slices"
	"sync"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/splice"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/plugins/sdk"
)

// answer is what one adapter wants, with the workspace's paths.
type answer struct {
	AdapterState
	// ReadsSkills means that the answer depends on the skills' text, which the bundle leaves out.
	ReadsSkills bool
	Losses      []sdk.Loss
	Files       []madeFile
	Copies      []sdk.Copy
	Parts       []plan.Part

	failure error
}

type madeFile struct {
	Path    string
	Items   []string
	content *tree.File
}

// consultAll returns the adapters' answers for each setup. A project has one. The answers
// for the first also hold the failures and losses of the rest, so that each is reported once.
func (d *draft) consultAll(b *bundle.Bundle) (all [][]*answer, err error) {
	defer d.Adapters.Dismiss()
	served := []setup{nil}
	if d.Workspace.Scope == sdk.ScopeUser {
		d.setups, err = d.findSetups(b)
		if err != nil {
			return nil, err
		}
		served = d.setups.all
	}
	for _, in := range served {
		answers, err := d.consultIn(b, in)
		if err != nil {
			return nil, err
		}
		all = append(all, answers)
	}
	for i, first := range all[0] {
		for _, further := range all[1:] {
			first.takeFaults(further[i])
		}
		first.Failed = first.failure != nil
		d.report.Diagnostics.Add(diag.From(first.failure)...)
	}
	return all, nil
}

func (a *answer) takeFaults(other *answer) {
	if a.failure == nil {
		a.failure = other.failure
	}
	known := make(map[sdk.Loss]bool, len(a.Losses))
	for _, loss := range a.Losses {
		known[loss] = true
	}
	for _, loss := range other.Losses {
		if !known[loss] {
			a.Losses = append(a.Losses, loss)
		}
	}
}

// consultIn asks all adapters at once.
func (d *draft) consultIn(b *bundle.Bundle, in setup) ([]*answer, error) {
	all, err := d.prepare(b, in)
	if err != nil {
		return nil, err
	}
	answers := make([]*answer, len(all))
	var calls sync.WaitGroup
	for i, p := range all {
		answers[i] = &answer{AdapterState: AdapterState{Name: p.name, Client: p.description.Client, Usage: usage(p)}, ReadsSkills: p.description.SkillText}
		if p.failure == nil {
			calls.Go(func() { p.failure = d.consult(p, b, answers[i]) })
		}
	}
	calls.Wait()
	for i, p := range all {
		answers[i].failure = p.failure
	}
	return answers, nil
}

func (d *draft) consult(p *projection, b *bundle.Bundle, a *answer) error {
	result, err := d.Adapters.Project(d.ctx, p.name, &p.request)
	if err != nil {
		return err
	}
	for i, c := range result.Copies {
		if _, known := b.Sources[c.Source]; !known {
			return diag.Errorf("the adapter %q asks for a copy of %q, which no kit has", p.name, c.Source).WithFix("Tell the adapter's author.")
		}
		result.Copies[i].Path = p.roots.place(c.Path)
	}
	a.Losses, a.Copies, a.Files = result.Losses, result.Copies, make([]madeFile, len(result.Files))
	for i, f := range result.Files {
		name := p.roots.place(f.Path)
		a.Files[i] = madeFile{name, f.Items, d.site.Lighten(tree.NewFile(name, f.Data, f.Executable))}
	}
	for _, block := range result.Blocks {
		part := record.Part{Path: p.roots.place(block.Path), Key: []string{block.Name}, Origin: origin([]string{p.name}, block.Items)}
		part.Local = block.Local && p.request.Facts[block.Path].Ignored
		a.Parts = append(a.Parts, plan.Part{Part: part, Format: splice.Text, Value: []byte(block.Text)})
	}
	for _, e := range result.Entries {
		part := record.Part{Path: p.roots.place(e.Path), Key: e.Key, Element: e.Element, Default: e.Default, Header: e.Header, Origin: origin([]string{p.name}, e.Items)}
		a.Parts = append(a.Parts, plan.Part{Part: part, Format: splice.Format(e.Format), Value: e.Value})
	}
	return nil
}

func origin(adapters, items []string) record.Origin {
	if len(items) > 1 {
		items = slices.Compact(slices.Sorted(slices.Values(items)))
	}
	return record.Origin{Adapters: adapters, Items: items}
}

func (a *answer) addTo(want *plan.Want, b *bundle.Bundle) {
	adapters, count := []string{a.Name}, len(a.Files)
	if a.Failed {
		want.Frozen = append(want.Frozen, a.Name)
	}
	for _, c := range a.Copies {
		count += len(b.Sources[c.Source])
	}
	want.Files, want.Parts = slices.Grow(want.Files, count), append(want.Parts, a.Parts...)
	for i, f := range a.Files {
		want.Files = append(want.Files, plan.File{Path: f.Path, Content: f.content, Origin: origin(adapters, f.Items)})
		a.Files[i].content = nil // the answer outlives the plan
	}
	for _, c := range a.Copies {
		from := origin(adapters, c.Items)
		for _, f := range b.Sources[c.Source] {
			want.Files = append(want.Files, plan.File{Path: path.Join(c.Path, f.Path), Content: f.File, Origin: from})
		}
	}
}
