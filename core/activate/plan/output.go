package plan

import (
	"cmp"
	"slices"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/state/record"
)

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

// Changes reports whether the file is written or removed.
func (o Output) Changes() bool { return o.Action == Create || o.Action == Update || o.Action == Remove }

// outputPlan is what it takes to get from the output as it is to what is wanted.
type outputPlan struct {
	apply.Transaction
	// Record is what kit owns afterwards.
	Record  *record.Record
	Outputs []Output
	// HandEdits is the output that was edited by hand, and Warnings tell of it.
	HandEdits []HandEdit
	Warnings  diag.List
}

// planner compares the wanted output with the record and with the disk.
type planner struct {
	*Snapshot
	// Record is the snapshot's, in the spellings that are wanted now. renamed has the paths that this has changed.
	Record  *record.Record
	renamed map[string]bool

	unanswered []string
	force      bool
	adopted    map[string]string
	isSource   func(path string, items []string) bool
	plan       *outputPlan
	faults     diag.List
	// replaced lists the places where a file is wanted and something else is.
	replaced []string
}

// planOutput returns the plan, or every conflict. With force, what stands in the way is backed up and replaced.
func planOutput(current *Snapshot, want Want, force bool) (*outputPlan, error) {
	p := &planner{
		Snapshot: current, Record: current.Record, unanswered: want.Unanswered, force: force, isSource: want.IsSource,
		adopted: want.Adopted, plan: &outputPlan{Record: &record.Record{}},
	}
	if err := p.planFiles(want.Files); err != nil {
		return nil, err
	}
	if want.PartsFor != nil {
		want.Parts = slices.Concat(want.Parts, want.PartsFor(p.plan.Record.Files))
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

func (p *planner) unansweredIn(origin record.Origin) []string {
	if len(p.unanswered) == 0 {
		return nil
	}
	answered := func(name string) bool { return !slices.Contains(p.unanswered, name) }
	return slices.DeleteFunc(slices.Clone(origin.Adapters), answered)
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
