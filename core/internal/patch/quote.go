package patch

import (
	"fmt"
	"strings"

	"github.com/kit/kit/core/internal/textmerge"
)

// Quote returns some lines under a title, for a message.
func Quote(title, text string) string {
	const most = 12
	lines := textmerge.Split(text)
	if len(lines) == 0 {
		return title + " nothing here."
	}
	quoted := title + ":"
	for _, line := range lines[:min(len(lines), most)] {
		quoted += strings.TrimRight("\n  | "+line, " \n")
	}
	if len(lines) > most {
		quoted += fmt.Sprintf("\n  and %d more", len(lines)-most)
	}
	return quoted
}

// Sides shows the lines of a conflict under the titles of both sides. It is "" if there are none.
func (m *Misfit) Sides(ours, theirs string) string {
	if m.Lines == nil {
		return ""
	}
	before := Quote("Before, it had", m.Lines.Base)
	return before + "\n" + Quote(ours, m.Lines.Ours) + "\n" + Quote(theirs, m.Lines.Theirs)
}
