package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// KitPlan is what becomes of one kit that arrives or leaves.
type KitPlan struct {
	// Old is nil for a kit that is new, and New for one that leaves.
	Old, New *state.Pin
	// CopyChanges means that some file of its installed copy is written or removed.
	CopyChanges bool
}

// kits brings the installed copies and the lock in line with the bundle.
func (b *builder) kits() error {
	if b.next.Bundle == nil {
		if slices.Equal(b.adapterPins(), b.Lock.Adapters) {
			return nil
		}
		return b.lock(b.Lock.Kits)
	}
	var pins []state.Pin
	for _, m := range b.next.Bundle.Members {
		pin, err := b.kit(m)
		if err != nil {
			return err
		}
		pins = append(pins, *pin)
	}
	if err := b.leavingKits(); err != nil {
		return err
	}
	if err := b.nodeBoundary(); err != nil {
		return err
	}
	if len(pins) == 0 && b.Lock.Text == nil {
		return nil
	}
	return b.lock(pins)
}

// nodeBoundary puts a package.json above the installed copies, if one of them needs it and there is none.
func (b *builder) nodeBoundary() error {
	needs := func(m *bundle.Member) bool { return !m.Spec.Link && m.NeedsNodeBoundary() }
	if b.Scope != sdk.ScopeProject || !slices.ContainsFunc(b.next.Bundle.Members, needs) {
		return nil
	}
	own, err := b.ReadState(kit.NodeSettings)
	if err != nil || own != nil {
		return err
	}
	const text = `{"description": "Keeps the project's settings for Node from plugins' scripts.", "private": true}`
	return b.stateFile(kit.NodeSettings, []byte(text+"\n"))
}

// kit plans one kit's installed copy, and returns its next pin.
func (b *builder) kit(m *bundle.Member) (*state.Pin, error) {
	origin, arrives := b.next.Arriving[m.ID]
	old, before := b.Lock.Pin(m.ID), len(b.plan.Changes)
	var pin state.Pin
	var err error
	switch {
	case m.Spec.Link:
		pin = state.Pin{ID: m.ID, Origin: source.Origin{Source: m.Spec.Source, Plugin: m.Spec.Plugin}, Link: true}
		if old != nil && !old.Link {
			err = cmp.Or(b.installedCopy(m.ID, &tree.Tree{}), b.leavePatches(m.ID))
		}
	case arrives:
		pin = state.Pin{ID: m.ID, Origin: origin}
		pin.Hash, err = m.Unpatched().Sum()
		if err == nil {
			err = b.installedCopy(m.ID, m.Source)
		}
	default:
		pin, err = b.stayingPin(m)
	}
	if err == nil {
		err = b.patches(m, arrives)
	}
	pin.Version, pin.Processes, pin.Adapters = m.Version, m.Processes, nil
	pin.Withheld, pin.Permissions, pin.PathRules = m.Spec.Withheld, m.PinnedPermissions(), m.PathRules()
	pin.Native = m.NativeGuards()
	for _, a := range m.Profiles() {
		pin.Adapters = append(pin.Adapters, state.AdapterPin{Name: a.Name, Version: a.Version, Profile: a.Source})
	}
	if pin.Fetched() {
		pin.Choice = m.Spec.Choice()
	}
	if arrives {
		b.plan.Kits = append(b.plan.Kits, KitPlan{Old: old, New: &pin, CopyChanges: len(b.plan.Changes) > before})
	}
	return &pin, err
}

// stayingPin returns the pin of a kit that stays as it is installed.
func (b *builder) stayingPin(m *bundle.Member) (state.Pin, error) {
	pin, err := b.PinOfKit(m.Kit)
	if err != nil {
		return state.Pin{}, err
	}
	if pin == nil && hasMarkers(m.Source) {
		return state.Pin{}, b.mixedCopy(m.ID)
	}
	if pin == nil && b.IsAsLastInstalled(m.ID, m.Copy()) {
		return state.Pin{}, b.CopyIsBehind(m.ID)
	}
	if pin == nil {
		pin = b.Lock.Pin(m.ID)
		if pin != nil && !pin.Link {
			b.plan.EditedCopy = true
			b.plan.Warnings.Add(diag.Warnf("the installed copy of kit %q differs from the lock, and is used as it is",
				m.ID).In(m.Root).
				WithFix("Run `kit adopt` to keep the edit as a patch. %s", workspace.RepairAdvice))
		}
	}
	if pin == nil || !pin.Fits(m.Spec) {
		asked := strings.TrimSpace(m.Spec.Source + " " + m.Spec.Ref + m.Spec.Version)
		return state.Pin{}, diag.Errorf("kit %q is not installed from %s yet", m.ID, asked).At(m.Spec.At).
			WithFix("Run `kit install`.")
	}
	return *pin, nil
}

// leavingKits removes the installed copy of each pinned kit that is no longer wanted.
func (b *builder) leavingKits() error {
	gone := map[string]bool{}
	for _, pin := range slices.Concat(b.Lock.Kits, b.lastInstalled().Kits) {
		if b.next.Bundle.Member(pin.ID) != nil || gone[pin.ID] {
			continue
		}
		gone[pin.ID] = true
		if err := cmp.Or(b.installedCopy(pin.ID, &tree.Tree{}), b.leavePatches(pin.ID)); err != nil {
			return err
		}
		b.plan.Kits = append(b.plan.Kits, KitPlan{Old: &pin, CopyChanges: true})
	}
	return nil
}
