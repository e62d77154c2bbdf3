// Package ask puts questions to the person at the terminal.
//
// It is built on golang.org/x/term, since the packages that draw whole forms cost too much at each start of
// `kit hook`. See docs/performance.md.
package ask

import (
	"cmp"
	"context"
	"io"
	"os"
	"strings"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/diag"
)

var (
	// ErrInterrupted means that the person pressed Ctrl-C or Esc, or that kit was told to stop.
	ErrInterrupted error = diag.Diagnostic{Severity: diag.Error, Summary: "interrupted: nothing was changed"}
	// ErrNoAnswer means that the input ended, or that nothing was chosen.
	ErrNoAnswer error = diag.Diagnostic{Severity: diag.Error, Summary: "there was no answer, and nothing was written"}
)

// Asker puts questions. The zero value asks nobody, and answers each question with its proposal.
// A program uses one Asker for all its questions, since it holds the keys that were typed ahead.
type Asker struct {
	// screen is nil if there is nobody to ask.
	screen *screen
}

// New returns an Asker that reads from in and shows its questions on out. Unless both are terminals, it asks nobody.
func New(in io.Reader, out io.Writer) Asker {
	if !term.IsTerminal(in) || !term.IsTerminal(out) {
		return Asker{}
	}
	return Asker{newScreen(in.(*os.File), out.(*os.File))}
}

// Asks reports whether there is a person to ask.
func (a Asker) Asks() bool { return a.screen != nil }

// Option is one row of a list.
type Option struct {
	// Name is what a question returns for this row, and Label is what people call it, if that differs.
	Name, Label string
	Detail      string
	// Chosen makes the row part of the proposal.
	Chosen bool
}

// One returns the name of one option. It proposes the first that is chosen, or else the first.
func (a Asker) One(ctx context.Context, question string, options []Option) (string, error) {
	names, err := a.choose(ctx, newList(question, options, false))
	if err != nil {
		return "", err
	}
	return names[0], nil
}

// Many returns the names of at least one option, in the order of the list.
func (a Asker) Many(ctx context.Context, question string, options []Option) ([]string, error) {
	return a.choose(ctx, newList(question, options, true))
}

func (a Asker) choose(ctx context.Context, l *list) ([]string, error) {
	var err error
	switch {
	case !a.Asks() || len(l.rows) == 0:
	case a.screen.isPlain:
		err = a.screen.chooseByNumber(ctx, l)
	default:
		err = a.screen.chooseByKeys(ctx, l)
	}
	if err != nil {
		return nil, err
	}
	var names []string
	for _, row := range l.chosen() {
		names = append(names, row.Name)
	}
	if names == nil {
		return nil, ErrNoAnswer
	}
	return names, nil
}

// Line returns what the person types, or the proposal if that is nothing. Tab fills in the proposal, to be edited.
func (a Asker) Line(ctx context.Context, question, proposal string) (string, error) {
	if !a.Asks() {
		return proposal, nil
	}
	prompt := a.screen.heading(question)
	if proposal != "" {
		prompt += a.screen.Sprintf(" %s", term.Faint.Of("["+term.OneLine(proposal)+"]"))
	}
	answer, err := a.screen.readLine(ctx, prompt+": ", proposal)
	if err != nil {
		return "", err
	}
	return cmp.Or(answer, proposal), nil
}

// YesNo asks until the answer is yes, no or empty. An empty answer takes the proposal, and an error comes with no.
func (a Asker) YesNo(ctx context.Context, question string, proposal bool) (bool, error) {
	if !a.Asks() {
		return proposal, nil
	}
	choices := "[y/N]"
	if proposal {
		choices = "[Y/n]"
	}
	prompt := a.screen.heading(question) + a.screen.Sprintf(" %s ", term.Faint.Of(choices))
	for {
		answer, err := a.screen.readLine(ctx, prompt, "")
		if err != nil {
			return false, err
		}
		switch strings.ToLower(answer) {
		case "":
			return proposal, nil
		case "y", "yes":
			return true, nil
		case "n", "no":
			return false, nil
		}
		a.screen.Text("Type y or n.")
	}
}
