package ask

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/kit/kit/cmd/kit/internal/term"
)

// chooseByNumber puts a list on a terminal whose cursor cannot move: it prints the rows, and reads a line.
func (s *screen) chooseByNumber(ctx context.Context, l *list) error {
	prompt := "Type a number or a name, or a word to search for"
	if l.isMany {
		prompt = "Type numbers, names or all, or a word to search for"
	}
	if l.chosen() != nil {
		prompt += " [" + l.summary() + "]"
	}
	s.Text(l.question)
	for {
		s.showNumbered(l)
		answer, err := s.readLine(ctx, prompt+": ", "")
		if err != nil || answer == "" {
			return err
		}
		rows := l.named(answer)
		if len(rows) == 1 || l.isMany && rows != nil {
			l.chooseOnly(rows...)
			return nil
		}
		l.setFilter(answer)
	}
}

// showNumbered lists the rows that match the filter. Each keeps its number.
func (s *screen) showNumbered(l *list) {
	var table [][]string
	for _, row := range l.shown {
		table = append(table, []string{strconv.Itoa(slices.Index(l.rows, row) + 1), row.Label, row.Detail})
	}
	s.ClippedTable(table)
	if table == nil {
		s.Linef("Nothing matches %q.", term.OneLine(l.filter))
	}
}

// named returns the rows that a line names, or nil if one of its words is no number, name or "all".
func (l *list) named(line string) (rows []*Option) {
	for _, word := range strings.Fields(strings.ReplaceAll(line, ",", " ")) {
		at := slices.IndexFunc(l.rows, func(row *Option) bool { return row.Name == word })
		number, _ := strconv.Atoi(word)
		switch {
		case number >= 1 && number <= len(l.rows):
			rows = append(rows, l.rows[number-1])
		case at >= 0:
			rows = append(rows, l.rows[at])
		case word == "all":
			rows = append(rows, l.rows...)
		default:
			return nil
		}
	}
	return rows
}
