package catalog

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Match is an entry that has all words of a search.
type Match struct {
	*Entry
	// Catalog is the place of its index among those that were searched.
	Catalog int
	score   int
}

// Search returns the entries that have all words, the best first. Without words, it returns all in their own order.
// Of one item that several kits of a catalog hold, it returns the first.
func Search(indexes []*Index, typed []string) []Match {
	words := strings.FieldsFunc(strings.ToLower(strings.Join(typed, " ")), func(r rune) bool {
		return unicode.IsSpace(r) || r == '-' || r == '_' || r == ','
	})
	wholeName := strings.Join(words, "-")
	var matches []Match
	for n, index := range indexes {
		seen := map[[3]string]bool{}
		for i := range index.Entries {
			e := &index.Entries[i]
			score, hasAll := scoreOf(e, words)
			likeness := [3]string{string(e.Kind), e.Name, e.Description}
			if !hasAll || e.Kit != "" && e.Description != "" && seen[likeness] {
				continue
			}
			seen[likeness] = e.Problem == ""
			if e.Name == wholeName {
				score += forWholeName
			}
			matches = append(matches, Match{Entry: e, Catalog: n, score: score})
		}
	}
	if len(words) > 0 {
		slices.SortStableFunc(matches, func(a, b Match) int {
			return cmp.Or(min(len(a.Problem), 1)-min(len(b.Problem), 1), b.score-a.score, len(a.Name)-len(b.Name))
		})
	}
	return matches
}

// forWholeName puts the entry that is called just what was typed before all others.
const forWholeName = 1000

// scoreOf weighs each word by where it stands: a name says most of an entry, and its kit's name least.
func scoreOf(e *Entry, words []string) (score int, hasAll bool) {
	description, keywords := strings.ToLower(e.Description), strings.ToLower(e.Keywords)
	for _, word := range words {
		points := 10*fit(e.Name, word) + 3*fit(keywords, word) + 2*fit(description, word) + fit(e.Kit, word)
		if points == 0 && word != string(e.Kind) {
			return 0, false
		}
		score += points
	}
	return score, true
}

// How a word can stand in a text.
const (
	absent = iota
	withinWord
	startsWord
	wholeWord
)

// fit says how well a text has a word, or its singular.
func fit(text, word string) int {
	// Fewer letters than this are a part of too many other words.
	const shortestPart = 3
	if len(word) > shortestPart && !strings.HasSuffix(word, "ss") {
		word = strings.TrimSuffix(word, "s")
	}
	best := absent
	for from := 0; best < wholeWord; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		start := from + at
		from = start + len(word)
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(strings.TrimPrefix(text[from:], "s"))
		switch {
		case !isInWord(before) && !isInWord(after):
			best = wholeWord
		case len(word) < shortestPart:
		case !isInWord(before):
			best = max(best, startsWord)
		default:
			best = max(best, withinWord)
		}
	}
	return best
}

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
