package adopt

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
)

// expectation is an edit that was carried back, with the texts before and after it.
type expectation struct {
	edit           plan.HandEdit
	written, found string
}

// Check refuses each edit that the output of the changed kits does not show. That output is about to replace it.
func (a *Adoption) Check(want *plan.Want) error {
	next := map[string]*tree.File{}
	for _, f := range want.Files {
		place, _ := a.in.Current.Resolve(f.Path) // The plan reports a path that cannot be followed.
		next[place.Path] = f.Content
	}
	for _, part := range want.Parts {
		place, _ := a.in.Current.Resolve(part.Path)
		part.Path = place.Path
		next[part.Place()] = tree.NewFile(part.Path, part.Value, false)
	}
	var faults diag.List
	for _, e := range a.expected {
		data, err := cmp.Or(next[e.edit.Key()], tree.NewFile(e.edit.Path, nil, false)).Read()
		if err != nil {
			return err
		}
		if line := e.lostLine(asText(data)); line != "" {
			faults.Add(a.refuse(e.edit, "its source cannot say it in the client's own words").
				WithDetail("This line would not be as you left it: %s", line))
		}
	}
	return faults.Err()
}

// lostLine returns a line that the edit has added and a text lacks, or has removed and the text has, or else "".
func (e expectation) lostLine(text string) string {
	before, after, next := countLines(e.written), countLines(e.found), countLines(text)
	for line := range strings.Lines(e.found + "\n" + e.written) {
		key := plain(line)
		isLost := after[key] > before[key] && next[key] < after[key]
		isBack := after[key] < before[key] && next[key] > after[key]
		if key != "" && (isLost || isBack) {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

func countLines(text string) map[string]int {
	counts := map[string]int{}
	for line := range strings.Lines(text) {
		counts[plain(line)]++
	}
	return counts
}

// plain returns a line without the spaces and the quotes, which an adapter may set in its own way.
func plain(line string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsSpace(c) || c == '"' || c == '\'' {
			return -1
		}
		return c
	}, line)
}
