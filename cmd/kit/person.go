package main

import (
	"context"
	"errors"

	"github.com/kit/kit/cmd/kit/internal/ask"
	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/state/consent"
)

// asker returns the one asker of this run. With no person at a terminal, it takes each proposal.
func (a *app) asker() ask.Asker {
	if !a.questions.Asks() && a.interactive() {
		a.questions = ask.New(a.stdin, a.stderr)
	}
	return a.questions
}

// person puts an install's questions to the user at the terminal.
type person struct {
	*app
	// interrupt ends the command's context. During a question Ctrl-C is a key, and sends no signal.
	interrupt func()
}

func (p person) Consent(ctx context.Context, kits []consent.Kit) bool {
	showActions(term.New(p.stderr), "%s asks to run:", kits)
	accepted, err := p.asker().YesNo(ctx, "Accept?", false)
	if errors.Is(err, ask.ErrInterrupted) {
		p.interrupt()
	}
	return accepted
}

func (p person) Pick(ctx context.Context, noun string, offers []resolve.Option) ([]string, error) {
	var options []ask.Option
	for _, offer := range offers {
		options = append(options, ask.Option{Name: offer.Name, Detail: offer.Description})
	}
	names, err := p.asker().Many(ctx, "Which "+noun+"s?", options)
	if errors.Is(err, ask.ErrNoAnswer) {
		return nil, nil
	}
	if len(names) == len(offers) {
		// This leaves out a plugin that cannot be installed, and each second name of one.
		return []string{"all"}, err
	}
	return names, err
}
