package plan

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/conflict"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
)

// Git merges the record and the output line by line, and follows what it takes for renames, so afterwards
// the two may not agree. Each branch's own record still describes that branch's own files.

// settler works out from the branches what kit owns after their merge.
type settler struct {
	*Snapshot
	base, ours, theirs *record.Record
	// versions has each file of kit's that a branch changed, and each shared file.
	versions map[string]*git.Versions
	// written holds the lines of those versions that are wholly kit's, and edited the files that have another.
	written conflict.LineSet
	edited  map[string]bool
	// created lists the versions of shared files that hold nothing of the user's.
	created []record.File
}

// markedFile returns a shared file that has conflict markers, with its text, or "" if there is none.
func (s *Snapshot) markedFile() (name string, text []byte) {
	for _, shared := range s.Record.Shared {
		// The plan reports a file that cannot be read.
		if text, place, _ := s.Read(shared.Path); conflict.Marked(text) {
			return place.Path, text
		}
	}
	return "", nil
}

// settleOutput corrects the snapshot's record after a merge in which the branches changed these files.
// If it finds anything left to do, the record counts as conflicted.
func (s *Snapshot) settleOutput(ctx context.Context, merge *git.Merge, changed []string) error {
	t := &settler{Snapshot: s, written: conflict.LineSet{}, edited: map[string]bool{}}
	name := s.Path(workspace.RecordFile)
	records, err := merge.Read(ctx, []string{name})
	if err != nil {
		return err
	}
	t.base, t.ours, t.theirs = usable(records[name].Base), usable(records[name].Ours), usable(records[name].Theirs)
	if t.base.Empty() && t.ours.Empty() && t.theirs.Empty() {
		return nil
	}
	if err := t.readVersions(ctx, merge, changed); err != nil {
		return err
	}
	conflicted := s.Record.Conflicted
	// Any other record is a clean merge of the two, or one that kit has written since.
	if conflicted || s.Record.Sum == t.ours.Sum || s.Record.Sum == t.theirs.Sum {
		t.claimMerged(changed)
		s.restored = map[string][]byte{}
		if err := t.releaseUsersFiles(ctx, merge); err != nil {
			return err
		}
	}
	// Git moves files even where it merges the record cleanly.
	if err := t.claimMoved(ctx, merge); err != nil {
		return err
	}
	s.settled = map[string][]byte{}
	for _, shared := range t.sharedFiles() {
		t.settleShared(shared, conflicted)
	}
	if s.Record.Conflicted {
		s.Record.Folders = slices.Concat(s.Record.Folders, t.ours.Folders, t.theirs.Folders)
	}
	return nil
}

// usable takes a branch's record that cannot be read for an empty one, so that it claims nothing.
func usable(text []byte) *record.Record {
	owned, err := record.Decode(workspace.RecordFile, text)
	if err != nil {
		return &record.Record{}
	}
	return owned
}

// sharedFiles lists those of both branches and of their ancestor, each once.
func (t *settler) sharedFiles() []record.Shared {
	byPath := map[string]record.Shared{}
	for _, shared := range slices.Concat(t.base.Shared, t.ours.Shared, t.theirs.Shared) {
		if _, err := t.output(shared.Path); err == nil {
			byPath[shared.Path] = shared
		}
	}
	byName := func(a, b record.Shared) int { return strings.Compare(a.Path, b.Path) }
	return slices.SortedFunc(maps.Values(byPath), byName)
}

// byPath indexes the whole files of some records.
func byPath(records ...*record.Record) map[string][]record.File {
	files := map[string][]record.File{}
	for _, owned := range records {
		for _, f := range owned.Files {
			files[f.Path] = append(files[f.Path], f)
		}
	}
	return files
}

func hasHash(entries []record.File, hash string) bool {
	return slices.ContainsFunc(entries, func(f record.File) bool { return f.Hash == hash })
}

func (t *settler) isCopy(name string) bool { return paths.Within(name, t.Path(workspace.KitsDir)) }

func (t *settler) readVersions(ctx context.Context, merge *git.Merge, changed []string) (err error) {
	recorded := byPath(t.base, t.ours, t.theirs)
	isUsers := func(name string) bool { return recorded[name] == nil && !t.isCopy(name) }
	whole := slices.DeleteFunc(slices.Clone(changed), isUsers)
	names := slices.Clone(whole)
	for _, shared := range t.sharedFiles() {
		names = append(names, shared.Path)
	}
	t.versions, err = merge.Read(ctx, names)
	if err != nil {
		return err
	}
	for _, name := range whole {
		v := t.versions[name]
		for _, text := range [][]byte{v.Base, v.Ours, v.Theirs} {
			if recorded[name] == nil || hasHash(recorded[name], digest.Of(text)) {
				t.written.Add(text)
			} else if text != nil {
				t.edited[name] = true
			}
		}
	}
	for _, shared := range t.sharedFiles() {
		for _, side := range t.sidesOf(shared) {
			if side.err == nil && side.text != nil && side.users == nil {
				t.written.Add(side.text)
				t.created = append(t.created, record.File{Path: shared.Path, Hash: digest.Of(side.text)})
			}
		}
	}
	return nil
}

// plainFile returns the text of a file in a place for output, or nil. The plan reports a file that cannot be read.
func (t *settler) plainFile(name string) []byte {
	place, err := t.output(name)
	if err != nil || place.Path != name {
		return nil
	}
	text, _ := t.read(place)
	return text
}

// claim records a file as it is now, so that the plan may replace or remove it.
func (t *settler) claim(entry record.File, name string, text []byte) {
	entry.Path, entry.Hash = name, digest.Of(text)
	t.Record.Files = append(t.Record.Files, entry)
	t.Record.Conflicted = true
}

// claimMerged claims each file of a branch's that git has made of kit's own lines.
func (t *settler) claimMerged(changed []string) {
	now, before := byPath(t.Record), byPath(t.ours, t.theirs)
	for _, name := range changed {
		if before[name] == nil {
			continue
		}
		text := t.plainFile(name)
		sum := digest.Of(text)
		if text == nil || hasHash(now[name], sum) {
			continue
		}
		if hasHash(before[name], sum) || !t.edited[name] && t.written.Covers(text) {
			t.claim(before[name][0], name, text)
		}
	}
}

// claimMoved claims each file of one branch that git has moved, since the other seemed to rename its folder.
func (t *settler) claimMoved(ctx context.Context, merge *git.Merge) error {
	added, err := merge.Added(ctx)
	if err != nil {
		return err
	}
	byName := map[string][]record.File{}
	for _, f := range slices.Concat(t.ours.Files, t.theirs.Files, t.created) {
		byName[path.Base(f.Path)] = append(byName[path.Base(f.Path)], f)
	}
	recorded := byPath(t.Record, t.ours, t.theirs)
	for _, shared := range t.Record.Shared {
		recorded[shared.Path] = []record.File{{Path: shared.Path}} // An activation has already settled this one.
	}
	moved := map[string]record.File{}
	var places []string
	for _, name := range added {
		// Where a folder took a file's name, git puts the name of a branch after it.
		original, _, _ := strings.Cut(path.Base(name), "~")
		if recorded[name] != nil || byName[original] == nil || t.isCopy(name) {
			continue
		}
		text := t.plainFile(name)
		sum := digest.Of(text)
		isSource := func(f record.File) bool {
			return t.plainFile(f.Path) == nil && (f.Hash == sum || !t.edited[f.Path] && t.written.Covers(text))
		}
		if i := slices.IndexFunc(byName[original], isSource); text != nil && i >= 0 {
			moved[name] = byName[original][i]
			for place := name; place != "."; place = path.Dir(place) {
				places = append(places, place)
			}
		}
	}
	versions, err := merge.Read(ctx, places)
	if err != nil {
		return err
	}
	isNew := func(name string) bool {
		return name != "." && versions[name].Ours == nil && versions[name].Theirs == nil
	}
	for _, name := range slices.Sorted(maps.Keys(moved)) {
		if !isNew(name) {
			continue
		}
		t.claim(moved[name], name, t.plainFile(name))
		for dir := path.Dir(name); isNew(dir); dir = path.Dir(dir) {
			t.Record.Folders = append(t.Record.Folders, record.Folder{Path: dir})
		}
	}
	return nil
}
