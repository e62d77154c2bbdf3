package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/ops"
)

func (a *app) adoptCommand() *cobra.Command {
	var options ops.Options
	cmd := &cobra.Command{
		Use:   "adopt [PATH]...",
		Short: "Keep hand edits of kit's files, for every client",
		Long: `Keep the edits that were made in kit's output or in an installed copy, under the
named paths or everywhere. An edit goes back into a linked kit's own files. For
any other kit it becomes a patch in .kit/patches, which outlasts an update.`,
		Example: "  kit adopt --diff\n  kit adopt .claude/skills/review",
	}
	adopt := func(ctx context.Context, m *ops.Manager, args []string) (*ops.Report, error) {
		report, err := m.Adopt(ctx, args, options)
		if err == nil && report.Adopted == nil {
			m.Notify("Nothing was edited.")
		}
		return report, err
	}
	return a.changing(cmd, &options, adopt)
}

// isOwnChange reports whether a command has added an item or kept an edit. Its user needs no word on the setup.
func isOwnChange(r *ops.Report) bool { return r.Added != "" || r.Adopted != nil }

// showOwnChanges says which of the user's own files have taken an item or an edit.
func showOwnChanges(p *term.Printer, r *ops.Report) {
	added, kept := "Added to %s.", "Kept the edit of %s in %s."
	if r.DryRun {
		added, kept = "Would add to %s.", "Would keep the edit of %s in %s."
	}
	if r.Added != "" {
		p.Linef(added, term.Bold.Of(r.Added))
	}
	for _, edit := range r.Adopted {
		p.Linef(kept, edit.Path, term.Bold.Of(edit.In))
	}
}
