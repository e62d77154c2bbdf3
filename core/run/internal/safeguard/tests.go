package safeguard

import (
	"slices"
	"strings"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/internal/codetext"
)

// Weakening returns a concern unless a change to a file of tests only adds tests, or changes the layout.
func Weakening(c Change) *flow.Concern {
	return weakening(c, "has tests that were changed, removed or skipped")
}

func weakening(c Change, what string) *flow.Concern {
	if !codetext.IsCode(c.language()) && !isListOfCases(c.Path) {
		return anyChange(c, "judges the work, and has changed")
	}
	old, now := codetext.Read(c.language(), c.Old), codetext.Read(c.language(), c.New)
	lines, identity, kept := replacements(old, now)
	for _, word := range lostImports(old, now) {
		gone := "-(in the imports) " + strings.TrimPrefix(word, `"`)
		lines, identity = append(lines, gone), append(identity, gone)
	}
	if codetext.IsCode(c.language()) {
		added, _ := additionTo(kept, now)
		suspects := added.suspects()
		for _, i := range suspects {
			identity = append(identity, now.Lines[i].Words...)
		}
		isShown := func(i int) bool { return slices.Contains(lines, "+"+now.Lines[i].Written) }
		lines = append(lines, added.show(slices.DeleteFunc(suspects, isShown))...)
	}
	if lines == nil {
		return nil
	}
	return concernAbout(c, what, lines, identity)
}

// lostImports returns the words that are gone from the imports, unless only names that the code does not use are.
func lostImports(old, now *codetext.Text) []string {
	without := func(words, others []string) []string {
		return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
			_, isKept := slices.BinarySearch(others, word)
			return isKept || strings.ContainsAny(word, "{}")
		})
	}
	lost := without(old.Imports, now.Imports)
	var names, paths []string
	for _, word := range lost {
		if strings.HasPrefix(word, `"`) {
			paths = append(paths, word)
		} else if !slices.Contains([]string{"import", "from", "as", "const", "require", "=", "."}, word) {
			names = append(names, word)
		}
	}
	isUsed := func(name string) bool {
		// These two stand for what a module does, or for all that it has.
		return name == "_" || name == "*" ||
			slices.ContainsFunc(now.Lines, func(line codetext.Line) bool { return slices.Contains(line.Words, name) })
	}
	// A path without a name was imported for what it does, and a new import may take the place of the old one.
	if len(paths) > len(names) || slices.ContainsFunc(names, isUsed) || len(without(now.Imports, old.Imports)) > 0 {
		return lost
	}
	return nil
}

// replacements shows the old lines that are gone, with those that stand in their place. identity has the words of
// both, without any tests that were added there, so that more of those need no second approval.
// kept is the old text without the lines that are gone.
func replacements(old, now *codetext.Text) (lines, identity []string, kept *codetext.Text) {
	if _, onlyAdds := codetext.Additions(old, now); onlyAdds {
		return nil, nil, old
	}
	kept = &codetext.Text{}
	next, parents := 0, old.Parents()
	for _, c := range codetext.Changes(old, now) {
		removed := &codetext.Text{Lines: old.Lines[c.Start:c.End]}
		added := &codetext.Text{Lines: now.Lines[c.NewStart:c.NewEnd]}
		if _, onlyAdds := codetext.Additions(removed, added); onlyAdds {
			continue
		}
		kept.Lines, next = append(kept.Lines, old.Lines[next:c.Start]...), c.End
		if parent := parents[c.Start]; hasMoreCases(removed, added, old.Lines[max(parent, 0)], old) {
			// A loop over more cases is still the old loop, and wraps no old line anew.
			kept.Lines = append(kept.Lines, added.Lines[:min(len(removed.Lines), len(added.Lines))]...)
			continue
		}
		if hasRowsBeforeBracket(removed, added) || onlyElidesTypes(removed, added) {
			continue
		}
		length, opens := 0, 0
		for ; length < len(added.Lines) && (length < len(removed.Lines) || opens > 0); length++ {
			opens += added.Lines[length].Opens
		}
		for _, line := range slices.Concat(removed.Lines, added.Lines[:length]) {
			identity = append(identity, line.Words...)
		}
		for length < len(added.Lines) && !isDeclaration(added.Lines[length].Code()) {
			length++
		}
		c.NewEnd = c.NewStart + length
		lines = append(lines, c.Show(old, now)...)
	}
	kept.Lines = append(kept.Lines, old.Lines[next:]...)
	return lines, identity, kept
}
