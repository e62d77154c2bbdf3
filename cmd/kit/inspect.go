package main

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/plugins/sdk/wording"
)

func (a *app) inspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect [SOURCE]",
		Short: "Look at a kit before you install it, or at one that is installed",
		Long: `Show a kit's items with their cost in context, all that it can execute, all that
kit and the clients leave out, and the places that deserve a look. SOURCE is
anything that ` + "`kit install`" + ` takes, or the id of an installed kit. It is the
current folder by default. Nothing is installed, and nothing of the kit is run.`,
		Example: `  kit inspect ./my-kit
  kit inspect owner/repo --plugin NAME --adapter claude-code
  kit inspect builder --format json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeSources,
	}
	choice := sourceFlags(cmd)
	adapters := a.adapterFlag(cmd, "show the losses of the adapter `NAME`, not of the workspace's")
	return define(a, cmd, managed(a, func(ctx context.Context, m *ops.Manager, args []string) (*ops.Inspection, error) {
		request, err := choice.request(a.folderArg(args), *adapters)
		if err != nil {
			return nil, err
		}
		inspection, err := m.Inspect(ctx, request)
		if inspection != nil {
			a.report(inspection.Diagnostics)
		}
		return inspection, err
	}), showInspection)
}

func showInspection(p *term.Printer, r *ops.Inspection) {
	for i, k := range append([]ops.InspectedKit{r.InspectedKit}, r.Others...) {
		if i > 0 {
			p.Text("")
		}
		showAbout(p, k)
		showItems(p, k)
		showExecutables(p, k)
		showLeftOut(p, k)
		if len(k.Losses) > 0 {
			p.Text("")
			showAllLosses(p, k.Losses)
		} else if len(r.Adapters) > 0 {
			p.Linef("\nNothing is lost in %s.", strings.Join(r.Adapters, ", "))
		}
		showFindings(p, k)
	}
	if len(r.Adapters) == 0 {
		p.Text("\nTo see what a client cannot express, add --adapter NAME.")
	}
}

func heading(p *term.Printer, title string) { p.Linef("\n%s", term.Bold.Of(title)) }

func showAbout(p *term.Printer, k ops.InspectedKit) {
	p.Linef("%s (%s)", term.Bold.Of(strings.TrimSpace(k.ID+" "+k.Version)), k.Name)
	if k.Description != "" {
		p.Text(k.Description)
	}
	from := "Source: " + k.Source
	if k.Installed {
		from = "Installed here from " + k.Source
	}
	if k.Commit != "" {
		from += " at " + strings.TrimSpace(fmt.Sprintf("%s %.12s", k.Ref, k.Commit))
	}
	p.Text(from)
	p.Linef("Level: %s", k.Level)
	if len(k.Dependencies) > 0 {
		p.Linef("Depends on: %s", strings.Join(k.Dependencies, ", "))
	}
}

func showItems(p *term.Printer, k ops.InspectedKit) {
	count := func(tokens int) string {
		if tokens == 0 {
			return "-"
		}
		return strconv.Itoa(tokens)
	}
	if len(k.Items) > 0 {
		heading(p, "Items, with their tokens in every conversation and when they are used:")
		rows := [][]string{{"", "always", "in use", ""}}
		for _, item := range k.Items {
			address := manifest.Address(item.Kind, item.Name)
			rows = append(rows, []string{address, count(item.Tokens), count(item.TokensInUse), item.Description})
		}
		p.ClippedTable(rows)
		showContext(p, k.Context)
	}
	var rows [][]string
	for _, v := range k.Variables {
		setting := fmt.Sprintf("(default %q)", fmt.Sprint(v.Default))
		if v.Required {
			setting = "(required)"
		}
		rows = append(rows, []string{v.Name, strings.TrimSpace(wording.Shorten(v.Description) + " " + setting)})
	}
	if rows != nil {
		heading(p, "Variables:")
		p.Table(rows)
	}
}

func showExecutables(p *term.Printer, k ops.InspectedKit) {
	if len(k.Executes) > 0 {
		heading(p, "It can run:")
		showActionList(p, k.Executes)
		showEnvironment(p, k.Environment)
	}
	if len(k.Scripts) > 0 {
		heading(p, "Scripts that it holds:")
		p.ClippedTable(scriptRows(k.Scripts))
	}
	if len(k.Executes)+len(k.Scripts) == 0 {
		p.Text("\nIt runs nothing, and holds no script.")
	}
}

// scriptRows has a row for each folder, down to the second level.
func scriptRows(scripts []string) (rows [][]string) {
	var folders []string
	inFolder := map[string][]string{}
	for _, script := range scripts {
		parts := strings.SplitN(script, "/", 3)
		folder := path.Join(parts[:len(parts)-1]...)
		if inFolder[folder] == nil {
			folders = append(folders, folder)
		}
		inFolder[folder] = append(inFolder[folder], parts[len(parts)-1])
	}
	for _, folder := range folders {
		names := inFolder[folder]
		rows = append(rows, []string{path.Clean(folder) + "/", strconv.Itoa(len(names)), strings.Join(names, ", ")})
	}
	return rows
}

func showLeftOut(p *term.Printer, k ops.InspectedKit) {
	if len(k.LeftOut) > 0 {
		heading(p, "Left out because of no_exec:")
		showActionList(p, k.LeftOut)
	}
	if len(k.Withheld)+len(k.Skipped)+len(k.Trimmed) > 0 {
		heading(p, "What kit leaves out:")
		showNotes(p, k.Withheld)
		showNotes(p, k.Skipped)
		showTrimmed(p, k.TrimmedFiles, k.Trimmed)
	}
	if len(k.Notes) > 0 {
		heading(p, "Notes from reading it:")
		showNotes(p, foldLeftOut(k.Notes))
	}
}

// foldLeftOut makes one note of many files that are left out for one reason, as those of an application are.
func foldLeftOut(notes diag.List) (folded diag.List) {
	const many, named = 10, 6
	files := map[string][]string{}
	for _, note := range notes {
		if strings.HasPrefix(note.Summary, "left out:") {
			files[note.Summary] = append(files[note.Summary], note.File)
		}
	}
	for _, note := range notes {
		all := files[note.Summary]
		if len(all) <= many {
			folded.Add(note)
		} else if note.File == all[0] {
			dir, places := placesOf(all)
			summary := fmt.Sprintf("%s, each %s", wording.Count(len(all), "file"), note.Summary)
			folded.Add(diag.Warnf("%s", summary).At(diag.Position{File: dir, Snippet: wording.Some(places, named)}))
		}
	}
	return folded
}

// placesOf returns the folder that has all of some files, and its entries that have them, the fullest first.
func placesOf(files []string) (dir string, places []string) {
	dir = path.Dir(files[0])
	isOutside := func(file string) bool { return !strings.HasPrefix(file, dir+"/") }
	for dir != path.Dir(dir) && slices.ContainsFunc(files, isOutside) {
		dir = path.Dir(dir)
	}
	counts := map[string]int{}
	for _, file := range files {
		counts[strings.SplitAfter(strings.TrimPrefix(file, dir+"/"), "/")[0]]++
	}
	places = slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(places, func(a, b string) int { return counts[b] - counts[a] })
	return dir, places
}

func showTrimmed(p *term.Printer, files int, places []string) {
	const named = 6
	switch {
	case files > 0:
		p.Linef("  %s that no item needs: %s", wording.Count(files, "file"), wording.Some(foldersFirst(places), named))
	case len(places) > 0:
		p.Linef("  Files that no item needs: %s", wording.Some(foldersFirst(places), named))
	}
}

// foldersFirst puts the places nearest to the top first, since they stand for most.
func foldersFirst(places []string) []string {
	depth := func(place string) int { return strings.Count(strings.TrimSuffix(place, "/"), "/") }
	return slices.SortedStableFunc(slices.Values(places), func(a, b string) int { return depth(a) - depth(b) })
}

func showNotes(p *term.Printer, notes diag.List) {
	for _, note := range notes {
		showPlace(p, note.Position, note.Summary)
	}
}

func showFindings(p *term.Printer, k ops.InspectedKit) {
	if len(k.Findings) > 0 {
		p.Linef("\n%s", term.Yellow.Of("Deserves a look:"))
	}
	for _, finding := range k.Findings {
		showPlace(p, finding.Position, finding.Summary)
	}
}

func showPlace(p *term.Printer, at diag.Position, summary string) {
	p.Text("  " + strings.TrimPrefix(at.String()+": "+summary, ": "))
	if at.Snippet != "" {
		p.Linef("    %s", term.Faint.Of(strings.TrimSpace(at.Snippet)))
	}
}

// showAllLosses names every item that a loss concerns.
func showAllLosses(p *term.Printer, losses []ops.Loss) {
	p.Linef("%s", term.Bold.Of(lossesTitle))
	for _, loss := range ops.JoinLosses(losses) {
		var items []string
		for _, item := range loss.Items {
			items = append(items, path.Base(item))
		}
		p.Linef("  %s %s: %s", term.Yellow.Of(loss.Adapter+":"), loss.What, loss.Why)
		p.Linef("    %s", term.Faint.Of(strings.Join(items, ", ")))
	}
}
