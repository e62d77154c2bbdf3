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

// await returns ask's answer, or the zero value if Ctrl-C comes first.
// Ctrl-C ends the context and does not end a read from the terminal, so ask runs in the background.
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
	out := term.New(p.stderr)
	in := bufio.NewReader(p.stdin)
	names := make([]string, len(plugins))
	for i, plugin := range plugins {
		names[i] = plugin.Name
	}
	search := ""
	for {
		showPlugins(out, plugins, search)
		fmt.Fprint(p.stderr, "Which plugins? Type numbers, names or all, or a word to search for: ")
		answer := await(ctx, func() string {
			line, _ := in.ReadString('\n') // the end of input is an empty answer
			return strings.TrimSpace(line)
		})
		if chosen, ok := parseChoice(answer, names); ok {
			return chosen, ctx.Err()
		}
		search = answer
	}
}

// showPlugins lists the plugins whose name or description holds the search text. Each keeps its number.
func showPlugins(out *term.Printer, plugins []packaging.Plugin, search string) {
	var rows [][]string
	for i, plugin := range plugins {
		if strings.Contains(strings.ToLower(plugin.Name+" "+plugin.Description), strings.ToLower(search)) {
			rows = append(rows, []string{strconv.Itoa(i + 1), plugin.Name, plugin.Summary()})
		}
	}
	out.Table(rows)
	if rows == nil {
		out.Linef("No plugin matches %q.", search)
	}
}

// parseChoice returns the plugins that a line chooses. It reports false if a word is no number, name or "all".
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
