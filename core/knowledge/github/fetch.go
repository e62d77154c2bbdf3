package github

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/headtail"
	"github.com/kit/kit/core/internal/proc"
	"github.com/kit/kit/plugins/sdk/shell"
)

var repoPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w-]*/\.?[\w-][\w.-]*$`) })

// keptStderr is how much of gh's standard error is kept from each end.
const keptStderr = 4 << 10

func (s Issues) fetch(ctx context.Context) (issues []issue, err error) {
	if s.Repo != "" && !repoPattern().MatchString(s.Repo) {
		return nil, diag.Errorf("%q does not name a repository", s.Repo).
			WithFix("Write it as OWNER/NAME. For another host than github.com, set GH_HOST.")
	}
	// Oldest first, so that an issue filed meanwhile does not shift the pages.
	const query = "?state=all&sort=created&direction=asc&per_page=100"
	endpoint := "repos/" + cmp.Or(s.Repo, "{owner}/{repo}") + "/issues" + query
	// The pages are decoded as they come, since most of what gh prints is not needed.
	pages, stdout := io.Pipe()
	var malformed error
	var decoding sync.WaitGroup
	decoding.Go(func() {
		issues, malformed = decodePages(pages)
		_, _ = io.Copy(io.Discard, pages) // gh must be able to finish
	})
	stderr := headtail.New(keptStderr)
	result, err := s.Run(ctx, proc.Command{
		Argv: []string{"gh", "api", "--method", "GET", "--paginate", "--jq", ".", endpoint}, Dir: s.Dir,
		Stdout: stdout, Stderr: stderr, Timeout: timeout,
		Env:   []string{"GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "NO_COLOR=1"},
		Unset: []string{"GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG"},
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
		return diag.Errorf("the github provider needs the gh program, which is not on PATH").
			WithFix("Install it from https://cli.github.com, then run `gh auth login`.")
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
