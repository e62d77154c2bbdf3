package host

import (
	"strings"
	"unicode"

	"github.com/kit/kit/core/internal/headtail"
)

// printed keeps the start and the end of what a child prints.
type printed struct{ *headtail.Writer }

const keptBytes = 2 << 10

func newPrinted() printed { return printed{headtail.New(keptBytes)} }

func (p printed) String() string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, p.Writer.String()))
}

// printable shortens an adapter's text and drops its control characters, so that it is safe for a terminal.
func printable(text string) string {
	p := newPrinted()
	_, _ = p.Write([]byte(text))
	return p.String()
}
