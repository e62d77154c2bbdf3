package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/wording"
)

func (a *app) validateCommand() *cobra.Command {
	return define(a, &cobra.Command{
		Use:     "validate [DIR]",
		Short:   "Report every fault of a kit",
		Example: "  kit validate ./my-kit",
		Args:    cobra.MaximumNArgs(1),
	}, a.validate, func(p *term.Printer, s *kit.Summary) {
		p.Linef("%s is valid (%s): %s.", term.Bold.Of(s.ID), s.Level, countItems(s.Items))
	})
}

func (a *app) inspectCommand() *cobra.Command {
	return define(a, &cobra.Command{
		Use:   "inspect [DIR]",
		Short: "Show what a kit holds, and its level",
		Long: "Show what a kit holds, and its level: " +
			"K0 is a valid kit, K1 has items for agents, and K2 has evals too.",
		Example: "  kit inspect ./my-kit",
		Args:    cobra.MaximumNArgs(1),
	}, a.validate, showSummary)
}

// folderArg is the folder that an author's command works on.
func (a *app) folderArg(args []string) string {
	switch {
	case len(args) > 0:
		return args[0]
	case a.dest != "":
		return a.dest
	}
	return "."
}

func (a *app) validate(args []string) (*kit.Summary, error) {
	machine, err := workspace.ThisMachine()
	if err != nil {
		return nil, err
	}
	dir := a.folderArg(args)
	files, diags := installed.Scan(machine, machine.Abs(dir), filepath.ToSlash(filepath.Clean(dir)))
	if files == nil {
		return nil, diags
	}
	content, faults := kit.Validate(files)
	if content != nil {
		faults.Add(installed.CheckFlowDependencies(machine, content, machine.Abs(dir))...)
	}
	diags.Add(faults...)
	if diags.HasErrors() {
		return nil, diags
	}
	a.report(append(diags, content.Notes...))
	return content.Summary(), nil
}

func showSummary(p *term.Printer, s *kit.Summary) {
	p.Linef("%s (%s)", term.Bold.Of(strings.TrimSpace(s.ID+" "+s.Version)), s.Name)
	if s.Description != "" {
		p.Text(s.Description)
	}
	p.Linef("Level: %s", s.Level)
	if len(s.Dependencies) > 0 {
		p.Linef("Depends on: %s", strings.Join(s.Dependencies, ", "))
	}
	var rows [][]string
	for _, item := range s.Items {
		rows = append(rows, []string{string(item.Kind), item.Name, wording.Shorten(item.Description)})
	}
	for _, v := range s.Variables {
		setting := fmt.Sprintf("(default %q)", fmt.Sprint(v.Default))
		if v.Required {
			setting = "(required)"
		}
		about := strings.TrimSpace(wording.Shorten(v.Description) + " " + setting)
		rows = append(rows, []string{"variable", v.Name, about})
	}
	p.Table(rows)
}

// countItems says how many of each kind there are: "3 skills, 1 agent".
func countItems(items []kit.ItemSummary) string {
	var kinds []sdk.Kind
	counts := map[sdk.Kind]int{}
	for _, item := range items {
		counts[item.Kind]++
		if !slices.Contains(kinds, item.Kind) {
			kinds = append(kinds, item.Kind)
		}
	}
	if len(kinds) == 0 {
		return "no items"
	}
	var words []string
	for _, kind := range kinds {
		words = append(words, wording.Count(counts[kind], manifest.KindOf(kind).Noun))
	}
	return strings.Join(words, ", ")
}
