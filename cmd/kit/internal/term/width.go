package term

import (
	"strings"

	"github.com/clipperhouse/displaywidth"
)

// Width returns how many columns some text fills. A Chinese character or an emoji fills two.
func Width(text string) int { return displaywidth.String(text) }

// OneLine returns text as one line that is safe to print, with single spaces between its words.
func OneLine(text string) string { return strings.Join(strings.Fields(Safe(text)), " ") }

// Pad fills text up with spaces to a width.
func Pad(text string, width int) string { return text + strings.Repeat(" ", max(0, width-Width(text))) }

// Cut shortens a line to a width, and marks that with an ellipsis. It cuts after a word if one ends near the edge.
func Cut(line string, width int) string {
	if Width(line) <= width {
		return line
	}
	if width < 1 {
		return ""
	}
	const longWord = 16
	kept := displaywidth.TruncateString(line, width-1, "")
	space := strings.LastIndex(line[:len(kept)+1], " ")
	if space > 0 && len(kept)-space < longWord {
		kept = strings.TrimRight(kept[:space], " ,.;:")
	}
	return kept + "…"
}
