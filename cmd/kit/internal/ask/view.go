package ask

import (
	"fmt"
	"strings"

	"github.com/kit/kit/cmd/kit/internal/term"
)

// view returns the lines of a list: the question with the filter, a window of rows, and a line of help.
// It scrolls the window to the cursor.
func (l *list) view(p *term.Printer, width, height int) []string {
	const otherLines = 3
	rows := max(1, min(pageRows, height-otherLines))
	l.top = max(min(l.top, l.cursor), l.cursor-rows+1)
	end := min(l.top+rows, len(l.shown))

	filter := term.Cut(l.filter, width/2)
	question := term.Cut(l.question, width-len("?  ")-term.Width(filter))
	lines := []string{p.Sprintf("%s %s %s", term.Green.Of("?"), term.Bold.Of(question), filter)}
	labelWidth := l.labelWidth(width)
	for i := l.top; i < end; i++ {
		lines = append(lines, l.viewRow(p, i, labelWidth, width))
	}
	if len(l.shown) == 0 {
		lines = append(lines, term.Cut("  Nothing matches.", width))
	}
	if place := l.place(end); place != "" {
		lines = append(lines, p.Sprintf("%s", term.Faint.Of(term.Cut("  "+place, width))))
	}
	style, help := l.help()
	return append(lines, p.Sprintf("%s", style.Of(term.Cut("  "+help, width))))
}

// labelWidth is that of the widest label. If there are details, they keep half of the line.
func (l *list) labelWidth(width int) int {
	widest, limit := 0, width
	for _, row := range l.rows {
		widest = max(widest, term.Width(row.Label))
		if row.Detail != "" {
			limit = width / 2
		}
	}
	return min(widest, limit)
}

func (l *list) viewRow(p *term.Printer, i, labelWidth, width int) string {
	row := l.shown[i]
	start := "  "
	if i == l.cursor {
		start = "> "
	}
	if l.isMany && row.Chosen {
		start += "[x] "
	} else if l.isMany {
		start += "[ ] "
	}
	start = term.Cut(start+row.Label, width)
	// A long label takes room from its own detail only.
	column := labelWidth + len("> ") + len("  ")
	if l.isMany {
		column += len("[x] ")
	}
	gap := strings.Repeat(" ", max(len("  "), column-term.Width(start)))
	detail := term.Cut(row.Detail, width-term.Width(start)-len(gap))

	line := start
	if i == l.cursor {
		line = p.Sprintf("%s", term.Cyan.Of(start))
	}
	if detail != "" {
		line += p.Sprintf("%s%s", gap, term.Faint.Of(detail))
	}
	return line
}

// place says which rows are in the window, and how many are chosen. It is empty if all of that can be seen.
func (l *list) place(end int) string {
	if end-l.top == len(l.rows) {
		return ""
	}
	var parts []string
	if end-l.top < len(l.shown) {
		parts = append(parts, fmt.Sprintf("rows %d to %d of %d", l.top+1, end, len(l.shown)))
	}
	if l.isMany {
		parts = append(parts, fmt.Sprintf("%d of %d chosen", len(l.chosen()), len(l.rows)))
	}
	return strings.Join(parts, ", ")
}

func (l *list) help() (term.Style, string) {
	switch {
	case l.lacksChoice:
		return term.Yellow, "Choose at least one with Space, or leave with Esc."
	case l.isMany:
		return term.Faint, "Type to filter. Space chooses, → all, ← none. Enter goes on, Esc leaves."
	}
	return term.Faint, "Type to filter. ↑ and ↓ move. Enter chooses, Esc leaves."
}
