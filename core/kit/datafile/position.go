package datafile

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/kit/kit/core/diag"
)

func (f *File) starts() []int32 {
	if f.lineStarts == nil {
		f.lineStarts = make([]int32, 0, 1+bytes.Count(f.text, []byte("\n")))
		offset := 0
		for line := range bytes.Lines(f.text) {
			f.lineStarts = append(f.lineStarts, int32(offset))
			offset += len(line)
		}
	}
	return f.lineStarts
}

// At returns the position of a line, with its snippet.
func (f *File) At(line int) diag.Position {
	starts := f.starts()
	at := diag.Position{File: f.Name, Line: max(1, min(line, len(starts)))}
	if len(starts) > 0 {
		rest := f.text[starts[at.Line-1]:]
		at.Snippet = diag.Line("", rest[:min(len(rest), 1<<10)], 1).Snippet
	}
	return at
}

// Place puts a fault at a field, whose name then leads its summary.
func (f *File) Place(fault diag.Diagnostic, line int, field string) diag.Diagnostic {
	// A check's message can quote any amount of the file.
	const longest = 2000
	fault.Field = cutShort(field, longest)
	fault.Summary = cmp.Or(fault.Field, "document") + ": " + cutShort(fault.Summary, longest)
	fault.Detail, fault.Fix = cutShort(fault.Detail, longest), cutShort(fault.Fix, longest)
	return fault.At(f.At(line))
}

// Brief cuts short a key or a title that is too long for a message.
func Brief(name string) string { return cutShort(name, 200) }

func cutShort(text string, most int) string {
	if len(text) <= most {
		return text
	}
	if start := fmt.Sprintf("%.*s", most, text); len(start) < len(text) {
		return start + "…"
	}
	return text
}
