package plan

import (
	"errors"
	"slices"

	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
)

// gitAttributes keeps git from changing the line ends of installed scripts.
// It also has a pull request fold what kit makes, but for the lock, which says what the kits run.
const gitAttributes = "kits/** -text linguist-generated\noriginals/** -text\nactivation.json linguist-generated\n"

// lock plans the next lock.
func (b *builder) lock(pins []state.Pin) error {
	adapters := b.adapterPins()
	text, err := state.EncodeLock(pins, adapters...)
	if err != nil {
		return err
	}
	b.plan.Lock = text
	if err := errors.Join(b.firstAttributes(), b.noteInstalled(text)); err != nil {
		return err
	}
	before := len(b.plan.Changes)
	if err := b.stateFile(workspace.LockFile, text); err != nil {
		return err
	}
	if len(b.plan.Changes) == before || b.next.Config != b.Stored {
		return nil
	}
	// The first release pinned neither adapters nor rules for some paths. To add those to its lock is no drift.
	pins = slices.Clone(pins)
	for i := range pins {
		pins[i].PathRules = nil
	}
	without, err := state.EncodeLock(pins)
	if err == nil && digest.Of(without) == digest.Of(b.Lock.Text) {
		b.plan.Bookkeeping = append(b.plan.Bookkeeping, b.plan.Changes[before:]...)
		b.plan.Changes, b.plan.Lock = b.plan.Changes[:before], without
	}
	return nil
}

// adapterPins returns the pins of the active adapters that are programs. One that was not asked keeps its pin.
func (b *builder) adapterPins() (pins []state.AdapterPin) {
	for _, name := range slices.Sorted(slices.Values(b.next.Config.Adapters)) {
		known := b.Lock.Adapters
		if want := b.next.Want; want != nil && !slices.Contains(want.Unanswered, name) {
			known = want.Programs
		}
		if pin := state.FindAdapter(known, name); pin != nil {
			pins = append(pins, *pin)
		}
	}
	return pins
}

// firstAttributes gives a project's first lock a .gitattributes beside it, unless the user has one there.
func (b *builder) firstAttributes() error {
	const name = ".gitattributes"
	if b.Lock.Text != nil || !b.IsCommitted() {
		return nil
	}
	own, err := b.ReadState(name)
	if err != nil || own != nil {
		return err
	}
	return b.stateFile(name, []byte(gitAttributes))
}
