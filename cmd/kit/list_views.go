package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/plugins/sdk/shell"
	"github.com/kit/kit/plugins/sdk/wording"
)

// withListViews gives `kit list` the flags that show something else in place of the list.
func (a *app) withListViews(cmd *cobra.Command) *cobra.Command {
	var outdated, costs, isComplete bool
	cmd.Flags().BoolVar(&outdated, "outdated", false, "show the newer versions, and exit 3 if there are any")
	cmd.Flags().BoolVar(&costs, "context", false, "show what each item costs in every conversation")
	cmd.MarkFlagsMutuallyExclusive("outdated", "context")
	cmd.Example += "\n  kit list --outdated\n  kit list --context"
	plain := cmd.Run
	view := define(a, cmd, managed(a, func(ctx context.Context, m *ops.Manager, _ []string) (*ops.Listing, error) {
		listing, err := m.List()
		if err != nil {
			return nil, err
		}
		if outdated {
			listing.Outdated, err = m.Outdated(ctx)
		} else {
			listing.Context, err = m.ContextCosts(ctx)
			a.report(listing.Context.Diagnostics)
		}
		isComplete = err == nil
		return listing, err
	}), func(p *term.Printer, l *ops.Listing) {
		switch {
		case len(l.Outdated) > 0:
			a.showOutdated(p, l.Outdated)
		case !isComplete:
		case len(l.Installed) == 0:
			p.Text("No kit is installed here.")
		case outdated:
			p.Text("No kit is outdated.")
		default:
			showContextCosts(p, l.Context)
		}
	}).Run
	cmd.Run = func(cmd *cobra.Command, args []string) {
		if outdated || costs {
			view(cmd, args)
		} else {
			plain(cmd, args)
		}
	}
	return cmd
}

func (a *app) showOutdated(p *term.Printer, kits []ops.OutdatedKit) {
	rows := [][]string{{"Kit", "Asks for", "Installed", "Update", "Latest"}}
	canUpdate := false
	for _, k := range kits {
		installed, update := nameRevision(&k.Installed), nameRevision(k.Update)
		switch {
		case k.Moved && k.Installed.Commit != "" && k.Update.Commit != "":
			installed = fmt.Sprintf("%.7s", k.Installed.Commit)
			update = fmt.Sprintf("%.7s (%s has moved)", k.Update.Commit, cmp.Or(k.Update.Ref, "the branch"))
		case k.Moved:
			update = strings.TrimSpace(k.Update.Version + " (its files have changed)")
		}
		rows = append(rows, []string{k.ID, cmp.Or(k.Range, k.Ref, "-"), installed, update, nameRevision(k.Latest)})
		canUpdate = canUpdate || k.Update != nil
	}
	p.Table(rows)
	if canUpdate {
		p.Text(a.inScope("`kit update` takes what is under Update."))
	}
	a.showNewer(p, kits)
}

func nameRevision(r *ops.Revision) string {
	if r == nil {
		return "-"
	}
	return cmp.Or(r.Ref, r.Version, fmt.Sprintf("%.7s", r.Commit), "-")
}

// showNewer says how to get each release that an update may not take.
func (a *app) showNewer(p *term.Printer, kits []ops.OutdatedKit) {
	for _, k := range kits {
		if k.Latest == nil {
			continue
		}
		release := k.ID + " " + k.Latest.Version
		if k.HeldBy != nil {
			p.Linef("%s is outside the range that %s asks for.", release, strings.Join(k.HeldBy, " and "))
			continue
		}
		why, flag := "is newer than the tag that is asked for", "--ref "+shell.Quote(k.Latest.Ref)
		if k.Range != "" {
			why, flag = "is outside the range "+k.Range, "--version "+shell.Quote("^"+k.Latest.Version)
		}
		p.Text(a.inScope(fmt.Sprintf("%s %s. Take it with `kit install %s %s`.", release, why, k.ID, flag)))
	}
}

func showContextCosts(p *term.Printer, costs *ops.ContextCosts) {
	var items, clients [][]string
	for _, item := range costs.Items {
		if item.Tokens > 0 {
			address := manifest.Address(item.Kind, item.Name)
			tokens := fmt.Sprintf("%6d", item.Tokens)
			items = append(items, []string{tokens, address, item.Kit, whereCostly(item, costs)})
		}
	}
	if items != nil {
		p.Linef("%s", term.Bold.Of("In every conversation, in tokens of four characters:"))
		p.Table(items)
	}
	if free := len(costs.Items) - len(items); free > 0 {
		p.Linef("Loaded only when used: %s.", wording.Count(free, "item"))
	}
	for _, c := range costs.Clients {
		parts := fmt.Sprintf("%d characters of rules, %d of descriptions", c.Rules, c.Descriptions)
		clients = append(clients, []string{fmt.Sprintf("%6d", c.Tokens), c.Adapter, parts})
	}
	if clients == nil {
		p.Text("No adapter is active, so there is no total.")
	} else {
		p.Linef("%s", term.Bold.Of("Total for each client:"))
		p.Table(clients)
	}
	if len(costs.Servers) > 0 {
		p.Linef("Not counted: the tools of the MCP servers, %s.", wording.Some(costs.Servers, namesInLine))
	}
}

// whereCostly names the clients in which an item has its highest cost, or the others if those are fewer.
func whereCostly(item ops.ItemCost, costs *ops.ContextCosts) string {
	var dearest, others []string
	for _, c := range costs.Clients {
		if item.ByAdapter[c.Adapter] == item.Tokens {
			dearest = append(dearest, c.Adapter)
		} else {
			others = append(others, c.Adapter)
		}
	}
	switch {
	case others == nil:
		return ""
	case len(dearest) <= len(others):
		return "in " + wording.Some(dearest, namesInLine)
	}
	return "less or nothing in " + wording.Some(others, namesInLine)
}
