package safeguard

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/internal/codetext"
)

// This file tells a file of tests that has moved from one that is lost.

// movesIn returns the new names of the tests that are gone only because they have moved, by their old names.
func movesIn(changes []Change) map[string]string {
	moves := map[string]string{}
	// In edits, a file that has moved is compared with what it was under its old name.
	edits := slices.Clone(changes)
	for _, gone := range changes {
		if gone.New != nil || !IsTest(gone.Path) {
			continue
		}
		// A new name that the runner passes over shows in the results, as tests that no longer run.
		at := slices.IndexFunc(changes, func(c Change) bool {
			return c.Old == nil && IsTest(c.Path) && IsHeldBy(gone, c.Path, c.New)
		})
		if at >= 0 {
			moves[gone.Path], edits[at].Old = changes[at].Path, gone.Old
		}
	}
	edits = slices.DeleteFunc(edits, func(c Change) bool { return c.New == nil || bytes.Equal(c.Old, c.New) })
	for _, gone := range changes {
		if moves[gone.Path] != "" && slices.ContainsFunc(edits, func(c Change) bool { return IsWeakerCopy(gone, c) }) {
			delete(moves, gone.Path)
		}
	}
	return moves
}

// IsHeldBy reports whether another file has all the tests that one had.
func IsHeldBy(gone Change, name string, content []byte) bool {
	return path.Ext(name) == path.Ext(gone.Path) && Weakening(Change{Path: name, Old: gone.Old, New: content}) == nil
}

// IsWeakerCopy reports whether a file has gained tests of one that is gone, but not all that they had. It may then be
// what runs under their names, while the whole file lies where no runner looks.
func IsWeakerCopy(gone, c Change) bool {
	if !IsTest(c.Path) || !codetext.IsCode(c.Path) || IsHeldBy(gone, c.Path, c.New) || IsPartOf(gone, c.New) {
		return false
	}
	before, now := tellingLines(c.Path, c.Old), tellingLines(c.Path, c.New)
	lines, gained := tellingLines(gone.Path, gone.Old), 0
	for line := range lines {
		if !now[line] || before[line] {
			continue
		}
		if namesATest(line) {
			return true
		}
		gained++
	}
	return 2*gained > len(lines)
}

func namesATest(code string) bool {
	return isDeclaration(code) && (strings.Contains(code, `"`) || strings.Contains(strings.ToLower(code), " test"))
}

// movedSnapshots holds a test that has moved to its old snapshots, since a runner writes new ones for a new name.
func (j *Judges) movedSnapshots(from, to string, changes []Change) *flow.Concern {
	snapshotsOf := func(test string) string {
		return path.Join(path.Dir(test), "__snapshots__", path.Base(test)+".snap")
	}
	c := Change{Path: snapshotsOf(to), Old: j.read(snapshotsOf(from)), New: []byte{}}
	if at := slices.IndexFunc(changes, func(other Change) bool { return other.Path == c.Path }); at >= 0 {
		c.New = changes[at].New
	}
	return Weakening(c)
}
