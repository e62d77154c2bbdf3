package plan

import (
	"bytes"
	"maps"
	"slices"

	"github.com/kit/kit/core/internal/conflict"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/splice"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/state/record"
)

// side is one version of a shared file, with what its record says of it.
type side struct {
	record.Shared
	parts []record.Part
	text  []byte
	// users is the text without kit's unedited parts. It is nil if the file would not exist without them.
	users []byte
	// err is set if the text does not parse.
	err error
}

func newSide(file record.Shared, owned *record.Record, text []byte) side {
	s := side{Shared: record.Shared{Path: file.Path, Format: file.Format, Created: text == nil}, text: text}
	for _, shared := range owned.Shared {
		if shared.Path == file.Path && text != nil {
			s.Created, s.Made = s.Created || shared.Created, union(s.Made, shared.Made)
		}
	}
	for _, part := range owned.Parts {
		if part.Path == file.Path {
			s.parts = append(s.parts, part)
		}
	}
	s.users, s.err = s.usersText()
	return s
}

func (s side) usersText() ([]byte, error) {
	return s.UsersText(s.Path, s.text, s.parts, record.EditsAreUsers)
}

// sidesOf returns the ancestor's version of a file, ours and theirs.
func (t *settler) sidesOf(file record.Shared) [3]side {
	v := t.versions[file.Path]
	return [3]side{newSide(file, t.base, v.Base), newSide(file, t.ours, v.Ours), newSide(file, t.theirs, v.Theirs)}
}

// settleShared merges the user's text of a file anew, apart from kit's parts. Where that takes a person,
// or a person has already changed the file, it only makes sure that the parts of both branches count as kit's.
func (t *settler) settleShared(file record.Shared, conflicted bool) {
	sides := t.sidesOf(file)
	ours, theirs := sides[1], sides[2]
	both := &record.Record{
		Shared: slices.Concat(t.Record.Shared, t.ours.Shared, t.theirs.Shared),
		Parts:  slices.Concat(t.Record.Parts, t.ours.Parts, t.theirs.Parts),
	}
	now := newSide(file, both, t.plainFile(file.Path))
	broken := now.err != nil || conflict.Marked(now.text)
	if now.text != nil && (conflicted || broken) {
		if merged, ok := t.mergeAnew(now.text, broken, sides); ok {
			t.settled[file.Path] = conflict.LineEndsLike(now.text, merged.text)
			t.replaceEntries(merged)
			return
		}
	}
	if len(now.parts) == 0 {
		return // The file is all the user's, and so is its conflict.
	}
	if conflicted || broken {
		t.replaceEntries(now)
		return
	}
	doc, _ := splice.Open(now.Format, now.Path, now.text, now.Made) // It is not broken.
	for _, part := range slices.Concat(ours.parts, theirs.parts) {
		isSame := func(p record.Part) bool { return p.Hash == part.Hash && p.Place() == part.Place() }
		if intact, _ := part.IsIntactIn(doc); intact && !slices.ContainsFunc(t.Record.Parts, isSame) {
			t.replaceEntries(now)
			return
		}
	}
}

// replaceEntries makes the record say of a file what a side says.
func (t *settler) replaceEntries(s side) {
	owned := t.Record
	owned.Shared = slices.DeleteFunc(owned.Shared, func(f record.Shared) bool { return f.Path == s.Path })
	owned.Parts = slices.DeleteFunc(owned.Parts, func(p record.Part) bool { return p.Path == s.Path })
	owned.Shared, owned.Parts = append(owned.Shared, s.Shared), append(owned.Parts, s.parts...)
	owned.Conflicted = true
}

// mergeAnew returns what to put in the place of git's merge of a file, if that loses nothing of a person's.
func (t *settler) mergeAnew(text []byte, broken bool, sides [3]side) (merged side, ok bool) {
	if slices.ContainsFunc(sides[:], func(s side) bool { return s.err != nil || conflict.Marked(s.text) }) {
		return side{}, false
	}
	for _, s := range sides[1:] {
		if s.text != nil && digest.Of(s.text) == digest.Of(text) {
			return s, true
		}
	}
	merged, ok = mergeUsersText(sides[0], sides[1], sides[2])
	if !ok {
		return side{}, false
	}

	// No line may be lost, but for kit's own and those that a conflict shows of what a branch removed.
	kept, expendable, inVersions := conflict.LinesOf(merged.users), conflict.LineSet{}, conflict.LineSet{}
	for _, s := range sides {
		users := conflict.LinesOf(s.users)
		for _, line := range conflict.Lines(s.text) {
			inVersions[line] = true
			expendable[line] = expendable[line] || !users[line] || conflict.Marked(text)
		}
	}
	lines := conflict.Lines(text)
	for _, line := range lines {
		if !kept[line] && !expendable[line] && !t.written[line] {
			return side{}, false
		}
	}
	// Nor may a line come back that a person has deleted or moved since.
	for _, line := range conflict.Lines(merged.users) {
		at := slices.Index(lines, line)
		if at < 0 && inVersions[line] {
			return side{}, false
		}
		if !broken {
			lines = lines[at+1:]
		}
	}
	return merged, true
}

// mergeUsersText returns a version with the user's changes of both sides. It keeps kit's parts of
// one side where it can, so that they stay where the user has put them.
func mergeUsersText(base, ours, theirs side) (merged side, ok bool) {
	same := func(a, b side) bool { return bytes.Equal(a.users, b.users) && (a.users == nil) == (b.users == nil) }
	if same(theirs, base) || same(theirs, ours) {
		return ours, true
	}
	if same(ours, base) {
		return theirs, true
	}
	users, ok := conflict.Merge(base.users, ours.users, theirs.users)
	if !ok {
		return side{}, false
	}
	merged = ours
	merged.parts = slices.Concat(ours.parts, theirs.parts)
	merged.text, ok = conflict.Merge(base.users, ours.text, theirs.users)
	if ok {
		merged.users, merged.err = merged.usersText()
		if merged.err == nil && bytes.Equal(merged.users, users) {
			return merged, true
		}
	}
	merged.text, merged.Made = users, nil
	merged.users, merged.err = merged.usersText()
	return merged, merged.err == nil
}

// asSettled adds to a revision of the project's own files, which may be nil, the user's text of each shared file
// that a merge has left to settle.
func (s *Snapshot) asSettled(revision *installed.Revision) (*installed.Revision, error) {
	changes := tree.Changes{}
	for _, shared := range s.Record.Shared {
		if text, _, _ := s.Read(shared.Path); !conflict.Marked(text) && s.settled[shared.Path] == nil {
			continue
		}
		fact, err := s.Fact(shared.Path, true)
		if err != nil {
			return nil, err
		}
		changes[shared.Path] = nil
		if fact.Exists {
			changes[shared.Path] = tree.NewFile(shared.Path, []byte(fact.Text), false)
		}
	}
	if revision != nil {
		maps.Copy(changes, revision.Changes)
	}
	return &installed.Revision{Changes: changes}, nil
}
