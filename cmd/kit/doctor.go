package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/ops"
)

func (a *app) doctorCommand() *cobra.Command {
	return define(a, &cobra.Command{
		Use:   "doctor",
		Short: "Show what would stop a client from loading the output",
		Long: "Show what would stop each active client from loading the output, with the fix.\n" +
			"The exit status is 3 if some of it would not load.",
		Example: "  kit doctor",
		Args:    cobra.NoArgs,
	}, managed(a, func(ctx context.Context, m *ops.Manager, _ []string) (*ops.Checkup, error) {
		checkup, err := m.Doctor(ctx)
		if err != nil {
			return nil, err
		}
		return checkup, nil
	}), a.showCheckup)
}

func (a *app) showCheckup(p *term.Printer, c *ops.Checkup) {
	for _, f := range c.Findings {
		label := term.Yellow.Of("note:")
		if f.Blocking {
			label = term.Red.Of("blocked:")
		}
		p.Linef("%s %s", label, f.Problem)
		p.Linef("  %s %s", term.Cyan.Of("fix:"), a.inScope(f.Fix))
	}
	if len(c.Enforcement) > 0 {
		p.Linef("%s", term.Bold.Of("Permissions:"))
		for _, e := range c.Enforcement {
			p.Linef("  %s: %s", e.Adapter, e.By)
			for _, gap := range e.Gaps {
				p.Linef("    not enforced: %s", gap)
			}
		}
		p.Linef("  In every client: %s", ops.PastEveryMatcher)
	}
	if !c.Refused() {
		p.Linef("%s nothing stops %s from loading the output.", term.Green.Of("Ready:"), strings.Join(c.Adapters, ", "))
	}
}
