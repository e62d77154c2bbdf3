// Package plan decides who owns what. It compares the output that is wanted with
// the record and with the disk, and yields the changes as data. It writes nothing.
package plan

import (
	"cmp"
	"slices"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/splice"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/state/record"
)

// Want is the output of all adapters. One place may be wanted several times.
type Want struct {
	Files []File
	Parts []Part
	// Frozen names the adapters that could not say what they want. Their recorded output stays.
	Frozen []string
	// IsSource, if set, reports whether the user's file at a path is what these items are read from.
	// It then stays as it is, in place of their output.
	IsSource func(path string, items []string) bool
}

// File is a whole file that is wanted.
type File struct {
	Path    string
	Content *tree.File
	record.Origin
}

// Part is a block or an entry that is wanted. Its Hash is not set.
type Part struct {
	record.Part
	Format splice.Format
	Value  []byte
}

// Action is what becomes of a file.
type Action string

// The actions.
const (
	Create    Action = "create"
	Update    Action = "update"
	Remove    Action = "remove"
	Unchanged Action = "unchanged"
	// Repair restores an execute bit or a script's line ends, which is not drift.
	Repair Action = "repair"
	// Edited is output that was changed by hand, and is kept.
	Edited Action = "edited"
	// Held is edited output whose update or removal is held back.
	Held Action = "held"
	// Yours is a file of the user's that is just as kit would write it.
	Yours Action = "yours"
)

// Output is one file that holds output, or did.
type Output struct {
	Path     string   `json:"path"`
	Action   Action   `json:"action"`
	Adapters []string `json:"adapters,omitempty"`
}

// Plan is what it takes to get from the workspace as it is to what is wanted.
type Plan struct {
	apply.Transaction
	// Record is what kit owns afterwards.
	Record  *record.Record
	Outputs []Output
	// Releases means that some recorded output is no longer wanted.
	Releases bool
	// Warnings tell of output that was edited by hand.
	Warnings diag.List
}

type planner struct {
	*Site
	// Record is the site's, in the spellings that are wanted now. renamed has the paths that this has changed.
	Record  *record.Record
	renamed map[string]bool

	frozen   []string
	force    bool
	isSource func(path string, items []string) bool
	plan     *Plan
	faults   diag.List
	// replaced lists the places where a file is wanted and something else is.
	replaced []string
}

// Make returns the plan, or every conflict. With force, what stands in the way is backed up and replaced.
func Make(site *Site, want Want, force bool) (*Plan, error) {
	p := &planner{
		Site: site, Record: site.Record, frozen: want.Frozen, force: force, isSource: want.IsSource,
		plan: &Plan{Record: &record.Record{}},
	}
	if err := p.planFiles(want.Files); err != nil {
		return nil, err
	}
	if err := p.planShared(want.Parts); err != nil {
		return nil, err
	}
	if err := p.planFolders(); err != nil {
		return nil, err
	}
	if p.faults != nil {
		return nil, p.faults
	}
	slices.SortFunc(p.plan.Outputs, func(a, b Output) int { return cmp.Compare(a.Path, b.Path) })
	return p.plan, nil
}

// verdict is a row of the ownership table.
type verdict int

const (
	leave   verdict = iota // nothing is there and nothing is wanted, or it is the user's
	keep                   // kit's, and as wanted
	write                  // nothing is there, or kit's own outdated output
	remove                 // kit's, and no longer wanted
	edited                 // edited by hand, and nothing new is wanted
	held                   // edited by hand, and an update or a removal is wanted
	foreign                // the user's, and not as wanted
)

// judge applies the ownership table to one file or part. Each argument is a
// digest: what is there, what is wanted, and what kit wrote. "" means nothing.
func judge(found, wanted string, recorded []string) verdict {
	switch {
	case found == "" && wanted == "":
		return leave
	case found == "":
		return write
	case len(recorded) == 0 && (found == wanted || wanted == ""):
		return leave
	case len(recorded) == 0:
		return foreign
	case found == wanted:
		return keep
	case slices.Contains(recorded, found) && wanted == "":
		return remove
	case slices.Contains(recorded, found):
		return write
	case slices.Contains(recorded, wanted):
		return edited
	}
	return held
}

// spareSource lets the user's file stand where it is the very source of the output that is wanted there.
func (p *planner) spareSource(v verdict, name string, origin record.Origin) verdict {
	if v == foreign && p.isSource != nil && p.isSource(name, origin.Items) {
		return leave
	}
	return v
}

// overrule turns a refusal into a change if the user forces it, and reports whether it did.
func (p *planner) overrule(v verdict, wanted bool) (verdict, bool) {
	switch {
	case !p.force || v < edited:
		return v, false
	case wanted:
		return write, true
	}
	return remove, true
}

// report words what the user must know of a verdict on a file, or on a part of one.
func (p *planner) report(v verdict, name, what string, wanted bool) {
	p.plan.Releases = p.plan.Releases || !wanted
	if v < edited {
		return
	}
	switch file := p.Show(name); {
	case v == foreign:
		p.faults.Add(diag.Errorf("%s is yours, and kit would write another in its place", what).In(file).
			WithFix("Move it away, leave the kit's item out (exclude) or give it another name (rename), or use --force to replace it after a backup."))
	case v == edited:
		p.plan.Warnings.Add(diag.Warnf("%s was edited by hand, and is kept", what).In(file).
			WithFix("Make the edit in the kit. %s", p.RepairAdvice()))
	case v == held && wanted:
		p.plan.Warnings.Add(diag.Warnf("%s was edited by hand, so its update is held back", what).In(file).
			WithFix("Make the edit in the kit. %s", p.RepairAdvice()))
	case v == held:
		p.plan.Warnings.Add(diag.Warnf("%s was edited by hand, so it is not removed", what).In(file).
			WithFix("Move or delete it, or use --force to remove it after a backup."))
	}
}

func (p *planner) frozenIn(origin record.Origin) []string {
	if len(p.frozen) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(origin.Adapters), func(name string) bool { return !slices.Contains(p.frozen, name) })
}

func union(a, b []string) []string {
	if len(b) == 0 || slices.Equal(a, b) {
		return a
	}
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

func join(a, b record.Origin) record.Origin {
	return record.Origin{Adapters: union(a.Adapters, b.Adapters), Items: union(a.Items, b.Items)}
}

func (p *planner) disagree(name string, a, b record.Origin) {
	p.faults.Add(diag.Errorf("two different outputs are wanted here").In(p.Show(name)).
		WithDetail("One is for %v, from %v. The other is for %v, from %v.", a.Adapters, a.Items, b.Adapters, b.Items).
		WithFix("If a link makes two folders one, remove it. Otherwise deactivate one of the adapters."))
}
