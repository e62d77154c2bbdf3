package safeguard

import (
	"slices"
	"strings"

	"github.com/kit/kit/core/run/internal/codetext"
)

// This file finds the added lines that can keep an old test from judging.

// addition is a file that has only gained lines.
type addition struct {
	*codetext.Text
	isNew   []bool
	parents []int
}

// additionTo also reports whether the text has all of the old one.
func additionTo(old, now *codetext.Text) (addition, bool) {
	isNew, keepsAll := codetext.Additions(old, now)
	return addition{now, isNew, now.Parents()}, keepsAll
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
		leavesOpen := endsStretch && (opens > 0 || i+1 < len(a.Lines) && (governsNext(line) || a.endsCondition(i)))
		if endsStretch {
			opens = 0
		}
		if wraps[i] || leavesOpen || a.affectsAll(i) || !a.isInNewDeclaration(i) && a.weakens(i) {
			lines = append(lines, i)
		}
	}
	return lines
}

// governsNext reports whether a line is unfinished, so that it decides whether the next one runs.
func governsNext(line codetext.Line) bool {
	code, written := line.Code(), strings.TrimSpace(line.Written)
	if !startsWithAny(code, "if", "while", "for", "else") {
		isEnd := func(sign string) bool { return strings.HasSuffix(code, " "+sign+" ") }
		return slices.ContainsFunc([]string{"& &", "| |", "?", "= >"}, isEnd)
	}
	// The condition is all that the line has if nothing but a comment follows its first closed parenthesis.
	depth := 0
	for i, sign := range written {
		depth += strings.Count(string(sign), "(") - strings.Count(string(sign), ")")
		if sign == ')' && depth == 0 {
			rest := strings.TrimSpace(written[i+1:])
			return rest == "" || strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*")
		}
	}
	return code == " else "
}

// endsCondition reports whether a line only closes a condition that was wrapped over several lines.
func (a addition) endsCondition(line int) bool {
	closing := a.Lines[line]
	if len(closing.Words) > 0 || closing.Opens >= 0 {
		return false
	}
	for line > 0 && a.Lines[line].Depth > closing.Depth+closing.Opens {
		line--
	}
	return startsWithAny(a.Lines[line].Code(), "if", "while", "for", "else")
}

func hasAny(code string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(code, " "+phrase+" ") })
}

func startsWithAny(code string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.HasPrefix(code, " "+phrase+" ") })
}

func isDeclaration(code string) bool {
	isCall := startsWithAny(code, "t . Run", "t . test")
	for _, name := range []string{"it", "test", "describe", "suite", "context", "specify"} {
		isCall = isCall || startsWithAny(code, name+` "`, name+" . each", name+" . skip",
			name+" . todo", name+" . concurrent")
	}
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
		"collect_ignore", "collect_ignore_glob", "inicfg", "_inicache", "override_ini") ||
		startsWithAny(code, "config . option") ||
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
		"SKIP", "xfail", "expectedFailure", "importorskip", "todo", "# [ ignore", "@ Disabled", "@ Ignore", "set + e",
		"jest . mock", "vi . mock")
	return leaves && !a.followsFailure(line) || skips || a.reassigns(line) || a.raisesWhatIsExpected(line) ||
		a.expectsFailureOfOldRow(line) || startsWithAny(code, "| |", "or", ". not")
}

// followsFailure reports whether the statement before a line, in the same block, fails the test.
func (a addition) followsFailure(line int) bool {
	before := line - 1
	for before >= 0 && a.Lines[before].Depth > a.Lines[line].Depth {
		before--
	}
	return before >= 0 && a.parents[before] == a.parents[line] &&
		startsWithAny(a.Lines[before].Code(), "t . Error", "t . Errorf", "t . Fail")
}

// raisesWhatIsExpected reports whether a line itself raises an error where an old test expects one of the code.
func (a addition) raisesWhatIsExpected(line int) bool {
	parent := a.parents[line]
	return parent >= 0 && !a.isNew[parent] && startsWithAny(a.Lines[line].Code(), "raise", "throw") &&
		hasAny(a.Lines[parent].Code(), "raises", "assertRaises", "assertRaisesRegex", "throws", "rejects", "expect")
}

// expectsFailureOfOldRow reports whether a line gives an old row of a table a field such as "wantErr: true".
func (a addition) expectsFailureOfOldRow(line int) bool {
	words, parent := a.Lines[line].Words, a.parents[line]
	if parent < 0 || a.isNew[parent] || len(words) < 3 || words[1] != ":" || a.Lines[line].Opens > 0 {
		return false
	}
	field := strings.ToLower(words[0])
	isRow := strings.HasSuffix(strings.TrimSpace(a.Lines[parent].Written), "{") && !strings.HasPrefix(field, `"`)
	return isRow && slices.ContainsFunc([]string{"err", "fail", "throw", "panic", "invalid", "skip"},
		func(part string) bool { return strings.Contains(field, part) })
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
			// Old code that sets the name anew never sees the added value.
			value, setsAnew := strings.CutPrefix(a.Lines[i].Code(), " "+words[0]+" = ")
			return !setsAnew || strings.HasPrefix(value, "= ") || hasAny(" "+value, words[0])
		}
	}
	return false
}
