package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/source/catalog"
	"github.com/kit/kit/plugins/sdk/shell"
	"github.com/kit/kit/plugins/sdk/wording"
)

func (a *app) searchCommand() *cobra.Command {
	var query ops.Query
	var refresh, offline bool
	cmd := &cobra.Command{
		Use:   "search [WORD]...",
		Short: "Search catalogs for kits, plugins, skills and other items",
		Long: `List what has all the words in its name, keywords or description, the best first,
each with the command that installs it. Without words, list all.

The catalogs are the catalog blocks of the project's workspace.hcl and of your own.
Each is kept in the cache, and its repository is asked at most once an hour.`,
		Example:           "  kit search code review\n  kit search pdf --in anthropics/skills\n  kit search --refresh",
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&query.In, "in", nil, "search only this `SOURCE`, or the catalog of this name")
	flags.IntVar(&query.Limit, "limit", 10, "list at most `N` hits, or all for 0")
	flags.BoolVar(&refresh, "refresh", false, "ask each catalog's repository now")
	flags.BoolVar(&offline, "offline", false, "use the cache, and ask no repository")
	cmd.MarkFlagsMutuallyExclusive("refresh", "offline")
	search := func(ctx context.Context, m *ops.Manager, words []string) (*ops.Found, error) {
		if query.Limit < 0 {
			return nil, usageError{diag.Errorf("--limit takes no number below zero").WithFix("For all hits, give 0.")}
		}
		query.Words = words
		if refresh {
			query.Freshness = catalog.Current
		} else if offline {
			query.Freshness = catalog.Offline
		}
		found, err := m.Search(ctx, query)
		if found != nil {
			a.report(found.Diagnostics)
		}
		return found, err
	}
	return define(a, cmd, managed(a, search), func(p *term.Printer, found *ops.Found) {
		if refresh && len(query.Words) == 0 {
			showCatalogs(p, found.Catalogs)
		} else {
			a.showHits(p, found)
		}
	})
}

func showCatalogs(p *term.Printer, catalogs []ops.SearchedCatalog) {
	var rows [][]string
	for _, c := range catalogs {
		at := strings.TrimSpace(fmt.Sprintf("%s %.12s", c.Ref, c.Commit))
		rows = append(rows, []string{c.Name, c.Source, at, countEntries(c.Entries)})
	}
	p.Table(rows)
}

func countEntries(n int) string {
	if n == 1 {
		return "1 entry"
	}
	return fmt.Sprintf("%d entries", n)
}

func (a *app) showHits(p *term.Printer, found *ops.Found) {
	for _, hit := range found.Hits {
		about := string(hit.Kind)
		if hit.Kit != "" {
			about += " in " + hit.Kit
		}
		p.Linef("%s  %s", term.Bold.Of(hit.Name), term.Faint.Of(about))
		if hit.Description != "" {
			p.ClippedTable([][]string{{hit.Description}})
		}
		if hit.Problem != "" {
			p.ClippedReason("It cannot be installed: " + hit.Problem)
			continue
		}
		command := hit.Install
		if a.dest != "" {
			command += " --dest " + shell.Quote(a.dest)
		}
		for _, name := range hit.Variables {
			command += " --var " + shell.Quote(name+"=VALUE")
		}
		p.Linef("  %s", term.Cyan.Of(command))
	}
	var names []string
	for _, c := range found.Catalogs {
		names = append(names, cmp.Or(c.Name, c.Source))
	}
	switch {
	case found.Total > len(found.Hits):
		p.Linef("These are %d of %s. Add a word, or list all with --limit 0.",
			len(found.Hits), wording.Count(found.Total, "hit"))
	case found.Total == 0 && names != nil:
		p.Linef("Nothing in %s has all these words.", strings.Join(names, ", "))
	}
}
