// Package github reads a repository's issues as a store of knowledge, through the gh program.
package github

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/headtail"
	"github.com/kit/kit/core/internal/proc"
	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/core/kit/datafile"
	"github.com/kit/kit/core/knowledge"
	"github.com/kit/kit/plugins/sdk/shell"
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
		g.Nodes = append(g.Nodes, knowledge.Node{ID: i.id(), Type: knowledge.Issue, Title: i.Title, Status: i.State, Provenance: at})
		for _, person := range i.Assignees {
			id := "@" + person.Login
			g.Nodes = append(g.Nodes, knowledge.Node{ID: id, Type: knowledge.Person, Title: id, Provenance: knowledge.Provenance{Provider: Name, Source: person.URL}})
			g.Edges = append(g.Edges, knowledge.Edge{Type: knowledge.Relates, From: i.id(), To: id, Provenance: at})
		}
		g.Edges = append(g.Edges, i.edges(isIssue, at)...)
	}
	return g, nil
}

var repoPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w-]*/\.?[\w-][\w.-]*$`) })

// keptComplaint is how much of gh's standard error is kept from each end.
const keptComplaint = 4 << 10

func (s Issues) fetch(ctx context.Context) (issues []issue, err error) {
	if s.Repo != "" && !repoPattern().MatchString(s.Repo) {
		return nil, diag.Errorf("%q does not name a repository", s.Repo).WithFix("Write it as OWNER/NAME. For another host than github.com, set GH_HOST.")
	}
	// Oldest first, so that an issue filed meanwhile does not shift the pages.
	endpoint := "repos/" + cmp.Or(s.Repo, "{owner}/{repo}") + "/issues?state=all&sort=created&direction=asc&per_page=100"
	// The pages are decoded as they come, since most of what gh prints is not needed.
	pages, stdout := io.Pipe()
	var malformed error
	var decoding sync.WaitGroup
	decoding.Go(func() {
		issues, malformed = decodePages(pages)
		_, _ = io.Copy(io.Discard, pages) // gh must be able to finish
	})
	stderr := headtail.New(keptComplaint)
	result, err := s.Run(ctx, proc.Command{
		Argv: []string{"gh", "api", "--method", "GET", "--paginate", "--jq", ".", endpoint}, Dir: s.Dir,
		Stdout: stdout, Stderr: stderr, Timeout: timeout,
		Env: []string{"GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "NO_COLOR=1"}, Unset: []string{"GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG"},
	})
	stdout.Close()
	decoding.Wait()
	if err != nil || !result.OK() {
		return nil, cmp.Or(ctx.Err(), explain(result, err, strings.TrimSpace(stderr.String())))
	}
	if malformed != nil {
		return nil, diag.Errorf("gh did not print a list of issues: %v", malformed).
			WithFix("Run `%s` to see what it prints.", shell.Join([]string{"gh", "api", endpoint}))
	}
	return issues, nil
}

func decodePages(printed io.Reader) (issues []issue, err error) {
	// With --jq, gh prints one list for each page. Without, it splices them, and breaks where one ends in white space.
	for decoder, pages := json.NewDecoder(printed), 0; ; pages++ {
		var page []issue
		if err := decoder.Decode(&page); errors.Is(err, io.EOF) && pages > 0 {
			return issues, nil
		} else if err != nil {
			return nil, err
		}
		issues = append(issues, page...)
	}
}

func explain(result proc.Result, err error, stderr string) error {
	fault := diag.Errorf("gh could not list the issues").WithDetail("%.500s", stderr)
	switch {
	case result.Status == proc.NotFound:
		return diag.Errorf("the github provider needs the gh program, which is not on PATH").WithFix("Install it from https://cli.github.com, then run `gh auth login`.")
	case err != nil:
		return diag.Errorf("cannot run gh: %v", err).WithFix("Check that `gh --version` works.")
	case result.TimedOut:
		return diag.Errorf("gh did not finish in %s", timeout).WithFix("Check the network, and try again.")
	case result.Status == statusSignedOut || strings.Contains(stderr, "HTTP 401"):
		return diag.Errorf("gh is not signed in to GitHub").WithFix("Run `gh auth login`, or set GH_TOKEN.")
	case strings.Contains(stderr, "HTTP 404"):
		return fault.WithFix("Check the repository's name, and that your account can see it.")
	case strings.Contains(stderr, "placeholder"):
		return fault.WithFix("Name the repository with --repo OWNER/NAME.")
	}
	return fault.WithFix("Run `gh auth status`, and try again.")
}

// reference matches #12, OWNER/NAME#12 and a URL. Its groups are the words that may state a relation, and the reference.
var reference = sync.OnceValue(func() *regexp.Regexp {
	const phrases = `blocks|blocked[ -]by|depends[ -]on|supersedes|superseded[ -]by|merged[ -]into|duplicate[ -]of|evidence[ -]of|evidence|relate[sd](?:[ -]to)?`
	return regexp.MustCompile(`(?i)(?:\b(` + phrases + `)[:*_\s]*|^|[^\w&/])((?:[\w.-]+/[\w.-]+)?#\d+\b|https?://[^\s<>()\[\]]*[^\s<>()\[\].,;])`)
})

func (i issue) edges(isIssue map[string]bool, at knowledge.Provenance) (edges []knowledge.Edge) {
	home, _, _ := strings.Cut(i.URL, "/issues/")
	for line := range (&datafile.File{Body: i.Body, BodyLine: 1}).Prose() {
		text, relation, end := content.WithoutCode(line.Text), knowledge.Mention(), 0
		for _, m := range reference().FindAllStringSubmatchIndex(text, -1) {
			// In "blocked by #1, #2 and #3", the words hold for the whole list.
			if between := strings.Trim(text[end:m[4]], " ,&"); m[2] >= 0 {
				relation, _ = knowledge.RelationOf(text[m[2]:m[3]])
			} else if between != "" && between != "and" {
				relation = knowledge.Mention()
			}
			target := localID(home, text[m[4]:m[5]])
			node, known := isIssue[target]
			// A bare number that is no issue may be a discussion, or no reference at all.
			if end, at.Line = m[1], line.Number; target != i.id() && (known || relation.Type != knowledge.Mentions || !strings.HasPrefix(target, "#")) {
				edges = append(edges, relation.Edge(i.id(), target, target[0] != '#' || known && !node, at))
			}
		}
	}
	return edges
}

// localID shortens a reference to an issue of the repository at the URL home.
func localID(home, reference string) string {
	if number, ok := strings.CutPrefix(reference, home+"/issues/"); ok && number != "" && number[0] >= '1' && number[0] <= '9' {
		return "#" + number[:len(number)-len(strings.TrimLeft(number, "0123456789"))]
	}
	if repo, number, _ := strings.Cut(reference, "#"); strings.HasSuffix(strings.ToLower(home), "/"+strings.ToLower(repo)) {
		return "#" + number
	}
	return reference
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
