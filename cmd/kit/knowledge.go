package main

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/knowledge"
	"github.com/kit/kit/core/knowledge/github"
	"github.com/kit/kit/core/knowledge/markdown"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/shell"
	"github.com/kit/kit/plugins/sdk/wording"
)

// storeFlags choose a store of knowledge.
type storeFlags struct{ provider, vault, repo string }

func (a *app) knowledgeCommand() *cobra.Command {
	var store storeFlags
	cmd := parent(&cobra.Command{
		Use:     "knowledge",
		Short:   "See decisions, notes or issues as a graph, check it, and draft entries",
		Example: "  kit knowledge health\n  kit knowledge graph --vault notes --format mermaid",
	}, a.knowledgeGraphCommand(&store), a.knowledgeHealthCommand(&store), a.knowledgeProposeCommand(&store),
		a.knowledgeQueueCommand(&store))
	flags := cmd.PersistentFlags()
	flags.StringVar(&store.provider, "provider", "", "read the store `NAME`: repository (the default), vault or github")
	flags.StringVar(&store.vault, "vault", "", "read the Markdown notes under `DIR`")
	flags.StringVar(&store.repo, "repo", "", "read the GitHub issues of `OWNER/NAME`")
	return cmd
}

func (f *storeFlags) open(w *workspace.Workspace) (knowledge.Provider, error) {
	name := f.provider
	for implied, value := range map[string]string{markdown.VaultName: f.vault, github.Name: f.repo} {
		if value == "" {
			continue
		}
		if name != "" && name != implied {
			return nil, usageError{diag.Errorf("these flags name two different stores").
				WithFix("Use one of --provider, --vault and --repo.")}
		}
		name = implied
	}
	switch name {
	case "", markdown.RepositoryName:
		return markdown.OpenRepository(w.FS, w.Top), nil
	case github.Name:
		return github.Open(f.repo, w.Top), nil
	case markdown.VaultName:
		if f.vault == "" {
			return markdown.OpenVault(w.FS, w.Top), nil
		}
		dir := w.Machine.Abs(f.vault)
		fsys, err := w.Machine.Open(dir)
		if err != nil {
			return nil, diag.Errorf("cannot open the vault: %v", errors.Unwrap(err)).In(f.vault).
				WithFix("Name a folder that exists.")
		}
		return markdown.OpenVault(fsys, dir), nil
	}
	providers := []string{markdown.RepositoryName, markdown.VaultName, github.Name}
	return nil, usageError{diag.Errorf("there is no provider %q", name).Suggest(name, providers)}
}

// storeWork is what a command does with a store of knowledge.
type storeWork[R any] func(ctx context.Context, store knowledge.Provider, args []string) (*R, error)

// inStore adapts a command's work that needs the store. Ctrl-C ends its context.
func inStore[R any](a *app, flags *storeFlags, do storeWork[R]) work[R] {
	return inWorkspace(a, func(w *workspace.Workspace, args []string) (*R, error) {
		if a.global {
			return nil, usageError{diag.Errorf("your user scope has no store of knowledge").
				WithFix("Leave out --global.")}
		}
		store, err := flags.open(w)
		if err != nil {
			return nil, err
		}
		ctx, stop := interruptible(context.Background())
		defer stop()
		return do(ctx, store, args)
	})
}

func (a *app) knowledgeGraphCommand(flags *storeFlags) *cobra.Command {
	return define(a, &cobra.Command{
		Use:         "graph",
		Short:       "Print the nodes and edges as text, Mermaid or JSON",
		Example:     "  kit knowledge graph --format mermaid\n  kit knowledge graph --provider github",
		Args:        cobra.NoArgs,
		Annotations: map[string]string{moreFormats: "mermaid"},
	}, inStore(a, flags, func(ctx context.Context, store knowledge.Provider, _ []string) (*knowledge.Graph, error) {
		g, err := knowledge.Read(ctx, store)
		if err != nil {
			return nil, err
		}
		a.report(g.Unreadable.AsWarnings())
		return g, nil
	}), func(p *term.Printer, g *knowledge.Graph) {
		if a.format == "mermaid" {
			p.Text(g.Mermaid())
		} else {
			nodes, edges := wording.Count(len(g.Nodes), "node"), wording.Count(len(g.Edges), "edge")
			p.Linef("%s%s, %s (%s).", g.Text(), nodes, edges, g.Provider)
		}
	})
}

func (a *app) knowledgeHealthCommand(flags *storeFlags) *cobra.Command {
	return define(a, &cobra.Command{
		Use:   "health",
		Short: "Find broken links and likely duplicates",
		Long: "Find broken links and unreadable entries, which exit with status 3, " +
			"and likely duplicates, which are warnings.",
		Example: "  kit knowledge health\n  kit knowledge health --vault notes",
		Args:    cobra.NoArgs,
	}, inStore(a, flags, func(ctx context.Context, store knowledge.Provider, _ []string) (*knowledge.Health, error) {
		g, err := knowledge.Read(ctx, store)
		if err != nil {
			return nil, err
		}
		health := g.Health()
		a.report(health.Diagnostics())
		return health, nil
	}), func(p *term.Printer, h *knowledge.Health) {
		found := h.Diagnostics()
		nodes, edges := wording.Count(h.Nodes, "node"), wording.Count(h.Edges, "edge")
		faults := wording.Count(len(found.Only(diag.Error)), "error")
		warnings := wording.Count(len(found.Only(diag.Warning)), "warning")
		p.Linef("Checked %s and %s (%s): %s, %s.", nodes, edges, h.Provider, faults, warnings)
	})
}

func (a *app) knowledgeProposeCommand(flags *storeFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "propose TITLE",
		Short: "Print a draft in the store's own form, and change nothing",
		Example: `  kit knowledge propose "Session storage" --body "Sessions live in the database." ` +
			`--link evidence=docs/design.md`,
		Args: cobra.ExactArgs(1),
	}
	draft := knowledge.Draft{}
	cmd.Flags().StringVar(&draft.Type, "type", "", "draft a node of this `TYPE`, not the store's usual one")
	cmd.Flags().StringVar(&draft.Body, "body", "", "the `TEXT` of the draft")
	bodyFile := cmd.Flags().String("body-file", "", "read the text from `FILE`, or - for standard input")
	links := cmd.Flags().StringArray("link", nil, "link the draft to a node, as `RELATION=ID`")
	cmd.MarkFlagsMutuallyExclusive("body", "body-file")
	propose := func(ctx context.Context, store knowledge.Provider, args []string) (*knowledge.Proposal, error) {
		draft.Title = args[0]
		draft.Date = time.Now().Format(time.DateOnly)
		for _, text := range *links {
			link, err := knowledge.ParseLink(text)
			if err != nil {
				return nil, usageError{err}
			}
			draft.Links = append(draft.Links, link)
		}
		if *bodyFile != "" {
			body, err := a.readText(*bodyFile)
			if err != nil {
				return nil, err
			}
			draft.Body = body
		}
		proposal, err := knowledge.Propose(ctx, store, draft)
		if err == nil && len(proposal.Similar) > 0 {
			a.report(diag.List{diag.Warnf("the draft may duplicate %.500s", strings.Join(proposal.Similar, ", ")).
				WithFix("If it is about the same subject, revise that instead.")})
		}
		return proposal, err
	}
	return define(a, cmd, inStore(a, flags, propose), func(p *term.Printer, r *knowledge.Proposal) {
		p.Text(r.Content)
		notice := term.New(a.stderr)
		switch {
		case r.Command != nil:
			notice.Linef("Nothing was changed. To file this draft, pipe it to: %s", shell.Join(r.Command))
		case r.Append:
			notice.Linef("Nothing was changed. To keep this draft, add it to %s.", r.Path)
		default:
			notice.Linef("Nothing was changed. To keep this draft, save it as %s.", r.Path)
		}
	})
}

// readText reads a file of the user's, or standard input for "-".
func (a *app) readText(name string) (string, error) {
	input := a.stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return "", diag.Errorf("cannot read this file: %v", errors.Unwrap(err)).In(name).
				WithFix("Name a file that exists.")
		}
		defer file.Close()
		input = file
	}
	return knowledge.ReadText(name, input)
}
