package ask

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/plugins/sdk/wording"
)

// list is the state of a question with options. It does no input or output.
type list struct {
	question string
	// rows are the options, each with a label and a detail that are safe to print.
	rows   []*Option
	isMany bool

	filter string
	// shown holds the rows that match the filter. The cursor is on one of them, and the window starts at top.
	shown       []*Option
	cursor, top int
	// filterIsUsed means that a row was ticked, so that the next character starts another filter.
	filterIsUsed bool
	// lacksChoice means that the last key was Enter, and nothing was chosen.
	lacksChoice bool
}

// pageRows is the most rows that are shown at once.
const pageRows = 12

func newList(question string, options []Option, isMany bool) *list {
	l := &list{question: term.OneLine(question), isMany: isMany}
	for _, option := range options {
		option.Label = term.OneLine(cmp.Or(option.Label, option.Name))
		option.Detail = term.OneLine(option.Detail)
		l.rows = append(l.rows, &option)
	}
	l.setFilter("")
	if !isMany && len(l.rows) > 0 {
		l.cursor = max(0, slices.IndexFunc(l.rows, func(row *Option) bool { return row.Chosen }))
		l.chooseOnly(l.rows[l.cursor])
	}
	return l
}

// setFilter shows the rows that hold some text. Those that have it in their name come first.
func (l *list) setFilter(filter string) {
	holds := func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(filter)) }
	var exact, byName, byDetail []*Option
	for _, row := range l.rows {
		switch {
		case strings.EqualFold(row.Name, filter) || strings.EqualFold(row.Label, filter):
			exact = append(exact, row)
		case holds(row.Name) || holds(row.Label):
			byName = append(byName, row)
		case holds(row.Detail):
			byDetail = append(byDetail, row)
		}
	}
	l.filter, l.filterIsUsed = filter, false
	l.shown = slices.Concat(exact, byName, byDetail)
	l.cursor, l.top = 0, 0
}

// press takes a key, and reports whether that has answered the question.
func (l *list) press(k key) (done bool) {
	l.lacksChoice = false
	switch k {
	case keyEnter:
		return l.accept()
	case keyUp:
		l.step(-1)
	case keyDown:
		l.step(1)
	case keyPageUp:
		l.moveTo(l.cursor - pageRows)
	case keyPageDown:
		l.moveTo(l.cursor + pageRows)
	case keyHome:
		l.moveTo(0)
	case keyEnd:
		l.moveTo(len(l.shown))
	case keyBackspace:
		_, size := utf8.DecodeLastRuneInString(l.filter)
		l.setFilter(l.filter[:len(l.filter)-size])
	case keyEraseLine, keyEraseWord:
		l.setFilter("")
	case keySpace, keyTab, keyRight, keyLeft:
		if l.isMany {
			l.tick(k)
		} else {
			l.addToFilter(k)
		}
	default:
		l.addToFilter(k)
	}
	return false
}

// step moves the cursor by one row, and from either end to the other.
func (l *list) step(by int) {
	if count := len(l.shown); count > 0 {
		l.cursor = (l.cursor + by + count) % count
	}
}

func (l *list) moveTo(row int) { l.cursor = max(0, min(row, len(l.shown)-1)) }

func (l *list) addToFilter(k key) {
	character, _ := utf8.DecodeRuneInString(string(k))
	switch {
	case !unicode.IsPrint(character) || character == utf8.RuneError:
	case l.filterIsUsed:
		l.setFilter(string(k))
	default:
		l.setFilter(l.filter + string(k))
	}
}

// tick chooses all that is shown for the right arrow, and none of it for the left. Any other key turns one row over.
func (l *list) tick(k key) {
	for i, row := range l.shown {
		if k == keyRight || k == keyLeft {
			row.Chosen = k == keyRight
		} else if i == l.cursor {
			row.Chosen = !row.Chosen
		}
	}
	l.filterIsUsed = true
}

func (l *list) accept() (done bool) {
	// Who has searched for a row and ticked none means that row.
	meansRow := !l.isMany || l.filter != "" && !l.filterIsUsed && l.chosen() == nil
	if meansRow && len(l.shown) == 0 {
		return false
	}
	if meansRow {
		l.chooseOnly(l.shown[l.cursor])
	}
	l.lacksChoice = l.chosen() == nil
	return !l.lacksChoice
}

func (l *list) chooseOnly(rows ...*Option) {
	for _, row := range l.rows {
		row.Chosen = slices.Contains(rows, row)
	}
}

func (l *list) chosen() (rows []*Option) {
	for _, row := range l.rows {
		if row.Chosen {
			rows = append(rows, row)
		}
	}
	return rows
}

// summary words what is chosen.
func (l *list) summary() string {
	const named = 4
	var labels []string
	for _, row := range l.chosen() {
		labels = append(labels, row.Label)
	}
	if len(labels) > named && len(labels) == len(l.rows) {
		return "all"
	}
	return wording.Some(labels, named)
}
