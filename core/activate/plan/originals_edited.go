package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// EditedOriginal is a file that a kit was imported from, which is still in place and has an edit that the kit lacks.
type EditedOriginal struct {
	Path string `json:"path"`
	// Item is as in "shop/skill.review", and Copy is the kit's file that was made of the original.
	Item string `json:"item"`
	Copy string `json:"copy"`
}

// Warning says that the file stays, and how the other clients get the edit.
func (e EditedOriginal) Warning() diag.Diagnostic {
	return diag.Warnf("this file has changed since kit %q was imported from it, so it stays", path.Dir(e.Item)).
		In(e.Path).WithFix("For all clients to get the edit, carry it over to %s, and delete this file.", e.Copy)
}

// EditedOriginals lists those of one kit that an active client reads. It needs no adapter.
func (s *Snapshot) EditedOriginals(m *bundle.Member) (edited []EditedOriginal) {
	if s.Scope != sdk.ScopeProject || !source.IsFolder(m.Spec.Source) || len(s.Config.Adapters) == 0 {
		return nil
	}
	list, _ := packaging.ReadOriginals(m.Source) // An activation reports a fault.
	if len(list) == 0 {
		return nil
	}
	places := packaging.PlacesOf(state.Profiles(s.Workspace))
	isActive := func(adapter string) bool { return adapter == "" || slices.Contains(s.Config.Adapters, adapter) }
	for _, original := range list {
		own := copyOf(m, original)
		isOutput := slices.ContainsFunc(s.Record.Files, func(f record.File) bool { return f.Path == original.Path })
		_, isItem := places.ReaderOf(original.Path)
		if own == nil || isOutput || !isItem || !slices.ContainsFunc(places.AllReadersOf(original.Path), isActive) {
			continue
		}
		// A file that cannot be read is for an activation to report.
		found, place, _ := s.Sum(original.Path)
		aside, _, _ := s.Sum(s.Path(workspace.OriginalsDir, original.Path))
		isInPlace := found != "" && place.Path == original.Path && aside == ""
		if isInPlace && found != original.Hash && !isCarriedOver(m, original, found) {
			edited = append(edited, editedOriginal(m, original))
		}
	}
	return edited
}

// isCarriedOver reports whether the kit's copy of an original has this digest.
func isCarriedOver(m *bundle.Member, original packaging.Original, sum string) bool {
	own := copyOf(m, original)
	if own == nil {
		return false
	}
	inKit, _ := own.Sum() // It has been read before.
	return inKit == sum
}

func editedOriginal(m *bundle.Member, original packaging.Original) EditedOriginal {
	e := EditedOriginal{Path: original.Path, Item: m.ID + "/" + original.Item, Copy: path.Clean(m.Spec.Source)}
	if own := copyOf(m, original); own != nil {
		e.Copy = path.Join(e.Copy, own.Path)
	}
	return e
}

// copyOf returns the kit's file that stands for an original, or nil if the kit no longer has that item.
func copyOf(m *bundle.Member, original packaging.Original) *tree.File {
	at := slices.IndexFunc(m.Items, func(item *kit.Item) bool { return item.Address() == original.Item })
	if at < 0 || original.Entry != "" {
		return nil
	}
	// A skill's file has the same path in its folder. The longest such path is the right one.
	item := m.Items[at]
	own, longest := item.Main, 0
	for _, f := range append(slices.Clip(item.Files), item.Main) {
		inSkill := strings.TrimPrefix(f.Path, item.Path)
		if strings.HasSuffix(original.Path, inSkill) && len(inSkill) > longest {
			own, longest = f, len(inSkill)
		}
	}
	return own
}

// keepEdited leaves an edited original to its client, in place of the output that would stand there.
func (o *originals) keepEdited(m *bundle.Member, original packaging.Original, want *Want) {
	o.plan.Warnings.Add(editedOriginal(m, original).Warning())
	o.plan.HasEditedOriginal = true
	want.Files = slices.DeleteFunc(slices.Clone(want.Files), func(f File) bool {
		place, err := o.Resolve(f.Path)
		return err == nil && place.Path == original.Path
	})
}
