package patch

import (
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/textfile"
	"github.com/kit/kit/core/internal/textmerge"
	"github.com/kit/kit/core/internal/tree"
)

// Misfit is the error of a change that cannot be made to a file.
type Misfit struct {
	// Why completes a sentence about the file, such as "does not exist".
	Why string
	// Lines has the lines at which it fails. It is nil if the file as a whole does not fit.
	// Theirs is known only after a merge.
	Lines *textmerge.Conflict
}

func (m *Misfit) Error() string { return "the file " + m.Why }

// Apply returns a file with the patch made. Either file is nil if it does not exist. No patch changes nothing.
// Lines that have moved are found, but none may differ.
func (p *Patch) Apply(f *tree.File) (*tree.File, error) {
	if p == nil {
		return f, nil
	}
	old, err := read(f)
	if err != nil {
		return nil, err
	}
	switch {
	case p.diff.IsNew && f != nil:
		return nil, &Misfit{Why: "exists already"}
	case !p.diff.IsNew && f == nil:
		return nil, &Misfit{Why: "does not exist"}
	}
	data, err := p.patched(old)
	switch {
	case err != nil:
		return nil, err
	case p.diff.IsDelete && len(data) > 0:
		return nil, &Misfit{Why: "has more lines than the patch removes with it"}
	case p.diff.IsDelete:
		return nil, nil
	case f == nil:
		return tree.NewFile(p.Path, data, p.diff.NewMode == executableMode), nil
	}
	return f.WithContent(data), nil
}

func (p *Patch) patched(old version) ([]byte, error) {
	if p.diff.IsBinary {
		before, err := limit.File.ReadAll(p.File, p.diff.ReverseBinaryFragment.Data())
		if err != nil {
			return nil, err
		}
		if old.text != versionOf(before).text {
			return nil, &Misfit{Why: "is not the one that the patch was made for"}
		}
		return limit.File.ReadAll(p.File, p.diff.BinaryFragment.Data())
	}
	lines := textmerge.Split(old.text)
	var changes []textmerge.Change
	done, shift := 0, 0
	for _, hunk := range p.diff.TextFragments {
		before, after := sides(hunk)
		expected := int(hunk.OldPosition)
		if len(before) > 0 {
			expected--
		}
		at := find(lines, before, done, expected+shift)
		if at < 0 {
			missing := &textmerge.Conflict{
				Line: expected + 1, Base: strings.Join(before, ""), Ours: strings.Join(after, ""),
			}
			return nil, &Misfit{Why: "lacks the lines that the patch changes", Lines: missing}
		}
		done, shift = at+len(before), at-expected
		changes = append(changes, textmerge.Change{Start: at, End: done, New: after})
	}
	return []byte(textfile.LineEndsLike(string(old.data), textmerge.Apply(lines, 0, len(lines), changes))), nil
}

func sides(hunk *gitdiff.TextFragment) (before, after []string) {
	for _, line := range hunk.Lines {
		if line.Old() {
			before = append(before, line.Line)
		}
		if line.New() {
			after = append(after, line.Line)
		}
	}
	return before, after
}

// find returns the place of some lines, from first on, that is nearest to the expected one, or -1.
func find(lines, wanted []string, first, expected int) int {
	distance := func(at int) int { return max(at-expected, expected-at) }
	best := -1
	for at := first; at+len(wanted) <= len(lines); at++ {
		if (best < 0 || distance(at) < distance(best)) && slices.Equal(lines[at:at+len(wanted)], wanted) {
			best = at
		}
	}
	return best
}

// Reverse returns the patch that undoes this one.
func (p *Patch) Reverse() *Patch {
	if p == nil {
		return nil
	}
	d := p.diff
	reverse := &gitdiff.File{
		OldName: d.NewName, NewName: d.OldName, IsNew: d.IsDelete, IsDelete: d.IsNew,
		OldMode: d.NewMode, NewMode: d.OldMode,
		IsBinary: d.IsBinary, BinaryFragment: d.ReverseBinaryFragment, ReverseBinaryFragment: d.BinaryFragment,
	}
	for _, hunk := range d.TextFragments {
		lines := slices.Clone(hunk.Lines)
		for i, line := range lines {
			switch line.Op {
			case gitdiff.OpAdd:
				lines[i].Op = gitdiff.OpDelete
			case gitdiff.OpDelete:
				lines[i].Op = gitdiff.OpAdd
			default:
			}
		}
		reverse.TextFragments = append(reverse.TextFragments, &gitdiff.TextFragment{
			OldPosition: hunk.NewPosition, OldLines: hunk.NewLines,
			NewPosition: hunk.OldPosition, NewLines: hunk.OldLines, Lines: lines,
		})
	}
	return &Patch{Path: p.Path, File: p.File, diff: reverse}
}

// Merge makes the changes that two sides have made to one file. Any of the files is nil if it does not exist.
// The result has the line ends and the mode of theirs. A [Misfit] says what theirs has done.
func Merge(base, ours, theirs *tree.File) (*tree.File, error) {
	var versions [3]version
	for i, f := range []*tree.File{base, ours, theirs} {
		var err error
		versions[i], err = read(f)
		if err != nil {
			return nil, err
		}
	}
	was, our, their := versions[0], versions[1], versions[2]
	switch {
	case our.equals(was) || our.equals(their):
		return theirs, nil
	case their.equals(was) && (ours == nil || theirs == nil):
		return ours, nil
	case their.equals(was) && (!our.isText || !their.isText):
		return theirs.WithContent(our.data), nil
	case theirs == nil:
		return nil, &Misfit{Why: "is removed on one side, and changed on the other"}
	case ours == nil:
		return nil, &Misfit{Why: "is changed on one side, and removed on the other"}
	case !was.isText || !our.isText || !their.isText:
		return nil, &Misfit{Why: "is changed on both sides, and is not text"}
	}
	text, conflict := textmerge.Lines(was.text, our.text, their.text)
	if conflict != nil {
		return nil, &Misfit{Why: "is changed in the same place on both sides", Lines: conflict}
	}
	return theirs.WithContent([]byte(textfile.LineEndsLike(string(their.data), text))), nil
}
