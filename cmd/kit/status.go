package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/plugins/sdk/wording"
)

func (a *app) listCommand() *cobra.Command {
	return define(a, &cobra.Command{
		Use:     "list",
		Short:   "List the installed and the built-in kits",
		Example: "  kit list",
		Args:    cobra.NoArgs,
	}, managed(a, func(_ context.Context, m *ops.Manager, _ []string) (*ops.Listing, error) {
		return m.List()
	}), showListing)
}

func showListing(p *term.Printer, l *ops.Listing) {
	if len(l.Installed) == 0 {
		p.Text("No kit is installed here.")
	}
	showLayer(p, "Installed:", "Active in:", &ops.Layer{Installed: l.Installed, Adapters: l.Adapters})
	showLayer(p, "Personal, in this project:", "Personal, also active in:", l.Personal)
	showLayer(p, "In your user scope:", "Your user scope is active in:", l.User)
	var builtin [][]string
	for _, k := range l.Builtin {
		builtin = append(builtin, []string{k.ID, k.Version, k.Description})
	}
	p.Linef("%s", term.Bold.Of("Built in:"))
	p.Table(builtin)
}

func showLayer(p *term.Printer, kitsTitle, adaptersTitle string, layer *ops.Layer) {
	if layer == nil {
		return
	}
	var rows [][]string
	for _, k := range layer.Installed {
		rows = append(rows, []string{k.ID, k.Version, sourceOf(k)})
	}
	if rows != nil {
		p.Linef("%s", term.Bold.Of(kitsTitle))
		p.Table(rows)
	}
	if len(layer.Adapters) > 0 {
		p.Linef("%s %s", term.Bold.Of(adaptersTitle), strings.Join(layer.Adapters, ", "))
	}
}

func sourceOf(k ops.Listed) string {
	if k.InPlace {
		return "the project's own files, in place"
	}
	if k.Link {
		return k.Source + " (linked)"
	}
	return k.Source
}

func (a *app) statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status [ID]",
		Short: "Show what has drifted",
		Long: "Compare the installed kits with the lock, and the output with what kit wrote.\n" +
			"The exit status is 3 if anything has drifted.",
		Example:           "  kit status\n  kit status builder --format json",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeKits,
	}
	status := func(ctx context.Context, m *ops.Manager, args []string) (*ops.Status, error) {
		status, err := m.Status(ctx, optionalArg(args))
		if err != nil {
			return nil, err
		}
		a.report(status.Diagnostics)
		return status, nil
	}
	all := &recursion[ops.Status]{
		app: a, do: status, show: a.showStatus, empty: ops.NewStatus(),
		nestedIn: func(s *ops.Status) *[]ops.Nested { return &s.Nested },
	}
	return all.define(cmd)
}

func (a *app) showStatus(p *term.Printer, s *ops.Status) {
	if len(s.Kits)+len(s.Adapters) == 0 {
		p.Text(a.inScope("No kit is installed here. Run `kit init`, or `kit install SOURCE`."))
	}
	advice := map[ops.KitState]string{
		ops.Outdated: ": it has changed since it was activated, so run `kit activate`",
		ops.Modified: ": the installed copy differs from the lock. `kit adopt` keeps the edit, " +
			"and `kit install --force` drops it",
		ops.Behind:   ": the lock has another version, so run `kit install`",
		ops.Unusable: ": it is missing or does not load",
	}
	var rows [][]string
	for _, k := range s.Kits {
		standing := string(k.State) + a.inScope(advice[k.State])
		rows = append(rows, []string{k.ID, k.Version, sourceOf(k.Listed), standing})
	}
	p.Table(rows)
	switch {
	case len(s.Drifted) > 0:
		p.Linef("%s", term.Yellow.Of("Drifted:"))
		rows = nil
		for _, o := range s.Drifted {
			rows = append(rows, []string{string(o.State), o.Path, o.Part})
		}
		p.Table(rows)
		p.Text(a.inScope("`kit activate` writes what is missing. `kit activate --diff` shows the edits, " +
			"and `kit adopt` gives them to every client. " +
			"`kit install --force` restores all after a backup."))
	case len(s.Adapters) > 0:
		outputs := wording.Count(s.Outputs, "output")
		p.Linef("Active in %s: %s, none edited or missing.", strings.Join(s.Adapters, ", "), outputs)
	case len(s.Kits) > 0:
		p.Text(a.inScope("No adapter is active. Run `kit activate --adapter NAME`."))
	}
	if len(s.ChangedInputs) > 0 {
		p.Linef("%s %s. %s", term.Yellow.Of("Changed since the last activation:"), strings.Join(s.ChangedInputs, ", "),
			a.inScope("Run `kit activate`."))
	}
	showEditedOriginals(p, s.EditedOriginals)
	for _, missing := range s.Missing {
		p.Linef("%s %s. %s", term.Yellow.Of("Missing:"), missing.Problem, a.inScope(missing.Fix))
	}
	if s.Conflicted {
		p.Text(a.inScope("A file in .kit has a merge conflict. `kit activate` settles it."))
	}
}

func (a *app) explainCommand() *cobra.Command {
	return define(a, &cobra.Command{
		Use:     "explain PATH",
		Short:   "Show where an output came from",
		Example: "  kit explain AGENTS.md\n  kit explain .codex/agents",
		Args:    cobra.ExactArgs(1),
	}, managed(a, func(ctx context.Context, m *ops.Manager, args []string) (*ops.Explanation, error) {
		e, err := m.Explain(ctx, args[0])
		if err != nil {
			return nil, err
		}
		a.report(e.Diagnostics)
		return e, nil
	}), showExplanation)
}

func showExplanation(p *term.Printer, e *ops.Explanation) {
	for _, o := range e.Outputs {
		p.Linef("%s (%s)", term.Bold.Of(strings.TrimSuffix(o.Path+", "+o.Part, ", ")), o.State)
		rows := [][]string{{"for", strings.Join(o.Adapters, ", ")}}
		for i, item := range o.Items {
			if i < len(o.Sources) && o.Sources[i] != "" {
				item += ", in " + o.Sources[i]
			}
			rows = append(rows, []string{"from", item})
		}
		p.Table(rows)
	}
	showLosses(p, e.Losses)
}
