package plan

import (
	"slices"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/state/record"
)

// respell finds the recorded output that is wanted under another spelling of its name, on a disk that takes both
// for one. If there is any, planning goes on from a record with the new spellings, and respell reports true.
func (p *planner) respell(slots []*slot) (bool, error) {
	if !slices.ContainsFunc(slots, func(s *slot) bool { return s.content == nil }) {
		return false, nil
	}
	var wanted []string
	for _, s := range slots {
		if s.content != nil {
			wanted = append(wanted, s.place.Path)
		}
	}
	spelling := apply.NewSpelling(p.FS, wanted)
	respelled := *p.Record
	respelled.Files, respelled.Folders = slices.Clone(p.Record.Files), slices.Clone(p.Record.Folders)
	owned := map[string]bool{}
	p.renamed = map[string]bool{}
	for _, name := range recordedPaths(&respelled) {
		now, err := spelling.Of(*name)
		if err != nil {
			return false, err
		}
		if now != *name {
			p.renamed[now] = true
		}
		*name, owned[now] = now, true
	}
	if len(p.renamed) == 0 {
		return false, nil
	}
	for _, rename := range spelling.Renames {
		// A folder that the user made keeps their spelling.
		if owned[rename.To] {
			p.plan.Renames = append(p.plan.Renames, rename)
		}
	}
	p.Record = &respelled
	return true, nil
}

func recordedPaths(r *record.Record) (names []*string) {
	for i := range r.Files {
		names = append(names, &r.Files[i].Path)
	}
	for i := range r.Folders {
		names = append(names, &r.Folders[i].Path)
	}
	return names
}
