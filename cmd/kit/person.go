package main

import (
	"bufio"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/state/consent"
)

// person puts an install's questions to the user at the terminal.
type person struct{ *app }

// await returns the zero value if Ctrl-C comes before the answer.
func await[T any](ctx context.Context, ask func() T) (answer T) {
	answers := make(chan T, 1)
	go func() { answers <- ask() }()
	select {
	case answer = <-answers:
	case <-ctx.Done():
	}
	return answer
}

func (p person) Consent(ctx context.Context, kits []consent.Kit) bool {
	showActions(term.New(p.stderr), "%s asks to run:", kits)
	return await(ctx, func() bool { return p.confirm("Accept?") })
}

func (p person) Pick(ctx context.Context, plugins []packaging.Plugin) ([]string, error) {
	out, in := term.New(p.stderr), bufio.NewReader(p.stdin)
	names := make([]string, len(plugins))
	for i, plugin := range plugins {
		names[i] = plugin.Name
	}
	for filter := ""; ; {
		var rows [][]string
		for i, plugin := range plugins {
			if strings.Contains(strings.ToLower(plugin.Name+" "+plugin.Description), strings.ToLower(filter)) {
				rows = append(rows, []string{strconv.Itoa(i + 1), plugin.Name, plugin.Summary()})
			}
		}
		if out.Table(rows); rows == nil {
			out.Linef("No plugin matches %q.", filter)
		}
		fmt.Fprint(p.stderr, "Which plugins? Type numbers, names or all, or a word to search for: ")
		filter = await(ctx, func() string { line, _ := in.ReadString('\n'); return strings.TrimSpace(line) })
		if chosen, ok := parseChoice(filter, names); ok {
			return chosen, ctx.Err()
		}
	}
}

// parseChoice reports false if any word is not a choice.
func parseChoice(line string, names []string) (chosen []string, ok bool) {
	for _, word := range strings.Fields(strings.ReplaceAll(line, ",", " ")) {
		if number, _ := strconv.Atoi(word); number >= 1 && number <= len(names) {
			word = names[number-1]
		} else if word != "all" && !slices.Contains(names, word) {
			return nil, false
		}
		chosen = append(chosen, word)
	}
	return chosen, true
}
