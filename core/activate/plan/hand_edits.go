package plan

import (
	"github.com/kit/kit/core/internal/splice"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/state/record"
)

// HandEdit is a file or a part of kit's that someone has changed.
type HandEdit struct {
	Path string
	// Part is nil for a whole file.
	Part   *record.Part
	Format splice.Format
	record.Origin
	// Found is what is there. Wanted is what kit would write now, or nil if it would remove it.
	Found, Wanted *tree.File
	// Written holds the digests of what kit has written there.
	Written []string
}

// Key tells the edit from all others, for [Want.Adopted].
func (e HandEdit) Key() string {
	if e.Part != nil {
		return e.Part.Place()
	}
	return e.Path
}

// Name is what messages call the file or the part.
func (e HandEdit) Name() string {
	if e.Part != nil {
		return describe(e.Format, e.Part)
	}
	return "this file"
}

// withAdopted adds, to the digests of what kit wrote in a place, that of an edit which its source now has.
func (p *planner) withAdopted(hashes []string, key func() string) []string {
	if len(p.adopted) > 0 && p.adopted[key()] != "" {
		return append(hashes, p.adopted[key()])
	}
	return hashes
}

func (p *planner) noteEditedFile(s *slot, hashes []string) {
	p.plan.HandEdits = append(p.plan.HandEdits, HandEdit{
		Path: s.place.Path, Origin: join(s.origin, s.recorded[0].Origin), Written: hashes,
		Found: tree.OnDisk(p.FS, s.place.Path, s.place.Info), Wanted: s.content,
	})
}

func (p *planner) noteEditedPart(f *sharedFile, part record.Part, want *Part, hashes []string) {
	// Both values have been read before, for their digests.
	found, _, _ := f.doc.Get(part.Address())
	edit := HandEdit{
		Path: f.Path, Part: &part, Format: f.Format, Origin: part.Origin, Written: hashes,
		Found: tree.NewFile(f.Path, found, false),
	}
	if want != nil {
		wanted, _ := splice.Canonical(want.Format, want.Value)
		edit.Wanted = tree.NewFile(f.Path, wanted, false)
	}
	p.plan.HandEdits = append(p.plan.HandEdits, edit)
}
