package github

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/kit/kit/core/internal/proc"
	"github.com/kit/kit/core/knowledge"
)

func answering(result proc.Result, err error, stdout, stderr string) Runner {
	return func(_ context.Context, c proc.Command) (proc.Result, error) {
		fmt.Fprint(c.Stdout, stdout)
		fmt.Fprint(c.Stderr, stderr)
		return result, err
	}
}

func TestReferences(t *testing.T) {
	const body = "**Depends on:** #2, #3 and #9. Unlike #4 or #777777.\r\n" +
		"Duplicate of https://example.com/o/r/issues/4#issuecomment-1\r\n" +
		"Blocks other/repo#2. Supersedes O/R#2. See https://example.com/page#3, &#35; `#3` #1\r\n" +
		"```\r\nblocks #8\r\n```"
	page := fmt.Sprintf(`[
		{"number":1,"title":"One","state":"open","html_url":"https://example.com/o/r/issues/1","body":%q,
			"assignees":[{"login":"octocat"}]},
		{"number":2,"title":"Two","state":"closed","body":null,"assignees":[{"login":"octocat"}]},
		{"number":3,"pull_request":{}},
		{"number":4,"title":"Four"}]`, body)
	g, err := knowledge.Read(t.Context(), Issues{Run: answering(proc.Result{}, nil, page, "")})
	if err != nil {
		t.Fatal(err)
	}
	const want = `#1 (issue, open): One
  -blocks-> other/repo#2 (external)
  -mentions-> #4
  -mentions-> https://example.com/page#3 (external)
  -merged-into-> #4
  -relates-> @octocat
  -supersedes-> #2
  <-blocks- #3 (external)
  <-blocks- #9 (missing)
#2 (issue, closed): Two
  -blocks-> #1
  -relates-> @octocat
#4 (issue): Four
@octocat (person): @octocat
`
	if g.Text() != want {
		t.Errorf("got:\n%s", g.Text())
	}
}

func TestFailures(t *testing.T) {
	for want, store := range map[string]Issues{
		"not on PATH":      {Run: answering(proc.Result{Status: proc.NotFound}, exec.ErrNotFound, "", "")},
		"not signed in":    {Run: answering(proc.Result{Status: statusSignedOut}, nil, "", "")},
		"did not finish":   {Run: answering(proc.Result{TimedOut: true}, nil, "", "")},
		"HTTP 502":         {Run: answering(proc.Result{Status: 1}, nil, `[{"number":1}]`, "gh: HTTP 502")},
		"issues: EOF":      {Run: answering(proc.Result{}, nil, "", "")},
		"unexpected EOF":   {Run: answering(proc.Result{}, nil, `[{"number":1}][{"num`, "")},
		"as OWNER/NAME":    {Repo: "o/.."},
		"name a repositor": {Repo: "o/r?x=1"},
	} {
		if _, err := store.Read(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
