// Package markdown knows where the code is in a Markdown text: fenced blocks, in list items and quotes too, and
// code spans. It follows CommonMark, except that indenting alone makes no code, and that a fence counts inside an
// HTML tag such as <example>. Its work is linear in the text.
//
// No library does this, because those that parse Markdown build a tree. For 4 MiB of nested quotes, which kit must
// handle within 512 MiB, goldmark takes 856 MiB in version 1.8 and 922 MiB in version 2.1. Version 1.8 also adds
// 0.4 ms, a tenth, to each start of kit.
package markdown

import (
	"slices"
	"strings"
)

// Range is one piece of code, as offsets in the text. A fenced block covers whole lines.
type Range struct {
	Start, End int
	// Fence is the backticks or tildes that open a block. It is empty for a span.
	Fence string
	// Unclosed marks a block that ends only because the text, its list item or its quote does.
	Unclosed bool
}

// Ranges is all the code of a text, in order.
type Ranges []Range

// At returns the code that the byte at offset is part of.
func (r Ranges) At(offset int) (Range, bool) {
	i, _ := slices.BinarySearchFunc(r, offset, func(code Range, offset int) int { return code.End - 1 - offset })
	if i == len(r) || r[i].Start > offset {
		return Range{}, false
	}
	return r[i], true
}

// Code finds the fenced blocks and the code spans of a text.
func Code(text string) Ranges { return find(text, true) }

// CodeByLine is [Code] for a text in which a span must end on its own line, so that a stray backtick hides little.
func CodeByLine(text string) Ranges { return find(text, false) }

func find(text string, spansWrap bool) (found Ranges) {
	if !strings.Contains(text, "`") && !strings.Contains(text, "~~~") {
		return nil
	}
	var scanner Scanner
	paragraph, offset := 0, 0
	for line := range strings.Lines(text) {
		kind := scanner.Read(line)
		end := offset + len(line)
		if kind != Continuation || !spansWrap {
			found = appendSpans(found, text[:offset], paragraph)
			paragraph = offset
		}
		if kind == Opening {
			found = append(found, Range{Start: offset, Fence: scanner.fence.Run})
		}
		if kind.Fenced() {
			block := &found[len(found)-1]
			block.End = end
			block.Unclosed = kind != Closing
			paragraph = end
		}
		offset = end
	}
	return appendSpans(found, text, paragraph)
}

// Spans finds the code spans in a line or a paragraph.
func Spans(text string) Ranges { return appendSpans(nil, text, 0) }

// appendSpans adds the spans of the paragraph that runs from start to the end of text.
func appendSpans(found Ranges, text string, start int) Ranges {
	// last holds, by length, where the last run of backticks starts. So a run that nothing closes costs no search.
	last := map[int]int{}
	for from, to := nextRun(text, start); from < to; from, to = nextRun(text, to) {
		last[to-from] = from
	}
	for from, to := nextRun(text, start); from < to; from, to = nextRun(text, to) {
		before := text[start:from]
		if backslashes := len(before) - len(strings.TrimRight(before, `\`)); backslashes%2 == 1 {
			from++
		}
		length := to - from
		if last[length] <= from {
			continue
		}
		for closed := false; !closed; {
			var closing int
			closing, to = nextRun(text, to)
			closed = to-closing == length
		}
		found = append(found, Range{Start: from, End: to})
	}
	return found
}

// nextRun returns the first run of backticks from offset on, which is empty if there is none.
func nextRun(text string, offset int) (from, to int) {
	skipped := strings.IndexByte(text[offset:], '`')
	if skipped < 0 {
		return len(text), len(text)
	}
	from = offset + skipped
	return from, len(text) - len(strings.TrimLeft(text[from:], "`"))
}
