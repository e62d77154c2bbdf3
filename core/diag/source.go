package diag

import (
	"bytes"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kit/kit/plugins/sdk/textcodec"
)

const maxSnippet = 160

// Line returns the position of a line of src, with that line as its snippet.
func Line(file string, src []byte, line int) Position {
	return Position{File: file, Line: line, Snippet: snippet(src, line)}
}

// Offset returns the position of a byte of src.
func Offset(file string, src []byte, offset int) Position {
	return Line(file, src, 1+bytes.Count(src[:min(offset, len(src))], []byte("\n")))
}

// Range returns the position at which an HCL range starts.
func Range(r hcl.Range) Position {
	return Position{File: r.Filename, Line: r.Start.Line, Column: r.Start.Column}
}

// FromHCL takes over what the HCL library reports.
func FromHCL(diags hcl.Diagnostics) List {
	var list List
	for _, h := range diags {
		d := Diagnostic{Severity: Error, Summary: h.Summary, Detail: h.Detail}
		if h.Severity == hcl.DiagWarning {
			d.Severity = Warning
		}
		// HCL ends its detail with the suggestion, which is the fix.
		if detail, name, found := strings.Cut(d.Detail, " Did you mean "); found {
			d.Detail, d.Fix = detail, "Did you mean "+name
		}
		if h.Subject != nil {
			d.Position = Range(*h.Subject)
		}
		list = append(list, d)
	}
	return list
}

// Quote fills in the snippet of each diagnostic that has a line but none yet.
func (l List) Quote(read func(file string) ([]byte, error)) List {
	sources := map[string][]byte{}
	for i, d := range l {
		if d.Line == 0 || d.Snippet != "" {
			continue
		}
		src, seen := sources[d.File]
		if !seen {
			src, _ = read(d.File) // an unreadable file only costs the snippet
			sources[d.File] = src
		}
		l[i].Snippet = snippet(src, d.Line)
	}
	return l
}

func snippet(src []byte, line int) string {
	for text := range bytes.Lines(src) {
		line--
		if line == 0 {
			text = bytes.TrimRight(textcodec.Decode(text), "\r\n")
			return strings.ToValidUTF8(string(text[:min(len(text), maxSnippet)]), "")
		}
	}
	return ""
}
