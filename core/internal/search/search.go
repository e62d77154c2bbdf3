// Package search counts the work of a regular expression on a text, and stops at a limit.
//
// Package regexp can neither be stopped nor say how much it did, and sizes do not tell: a large pattern may have
// few of its parts in play at a time, and a small one may read the rest of the text again for each match. So this
// package follows regexp's compiled program through the text. A visit is one instruction tried at one position.
package search

import (
	"regexp/syntax"
	"sync"
	"unicode/utf8"
)

// Pattern is a compiled regular expression. It is safe for concurrent use.
type Pattern struct {
	program *syntax.Prog
	// prefix is the text with which every match starts, and anchored means that it starts where the text does.
	prefix   string
	anchored bool
	scanners sync.Pool
}

// Compile takes the same patterns as regexp.Compile, and gives the same errors.
func Compile(pattern string) (*Pattern, error) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	program, err := syntax.Compile(parsed.Simplify())
	if err != nil {
		return nil, err
	}
	prefix, _ := program.Prefix()
	return &Pattern{program: program, prefix: prefix, anchored: program.StartCond()&syntax.EmptyBeginText != 0}, nil
}

// Size is the number of instructions. A repeat such as {500} counts that many times.
func (p *Pattern) Size() int64 { return int64(len(p.program.Inst)) }

// Goal says what a search is for.
type Goal int

// The goals, with the method of regexp that has each.
const (
	Any   Goal = iota // MatchString
	First             // FindStringSubmatch
	All               // FindAllStringSubmatch and ReplaceAllString
)

// Result is the outcome of a search. Matches is incomplete if Visits is past the limit.
type Result struct{ Matches, Visits int64 }

// Run searches a text, and gives up once it has made more than mostVisits.
func (p *Pattern) Run(text string, goal Goal, mostVisits int64) Result {
	s, _ := p.scanners.Get().(*scanner)
	if s == nil {
		s = &scanner{Pattern: p, visited: make([]uint64, p.Size())}
	}
	defer p.scanners.Put(s)

	// To report groups, regexp copies their positions at each visit. So many of them take as long as the visit.
	const positionsPerVisit = 32
	weight := int64(1)
	if goal != Any {
		weight += int64(p.program.NumCap / positionsPerVisit)
	}
	s.visits, s.mostVisits = 0, mostVisits/weight

	var matches int64
	for from, lastEnd := 0, -1; from <= len(text); {
		end := s.matchEnd(text, from, goal)
		if end < 0 {
			break
		}
		if end != lastEnd { // An empty match right after another match does not count.
			matches++
		}
		if goal != All {
			break
		}
		if end == from {
			_, width := utf8.DecodeRuneInString(text[from:])
			from += max(width, 1)
		} else {
			from = end
		}
		lastEnd = end
	}
	return Result{Matches: matches, Visits: s.visits * weight}
}

// Cost is the work of compiling a pattern and searching a text once, in visits. It is past mostVisits if the
// search was given up. A faulty pattern costs nothing, since the function that is given it refuses it.
func Cost(pattern, text string, goal Goal, mostVisits int64) int64 {
	const visitsPerInstruction = 32
	compiled, err := Compile(pattern)
	if err != nil {
		return 0
	}
	return compiled.Size()*visitsPerInstruction + compiled.Run(text, goal, mostVisits).Visits
}
