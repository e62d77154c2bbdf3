// Package safeguard finds the changes that weaken what judges the work: tests, the settings that decide what a gate's
// command runs, CI files, and kit's own files. It goes by the text alone, and runs nothing.
package safeguard

import (
	"cmp"
	"path"
	"strings"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/internal/codetext"
)

// Change is a file as it was and as it is. A content is nil where the file does not exist.
type Change struct {
	// Path starts at the top of the repository.
	Path     string
	Old, New []byte
	// isDoctests is set where the contents are only Python's examples, in whatever kind of file they stand.
	isDoctests bool
}

// Judges is what judges the work of one flow.
type Judges struct {
	// settings has, by its path, the part of a file that decides what the flow's commands run.
	settings map[string]extract
	// scripts has the paths of the scripts that those commands start.
	scripts map[string]bool
	// programs has the words of all that they run, and tools those that are surely programs.
	programs, tools map[string]bool

	// folder is where they run, and read is as for [Of]. seen has the texts that were followed, with their folders.
	folder string
	read   func(name string) []byte
	seen   map[[2]string]bool
	// inScripts counts the scripts that are being followed.
	inScripts int
	// doctestOptions is nil until it is needed.
	doctestOptions []string
	// isNamed tells the further files that a kit names as judges. It may be nil.
	isNamed func(name string) bool
}

// AddFiles adds the files that a function picks. Any change of one is a concern.
func (j *Judges) AddFiles(picks func(name string) bool) { j.isNamed = picks }

// Covers reports whether a change to a file may be a concern.
func (j *Judges) Covers(name string) bool {
	return j.extractFor(name) != nil || j.scripts[name] || j.HoldsTests(name) || isCI(name) || isKitsSetting(name) ||
		j.isNamed != nil && j.isNamed(name) || codetext.IsCode(name) && j.suppressions() != nil
}

// Concerns returns those of some changes that a person must see.
func (j *Judges) Concerns(changes []Change) (concerns []flow.Concern) {
	moves := movesIn(changes)
	for _, c := range changes {
		concern := j.judge(c)
		if twin := moves[c.Path]; concern != nil && twin != "" {
			concern = j.movedSnapshots(c.Path, twin, changes)
		}
		for _, found := range []*flow.Concern{concern, j.suppressed(c)} {
			if found != nil {
				concerns = append(concerns, *found)
			}
		}
	}
	return concerns
}

func (j *Judges) judge(c Change) *flow.Concern {
	switch part := j.extractFor(c.Path); {
	case part != nil:
		c.Old, c.New = []byte(part(string(c.Old))), []byte(part(string(c.New)))
		return anyChange(c, "decides what the gate's commands run, and has changed")
	case c.Old == nil:
		return newHooks(c)
	case j.isNamed != nil && j.isNamed(c.Path):
		return anyChange(c, "judges the work, and has changed")
	case isCI(c.Path):
		return anyChange(c, "is part of CI, and has changed")
	case isKitsSetting(c.Path):
		return changeOfKit(c)
	case j.scripts[c.Path]:
		const what = "is run by a gate, and has changed"
		if isMuffled(c) {
			return cmp.Or(weakening(c, what), anyChange(c, what))
		}
		return weakening(c, what)
	case IsTest(c.Path):
		return Weakening(c)
	case len(j.TestsIn(c.Path, c.Old)) > 0:
		return Weakening(j.OnlyTests(c))
	}
	return nil
}

func anyChange(c Change, what string) *flow.Concern {
	old, now := codetext.Read(c.Path, c.Old), codetext.Read(c.Path, c.New)
	difference := codetext.Difference(old, now)
	if difference == "" {
		return nil
	}
	return concernAbout(c, what, codetext.ChangedLines(old, now), []string{difference})
}

// concernAbout makes the id of words alone, so that an acceptance outlasts a formatter and a rebase.
func concernAbout(c Change, what string, lines, identity []string) *flow.Concern {
	if c.New == nil {
		what, identity = "was deleted", nil
	}
	concern := flow.NewConcern(c.Path+" "+what, lines, append(identity, c.Path)...)
	return &concern
}

// changeOfKit lets a whole new block into a file of settings, such as that of a kit which was installed.
func changeOfKit(c Change) *flow.Concern {
	const what = "is one of kit's own files, and has changed"
	old, now := codetext.Read(c.Path, c.Old), codetext.Read(c.Path, c.New)
	isNew, onlyAdds := codetext.Additions(old, now)
	if !onlyAdds || path.Ext(c.Path) != ".hcl" {
		return anyChange(c, what)
	}
	for i, parent := range now.Parents() {
		isInOldBlock := isNew[i] && parent >= 0 && !isNew[parent]
		if isInOldBlock && !strings.Contains(now.Lines[parent].Code(), " permissions ") {
			return anyChange(c, what)
		}
	}
	return nil
}

// newHooks is for a new file by which a runner's results could be changed, though it is no test.
func newHooks(c Change) *flow.Concern {
	if !hasName(c.Path, "conftest.py") {
		return nil
	}
	c.Old = []byte{}
	return Weakening(c)
}
