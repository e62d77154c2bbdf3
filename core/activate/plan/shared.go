package plan

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/splice"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/state/record"
)

// sharedFile is all that is known of one file that the user writes to as well.
type sharedFile struct {
	record.Shared
	place paths.Place
	parts map[string]*partSlot

	// data is nil if the file does not exist.
	data []byte
	doc  splice.Document
	// replaces is the removal of a whole file of kit's that stands in this one's place, or nil.
	replaces *apply.Change
}

type partSlot struct {
	// want is nil if the part is not wanted.
	want     *Part
	recorded []record.Part
}

func (f *sharedFile) slot(part *record.Part) *partSlot {
	key := strings.Join(part.Key, "\x00") + "\x00\x00" + part.Element + "\x00" + part.ElementKey
	if f.parts[key] == nil {
		f.parts[key] = &partSlot{}
	}
	return f.parts[key]
}

// sorted returns the parts in the order of their addresses.
func (f *sharedFile) sorted() []*partSlot {
	var slots []*partSlot
	for _, key := range slices.Sorted(maps.Keys(f.parts)) {
		slots = append(slots, f.parts[key])
	}
	return slots
}

// inPlanOrder is sorted, but starts with the named elements that are no longer wanted. If an adapter
// now gives such an element another address, kit would otherwise take it for the user's and then remove it.
func (f *sharedFile) inPlanOrder() []*partSlot {
	var retired, others []*partSlot
	for _, slot := range f.sorted() {
		if slot.want == nil && slot.recorded[0].ElementKey != "" {
			retired = append(retired, slot)
		} else {
			others = append(others, slot)
		}
	}
	return append(retired, others...)
}

// recordedParts lists what the record has in this file.
func (f *sharedFile) recordedParts() (parts []record.Part) {
	for _, slot := range f.sorted() {
		parts = append(parts, slot.recorded...)
	}
	return parts
}

// sharedFiles holds files by their real path, since two names may be one file.
type sharedFiles map[string]*sharedFile

func (s *Snapshot) sharedFile(files sharedFiles, name string, format splice.Format) (*sharedFile, error) {
	place, err := s.output(name)
	if err != nil {
		return nil, err
	}
	if files[place.Path] == nil {
		files[place.Path] = &sharedFile{
			Shared: record.Shared{Path: place.Path, Format: format}, place: place, parts: map[string]*partSlot{},
		}
	}
	return files[place.Path], nil
}

func (s *Snapshot) recordedShared() (sharedFiles, error) {
	files, byName := sharedFiles{}, sharedFiles{}
	for _, shared := range s.Record.Shared {
		f, err := s.sharedFile(files, shared.Path, shared.Format)
		if err != nil {
			return nil, err
		}
		f.Created, f.Made = f.Created || shared.Created && shared.Path == f.Path, union(f.Made, shared.Made)
		byName[shared.Path] = f
	}
	for _, part := range s.Record.Parts {
		f := byName[part.Path]
		part.Path = f.Path
		slot := f.slot(&part)
		slot.recorded = append(slot.recorded, part)
	}
	return files, nil
}

func (s *Snapshot) open(f *sharedFile) error {
	text, err := s.readShared(f)
	if err != nil {
		return err
	}
	f.doc, err = splice.Open(f.Format, s.Show(f.Path), text, f.Made)
	return err
}

// readShared reads a file into f, and returns the text to start from, which has any merge settled.
func (s *Snapshot) readShared(f *sharedFile) (text []byte, err error) {
	f.data, err = s.read(f.place)
	if err != nil {
		return nil, err
	}
	if f.data == nil || f.replaces != nil {
		f.Created, f.Made = true, nil
	}
	if f.replaces != nil {
		return nil, nil
	}
	if text, merged := s.settled[f.Path]; merged {
		return text, nil
	}
	return f.settled(), nil
}

func (f *sharedFile) sum(at splice.Address) (string, error) {
	value, found, err := f.doc.Get(at)
	if err != nil || !found {
		return "", err
	}
	return digest.Of(value), nil
}

func (p *planner) planShared(parts []Part) error {
	files, err := p.recordedShared()
	if err != nil {
		return err
	}
	for _, part := range parts {
		f, err := p.sharedFile(files, part.Path, part.Format)
		if err != nil {
			return err
		}
		canonical, err := splice.Canonical(part.Format, part.Value)
		if err != nil {
			return diag.Errorf("%v gave a value that cannot be written: %v", part.Adapters, err).In(p.Show(part.Path))
		}
		part.Path, part.Hash = f.Path, digest.Of(canonical)
		switch slot := f.slot(&part.Part); {
		case f.Format != part.Format:
			p.disagree(f.Path, record.Origin{}, part.Origin)
		case slot.want == nil:
			slot.want = &part
		case slot.want.Hash != part.Hash:
			p.disagree(f.Path, slot.want.Origin, part.Origin)
		default:
			slot.want.Origin = join(slot.want.Origin, part.Origin)
		}
	}
	p.takeOverRemoved(files)
	for _, whole := range p.plan.Outputs {
		if files[strings.TrimPrefix(whole.Path, p.Show(""))] != nil {
			p.faults.Add(diag.Errorf("this is wanted both as a whole file and as a shared one").In(whole.Path).
				WithFix("Run `kit deactivate` and activate again. " +
					"If that does not help, a link or two adapters make two files one."))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		p.faults.Add(diag.From(p.planSharedFile(files[name]))...)
	}
	return nil
}

// takeOverRemoved lets a shared file start anew where a whole file of kit's goes, such as one that git has moved there.
func (p *planner) takeOverRemoved(files sharedFiles) {
	others := p.plan.Changes[:0]
	for _, change := range p.plan.Changes {
		f := files[change.Path]
		if f == nil || change.New != nil {
			others = append(others, change)
			continue
		}
		removal := change
		f.replaces = &removal
		p.plan.Outputs = slices.DeleteFunc(p.plan.Outputs, func(o Output) bool { return o.Path == p.Show(f.Path) })
	}
	p.plan.Changes = others
}

// sharedOutcome sums up the verdicts on one file's parts.
type sharedOutcome struct {
	owned    []record.Part
	adapters []string
	headers  []splice.Address
	backup   bool
	worst    verdict
}

func (p *planner) planSharedFile(f *sharedFile) error {
	if err := p.open(f); err != nil {
		return err
	}
	if f.data == nil && f.place.Info != nil {
		return p.otherForSharedFile(f.Path)
	}
	outcome := sharedOutcome{backup: f.replaces != nil && f.replaces.Backup}
	for _, slot := range f.inPlanOrder() {
		if err := p.planPart(f, slot, &outcome); err != nil {
			return err
		}
	}
	if err := f.removeHeaders(outcome.headers); err != nil {
		return err
	}
	data, err := f.doc.Bytes()
	if err != nil {
		return err
	}
	content := tree.NewFile(f.Path, data, false)
	change := apply.Change{Path: f.Path, New: content, HoldsUserText: true, Backup: outcome.backup}
	if f.data != nil {
		change.Old = digest.Of(f.data)
	}
	action := Update
	switch gone := len(outcome.owned) == 0 && f.Created && f.doc.Empty(); {
	case gone && f.data == nil:
		return nil
	case f.data == nil && f.doc.Empty(): // only an adapter that failed knows what belongs in it
		action = Unchanged
	case gone:
		action = Remove
		change.New, change.HoldsUserText = nil, false
	case f.data == nil:
		action = Create
	case bytes.Equal(data, f.data):
		action = Unchanged
	}
	if action != Unchanged {
		p.plan.Changes = append(p.plan.Changes, change)
	}
	if outcome.worst == held {
		action = Held
	} else if outcome.worst == edited && action == Unchanged {
		action = Edited
	}
	p.plan.Outputs = append(p.plan.Outputs, Output{p.Show(f.Path), action, outcome.adapters})
	if next := p.plan.Record; len(outcome.owned) > 0 {
		f.Made = f.doc.Made()
		next.Shared = append(next.Shared, f.Shared)
		next.Parts = append(next.Parts, outcome.owned...)
	}
	return nil
}

// removeHeaders takes out entries such as a version, unless kit created the file and the user's own entries
// in it still need them.
func (f *sharedFile) removeHeaders(headers []splice.Address) error {
	if len(headers) == 0 || f.Created && f.doc.Holds(headers) {
		return nil
	}
	for _, at := range headers {
		if err := f.doc.Remove(at); err != nil {
			return err
		}
	}
	return nil
}

func (p *planner) planPart(f *sharedFile, slot *partSlot, outcome *sharedOutcome) error {
	var part record.Part
	var hashes []string
	wanted := ""
	if slot.want != nil {
		part, wanted = slot.want.Part, slot.want.Hash
	} else {
		part = slot.recorded[0]
	}
	for _, old := range slot.recorded {
		hashes = append(hashes, old.Hash)
		unanswered := p.unansweredIn(old.Origin)
		if len(unanswered) > 0 && slot.want == nil {
			outcome.owned = append(outcome.owned, old)
			return nil
		}
		part.Adapters = union(part.Adapters, unanswered)
	}
	found, err := f.sum(part.Address())
	if err != nil {
		return err
	}
	if f.Format.HasBlocks() && found == wanted {
		hashes = append(hashes, found) // the markers say whose it is
	}
	if slot.want != nil && slot.want.IsKits != nil {
		if value, _, _ := f.doc.Get(part.Address()); slot.want.IsKits(value) {
			hashes = append(hashes, found)
		}
	}
	v := judge(found, wanted, p.withAdopted(hashes, part.Place))
	if v.needsDecision() && (part.Default || part.Header) {
		v = leave
	}
	v, forced := p.overrule(p.spareSource(v, f.Path, part.Origin), slot.want != nil)
	p.report(v, f.Path, describe(f.Format, &part), slot.want != nil)
	if v == edited || v == held {
		p.noteEditedPart(f, part, slot.want, hashes)
	}
	outcome.backup = outcome.backup || forced
	outcome.worst = max(outcome.worst, v)
	outcome.adapters = union(outcome.adapters, part.Adapters)
	switch {
	case v == leave && found == "":
		return f.doc.Remove(part.Address()) // its containers may still be there
	case v == leave || v == conflicting:
		return nil
	case v == remove && part.Header:
		outcome.headers = append(outcome.headers, part.Address())
		return nil
	case v == remove:
		return f.doc.Remove(part.Address())
	case v == held:
		part = slot.recorded[0]
	case v == write:
		err = f.doc.Set(part.Address(), slot.want.Value)
	}
	outcome.owned = append(outcome.owned, part)
	return err
}

// describe names a part to its reader.
func describe(format splice.Format, part *record.Part) string {
	switch key := strings.Join(part.Key, "."); {
	case format.HasBlocks():
		return fmt.Sprintf("the block %q", key)
	case part.Element != "":
		return fmt.Sprintf("the entry %q in %s", part.Element, key)
	default:
		return "the entry " + key
	}
}
