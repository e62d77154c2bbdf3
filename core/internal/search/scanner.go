package search

import (
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// noRune stands before the start of a text and after its end.
const noRune = -1

// scanner follows all the ways through a program at once, one character at a time.
type scanner struct {
	*Pattern
	visits, mostVisits int64
	// waiting has the instructions to try at this position, most preferred first, and next those for the next one.
	waiting, next []uint32
	// branches has the less preferred sides of the alternatives that are being followed.
	branches []uint32
	// visited has the turn in which each instruction was last tried. Each position is a new turn.
	visited []uint64
	turn    uint64
}

// matchEnd returns where the first match at or after from ends. It is -1 if there is none, or past the limit.
func (s *scanner) matchEnd(text string, from int, goal Goal) int {
	end := -1
	s.waiting = s.waiting[:0]
	for at := from; ; {
		mayStart := end < 0 && (at == 0 || !s.anchored)
		if len(s.waiting) == 0 {
			if !mayStart {
				return end
			}
			at = s.skipToPrefix(text, at)
		}
		if mayStart {
			s.waiting = append(s.waiting, uint32(s.program.Start))
		}
		letter, width := rune(noRune), 0
		if at < len(text) {
			letter, width = utf8.DecodeRuneInString(text[at:])
		}
		if s.advance(text[:at], letter) {
			end = at
		}
		if s.visits > s.mostVisits {
			return -1
		}
		if width == 0 || end >= 0 && goal == Any {
			return end
		}
		at += width
	}
}

// skipToPrefix returns the next position at which a match can start, or the end of the text.
func (s *scanner) skipToPrefix(text string, at int) int {
	const bytesPerVisit = 16
	if s.prefix == "" {
		return at
	}
	skipped := strings.Index(text[at:], s.prefix)
	if skipped < 0 {
		skipped = len(text) - at
	}
	s.visits += int64(skipped / bytesPerVisit)
	return at + skipped
}

// advance gives a character to the waiting instructions, and reports whether a match ends before it.
// A match drops the ways that are less preferred than itself.
func (s *scanner) advance(before string, letter rune) (matched bool) {
	s.turn++
	s.visits++
	s.next = s.next[:0]
	for _, index := range s.waiting {
		matched = s.follow(index, before, letter)
		if matched {
			break
		}
	}
	s.waiting, s.next = s.next, s.waiting
	return matched
}

// follow tries an instruction and all that it leads to at this position. It reports whether it reached a match.
func (s *scanner) follow(index uint32, before string, letter rune) bool {
	s.branches = s.branches[:0]
	for {
		if s.visited[index] != s.turn {
			s.visited[index] = s.turn
			s.visits++
			instruction := &s.program.Inst[index]
			index = instruction.Out
			switch instruction.Op {
			case syntax.InstMatch:
				return true
			case syntax.InstAlt, syntax.InstAltMatch:
				s.branches = append(s.branches, instruction.Arg)
				continue
			case syntax.InstCapture, syntax.InstNop:
				continue
			case syntax.InstEmptyWidth:
				if syntax.EmptyOp(instruction.Arg)&^syntax.EmptyOpContext(lastRune(before), letter) == 0 {
					continue
				}
			case syntax.InstRune1:
				if letter == instruction.Rune[0] {
					s.next = append(s.next, index)
				}
			case syntax.InstRune, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
				if instruction.MatchRune(letter) {
					s.next = append(s.next, index)
				}
			case syntax.InstFail:
			}
		}
		last := len(s.branches) - 1
		if last < 0 {
			return false
		}
		index, s.branches = s.branches[last], s.branches[:last]
	}
}

func lastRune(text string) rune {
	if text == "" {
		return noRune
	}
	letter, _ := utf8.DecodeLastRuneInString(text)
	return letter
}
