package plan

import (
	"maps"
	"runtime"
	"slices"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/state/record"
)

// slot is all that is known of one whole file.
type slot struct {
	place  paths.Place
	name   string
	origin record.Origin
	// content is nil if the file is not wanted.
	content       *tree.File
	found, wanted string
	recorded      []record.File
}

func (p *planner) planFiles(files []File) error {
	slots, err := p.gather(files)
	if err != nil {
		return err
	}
	respelled, err := p.respell(slots)
	if respelled {
		slots, err = p.gather(files)
	}
	if err != nil {
		return err
	}
	// Links can make one file of several.
	byPlace := make(map[string]*slot, len(slots))
	distinct := slots[:0]
	for _, s := range slots {
		if s.place.Path != s.name {
			s.recorded = nil // a link that now stands in the place of kit's file leads to the user's
		}
		first := byPlace[s.place.Path]
		switch {
		case first == nil:
			byPlace[s.place.Path] = s
			distinct = append(distinct, s)
			continue
		case first.content == nil:
			first.content, first.wanted = s.content, s.wanted
		case s.content != nil && first.wanted != s.wanted:
			p.disagree(s.place.Path, first.origin, s.origin)
		}
		first.origin = join(first.origin, s.origin)
		first.recorded = append(first.recorded, s.recorded...)
	}
	p.plan.Record.Files = make([]record.File, 0, len(distinct))
	p.plan.Outputs = make([]Output, 0, len(distinct))
	for _, s := range distinct {
		p.planFile(s)
	}
	return nil
}

// gather looks at each path that is wanted or recorded, once.
func (p *planner) gather(files []File) ([]*slot, error) {
	byName := make(map[string]*slot, len(files))
	slots := make([]*slot, 0, len(files))
	for _, f := range files {
		s := byName[f.Path]
		if s != nil && s.content == f.Content {
			s.origin = join(s.origin, f.Origin)
			continue
		}
		s = &slot{name: f.Path, content: f.Content, origin: f.Origin}
		byName[f.Path] = s
		slots = append(slots, s)
	}
	for i, f := range p.Record.Files {
		s := byName[f.Path]
		if s == nil {
			s = &slot{name: f.Path}
			byName[f.Path] = s
			slots = append(slots, s)
		}
		if s.recorded == nil {
			s.recorded = p.Record.Files[i : i+1 : i+1]
		} else {
			s.recorded = append(s.recorded, f)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.restored)) {
		if byName[name] == nil {
			slots = append(slots, &slot{name: name})
		}
	}
	return slots, parallel.Each(slots, func(s *slot) (err error) {
		s.place, err = p.output(s.name)
		if err != nil {
			return err
		}
		if s.content != nil {
			s.wanted, err = s.content.Sum()
			if err != nil {
				return err
			}
		}
		s.found, err = p.sum(s.place)
		return err
	})
}

func (p *planner) planFile(s *slot) {
	name, next := s.place.Path, p.plan.Record
	if own, found := p.restored[name]; found && s.content == nil && s.found != "" {
		p.restore(s, own)
		return
	}
	var hashes []string
	for _, f := range s.recorded {
		hashes = append(hashes, f.Hash)
		unanswered := p.unansweredIn(f.Origin)
		if len(unanswered) > 0 && s.content == nil {
			next.Files = append(next.Files, f)
			return
		}
		s.origin.Adapters = union(s.origin.Adapters, unanswered)
	}
	if s.content != nil && s.place.Info != nil && s.found == "" {
		p.replaced = append(p.replaced, name)
	}
	if !slices.Contains(hashes, s.found) {
		hashes = writtenHere(s.recorded)
	}
	v := judge(s.found, s.wanted, p.withAdopted(hashes, func() string { return name }))
	if v.needsDecision() && len(hashes) > 1 && p.conflictOfOwn(s.place, hashes) {
		v = judge(s.found, s.wanted, []string{s.found})
	}
	if v == keep && p.renamed[name] {
		v = write
	}
	v, forced := p.overrule(p.spareSource(v, name, s.origin), s.content != nil)
	p.report(v, name, "this file", s.content != nil)
	if v == edited || v == held {
		p.noteEditedFile(s, hashes)
	}
	entry := record.File{Path: name, Hash: s.wanted, Origin: s.origin}
	action := Unchanged
	switch v {
	case leave, conflicting:
		if s.content == nil {
			return
		}
		action = Yours
	case keep:
		if s.needsRepair() {
			action = Repair
		}
	case write:
		action = Update
		if s.found == "" {
			action = Create
		}
	case remove:
		action = Remove
	case edited:
		action = Edited
	case held:
		action, entry = Held, s.recorded[0]
	}
	if action != Yours && action != Remove {
		next.Files = append(next.Files, entry)
	}
	if v == write || v == remove || action == Repair {
		p.plan.Changes = append(p.plan.Changes, apply.Change{Path: name, Old: s.found, New: s.content, Backup: forced})
	}
	p.plan.Outputs = append(p.plan.Outputs, Output{p.Show(name), action, entry.Adapters})
}

// restore ends a merge conflict with the user's own version of a file that kit no longer wants.
func (p *planner) restore(s *slot, own []byte) {
	name := s.place.Path
	content := tree.NewFile(name, own, s.place.Info.Mode()&0o100 != 0)
	p.plan.Changes = append(p.plan.Changes, apply.Change{Path: name, Old: s.found, New: content, HoldsUserText: true})
	p.plan.Outputs = append(p.plan.Outputs, Output{Path: p.Show(name), Action: Update})
}

// needsRepair spots a script that a checkout has left unfit to run.
func (s *slot) needsRepair() bool {
	gainedCRLF := s.place.Info.Size() > s.content.Size
	return s.content.Executable && (gainedCRLF || runtime.GOOS != "windows" && s.place.Info.Mode()&0o100 == 0)
}
