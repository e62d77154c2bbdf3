//go:build clients && unix

package clients

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kit/kit/plugins/builtin"
)

// fixture is a project in which the kit of testdata/fixture is active.
type fixture struct {
	*Project
	// losses are those that kit reported.
	losses []loss
	// credentials has a key for each secret that the remote server was sent.
	credentials sync.Map
}

type loss struct {
	Adapter, What string
	Items         []string
}

// setting is one way to activate the fixture.
type setting struct {
	name string
	// alone activates only the client's own adapter, and otherwise all are.
	alone, global bool
	prepare       func(t *testing.T, p *Project)
}

// scope returns kit's flags for the setting's scope.
func (s setting) scope() []string {
	if s.global {
		return []string{"--global"}
	}
	return nil
}

// unavoidable returns what a client logs in this setting, whatever kit does. Claude Code takes skills only from
// .claude/skills and Zed only from .agents/skills. opencode and Kilo read both, and keep one of the equal copies.
func (s setting) unavoidable(client *Client) []string {
	if !s.alone && (client == Opencode || client == Kilo) {
		return []string{`message="duplicate skill name"`}
	}
	return nil
}

func newFixture(t *testing.T, client *Client, how setting) *fixture {
	return activateKits(t, NewProject(t), client, how, "fixture")
}

// activateKits installs and activates some of the kits in testdata.
func activateKits(t *testing.T, p *Project, client *Client, how setting, kits ...string) *fixture {
	f := &fixture{Project: p}
	tracker := httptest.NewServer(http.HandlerFunc(f.serveTracker))
	t.Cleanup(tracker.Close)
	f.Env = append(f.Env, "BUNDLED_TOKEN=bundled-secret", "DIRECT_TOKEN=direct-secret", "TRACKER_TOKEN=tracker-secret")
	f.Write(f.Bin+"/fixture-server", "#!/bin/sh\nexec node '"+testdata(t, "fixture/server.mjs")+"' DIRECT_TOKEN\n")
	f.Write("notes.txt", "The text of the notes.\n")
	if how.prepare != nil {
		how.prepare(t, f.Project)
	}

	var adapters []string
	for _, adapter := range builtin.All() {
		about := adapter.Describe()
		if about.Name == client.Adapter || !how.alone && (!how.global || len(about.Roots) > 0) {
			adapters = append(adapters, "--adapter="+about.Name)
		}
	}
	for _, kit := range kits {
		install := []string{"install", testdata(t, kit), "--var=tracker_url=" + tracker.URL + "/mcp"}
		f.Kit(append(install, how.scope()...)...)
	}
	var report struct{ Losses []loss }
	output := f.Kit(slices.Concat([]string{"activate", "--format=json"}, adapters, how.scope())...)
	check(t, json.Unmarshal([]byte(output), &report))
	f.losses = report.Losses
	return f
}

func testdata(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("testdata", name))
	check(t, err)
	return path
}

// remoteSecrets returns each secret that the remote server was sent, once.
func (f *fixture) remoteSecrets() (secrets []string) {
	for secret := range f.credentials.Range {
		secrets = append(secrets, secret.(string))
	}
	return secrets
}

// serveTracker is a minimal MCP server over HTTP.
func (f *fixture) serveTracker(w http.ResponseWriter, r *http.Request) {
	var request struct {
		ID     json.RawMessage
		Method string
		Params struct{ ProtocolVersion string }
	}
	err := json.NewDecoder(r.Body).Decode(&request)
	switch {
	case r.URL.Path != "/mcp":
		http.NotFound(w, r)
		return
	case r.Method != http.MethodPost || err != nil:
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	case request.ID == nil:
		w.WriteHeader(http.StatusAccepted)
		return
	}
	f.credentials.Store(r.Header.Get("Authorization")+r.Header.Get("X-Key"), true)
	answer := object{"jsonrpc": "2.0", "id": request.ID}
	switch request.Method {
	case "initialize":
		answer["result"] = object{
			"protocolVersion": request.Params.ProtocolVersion, "capabilities": object{"tools": object{}},
			"serverInfo": object{"name": "tracker", "version": "1"},
		}
	case "tools/list":
		schema := object{"type": "object", "properties": object{}}
		answer["result"] = object{"tools": []object{{"name": "find", "description": "Finds", "inputSchema": schema}}}
	default:
		answer["error"] = object{"code": -32601, "message": "no such method"}
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, encode(answer))
}

// moveHomes puts each client's folder where its own variable says.
func moveHomes(t *testing.T, p *Project) {
	for _, move := range []struct{ variable, from, to string }{
		{"CODEX_HOME", ".codex", "."}, {"CLAUDE_CONFIG_DIR", ".claude.json", ".claude.json"},
		{"GEMINI_CLI_HOME", ".gemini", ".gemini"}, {"COPILOT_HOME", ".copilot", "."},
	} {
		dir := filepath.Join(p.Home, "moved", move.variable)
		target := filepath.Join(dir, move.to)
		check(t, os.MkdirAll(filepath.Dir(target), 0o755))
		check(t, os.Rename(filepath.Join(p.Home, move.from), target))
		p.Env = append(p.Env, move.variable+"="+dir)
	}
	p.Env = append(p.Env, "XDG_CONFIG_HOME="+p.Home+"/moved/config")
}

func wantListedOnce(t *testing.T, kind string, listed []string, names ...string) {
	t.Helper()
	for _, name := range names {
		if first := slices.Index(listed, name); first < 0 || slices.Contains(listed[first+1:], name) {
			t.Errorf("the %s %s is not exactly once in %v", kind, name, listed)
		}
	}
}

func wantTimes(t *testing.T, times int, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if got := strings.Count(text, part); got != times {
			t.Errorf("%q is there %d times, not %d", part, got, times)
		}
	}
}

func wantNoComplaints(t *testing.T, session *Session, expected ...string) {
	t.Helper()
	for _, complaint := range session.Complaints(expected...) {
		t.Errorf("the client complains: %s", complaint)
	}
}
