// Package github reads a repository's issues as a store of knowledge, through the gh program.
package github

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/proc"
	"github.com/kit/kit/core/knowledge"
)

// Name is the provider's name.
const Name = "github"

const (
	timeout = 10 * time.Minute
	// statusSignedOut is gh's exit status when it has no account.
	statusSignedOut = 4
)

// Runner runs a command as [proc.Run] does.
type Runner func(context.Context, proc.Command) (proc.Result, error)

// Issues is a repository's issues. An issue's id is #12, and an assignee's is @login.
type Issues struct {
	Run Runner
	// Repo is OWNER/NAME, or "" for the repository that gh finds from Dir.
	Repo, Dir string
}

// issue has the fields of the REST API that the graph needs.
type issue struct {
	Number      int       `json:"number"`
	Title       string    `json:"title"`
	Body        string    `json:"body"`
	State       string    `json:"state"`
	URL         string    `json:"html_url"`
	PullRequest *struct{} `json:"pull_request"`
	Assignees   []struct {
		Login string `json:"login"`
		URL   string `json:"html_url"`
	} `json:"assignees"`
}

func (i issue) id() string { return fmt.Sprintf("#%d", i.Number) }

// Read implements [knowledge.Provider].
func (s Issues) Read(ctx context.Context) (*knowledge.Graph, error) {
	issues, err := s.fetch(ctx)
	if err != nil {
		return nil, err
	}
	isIssue := make(map[string]bool, len(issues)) // false for a pull request
	for _, i := range issues {
		isIssue[i.id()] = i.PullRequest == nil
	}
	g := &knowledge.Graph{Provider: Name}
	for _, i := range issues {
		if i.PullRequest != nil {
			continue
		}
		at := knowledge.Provenance{Provider: Name, Source: i.URL}
		g.Nodes = append(g.Nodes, knowledge.Node{
			ID: i.id(), Type: knowledge.Issue, Title: i.Title, Status: i.State, Provenance: at,
		})
		for _, person := range i.Assignees {
			id := "@" + person.Login
			profile := knowledge.Provenance{Provider: Name, Source: person.URL}
			g.Nodes = append(g.Nodes, knowledge.Node{ID: id, Type: knowledge.Person, Title: id, Provenance: profile})
			g.Edges = append(g.Edges, knowledge.Edge{Type: knowledge.Relates, From: i.id(), To: id, Provenance: at})
		}
		g.Edges = append(g.Edges, i.edges(isIssue, at)...)
	}
	return g, nil
}

// Render implements [knowledge.Provider].
func (s Issues) Render(draft knowledge.Draft) (*knowledge.Proposal, error) {
	if cmp.Or(draft.Type, knowledge.Issue) != knowledge.Issue {
		return nil, diag.Errorf("GitHub holds issues, and no %q", draft.Type).WithFix("Leave out --type.")
	}
	body := draft.Body + "\n"
	for _, link := range draft.Links {
		words := strings.ReplaceAll(link.Name, "_", " ")
		body += "\n" + strings.ToUpper(words[:1]) + words[1:] + ": " + link.Target
	}
	command := []string{"gh", "issue", "create", "--title=" + draft.Title, "--body-file=-"}
	if s.Repo != "" {
		command = append(command, "--repo="+s.Repo)
	}
	return &knowledge.Proposal{Type: knowledge.Issue, Content: strings.TrimSpace(body) + "\n", Command: command}, nil
}

// Open returns the issues of OWNER/NAME or, if repo is "", of the repository in dir.
func Open(repo, dir string) Issues { return Issues{Run: proc.Run, Repo: repo, Dir: dir} }
