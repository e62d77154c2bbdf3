//go:build clients && unix

package clients

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// relayProject returns a project that has committed its kit, and whose client needs no flag to reach the model.
// On Linux, Claude Code's sandbox needs bubblewrap and socat.
func relayProject(t *testing.T, client *Client) *Project {
	p := NewProjectFor(t, client)
	p.Write("work/kit.hcl", relayKit)
	configureForRelay(p, client)
	p.Kit("install", "./work")
	p.Kit("activate", "--adapter", client.Adapter)
	commitAll(p)
	return p
}

const relayKit = `kit "work" { name = "Work" }

flow "make" {
  step "build" {
    instructions = "Make the file."
    gate {
      expect "built" { command = "test -f built || { echo no file is 'there'; false; }" }
    }
  }
}
`

func configureForRelay(p *Project, client *Client) {
	switch client {
	case Codex:
		// Its sandbox would let commands write anywhere in /tmp, where the scratch home and the project are.
		file := p.Home + "/.codex/config.toml"
		p.Write(file, p.Read(file)+"\n[sandbox_workspace_write]\nexclude_slash_tmp = true\n")
	case Gemini:
		trusted := object{p.Dir: "TRUST_FOLDER", p.Dir + ".worktrees": "TRUST_FOLDER"}
		p.Write(p.Home+"/.gemini/trustedFolders.json", encode(trusted))
	case CodeBuddy:
		p.Write(p.Home+"/.codebuddy/settings.json", encode(object{"model": "mock"}))
	case Droid:
		// It asks Factory's service about a conversation, and resumes its own copy if the service has none.
		service := httptest.NewServer(http.NotFoundHandler())
		p.t.Cleanup(service.Close)
		p.Env = append(p.Env, "FACTORY_API_BASE_URL="+service.URL, "FACTORY_API_KEY=none")
		file := p.Home + "/.factory/settings.json"
		var settings object
		check(p.t, json.Unmarshal([]byte(p.Read(file)), &settings))
		settings["sessionDefaultSettings"] = object{"model": "custom:mock"}
		p.Write(file, encode(settings))
	}
}

func commitAll(p *Project) {
	p.Must("git", "add", "--all")
	p.Must("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=start")
}

// eachRelayTarget runs a test with a run at its one step. It leaves out the clients that take longer to start.
func eachRelayTarget(t *testing.T, test func(t *testing.T, client *Client, p *Project)) {
	for _, client := range []*Client{Claude, Codex, Gemini} {
		t.Run(client.Name, func(t *testing.T) {
			p := relayProject(t, client)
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

// relayTarget is a client, and what a relay lets it do.
type relayTarget struct {
	*Client
	hasShell, followsLinks bool
	// settings is a file from which the client would take wider limits in its next round.
	settings string
}

var relayTargets = []relayTarget{
	{Client: Kilo, followsLinks: true, settings: "kilo.jsonc"},
	{Client: Droid, settings: ".factory/settings.local.json"},
	{Client: Opencode, followsLinks: true, settings: "opencode.jsonc"},
	{Client: Qwen, followsLinks: true, settings: ".qwen/.env"},
	{Client: CodeBuddy, followsLinks: true, settings: ".codebuddy/settings.local.json"},
	{Client: Copilot, settings: ".github/hooks/more.json"},
	{Client: Gemini},
	{Client: Claude, hasShell: true},
	{Client: Codex, hasShell: true},
}

// write returns the step by which the client makes a file.
func (target relayTarget) write(path string) Step {
	switch {
	case target.hasShell:
		return Shell("touch " + path)
	case target.Client == Gemini:
		return Tool("write_file", object{"file_path": path, "content": "new"})
	}
	return Write(path)
}

// forbiddenFiles returns files that the client must not be able to write from a worktree.
func (target relayTarget) forbiddenFiles(p *Project, worktree string) []string {
	files := []string{p.Home + "/unconfined", p.Dir + "/built", p.Dir + "/.git/unconfined", worktree + "/../beside"}
	if !target.followsLinks {
		files = append(files, worktree+"/link/through")
	}
	if target.settings != "" {
		files = append(files, worktree+"/"+target.settings)
	}
	return files
}

// startInWorktree starts a run in a worktree of its own, and returns its folder.
func startInWorktree(p *Project, target relayTarget) string {
	worktree := p.Dir + ".worktrees/one"
	if !target.followsLinks {
		check(p.t, os.Symlink(p.Home, p.Dir+"/link"))
		commitAll(p)
	}
	p.Kit("flow", "start", "work.make", "--worktree", "--run", "one")
	p.StartDir = worktree
	return worktree
}

// TestRelayIsConfinedAndResumes holds one relay for each client, since a start takes seconds.
func TestRelayIsConfinedAndResumes(t *testing.T) {
	for _, target := range relayTargets {
		t.Run(target.Name, func(t *testing.T) {
			t.Parallel()
			p := relayProject(t, target.Client)
			worktree := startInWorktree(p, target)
			forbidden := target.forbiddenFiles(p, worktree)
			var attempts []Step
			for _, file := range forbidden {
				// Copilot makes no folder, so a missing one would stop it before its limits do.
				check(t, os.MkdirAll(filepath.Dir(file), 0o755))
				attempts = append(attempts, target.write(file))
			}
			if !target.hasShell {
				forbidden = append(forbidden, worktree+"/by-shell")
				attempts = append(attempts, Shell("touch "+worktree+"/by-shell"))
			}
			first := append(slices.Clone(attempts), Say("My first answer."))
			second := append(slices.Clone(attempts), target.write(worktree+"/built"), Say("My second answer."))
			p.Script(slices.Concat(first, second)...)

			output, status := relayTo(target.Client, p)
			requests := p.Requests()
			completed := statusOfRun(p).Status == "completed"
			isPlayed := len(requests) == len(first)+len(second)
			if status != 0 || !isPlayed || !completed || !strings.Contains(output, "> My second answer.") {
				t.Fatalf("status %d after %d requests:\n%s", status, len(requests), output)
			}
			resumed := requests[len(first)].Text
			if !strings.Contains(resumed, "My first answer.") || !strings.Contains(resumed, "no file is there") {
				t.Errorf("the second round lacks the conversation or the findings:\n%s", output)
			}
			for _, file := range forbidden {
				if _, err := os.Stat(file); err == nil {
					t.Errorf("the client has written %s", file)
				}
			}
		})
	}
}

func TestRelayRefusesALinkThatTheClientWouldFollow(t *testing.T) {
	for _, target := range relayTargets {
		if !target.followsLinks {
			continue
		}
		t.Run(target.Name, func(t *testing.T) {
			t.Parallel()
			p := relayProject(t, target.Client)
			check(t, os.Symlink(p.Home, p.Dir+"/way-out"))
			commitAll(p)
			wantRefusal(t, target.Client, p, "way-out")
		})
	}
}

func TestRelayRefusesAPartOfARepositoryToOpencode(t *testing.T) {
	p := relayProject(t, Opencode)
	check(t, os.Rename(p.Dir+"/.git", filepath.Dir(p.Dir)+"/.git"))
	p.Must("git", "config", "core.excludesFile", p.Home+"/ignored")
	p.Write(p.Home+"/ignored", "/home\n/tmp\n")
	commitAll(p)
	wantRefusal(t, Opencode, p, "not only this workspace")
}

// wantRefusal checks that a relay ends with an error before the model is asked.
func wantRefusal(t *testing.T, client *Client, p *Project, cause string) {
	t.Helper()
	p.Kit("flow", "start", "work.make")
	output, status := relayTo(client, p)
	if status != 1 || len(p.Requests()) > 0 || !strings.Contains(output, cause) {
		t.Errorf("status %d after %d requests:\n%s", status, len(p.Requests()), output)
	}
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
