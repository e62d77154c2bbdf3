package safeguard

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kit/kit/core/run/internal/codetext"
)

// This file knows the edits to a table of cases that change an old line and lose no case.

// hasMoreCases reports whether some lines list a test's cases, and have only gained values. above is their parent,
// and file all of the old text.
func hasMoreCases(old, now *codetext.Text, above codetext.Line, file *codetext.Text) bool {
	first := old.Lines[0]
	listsCases := func(line codetext.Line) bool {
		return hasAny(line.Code(), "parametrize", ". each") ||
			startsWithAny(line.Code(), "for") && hasAny(line.Code(), "[") || namesCases(line, file)
	}
	if !listsCases(first) && (first.Depth == 0 || !listsCases(above) ||
		above.Indent >= first.Indent || first.Opens != 0) {
		return false
	}
	var wanted []string
	for _, line := range old.Lines {
		wanted = append(wanted, line.Words...)
	}
	for _, line := range now.Lines {
		for _, word := range line.Words {
			switch {
			case len(wanted) > 0 && word == wanted[0]:
				wanted = wanted[1:]
			// These would mark a case, or cut the list short.
			case slices.Contains([]string{"marks", "if", "slice", "filter", ":"}, word):
				return false
			}
		}
	}
	return len(wanted) == 0 && (listsCases(first) && len(old.Lines) == 1 || hasAny(above.Code(), "parametrize"))
}

// namesCases reports whether a line gives a name to a whole list, and all other lines with that name loop over it.
func namesCases(line codetext.Line, file *codetext.Text) bool {
	declared, list, isAssignment := strings.Cut(line.Code(), " = ")
	words := strings.Fields(strings.TrimSuffix(declared, ":"))
	if !isAssignment || len(words) == 0 || !strings.HasPrefix(list, "[ ") || line.Opens != 0 {
		return false
	}
	name, loops := words[len(words)-1], 0
	for _, other := range file.Lines {
		switch code := other.Code(); {
		case code == line.Code() || !hasAny(code, name):
		case hasAny(code, "of "+name, "range "+name, ". each "+name) ||
			startsWithAny(code, "for") && hasAny(code, "in "+name):
			loops++
		default:
			return false
		}
	}
	return loops > 0
}

// hasRowsBeforeBracket reports whether the last row of a table, which also closed it, now has more rows after it.
func hasRowsBeforeBracket(old, now *codetext.Text) bool {
	if len(old.Lines) != 1 || len(now.Lines) < 2 || old.Lines[0].Opens >= 0 {
		return false
	}
	first := now.Lines[0]
	row, hasRow := strings.CutPrefix(old.Lines[0].Key(), first.Key()+" ")
	return hasRow && strings.Trim(row, "}] ") == "" && strings.HasSuffix(strings.TrimSpace(first.Written), ",") &&
		strings.HasSuffix(now.Lines[len(now.Lines)-1].Key(), row)
}

// elidedType matches the type of a row, which "gofmt -s" takes out, up to the row's brace.
var elidedType = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(& )?(\[ \] )*\w+( \. \w+)? \{`)
})

// onlyElidesTypes reports whether the rows of a table have lost nothing but the names of their types.
func onlyElidesTypes(old, now *codetext.Text) bool {
	return slices.EqualFunc(old.Lines, now.Lines, func(before, after codetext.Line) bool {
		rest := before.Words
		for i, word := range after.Words {
			startsRow := word == "{" && (i == 0 || slices.Contains([]string{"{", "}", ":"}, after.Words[i-1]))
			text := strings.Join(rest, " ")
			isBlock := startsWithAny(" "+text, "for", "else", "select", "switch", "try", "finally", "do", "loop")
			if startsRow && !isBlock && elidedType().MatchString(text) {
				rest = rest[slices.Index(rest, "{"):]
			}
			if len(rest) == 0 || rest[0] != word {
				return false
			}
			rest = rest[1:]
		}
		return len(rest) == 0
	})
}
