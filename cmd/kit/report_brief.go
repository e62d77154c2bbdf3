package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/audit"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/plugins/sdk/wording"
)

// A long report is given in brief, and `kit inspect` has the rest.

const screenLines = 24

// roomFor returns the lines that a report may fill. Where there are few items, each line counts for more.
func roomFor(r *ops.Report) int {
	const manyItems = 20
	installed, withLoss := 0, map[string]bool{}
	for _, k := range r.Kits {
		installed += len(k.Items)
	}
	for _, loss := range r.NewLosses {
		for _, item := range loss.Items {
			withLoss[item] = true
		}
	}
	if max(installed, len(withLoss)) < manyItems {
		return 2 * screenLines
	}
	return screenLines
}

// isBrief reports whether to give a report in brief. A preview is asked for to see the detail.
func (a *app) isBrief(r *ops.Report) bool {
	if a.format == "json" || r.DryRun {
		return false
	}
	out := term.New(a.stdout)
	full := out.Measure(func(p *term.Printer) {
		p.Diagnostics(packaging.Compact(r.Reading))
		a.printReport(p, r, false)
	})
	warnings := out.Measure(func(p *term.Printer) { p.Diagnostics(r.Diagnostics) })
	return full+warnings > roomFor(r) && full > out.Measure(func(p *term.Printer) { a.printReport(p, r, true) })
}

// reportWarnings notes a report's diagnostics. A brief report has those of reading the kits among its own lines.
func (a *app) reportWarnings(r *ops.Report) {
	a.report(r.Diagnostics)
	if a.format == "json" {
		a.report(r.Reading)
	} else if !a.isBrief(r) {
		a.report(packaging.Compact(r.Reading))
	}
}

// showSizeInBrief has one line for what a kit costs in context.
func showSizeInBrief(p *term.Printer, k ops.KitChange) {
	tokens := wording.Count(k.Context.Tokens(), "token")
	if k.Context.IsTooLarge() {
		p.Linef("  About %s in every conversation: %s.", tokens, term.Yellow.Of("more than some clients load"))
	} else if k.Context.Tokens() > 0 {
		p.Linef("  About %s in every conversation.", tokens)
	}
}

// countActions words actions by their kinds: "2 hooks, 1 MCP server".
func countActions(actions []kit.Action) string {
	nouns := map[string]string{
		"hook": "hook", "mcp": "MCP server", "gate": "gate", "shell": "inline command", "tools": "tool approval",
		"settings": "client setting", "generate": "generator", "adapter": "adapter",
	}
	var kinds, words []string
	counts := map[string]int{}
	for _, action := range actions {
		if counts[action.Kind] == 0 {
			kinds = append(kinds, action.Kind)
		}
		counts[action.Kind]++
	}
	for _, kind := range kinds {
		words = append(words, wording.Count(counts[kind], cmp.Or(nouns[kind], kind)))
	}
	return strings.Join(words, ", ")
}

// showKitsTogether words the changes of many kits in a few lines.
func showKitsTogether(p *term.Printer, kits []ops.KitChange) {
	const named = 6
	var all ops.KitChange
	var tokens int
	var large []string
	for _, action := range []ops.KitAction{ops.Installed, ops.Updated, ops.Restored, ops.Removed, ops.Unchanged} {
		var ids []string
		for _, k := range kits {
			if k.Action == action {
				ids = append(ids, k.ID)
			}
		}
		if ids != nil {
			p.Linef("%s %s: %s.", verbOf(action), wording.Count(len(ids), "kit"), wording.Some(ids, named))
		}
	}
	for _, k := range kits {
		if k.Action == ops.Removed || k.Action == ops.Unchanged {
			continue
		}
		tokens += k.Context.Tokens()
		all.Items, all.Findings = append(all.Items, k.Items...), append(all.Findings, k.Findings...)
		all.Executes, all.LeftOut = append(all.Executes, k.Executes...), append(all.LeftOut, k.LeftOut...)
		for _, address := range k.Withheld {
			all.Withheld = append(all.Withheld, k.ID+"/"+address)
		}
		if len(k.Environment) > 0 {
			all.Environment = append(all.Environment, strings.Join(k.Environment, ", ")+" ("+k.ID+")")
		}
		if k.Large != nil {
			large = append(large, k.ID+": "+describeSize(k.Large))
		}
	}
	if len(all.Items) > 0 {
		p.Linef("  They have %s.", countItems(all.Items))
		p.Linef("  About %s in every conversation.", wording.Count(tokens, "token"))
	}
	showWithheld(p, all.Withheld)
	showKitActions(p, "They can run:", all.Executes, true)
	if len(all.Environment) > 0 {
		p.Linef("  Their servers need these variables: %s.", strings.Join(all.Environment, "; "))
	}
	showKitActions(p, "Left out because of --no-exec:", all.LeftOut, true)
	showFirst(p, "Large copies:", large, 2)
	showFindingsInBrief(p, all.Findings)
}

// showFindingsInBrief has a line for each kind of finding.
func showFindingsInBrief(p *term.Printer, findings []audit.Finding) {
	var kinds []audit.Kind
	byKind := map[audit.Kind][]audit.Finding{}
	for _, f := range findings {
		if byKind[f.Kind] == nil {
			kinds = append(kinds, f.Kind)
		}
		byKind[f.Kind] = append(byKind[f.Kind], f)
	}
	if kinds != nil {
		p.Linef("%s", term.Yellow.Of("Deserves a look:"))
	}
	for _, kind := range kinds {
		first, more := byKind[kind][0], ""
		if others := len(byKind[kind]) - 1; others > 0 {
			more = fmt.Sprintf(", and %d more like it", others)
		}
		p.Linef("  %s: %s%s", first.String(), first.Summary, more)
	}
}

func showReadingInBrief(p *term.Printer, r *ops.Report) {
	const shown = 4
	showFirst(p, "What kit left out or changed:", ops.RankNotes(r.Reading), shown)
}

func showLossesInBrief(p *term.Printer, losses []ops.Loss) {
	var rows []string
	for _, loss := range ops.RankLosses(losses) {
		items := wording.Count(len(loss.Items), "item")
		if len(loss.Items) == 1 {
			items = loss.Items[0]
		}
		rows = append(rows, fmt.Sprintf("%s (%s): %s", loss.What, items, loss.Adapter))
	}
	const shown = 3
	showFirst(p, lossesTitle, rows, shown)
}

// showFirst prints the first few rows under a title, each on one line, and counts them all.
func showFirst(p *term.Printer, title string, rows []string, shown int) {
	if len(rows) == 0 {
		return
	}
	if len(rows) > shown {
		title = fmt.Sprintf("%s (%d of %d):", strings.TrimSuffix(title, ":"), shown, len(rows))
		rows = rows[:shown]
	}
	p.Text(title)
	for _, row := range rows {
		p.ClippedReason(row)
	}
}

// inspectHint returns the command that shows the detail of some kits.
func (a *app) inspectHint(ids []string) string {
	id := "ID"
	if len(ids) == 1 {
		id = ids[0]
	}
	return a.inScope("`kit inspect " + id + "`")
}

// kitsWithDetail lists the kits of which a brief report leaves something out.
func kitsWithDetail(r *ops.Report) []string {
	ids := ops.KitsWith(r.Losses)
	for _, k := range r.Kits {
		if k.Action != ops.Unchanged && k.Action != ops.Removed && !slices.Contains(ids, k.ID) {
			ids = append(ids, k.ID)
		}
	}
	return ids
}

// joinUsage makes one row of the clients in which the same is typed.
func joinUsage(rows [][]string) (joined [][]string) {
	var clients [][]string
	for _, row := range rows {
		at := slices.IndexFunc(joined, func(other []string) bool { return other[0] == row[1] })
		if at < 0 {
			at = len(joined)
			joined, clients = append(joined, []string{row[1], ""}), append(clients, nil)
		}
		clients[at] = append(clients[at], row[0])
		joined[at][1] = "in " + strings.Join(clients[at], ", ")
	}
	return joined
}
