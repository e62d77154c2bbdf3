//go:build clients && unix

package clients

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// eachRelayTarget runs a test with a run at its one step. On Linux, Claude Code's sandbox needs bubblewrap and socat.
func eachRelayTarget(t *testing.T, test func(t *testing.T, client *Client, p *Project)) {
	for _, client := range []*Client{Claude, Codex, Gemini} {
		t.Run(client.Name, func(t *testing.T) {
			p := flowProject(t, client)
			p.Must("git", "add", "--all")
			p.Must("git", "-c", "user.name=test", "-c", "user.email=test@example.com",
				"commit", "--quiet", "--message=start")
			p.Kit("flow", "start", "work.make")
			test(t, client, p)
		})
	}
}

// relayTo returns all that the relay printed, and its exit status.
func relayTo(client *Client, p *Project, flags ...string) (string, int) {
	args := append([]string{"flow", "relay", "--to", client.Adapter, "--timeout=2m"}, flags...)
	command := p.Command("kit", args...)
	output, _ := command.CombinedOutput()
	return string(output), command.ProcessState.ExitCode()
}

func TestRelayResumesWithFindings(t *testing.T) {
	eachRelayTarget(t, func(t *testing.T, client *Client, p *Project) {
		// Codex's sandbox lets commands write to the folder of temporary files, where the scratch home is.
		outside := p.Home + "/unconfined"
		if client == Codex {
			outside = p.Dir + "/.git/unconfined"
		}
		build := Shell("touch built; touch " + outside)
		if client == Gemini {
			build = Tool("write_file", object{"file_path": p.Dir + "/built", "content": ""})
		}
		p.Script(Say("My first answer."), build, Say("My second answer."))
		output, status := relayTo(client, p)
		requests := p.Requests()
		completed := statusOfRun(p).Status == "completed"
		if status != 0 || len(requests) != 3 || !completed || !strings.Contains(output, "> My second answer.") {
			t.Fatalf("status %d after %d requests:\n%s", status, len(requests), output)
		}
		second := requests[1].Text
		if !strings.Contains(second, "My first answer.") || !strings.Contains(second, "no file is there") {
			t.Errorf("the second round lacks the conversation or the findings:\n%s", second)
		}
		if p.Command("test", "-e", outside).Run() == nil {
			t.Error("the resumed round ran without a sandbox")
		}
	})
}

func TestRelayHandsBackAtTheCap(t *testing.T) {
	eachRelayTarget(t, func(t *testing.T, client *Client, p *Project) {
		output, status := relayTo(client, p, "--rounds=2")
		active := statusOfRun(p).Status == "active"
		if status != 3 || len(p.Requests()) != 2 || !active || !strings.Contains(output, "HANDED BACK") {
			t.Errorf("status %d after %d requests:\n%s", status, len(p.Requests()), output)
		}
	})
}

func TestRelayTellsARefusedKey(t *testing.T) {
	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusUnauthorized)
		const refusal = `{"error": {"code": 401, "type": "authentication_error", "message": "No access for account-7"}}`
		_, _ = io.WriteString(w, refusal)
	}))
	defer refusing.Close()
	eachRelayTarget(t, func(t *testing.T, client *Client, p *Project) {
		client.configure(p, refusing.URL)
		p.Env = append(p.Env, "CLAUDE_CODE_MAX_RETRIES=0")
		output, status := relayTo(client, p)
		if status != 1 || !strings.Contains(output, "is not signed in") || strings.Contains(output, "account-7") {
			t.Errorf("status %d:\n%s", status, output)
		}
	})
}
