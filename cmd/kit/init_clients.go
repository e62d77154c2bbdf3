package main

import (
	"context"
	"slices"

	"github.com/kit/kit/cmd/kit/internal/ask"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/plugins/codex"
	"github.com/kit/kit/plugins/sdk"
)

// askClients returns the adapters that a person chooses. Those that were found come first, and are the proposal.
func askClients(ctx context.Context, m *ops.Manager, asker ask.Asker, found []string) ([]string, error) {
	proposal := found
	if len(found) == 0 {
		proposal = []string{codex.Name}
	}
	if !asker.Asks() {
		return proposal, nil
	}
	var proposed, others []ask.Option
	for _, name := range m.Adapters.Names() {
		about, err := m.Adapters.Describe(ctx, name)
		if err != nil || m.Workspace.Scope == sdk.ScopeUser && len(about.Roots) == 0 {
			continue // The search for clients has warned of an adapter that does not start.
		}
		option := ask.Option{Name: name, Label: about.Client, Detail: name, Chosen: slices.Contains(proposal, name)}
		if slices.Contains(found, name) {
			option.Detail += " (found)"
		}
		if option.Chosen {
			proposed = append(proposed, option)
		} else {
			others = append(others, option)
		}
	}
	return asker.Many(ctx, "Which AI coding tools do you use?", slices.Concat(proposed, others))
}
