package plan

import (
	"context"
	"maps"
	"slices"

	"github.com/kit/kit/core/internal/conflict"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
)

// A file can be kit's on one branch and the user's on the other, as when one has put back an import's original.
// The merged record may still name it, and must not.

// releaseUsersFiles takes out of the record each file that holds a branch's own version, or an edit of that.
func (t *settler) releaseUsersFiles(ctx context.Context, merge *git.Merge) error {
	base, ours, theirs := byPath(t.base), byPath(t.ours), byPath(t.theirs)
	recorded := byPath(t.base, t.ours, t.theirs)
	var oneSided, names []string
	for _, name := range slices.Sorted(maps.Keys(recorded)) {
		if (ours[name] == nil || theirs[name] == nil) && !t.isCopy(name) {
			oneSided = append(oneSided, name)
			names = append(names, name, t.Path(workspace.OriginalsDir, name))
		}
	}
	versions, err := merge.Read(ctx, names)
	if err != nil {
		return err
	}
	for _, name := range oneSided {
		v := versions[name]
		original := versions[t.Path(workspace.OriginalsDir, name)].Base
		isOwn := func(version []byte) bool {
			if version == nil || base[name] == nil && sumOf(version) == sumOf(v.Base) {
				return false // The branch has no such file, or has left it for the other to set aside.
			}
			return sumOf(version) == sumOf(original) || !hasHash(recorded[name], sumOf(version))
		}
		if ours[name] == nil && isOwn(v.Ours) {
			t.releaseTo(name, v.Ours, recorded[name])
		} else if theirs[name] == nil && isOwn(v.Theirs) {
			t.releaseTo(name, v.Theirs, recorded[name])
		}
	}
	return nil
}

// releaseTo gives up a file of which one branch has the user's own version, unless kit's version was chosen since.
func (t *settler) releaseTo(name string, own []byte, kits []record.File) {
	text := t.plainFile(name)
	sum := digest.Of(text)
	if text == nil || sum != digest.Of(own) && hasHash(kits, sum) {
		return
	}
	t.release(name)
	known := conflict.LinesOf(own)
	maps.Copy(known, t.written)
	if conflict.Marked(text) && !conflict.Marked(own) && known.Covers(text) {
		t.restored[name] = conflict.LineEndsLike(text, own)
		t.Record.Conflicted = true
	}
}

func (s *Snapshot) release(name string) {
	isEntry := func(f record.File) bool { return f.Path == name }
	if slices.ContainsFunc(s.Record.Files, isEntry) {
		s.Record.Files = slices.DeleteFunc(s.Record.Files, isEntry)
		s.Record.Conflicted = true
	}
}

// releaseOriginalsPutBack is for a merge with a branch that deactivated all adapters. Git keeps the other branch's
// record without markers, so once that is committed, only the history tells an original from edited output.
func (s *Snapshot) releaseOriginalsPutBack(ctx context.Context) error {
	if len(s.Config.Adapters) > 0 || s.projectRepository() == nil {
		return nil
	}
	var changed []string
	for _, f := range s.Record.Files {
		// The plan reports a file that cannot be read.
		found, _, _ := s.Sum(f.Path)
		if found == "" || found == f.Hash {
			continue
		}
		if waiting, _, _ := s.Sum(s.Path(workspace.OriginalsDir, f.Path)); waiting == "" {
			changed = append(changed, f.Path)
		}
	}
	if changed == nil {
		return nil
	}
	putBack, err := git.EverDeleted(ctx, s.Top, s.Path(workspace.OriginalsDir))
	for _, name := range changed {
		if slices.Contains(putBack, s.Path(workspace.OriginalsDir, name)) {
			s.release(name)
		}
	}
	return err
}
