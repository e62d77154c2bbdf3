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
	if !codetext.IsCode(c.Path) && !isListOfCases(c.Path) {
		return anyChange(c, "judges the work, and has changed")
	}
	old, now := codetext.Read(c.Path, c.Old), codetext.Read(c.Path, c.New)
	lines, identity, kept := replacements(old, now)
	isNew, _ := codetext.Additions(kept, now)
	for _, word := range old.Imports {
		if _, isKept := slices.BinarySearch(now.Imports, word); !isKept && !strings.ContainsAny(word, "{}") {
			gone := "-(in the imports) " + strings.TrimPrefix(word, `"`)
			lines, identity = append(lines, gone), append(identity, gone)
		}
	}
	if codetext.IsCode(c.Path) {
		added := addition{now, isNew, now.Parents()}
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

// replacements shows the old lines that are gone, with those that stand in their place. identity has the words of
// both, without any tests that were added there, so that more of those need no second approval.
// kept is the old text without the lines that are gone.
func replacements(old, now *codetext.Text) (lines, identity []string, kept *codetext.Text) {
	if _, onlyAdds := codetext.Additions(old, now); onlyAdds {
		return nil, nil, old
	}
	kept = &codetext.Text{}
	next := 0
	for _, c := range codetext.Changes(old, now) {
		removed, added := &codetext.Text{
			Lines: old.Lines[c.Start:c.End]}, &codetext.Text{Lines: now.Lines[c.NewStart:c.NewEnd]}
		if _, onlyAdds := codetext.Additions(removed, added); onlyAdds {
			continue
		}
		kept.Lines, next = append(kept.Lines, old.Lines[next:c.Start]...), c.End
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

// Thaw is [Weakening] for the tests that a run has written. c starts at the file as it was when they failed, and base
// is the file before the run, or nil. A change of the older tests in it is left to [Judges.Concerns].
func Thaw(base []byte, c Change) *flow.Concern {
	concern := Weakening(c)
	if concern == nil || base == nil || c.New == nil || !codetext.IsCode(c.Path) {
		return concern
	}
	before, red, now := codetext.Read(c.Path, base), codetext.Read(c.Path, c.Old), codetext.Read(c.Path, c.New)
	isOwn, onlyAdds := codetext.Additions(before, red)
	if !onlyAdds {
		clear(isOwn)
		for _, change := range codetext.Changes(before, red) {
			copy(isOwn[change.NewStart:change.NewEnd], slices.Repeat([]bool{true}, len(isOwn)))
		}
	}
	isTouched := make([]bool, len(red.Lines))
	for _, change := range codetext.Changes(red, now) {
		copy(isTouched[change.Start:change.End], slices.Repeat([]bool{true}, len(isTouched)))
	}
	kept, own := &codetext.Text{}, map[string]bool{}
	for i, line := range red.Lines {
		own[line.Key()] = own[line.Key()] || isOwn[i]
		if isOwn[i] || !isTouched[i] {
			kept.Lines = append(kept.Lines, line)
		}
	}
	isNew, keepsAll := codetext.Additions(kept, now)
	added := addition{now, isNew, now.Parents()}
	if !keepsAll || slices.ContainsFunc(added.suspects(), func(line int) bool {
		// A decorator stands before its test, and anything else within it.
		isOfOwnTest := line+1 < len(now.Lines) && own[now.Lines[line+1].Key()] &&
			isDeclaration(now.Lines[line+1].Code())
		for above := added.parents[line]; above >= 0; above = added.parents[above] {
			isOfOwnTest = isOfOwnTest || own[now.Lines[above].Key()]
		}
		return isOfOwnTest
	}) {
		return concern
	}
	return nil
}

// addition is a file that has only gained lines.
type addition struct {
	*codetext.Text
	isNew   []bool
	parents []int
}

func (a addition) show(lines []int) (shown []string) {
	for _, i := range lines {
		if parent := a.parents[i]; parent >= 0 {
			shown = append(shown, "@@ "+strings.TrimSpace(a.Lines[parent].Written))
		}
		shown = append(shown, "+"+a.Lines[i].Written)
	}
	return shown
}

// suspects returns the new lines that can keep an old test from judging.
func (a addition) suspects() (lines []int) {
	wraps := map[int]bool{}
	for i, parent := range a.parents {
		if parent >= 0 && a.isNew[parent] && !a.isNew[i] && len(a.Lines[i].Words) > 1 {
			wraps[parent] = true
		}
	}
	opens := 0
	for i, line := range a.Lines {
		if !a.isNew[i] {
			continue
		}
		opens += line.Opens
		endsStretch := i+1 == len(a.Lines) || !a.isNew[i+1]
		leavesOpen := endsStretch && opens > 0
		if endsStretch {
			opens = 0
		}
		if wraps[i] || leavesOpen || a.affectsAll(i) || !a.isInNewDeclaration(i) && a.weakens(i) {
			lines = append(lines, i)
		}
	}
	return lines
}

func hasAny(code string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(code, " "+phrase+" ") })
}

func startsWithAny(code string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.HasPrefix(code, " "+phrase+" ") })
}

func isDeclaration(code string) bool {
	isCall := startsWithAny(code, "it", "test", "describe", "suite", "context", "specify", "t . Run", "t . test")
	return isCall || startsWithAny(code,
		"func", "def", "async def", "class", "function", "async function", "fn",
		"pub fn", "async fn", "public", "private",
		"void", "fun", "@ test", "type", "export")
}

// isInNewDeclaration reports whether a line is part of a test or a helper that is new as a whole.
func (a addition) isInNewDeclaration(line int) bool {
	// A decorator belongs to what follows it.
	for line+1 < len(a.Lines) && (startsWithAny(a.Lines[line].Code(), "@", "# [") || a.Lines[line].Words == nil) {
		line++
	}
	for ; line >= 0 && a.isNew[line]; line = a.parents[line] {
		code := a.Lines[line].Code()
		holdsFunction := hasAny(code, "func", "function", "= >") && a.Lines[line].Opens > 0
		if isDeclaration(code) || holdsFunction && !isHook(code) {
			return true
		}
	}
	return false
}

func isHook(code string) bool {
	return startsWithAny(code, "before", "beforeEach", "beforeAll", "defer")
}

// affectsAll reports whether a new line acts on the old tests from wherever it stands.
func (a addition) affectsAll(line int) bool {
	code := a.Lines[line].Code()
	if hasAny(code, "it . only", "test . only", "describe . only", "only : true",
		"collect_ignore", "collect_ignore_glob") ||
		startsWithAny(code, "fit", "fdescribe", "pytestmark", "__test__", "func TestMain", "//go:build") ||
		strings.HasPrefix(code, " def pytest_") && !hasAny(code, "pytest_configure", "pytest_addoption") {
		return true
	}
	// In Python, a second definition silently replaces the first.
	name := func(i int) string {
		words := strings.Fields(a.Lines[i].Code())
		if len(words) < 2 || words[0] != "def" && words[0] != "class" {
			return ""
		}
		return words[1]
	}
	for i := 0; name(line) != "" && i < len(a.Lines); i++ {
		if !a.isNew[i] && a.parents[i] == a.parents[line] && name(i) == name(line) {
			return true
		}
	}
	return false
}

// weakens reports whether a line among old code skips it, leaves it early, or changes a value that it goes on to check.
func (a addition) weakens(line int) bool {
	code := a.Lines[line].Code()
	leaves := hasAny(code, "return", "continue", "break", "goto", "exit", "Exit", "Goexit", "recover") &&
		!hasAny(code, "func", "function", "= >", "lambda", "exit 1")
	skips := hasAny(code, "skip", "Skip", "Skipf", "SkipNow", "skipif", "skipIf", "skipUnless", "skipTest", "SkipTest",
		"xfail", "expectedFailure", "importorskip", "todo", "# [ ignore", "@ Disabled", "@ Ignore", "set + e",
		"jest . mock", "vi . mock")
	return leaves || skips || a.reassigns(line) || startsWithAny(code, "| |", "or", ". not")
}

// reassigns reports whether a line assigns to a name that the old lines right after it read.
func (a addition) reassigns(line int) bool {
	words := strings.Fields(a.Lines[line].Code())
	at := slices.Index(words, "=")
	isAssignment := at > 0 && at+1 < len(words) && words[at+1] != "=" && words[at+1] != ">" &&
		!strings.ContainsAny(words[at-1], "!<>:") && !strings.HasSuffix(strings.TrimSpace(a.Lines[line].Written), ",")
	if !isAssignment || startsWithAny(a.Lines[line].Code(), "if", "for", "const", "let", "var", "assert") {
		return false
	}
	for i := line + 1; i < len(a.Lines) && a.Lines[i].Indent >= a.Lines[line].Indent; i++ {
		if !a.isNew[i] && slices.Contains(a.Lines[i].Words, words[0]) {
			return true
		}
	}
	return false
}
