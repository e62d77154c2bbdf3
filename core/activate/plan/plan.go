// Package plan is the fifth stage of a command. It compares what the workspace is to become with a snapshot
// of what it is, decides who owns what, and yields the changes as data. It writes nothing.
package plan

import (
	"slices"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// Next is what a workspace is to become.
type Next struct {
	Config *state.Config
	Layer  state.Layer
	// Bundle holds the kits. If it is nil, the installed copies and the lock stay as they are.
	Bundle *bundle.Bundle
	// Arriving says where each kit came from that was just read from its source.
	Arriving map[string]source.Origin
	// Edits change the user's own files, from which the bundle was read as they will be.
	Edits []apply.Change
	// Want is the adapters' output. If it is nil, the clients' files and the record stay as they are.
	Want *Want
}

// Plan is all that it takes to get from a snapshot to what is next.
type Plan struct {
	apply.Transaction
	// Bookkeeping holds changes to what kit notes for itself. They are no drift, so a check leaves them out.
	Bookkeeping []apply.Change
	// Kits has an element for each kit that arrives or leaves.
	Kits []KitPlan
	// Lock is the text of the next lock, or nil if there is none.
	Lock []byte
	// Record is what kit owns afterwards, and Outputs has each file that holds output, or did.
	Record  *record.Record
	Outputs []Output
	// HandEdits is the output that someone has changed, and that stays so.
	HandEdits []HandEdit
	// SetAside and PutBack list the files that an imported kit came from, which move to and from .kit/originals.
	SetAside, PutBack []string
	// HasEditedOriginal means that one of them stays in place, with an edit that its kit lacks.
	HasEditedOriginal bool
	// EditedCopy means that an installed copy differs from the lock.
	EditedCopy bool
	Warnings   diag.List
}

// builder makes one plan.
type builder struct {
	*Snapshot
	next  Next
	force bool
	plan  *Plan
}

// Make returns the plan. With force, what stands in the way is backed up and replaced.
// After an error, the plan holds only the warnings that were found until then.
func Make(current *Snapshot, next Next, force bool) (*Plan, error) {
	b := &builder{Snapshot: current, next: next, force: force, plan: &Plan{Record: current.Record}}
	b.plan.Changes = slices.Clone(next.Edits)
	if next.Want != nil {
		b.Snapshot = current.WithRoots(next.Want.Roots).WithNewRoots(next.Want.NewRoots)
	}
	for _, step := range []func() error{
		b.kits, b.output, b.workspaceFile, b.personalFiles, b.homeSources, b.noteStoredFiles,
	} {
		if err := step(); err != nil {
			return &Plan{Warnings: b.plan.Warnings}, err
		}
	}
	return b.plan, nil
}

// MakeOutput plans the clients' files alone, for a command that only looks.
func MakeOutput(current *Snapshot, kits *bundle.Bundle, want Want) (*Plan, error) {
	next := Next{Config: current.Config, Layer: current.Layer, Bundle: kits, Want: &want}
	current = current.WithRoots(want.Roots).WithNewRoots(want.NewRoots)
	b := &builder{Snapshot: current, next: next, plan: &Plan{}}
	return b.plan, b.output()
}

// output brings the clients' files and the record in line with what the adapters want.
func (b *builder) output() error {
	if b.next.Want == nil {
		return nil
	}
	if err := b.meetOtherLayer(); err != nil {
		return err
	}
	p, err := b.outputAroundOriginals(*b.next.Want)
	if err != nil {
		return err
	}
	b.plan.Changes = append(b.plan.Changes, p.Changes...)
	b.plan.Prune = append(b.plan.Prune, p.Prune...)
	b.plan.Renames = append(b.plan.Renames, p.Renames...)
	b.plan.Warnings.Add(p.Warnings...)
	b.plan.Record, b.plan.Outputs, b.plan.HandEdits = p.Record, p.Outputs, p.HandEdits
	p.Record.Kits, err = b.fingerprints()
	if err != nil {
		return err
	}
	if b.Scope == sdk.ScopeUser {
		return b.userRecord(p.Record)
	}
	return b.projectRecord(*p.Record)
}

// fingerprints says what the output is made from. While an adapter has not answered, that is what it was before.
func (b *builder) fingerprints() (kits []record.Kit, err error) {
	if len(b.next.Want.Unanswered) > 0 {
		return slices.Clone(b.Record.Kits), nil
	}
	if b.next.Bundle == nil || len(b.ActiveWith(b.next.Config, b.next.Layer)) == 0 {
		return nil, nil
	}
	for _, m := range b.next.Bundle.Members {
		hash, err := m.Fingerprint()
		if err != nil {
			return nil, err
		}
		kits = append(kits, record.Kit{ID: m.ID, Hash: hash})
	}
	for _, name := range b.next.Want.Inputs {
		input, err := b.inputOf(name)
		if err != nil {
			return nil, err
		}
		kits = append(kits, input)
	}
	return kits, nil
}

// projectRecord plans the committed record, and the one for this clone alone.
func (b *builder) projectRecord(next record.Record) error {
	if err := b.localRecord(&next); err != nil {
		return err
	}
	if next.Empty() {
		return b.stateFile(workspace.RecordFile, nil)
	}
	text, err := next.Encode()
	if err != nil {
		return err
	}
	return b.stateFile(workspace.RecordFile, text)
}

func (b *builder) workspaceFile() error {
	if b.next.Config == b.Stored {
		return nil
	}
	return b.stateFile(workspace.ConfigFile, b.next.Config.Text)
}

// noteStoredFiles notes the stored files that the plan rests on, so that it is made anew if one is saved meanwhile.
func (b *builder) noteStoredFiles() error {
	sums := map[string]string{
		workspace.ConfigFile: sumOf(b.Stored.Text),
		workspace.LockFile:   sumOf(b.Lock.Text),
		workspace.RecordFile: b.Record.Sum,
	}
	b.plan.MustBeUnchanged = map[string]string{}
	for name, sum := range sums {
		place, err := b.Resolve(b.Path(name))
		if err != nil {
			return err
		}
		b.plan.MustBeUnchanged[place.Path] = sum
	}
	return nil
}

// stateFile plans a file of the state folder. Nil text removes it.
func (b *builder) stateFile(name string, text []byte) error {
	changes, err := b.stateChanges(name, text)
	b.plan.Changes = append(b.plan.Changes, changes...)
	return err
}

// note is stateFile for a change that is no drift.
func (b *builder) note(name string, text []byte) error {
	changes, err := b.stateChanges(name, text)
	b.plan.Bookkeeping = append(b.plan.Bookkeeping, changes...)
	return err
}

// stateChanges returns the change that gives a file of the state folder this text, or none if it has that already.
func (b *builder) stateChanges(name string, text []byte) ([]apply.Change, error) {
	old, place, err := b.Sum(b.Path(name))
	if err != nil {
		return nil, err
	}
	change := apply.Change{Path: place.Path, Old: old, HoldsUserText: name == workspace.ConfigFile}
	wanted := ""
	if text != nil {
		// A larger file could not be read back.
		if err := limit.File.Check(b.Show(place.Path), int64(len(text))); err != nil {
			return nil, err
		}
		change.New = tree.NewFile(name, text, false)
		wanted, _ = change.New.Sum() // A file in memory always has a digest.
	}
	if wanted == old {
		return nil, nil
	}
	return []apply.Change{change}, nil
}

func sumOf(text []byte) string {
	if text == nil {
		return ""
	}
	return digest.Of(text)
}
