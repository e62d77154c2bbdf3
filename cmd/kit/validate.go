package main

import (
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
	if content != nil && !installed.IsCopy(machine.Abs(dir)) {
		faults.Add(content.CheckEvals()...)
	}
	diags.Add(faults...)
	if diags.HasErrors() {
		return nil, diags
	}
	a.report(append(diags, content.Notes...))
	return content.Summary(), nil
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
