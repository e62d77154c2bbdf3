package schema

import (
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/kit/kit/core/internal/search"
)

// The costs of a regular expression, in the unit of [stepCost].
const (
	// patternByteCost is for parsing a pattern, and instructionCost for compiling it.
	patternByteCost = 32
	instructionCost = stepCost / 2
	visitCost       = 3
)

// patterns keeps compiled patterns, since a check usually tries the same few on every file.
type patterns struct {
	compiled map[string]*search.Pattern
	// size is bounded, because a check may also build a new pattern from each value.
	size int64
}

func parseCost(pattern string) int64 {
	const tableCost = 24 * stepCost // A Unicode class such as \pL is copied from a table.
	tables := strings.Count(pattern, `\p`) + strings.Count(pattern, `\P`)
	return int64(len(pattern))*patternByteCost + int64(tables)*tableCost
}

// compile returns nil if the pattern is faulty or costs too much.
func (m *meter) compile(pattern string) *search.Pattern {
	const mostKept = 100_000
	if known := m.patterns.compiled[pattern]; known != nil {
		return known
	}
	if !m.spend(parseCost(pattern), 0) {
		return nil
	}
	compiled, err := search.Compile(pattern)
	if err != nil || !m.spend(compiled.Size()*instructionCost, compiled.Size()*elementBytes) {
		return nil
	}
	if m.patterns.compiled == nil || m.patterns.size > mostKept {
		m.patterns = patterns{compiled: map[string]*search.Pattern{}}
	}
	m.patterns.compiled[pattern] = compiled
	m.patterns.size += compiled.Size() + int64(len(pattern))
	return compiled
}

// search pays for a call of matches, regex or regexall by making its search.
// The result is nil if an argument is unknown or faulty, which is left to the function.
func (m *meter) search(patternArg, textArg cty.Value, goal search.Goal) *search.Result {
	pattern, hasPattern := asText(patternArg)
	text, hasText := asText(textArg)
	if !hasPattern || m.passed != "" {
		return nil
	}
	defer func() { m.inSearch = m.passed != "" }()
	compiled := m.compile(pattern)
	if compiled == nil {
		return nil
	}
	cost := int64(visitCost)
	if goal != search.Any {
		cost *= 2 // The function searches again, for the groups.
	}
	result := compiled.Run(text, goal, (m.mostWork-m.work)/cost)
	m.spend(result.Visits*cost, 0)
	if goal != search.Any {
		// The function compiles the pattern again, and makes a list of the groups of each match.
		again := parseCost(pattern) + compiled.Size()*instructionCost
		matchBytes := elementBytes * int64(2+strings.Count(pattern, "("))
		m.spend(again+result.Matches*stepCost, result.Matches*matchBytes)
	}
	if !hasText {
		return nil
	}
	return &result
}

// asText converts a value as a function that takes a text does.
func asText(value cty.Value) (text string, ok bool) {
	converted, err := convert.Convert(value, cty.String)
	if err != nil || !converted.IsKnown() || converted.IsNull() {
		return "", false
	}
	return converted.AsString(), true
}
