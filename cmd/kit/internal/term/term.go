// Package term prints for people. Text from kits passes through it, so it lets
// no control character reach the terminal.
package term

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	xterm "golang.org/x/term"

	"github.com/kit/kit/core/diag"
)

// Style is a way to set text off.
type Style string

// The styles, as ANSI parameters.
const (
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Styled is text in a style, to pass to [Printer.Linef] for a %s.
type Styled struct {
	Style Style
	Text  string
}

// Of returns text in this style.
func (s Style) Of(text string) Styled { return Styled{s, text} }

// Printer writes lines to one stream.
type Printer struct {
	out    io.Writer
	colour bool
	// width is that of the terminal, or usualWidth if that is not known.
	width int
}

const usualWidth = 100

// New returns a printer that uses colour only on a terminal, and not if NO_COLOR is set.
func New(out io.Writer) *Printer {
	colour := os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && IsTerminal(out)
	p := &Printer{out: out, colour: colour, width: usualWidth}
	if file, isFile := out.(*os.File); isFile {
		if width, _, _ := xterm.GetSize(int(file.Fd())); width > 0 {
			p.width = width
		}
	}
	return p
}

// Measure returns how many lines of this printer's width some printing would fill. It prints nothing.
func (p *Printer) Measure(printing func(*Printer)) (lines int) {
	var text strings.Builder
	printing(&Printer{out: &text, width: p.width})
	for line := range strings.Lines(text.String()) {
		columns := utf8.RuneCountInString(strings.TrimSuffix(line, "\n"))
		lines += max(1, (columns+p.width-1)/p.width)
	}
	return lines
}

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && xterm.IsTerminal(int(file.Fd()))
}

// Linef prints a formatted line.
func (p *Printer) Linef(format string, args ...any) { fmt.Fprintln(p.out, p.Sprintf(format, args...)) }

// Sprintf formats text for this printer's stream. It makes each argument safe, and gives a [Styled] one its style.
func (p *Printer) Sprintf(format string, args ...any) string {
	shown := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case Styled:
			text := Safe(arg.Text)
			if p.colour {
				text = "\x1b[" + string(arg.Style) + "m" + text + "\x1b[0m"
			}
			shown[i] = text
		case int, int64, float64, bool:
			shown[i] = arg
		default:
			shown[i] = Safe(fmt.Sprint(arg))
		}
	}
	return fmt.Sprintf(format, shown...)
}

// Text prints text that may have several lines.
func (p *Printer) Text(text string) { p.Linef("%s", strings.TrimSuffix(text, "\n")) }

// Table prints rows in aligned columns, indented.
func (p *Printer) Table(rows [][]string) {
	for _, line := range align(rows) {
		p.Text(line)
	}
}

// ClippedTable is [Printer.Table] with each row cut to one line.
func (p *Printer) ClippedTable(rows [][]string) {
	for _, line := range align(rows) {
		p.Text(Cut(Safe(line), p.width))
	}
}

// ClippedReason prints "subject: reason", indented. If that is too wide, the reason loses its last words.
func (p *Printer) ClippedReason(row string) {
	line := "  " + strings.ReplaceAll(row, "\n", " ")
	subject, _, _ := strings.Cut(line, ": ")
	for len([]rune(Safe(line))) > p.width && strings.LastIndex(line, " ") > len(subject)+1 {
		line = line[:strings.LastIndex(line, " ")] + "…"
	}
	p.Text(line)
}

func align(rows [][]string) (lines []string) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], Width(Safe(cell)))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			if widths[i] > 0 {
				line.WriteString("  " + Pad(strings.ReplaceAll(Safe(cell), "\n", " "), widths[i]))
			}
		}
		lines = append(lines, strings.TrimRight(line.String(), " "))
	}
	return lines
}

// Diagnostics prints each fault with its place, snippet and fix.
func (p *Printer) Diagnostics(list diag.List) {
	for _, d := range list {
		label := Red.Of("error:")
		if d.Severity == diag.Warning {
			label = Yellow.Of("warning:")
		}
		if d.File == "" {
			p.Linef("%s %s", label, d.Summary)
		} else {
			p.Linef("%s %s %s", label, Bold.Of(d.String()+":"), d.Summary)
		}
		if d.Snippet != "" {
			p.Linef("  %s %s", Faint.Of(fmt.Sprintf("%4d |", d.Line)), d.Snippet)
		}
		for line := range strings.Lines(d.Detail) {
			p.Text("  " + line)
		}
		if d.Fix != "" {
			p.Linef("  %s %s", Cyan.Of("fix:"), d.Fix)
		}
	}
}

// Safe spells out the characters that could steer a terminal or reorder a line.
func Safe(text string) string {
	if !strings.ContainsFunc(text, isUnsafe) {
		return text
	}
	var safe strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if isUnsafe(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func isUnsafe(r rune) bool {
	isControl := unicode.IsControl(r) && r != '\n' && r != '\t'
	changesDirection := r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069
	return isControl || changesDirection || r == unicode.ReplacementChar
}
