//go:build clients && unix

package clients

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"time"
)

// Opencode is driven through "opencode serve", which unlike "opencode run" stays up when a plugin reopens a turn.
var Opencode = &Client{
	Name: "opencode", Adapter: "opencode", Version: "1.19.5", Sigil: "/", npm: "opencode-ai", setup: "postinstall.mjs",
	noise:     opencodeNoise,
	protocol:  chatAPI,
	configure: func(p *Project, url string) { configureOpencode(p, url, "OPENCODE") },
	call: spelled(map[stepKind]spelling{
		stepShell:    {"bash", `{"command": TEXT, "description": "A command"}`},
		stepRead:     {"read", `{"filePath": TEXT}`},
		stepWrite:    {"write", `{"filePath": TEXT, "content": "new"}`},
		stepEdit:     {"edit", `{"filePath": TEXT, "oldString": "old", "newString": "new"}`},
		stepDelegate: {"task", `{"subagent_type": AGENT, "prompt": TEXT, "description": "A task"}`},
	}),
	drive: driveOpencode,
}

// configureOpencode also serves a client that is built on opencode, whose variables have another prefix.
func configureOpencode(p *Project, url, prefix string) {
	config := object{
		"model": "mock/mock", "small_model": "mock/mock", "enabled_providers": []string{"mock"},
		"share": "disabled", "snapshot": false,
		// It would otherwise ask the model for a title.
		"agent": object{"title": object{"disable": true}},
		"provider": object{"mock": object{
			"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": url, "apiKey": "none"},
			"models": object{"mock": object{"tool_call": true}},
		}},
	}
	p.Env = append(p.Env, prefix+"_CONFIG_CONTENT="+encode(config),
		prefix+"_DISABLE_AUTOUPDATE=1", prefix+"_DISABLE_MODELS_FETCH=1",
		prefix+"_DISABLE_LSP_DOWNLOAD=1", prefix+"_DISABLE_DEFAULT_PLUGINS=1",
		// It installs a package into each of its folders, which is to fail at once.
		"npm_config_offline=true")
}

// idleTime is how long a conversation must stay idle to count as ended, since a stop hook runs after it goes idle.
const idleTime = 1500 * time.Millisecond

func driveOpencode(p *Project, s *Session, turns []Turn) {
	client := p.start(s.client.Name, "serve", "--hostname=127.0.0.1", "--port=0", "--print-logs", "--log-level=WARN")
	greeting := s.client.Name + " server listening on "
	url := strings.TrimSpace(strings.TrimPrefix(client.line(greeting), greeting))
	api := func(route string, body object, result any) {
		p.t.Helper()
		method, payload := http.MethodGet, ""
		if body != nil {
			method, payload = http.MethodPost, encode(body)
		}
		request, err := http.NewRequestWithContext(p.t.Context(), method, url+route, strings.NewReader(payload))
		check(p.t, err)
		request.Header.Set("Content-Type", "application/json")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			client.fail("%s: %v", route, err)
		}
		defer response.Body.Close()
		data, err := io.ReadAll(response.Body)
		check(p.t, err)
		if response.StatusCode != http.StatusOK {
			s.warn(route + ": " + string(data))
		} else if result != nil {
			check(p.t, json.Unmarshal(data, result))
		}
	}

	var skills, agents, commands []named
	var servers map[string]named
	api("/skill", nil, &skills)
	api("/agent", nil, &agents)
	api("/command", nil, &commands)
	api("/mcp", nil, &servers)
	s.Skills, s.Agents = names(skills, nil), names(agents, nil)
	s.Commands = names(commands, func(command named) bool { return command.Source == "command" })
	for name, server := range servers {
		if connected(server) {
			s.Servers = append(s.Servers, name)
		}
	}

	var session struct{ ID string }
	api("/session", object{"title": "Test"}, &session)
	// A call that needs approval waits for it, and nobody is there to give it.
	declined := declineAll(p, url)
	for _, turn := range turns {
		if command, ok := strings.CutPrefix(p.begin(turn), "/"); ok {
			name, arguments, _ := strings.Cut(command, " ")
			api("/session/"+session.ID+"/command", object{"command": name, "arguments": arguments}, nil)
		} else {
			parts := []object{{"type": "text", "text": turn.Prompt}}
			api("/session/"+session.ID+"/message", object{"parts": parts}, nil)
		}
		waitUntil(p.isPlayed)
		seen := len(p.Requests())
		lastActive := time.Now()
		for time.Since(lastActive) < idleTime {
			var busy map[string]struct{ Type string }
			api("/session/status", nil, &busy)
			if now := len(p.Requests()); now != seen || len(busy) > 0 && busy[session.ID].Type != "idle" {
				seen = now
				lastActive = time.Now()
			}
			time.Sleep(100 * time.Millisecond)
		}
	}
	for _, tool := range declined() {
		s.warn("declined " + tool)
	}
	s.warnFromLog(client.stop(), "level=WARN ", "level=ERROR ")
}

// declineAll rejects each request for approval, until the function that it returns is called. That names their tools.
func declineAll(p *Project, url string) (stop func() []string) {
	ctx, cancel := context.WithCancel(p.t.Context())
	send := func(method, route, body string, result any) {
		request, _ := http.NewRequestWithContext(ctx, method, url+route, strings.NewReader(body)) // The URL is valid.
		request.Header.Set("Content-Type", "application/json")
		if response, err := http.DefaultClient.Do(request); err == nil {
			_ = json.NewDecoder(response.Body).Decode(result) // What is missed now is seen at the next look.
			_ = response.Body.Close()
		}
	}
	done := make(chan []string, 1)
	go func() {
		var tools []string
		for ; ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
			var waiting []struct{ ID, Permission string }
			send(http.MethodGet, "/permission", "", &waiting)
			for _, request := range waiting {
				tools = append(tools, request.Permission)
				const rejection = `{"reply": "reject", "message": "No."}`
				send(http.MethodPost, "/permission/"+request.ID+"/reply", rejection, new(bool))
			}
		}
		done <- tools
	}()
	return func() []string {
		cancel()
		return <-done
	}
}
