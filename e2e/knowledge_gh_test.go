//go:build clients && unix

package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/kit/kit/e2e/program"
)

// mockGitHub has 250 issues in o/r, and notes the body of each request that would change something.
type mockGitHub struct {
	sync.Mutex
	mutations []string
}

func (m *mockGitHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	const total = 250
	body, _ := io.ReadAll(r.Body)
	w.Header().Set("Content-Type", "application/json")
	switch query := r.URL.Query(); {
	case r.Header.Get("Authorization") != "token good":
		http.Error(w, `{"message":"Bad credentials"}`, http.StatusUnauthorized)
	case strings.Contains(string(body), "mutation"):
		m.Lock()
		defer m.Unlock()
		m.mutations = append(m.mutations, string(body))
		fmt.Fprint(w, `{"data":{"createIssue":{"issue":{"id":"I","url":"http://github.localhost/o/r/issues/251"}}}}`)
	case r.URL.Path == "/graphql":
		fmt.Fprint(w, `{"data":{"repository":{"id":"R","name":"r","owner":{"login":"o"},"hasIssuesEnabled":true}}}`)
	case r.Method != http.MethodGet || r.URL.Path != "/repos/o/r/issues" || query.Get("state") != "all":
		http.Error(w, `{"message":"Not Found"}`, http.StatusNotFound)
	default:
		size, _ := strconv.Atoi(query.Get("per_page"))
		page, _ := strconv.Atoi(query.Get("page"))
		page = max(page, 1)
		var issues []map[string]any
		for n := (page-1)*size + 1; n <= min(page*size, total); n++ {
			issues = append(issues, map[string]any{
				"number": n, "title": fmt.Sprint("Task ", n), "state": "open",
				"body":     fmt.Sprintf("Blocked by #%d", n+1),
				"html_url": fmt.Sprint("http://github.localhost/o/r/issues/", n),
			})
		}
		if page*size < total {
			query.Set("page", strconv.Itoa(page+1))
			w.Header().Set("Link", `<http://api.github.localhost/repos/o/r/issues?`+query.Encode()+`>; rel="next"`)
		}
		_ = json.NewEncoder(w).Encode(issues)
	}
}

// TestRealGH runs the github provider on the real gh. That speaks plain HTTP to the host
// github.localhost, and the mock is its proxy for everything, so no request leaves the machine.
func TestRealGH(t *testing.T) {
	gh, err := exec.LookPath("gh")
	if err != nil {
		t.Skip("gh is not on PATH")
	}
	git, _ := exec.LookPath("git")
	mock := &mockGitHub{}
	server := httptest.NewServer(mock)
	defer server.Close()
	dir, home := t.TempDir(), t.TempDir()
	run := func(token, line string, wantStatus int, want ...string) string {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "/bin/sh", "-c", line)
		cmd.Dir = dir
		cmd.Env = []string{
			"PATH=" + filepath.Dir(program.Path) + ":" + filepath.Dir(gh) + ":" + filepath.Dir(git), "HOME=" + home,
			"GH_HOST=github.localhost", "GH_TOKEN=" + token, "GH_TELEMETRY=false",
			"HTTP_PROXY=" + server.URL, "HTTPS_PROXY=" + server.URL,
		}
		out, _ := cmd.CombinedOutput()
		for _, part := range want {
			if !strings.Contains(string(out), part) {
				t.Errorf("%s: no %q in:\n%s", line, part, out)
			}
		}
		if status := cmd.ProcessState.ExitCode(); status != wantStatus {
			t.Errorf("%s: status %d:\n%s", line, status, out)
		}
		return string(out)
	}
	run("good", "kit knowledge health --repo o/r", 3, "250 nodes and 250 edges", "#251 does not exist", "1 error")
	run("good", "GH_FORCE_TTY=1 CLICOLOR_FORCE=1 GH_DEBUG=api kit knowledge graph --repo o/r", 0, "250 nodes")
	run("good", "git init -q && kit knowledge graph --provider github", 1, "--repo OWNER/NAME")
	run("good", "git remote add origin http://github.localhost/o/r.git", 0)
	run("good", "kit knowledge graph --provider github", 0, "250 nodes")
	run("good", "kit knowledge graph --repo o/other", 1, "HTTP 404", "Check the repository's name")
	run("", "kit knowledge graph --repo o/r", 1, "not signed in")
	run("", "kit knowledge graph --provider github", 1, "not signed in")
	run("expired", "kit knowledge graph --repo o/r", 1, "not signed in")

	notice := run("good", `kit knowledge propose --repo o/r --body Text --link 'blocks=#7' -- "-It's \$HOME" >draft`, 0)
	if len(mock.mutations) > 0 {
		t.Fatalf("kit changed the store: %q", mock.mutations)
	}
	_, command, _ := strings.Cut(strings.TrimSpace(notice), "pipe it to: ")
	run("good", command+" <draft", 0, "issues/251")
	sent := fmt.Sprint(mock.mutations)
	if !strings.Contains(sent, `"title":"-It's $HOME"`) || !strings.Contains(sent, `Text\n\nBlocks: #7`) {
		t.Errorf("the proposed command sent %s", sent)
	}
}
