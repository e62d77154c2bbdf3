package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/trim"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/plugins/sdk/wording"
)

func (a *app) showReport(p *term.Printer, r *ops.Report) { a.printReport(p, r, a.isBrief(r)) }

func (a *app) printReport(p *term.Printer, r *ops.Report, brief bool) {
	if brief && len(r.Kits) > namesInLine {
		showKitsTogether(p, r.Kits)
	} else {
		for _, k := range r.Kits {
			showKitChange(p, k, r.DryRun, brief)
		}
	}
	if brief {
		showReadingInBrief(p, r)
		// The full report has it among the gates.
		if i := slices.IndexFunc(r.Kits, func(k ops.KitChange) bool { return k.TestCommand != "" }); i >= 0 {
			p.Linef("Flows run the tests with `%s`.", r.Kits[i].TestCommand)
		}
	}
	showOwnChanges(p, r)
	showSharing(p, r)
	if r.Diff != "" {
		p.Text(r.Diff)
	} else if r.DryRun {
		for _, f := range r.Files {
			if f.Action != plan.Unchanged && f.Action != plan.Yours {
				p.Linef("  %-7s %s", f.Action, f.Path)
			}
		}
	}
	a.showOutput(p, r)
	if r.PersonalChanged {
		p.Text("Your personal layer was brought up to date too.")
	}
	showSubfolderGuards(p, r)
	showOriginals(p, r)
	a.showNewer(p, r.Newer)
	if r.Backup != "" {
		p.Linef("What was replaced is backed up in %s", term.Bold.Of(r.Backup))
	}
	a.showNewLosses(p, r, brief)
	if brief {
		p.Linef("This is in brief. %s has the detail.", a.inspectHint(kitsWithDetail(r)))
	}
	for _, note := range r.Notes {
		if r.Count(plan.Create)+r.Count(plan.Remove) > 0 && !isOwnChange(r) {
			p.Text(note)
		}
	}
	if !r.DryRun && r.Count(plan.Create) > 0 && !isOwnChange(r) {
		showNext(p, r, brief)
	}
}

func showSubfolderGuards(p *term.Printer, r *ops.Report) {
	added, removed := "Added", "Removed"
	if r.DryRun {
		added, removed = "Would add", "Would remove"
	}
	for _, file := range r.SubfolderGuards {
		p.Linef("%s kit's hook to %s.", added, file)
	}
	if r.SubfolderGuards != nil {
		p.Text("That hook runs a project's guards when the client is started in a subfolder. " +
			"`guard_subfolders = false` in your user scope's workspace.hcl takes it out.")
	}
	for _, file := range r.SubfolderGuardsRemoved {
		p.Linef("%s the hook for subfolders from %s, since guard_subfolders is false.", removed, file)
	}
}

// showNewLosses lists the losses that no earlier command has, and counts the others.
func (a *app) showNewLosses(p *term.Printer, r *ops.Report, brief bool) {
	if brief {
		showLossesInBrief(p, r.NewLosses)
	} else {
		showLosses(p, r.NewLosses)
	}
	if old := r.OldLosses(); len(old) > 0 {
		count := wording.Count(len(ops.JoinLosses(old)), "loss")
		p.Linef("As before: %s, which %s lists.", count, a.inspectHint(ops.KitsWith(old)))
	}
}

func showNext(p *term.Printer, r *ops.Report, brief bool) {
	var next [][]string
	for _, adapter := range r.Adapters {
		if adapter.Usage != "" && !adapter.Failed {
			next = append(next, []string{adapter.Client, adapter.Usage})
		}
	}
	if len(next) == 0 {
		return
	}
	if brief {
		p.Text("Next, run `kit doctor`. Then try, in a new conversation:")
		p.ClippedTable(joinUsage(next))
	} else {
		p.Text("Next, run `kit doctor` to see what each client still needs. Then try, in a new conversation:")
		p.Table(next)
	}
}

func showKitChange(p *term.Printer, k ops.KitChange, dryRun, brief bool) {
	name := term.Bold.Of(strings.TrimSpace(k.ID + " " + k.Version))
	verb := verbOf(k.Action)
	if dryRun {
		verb = "Would be " + string(k.Action) + ":"
	}
	switch k.Action {
	case ops.Unchanged:
		p.Linef("%s is already installed.", name)
	case ops.Removed:
		p.Linef("%s %s.", verb, name)
	default:
		from := "from " + k.Source
		if k.Source == k.ID {
			from = "(built in)"
		}
		if k.InPlace {
			showInPlace(p, k)
		} else {
			p.Linef("%s %s %s: %s.", verb, name, from, countItems(k.Items))
		}
		showRevision(p, k)
		if brief {
			showSizeInBrief(p, k)
		} else {
			showContext(p, k.Context)
		}
		if k.TrimmedFiles > 0 {
			p.Linef("  The copy lacks %s that no item needs. --whole takes them too.",
				wording.Count(k.TrimmedFiles, "file"))
		}
		if k.Large != nil {
			p.Linef("  The copy is large: %s.", describeSize(k.Large))
		}
		showWithheld(p, k.Withheld)
		showKitActions(p, "It can run:", k.Executes, brief)
		showEnvironment(p, k.Environment)
		showKitActions(p, "Left out because of --no-exec:", k.LeftOut, brief)
		showFindingsInBrief(p, k.Findings)
	}
}

const namesInLine = 3

func verbOf(action ops.KitAction) string {
	return strings.ToUpper(string(action[:1])) + string(action[1:])
}

func showWithheld(p *term.Printer, addresses []string) {
	if len(addresses) > 0 {
		p.Linef("  %s %s.", term.Yellow.Of("Withheld for hidden text:"), wording.Some(addresses, namesInLine))
	}
}

func describeSize(size *trim.Size) string {
	text := fmt.Sprintf("%s, %.1f MB", wording.Count(size.Files, "file"), float64(size.Bytes)/(1<<20))
	if size.KeptFor != "" {
		text += ". The largest part is kept for " + size.KeptFor
	}
	return text
}

func showEnvironment(p *term.Printer, names []string) {
	if len(names) > 0 {
		p.Linef("  Its servers need these variables: %s.", strings.Join(names, ", "))
	}
}

func showKitActions(p *term.Printer, title string, actions []kit.Action, brief bool) {
	if len(actions) == 0 {
		return
	}
	if brief {
		p.Linef("%s %s.", title, countActions(actions))
		return
	}
	var rows [][]string
	for _, action := range actions {
		rows = append(rows, []string{action.Name, action.Shown})
	}
	p.Text(title)
	p.Table(rows)
}

func (a *app) showOutput(p *term.Printer, r *ops.Report) {
	var counts, names []string
	for _, row := range []struct {
		action        plan.Action
		done, pending string
	}{
		{plan.Create, "created", "to create"},
		{plan.Update, "updated", "to update"},
		{plan.Remove, "removed", "to remove"},
		{plan.Repair, "repaired", "to repair"},
		{plan.Edited, "edited by hand", "edited by hand"},
		{plan.Held, "held back", "held back"},
	} {
		if n := r.Count(row.action); n > 0 && r.DryRun {
			counts = append(counts, wording.Count(n, "file")+" "+row.pending)
		} else if n > 0 {
			counts = append(counts, wording.Count(n, "file")+" "+row.done)
		}
	}
	for _, adapter := range r.Adapters {
		if !adapter.Failed {
			names = append(names, adapter.Name)
		}
	}
	clients, tally := strings.Join(names, ", "), strings.Join(counts, ", ")
	switch {
	case r.DryRun && r.Changed && len(r.Kits) == 0 && !isOwnChange(r):
		pending := cmp.Or(tally, "kit's own records need updating")
		p.Linef("%s %s. Nothing was written.", term.Yellow.Of("Out of date:"), pending)
	case len(names) > 0 && tally == "":
		p.Linef("%s %s (%s).", term.Green.Of("Up to date:"), clients, wording.Count(len(r.Files), "file"))
	case len(names) > 0 && !r.DryRun:
		p.Linef("%s %s: %s.", term.Green.Of("Activated"), clients, tally)
	case tally != "" && (r.DryRun || len(r.Adapters) > 0):
		p.Linef("Output: %s.", tally)
	case tally != "":
		p.Linef("%s %s.", term.Green.Of("Deactivated:"), tally)
	case len(r.Adapters) > 0:
		// Every adapter failed, and the diagnostics say why.
	case r.Added != "" || slices.ContainsFunc(r.Kits, func(k ops.KitChange) bool { return k.Action != ops.Removed }):
		p.Text(a.inScope("Next: `kit activate --adapter NAME` (`kit adapter list` shows the names)."))
	case len(r.Kits)+len(r.Adopted) == 0:
		p.Text("Nothing to do.")
	}
}

const lossesTitle = "What the clients cannot express:"

func showLosses(p *term.Printer, losses []ops.Loss) {
	if len(losses) > 0 {
		p.Text(lossesTitle)
	}
	for _, loss := range ops.JoinLosses(losses) {
		items := term.Faint.Of(fmt.Sprintf("(%s)", loss.Concerns()))
		p.Linef("  %s %s: %s %s", term.Yellow.Of(loss.Adapter+":"), loss.What, loss.Why, items)
	}
}
