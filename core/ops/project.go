package ops

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/host"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// projection is one adapter's part in an activation.
type projection struct {
	name        string
	description sdk.Description
	roots       roots
	request     sdk.Request
	// failure is the adapter's fault. Its recorded output then stays.
	failure error
}

// startAdapters lets the processes of these adapters, or else of the workspace's, start while other things are read.
func (m *Manager) startAdapters(ctx context.Context, names []string) {
	if len(names) == 0 {
		if config, err := state.ReadConfig(m.Workspace); err == nil {
			names = config.Adapters
		}
	}
	for _, name := range names {
		go func() { _, _ = m.Adapters.Describe(ctx, name) }() // a failure shows again when the adapter is needed
	}
}

// prepare makes each active adapter's request for one setup.
func (d *draft) prepare(b *bundle.Bundle, in setup) ([]*projection, error) {
	var all []*projection
	var moved []string
	shared := roots{}
	for _, name := range d.config.Adapters {
		p := &projection{name: name}
		all = append(all, p)
		if p.description, p.failure = d.Adapters.Describe(d.ctx, name); errors.Is(p.failure, host.ErrSandboxed) {
			return nil, p.failure
		}
		if p.failure != nil || d.Workspace.Scope != sdk.ScopeUser {
			continue
		}
		if len(p.description.Roots) == 0 {
			return nil, diag.Errorf("the adapter %q has no user scope", name).WithFix("Activate it in a project, without --global.")
		}
		found, movedNow, err := findRoots(d.site, in, p.description.Roots)
		if err != nil {
			return nil, err
		}
		p.roots = found
		for _, dir := range p.roots {
			d.site.AddRoot(dir)
		}
		maps.Copy(shared, p.roots)
		moved = append(moved, movedNow...)
	}
	slices.Sort(moved)
	for i, p := range all {
		p.request = sdk.Request{
			Scope: d.Workspace.Scope, Others: slices.Concat(d.config.Adapters[:i], d.config.Adapters[i+1:]),
			Moved: slices.Compact(slices.Clone(moved)), Facts: map[string]sdk.Fact{}, Bundle: b.Bundle,
		}
		if p.description.SkillText {
			var err error
			if p.request.Bundle, err = b.WithSkillText(); err != nil {
				return nil, err
			}
		}
		for _, query := range p.description.Facts {
			if query.Scope != d.Workspace.Scope {
				continue
			}
			var err error
			if p.request.Facts[query.Path], err = p.roots.fact(d.site, shared, query); err != nil {
				return nil, err
			}
		}
	}
	var facts []map[string]sdk.Fact
	for _, p := range all {
		facts = append(facts, p.request.Facts)
	}
	return all, d.hideIgnored(facts...)
}

// project returns what all adapters want.
func (d *draft) project(b *bundle.Bundle) (want plan.Want, err error) {
	answers, err := d.short.answers(d, b)
	if err != nil {
		return want, err
	}
	for _, a := range answers[0] {
		a.addTo(&want, b)
		d.report.addAdapter(a)
	}
	for _, further := range answers[1:] {
		var more plan.Want
		for _, a := range further {
			a.addTo(&more, b)
		}
		d.addWant(&want, more)
	}
	for _, m := range b.Members {
		if len(m.Rendered) > 0 && m.Spec.Link {
			d.report.Diagnostics.Add(diag.Warnf("the templates among the docs and assets of kit %q are not rendered, since kit writes nothing in a linked folder", m.ID).
				WithFix("Install the kit without --link."))
			continue
		}
		for _, f := range m.Rendered {
			want.Files = append(want.Files, plan.File{Path: d.Workspace.Path(workspace.KitsDir, m.ID, f.Path), Content: f})
		}
	}
	return want, d.ctx.Err()
}

// planOutput brings the clients' files and the record in line with the bundle.
// Without a bundle it only takes away the output of adapters that are no longer active.
func (d *draft) planOutput(b *bundle.Bundle) (err error) {
	want := plan.Want{Frozen: d.config.Adapters}
	projects := b != nil && len(d.config.Adapters) > 0
	if projects {
		if want, err = d.project(b); err != nil {
			return err
		}
		if err := d.keepFormattersOff(&want, b); err != nil {
			return err
		}
		d.dropLinkedLocals(&want)
		want.IsSource = d.linkedSources(b)
		d.report.Skipped = append(d.report.Skipped, b.Skipped...)
	}
	if d.Strict && len(d.report.Losses) > 0 {
		return d.report.strictError()
	}
	p, err := d.planAroundOriginals(b, want)
	if err != nil {
		return err
	}
	d.transaction.Changes, d.transaction.Prune = append(d.transaction.Changes, p.Changes...), append(d.transaction.Prune, p.Prune...)
	d.transaction.Renames = append(d.transaction.Renames, p.Renames...)
	d.report.Files, d.report.releases = p.Outputs, p.Releases
	d.report.Diagnostics.Add(p.Warnings...)
	if len(want.Frozen) > 0 {
		p.Record.Kits = slices.Clone(d.site.Record.Kits)
	} else if projects {
		for _, m := range b.Members {
			hash, err := m.Fingerprint()
			if err != nil {
				return err
			}
			p.Record.Kits = append(p.Record.Kits, record.Kit{ID: m.ID, Hash: hash})
		}
	}
	if d.Workspace.Scope == sdk.ScopeUser {
		return d.planUserRecord(p.Record)
	}
	if err := d.planLocalRecord(p.Record); err != nil {
		return err
	}
	var text []byte
	if !p.Record.Empty() {
		if text, err = p.Record.Encode(); err != nil {
			return err
		}
	}
	return d.planState(workspace.RecordFile, text)
}
