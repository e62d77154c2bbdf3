// Package hidden finds characters that a model reads and a reviewer does not see,
// or sees in another order. It allows those that emoji and writing systems need.
package hidden

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/textfile"
)

// Find returns an error for the first place in a file that could hide text, or nil. Binary files pass.
//
// A lone character without width can split a word, but can hold no text. It counts only if
// strict is set, which is for the text that a model gets without asking.
func Find(file string, data []byte, strict bool) *diag.Diagnostic {
	return find(file, data, func(line []rune) int { return firstHidden(line, strict) })
}

// findMessage is [Find] for a run of invisible characters that is long enough to spell a word.
func findMessage(file string, data []byte) *diag.Diagnostic {
	const shortest = 8
	return find(file, data, func(line []rune) int {
		run := 0
		for i, r := range line {
			run++
			if !isInvisible(r) {
				run = 0
			}
			if run == shortest {
				return i + 1 - shortest
			}
		}
		return -1
	})
}

// find reports the first line in which first finds a character, whose index it returns.
func find(file string, data []byte, first func(line []rune) int) *diag.Diagnostic {
	// A zero byte means a binary file, unless the file starts like UTF-16, whose mark is not valid UTF-8.
	mayBeUTF16 := bytes.ContainsRune(data[:min(len(data), 2)], utf8.RuneError)
	if !mayBeUTF16 && bytes.IndexByte(data, 0) >= 0 {
		return nil
	}
	if !mayHide(data) {
		return nil
	}
	text, err := textfile.Decode(file, data)
	if err != nil {
		if bytes.IndexByte(data, 0) >= 0 {
			return nil
		}
		text = data // one stray byte must not get the rest past the check
	}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if !mayHide(line) {
			continue
		}
		runes := bytes.Runes(line)
		if i := first(runes); i >= 0 {
			const message = "this text has %s (U+%04X), which could hide instructions from a reviewer"
			around := runes[max(0, i-40):min(len(runes), i+12)]
			at := diag.Position{File: file, Line: number, Column: i + 1, Snippet: spell(around)}
			return new(diag.Errorf(message, describe(runes[i]), runes[i]).At(at))
		}
	}
	return nil
}

// mayHide looks for the first bytes of the characters in question, and of a UTF-16 mark.
func mayHide(data []byte) bool {
	for _, lead := range []byte{0xe1, 0xe2, 0xe3, 0xef, 0xf3, 0xfe} {
		if bytes.IndexByte(data, lead) >= 0 {
			return true
		}
	}
	return false
}

func isTag(r rune) bool { return r >= 0xe0000 && r <= 0xe007f }

func isSelector(r rune) bool { return r >= 0xfe00 && r <= 0xfe0f || r >= 0xe0100 && r <= 0xe01ef }

func isDirection(r rune) bool { return r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069 }

func isZeroWidth(r rune) bool {
	return r >= 0x200b && r <= 0x200f || r >= 0x2060 && r <= 0x2064 || r >= 0x206a && r <= 0x206f ||
		r == 0xfeff || r == 0x180e || r == 0x3164 || r == 0xffa0
}

func isInvisible(r rune) bool {
	return r > 0x1000 && (isTag(r) || isSelector(r) || isDirection(r) || isZeroWidth(r))
}

func describe(r rune) string {
	if isDirection(r) {
		return "a character that changes the direction of writing"
	}
	return "an invisible character"
}

const (
	blackFlag           = 0x1f3f4
	leftToRightOverride = 0x202d
	rightToLeftOverride = 0x202e
	// firstHanSelector starts the variation selectors that only Chinese characters take.
	firstHanSelector = 0xe0100
)

// firstHidden returns the index of the first character of a line that could hide text, or -1.
func firstHidden(line []rune, strict bool) int {
	at := func(i int) rune {
		if i < 0 || i >= len(line) {
			return '\n'
		}
		return line[i]
	}
	rightToLeft := strings.ContainsFunc(string(line), func(r rune) bool {
		return r >= 0x590 && unicode.In(r, unicode.Hebrew, unicode.Arabic, unicode.Syriac, unicode.Thaana, unicode.Nko)
	})
	for i := 0; i < len(line); i++ {
		r := line[i]
		switch {
		case r == blackFlag:
			i += flagLength(line[i+1:])
		case !isInvisible(r):
		case isTag(r), r == leftToRightOverride, r == rightToLeftOverride, isDirection(r) && !rightToLeft:
			return i
		// An emoji has at most a selector and a joiner in a row. More can spell data.
		case isInvisible(at(i+1)) && isInvisible(at(i+2)), isSelector(r) && isSelector(at(i+1)) && r != at(i+1):
			return i
		case r >= firstHanSelector && !unicode.Is(unicode.Han, at(i-1)):
			return i
		case strict && isZeroWidth(r) && !rightToLeft && splitsPlainText(at(i-1), at(i+1)):
			return i
		}
	}
	return -1
}

// splitsPlainText reports whether a character without width has no purpose between these two.
// Beside a backtick it has one: it is the usual way to show a fence within a fence.
func splitsPlainText(before, after rune) bool {
	return isPlain(before) && isPlain(after) && before != '`' && after != '`'
}

// isPlain is true of ASCII, which no script or emoji needs a joiner for, and of what is itself invisible.
func isPlain(r rune) bool { return r < utf8.RuneSelf || isZeroWidth(r) }

// flagLength measures the tags that make a black flag that of England, Scotland or Wales.
func flagLength(rest []rune) int {
	const length = len("gbeng") + 1
	if len(rest) < length {
		return 0
	}
	switch strings.Map(func(r rune) rune { return r - 0xe0000 }, string(rest[:length])) {
	case "gbeng\x7f", "gbsct\x7f", "gbwls\x7f":
		return length
	}
	return 0
}

func spell(runes []rune) string {
	var out strings.Builder
	for _, r := range runes {
		if isInvisible(r) {
			fmt.Fprintf(&out, "<U+%04X>", r)
		} else {
			out.WriteRune(r)
		}
	}
	return strings.TrimRight(out.String(), "\r\n")
}
