//go:build clients && unix

package clients

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Codex is driven through "codex app-server", which is what its terminal interface uses.
var Codex = &Client{
	Name: "codex", Adapter: "codex-local", Version: "0.177.4", Sigil: "$", npm: "@openai/codex",
	noise:    codexNoise,
	protocol: responsesAPI,
	configure: func(p *Project, url string) {
		// A model that Codex does not know gets all its tools as plain functions.
		p.Env = append(p.Env, "MOCK_API_KEY=none")
		p.Write(p.Home+"/.codex/config.toml", fmt.Sprintf(`model = "mock-model"
model_provider = "mock"

[analytics]
enabled = false

[model_providers.mock]
name = "mock"
base_url = %q
env_key = "MOCK_API_KEY"

[projects.%q]
trust_level = "trusted"
`, url, p.Dir))
	},
	call: func(step Step) toolCall {
		switch step.kind {
		case stepDelegate:
			return toolCall{
				name: "spawn_agent", namespace: "multi_agent_v1",
				input: object{"agent_type": step.agent, "message": step.text},
			}
		case stepRead:
			step.text = "cat '" + step.text + "'"
		}
		return toolCall{name: "exec_command", input: object{"cmd": step.text, "login": false, "yield_time_ms": 30_000}}
	},
	drive: driveCodex,
}

type codexEvent struct {
	ThreadID, Message, Summary, Details string
	Error                               json.RawMessage
	Turn                                struct {
		Status string
		Error  json.RawMessage
	}
	Run struct {
		EventName, Status string
		Entries           json.RawMessage
	}
}

func driveCodex(p *Project, s *Session, turns []Turn) {
	sandbox := "danger-full-access"
	if p.Sandbox {
		sandbox = "workspace-write"
	}
	client := p.start("codex", "app-server", "-c", `sandbox_mode="`+sandbox+`"`, "-c", `approval_policy="never"`)
	var started struct{ Thread struct{ ID string } }
	ended := false
	notice := func(m message) {
		var event codexEvent
		_ = json.Unmarshal(m.Params, &event) // Other notifications have other shapes.
		switch {
		case m.ID != nil:
			s.warn("declined " + m.Method)
			client.send(object{"id": m.ID, "result": object{"decision": "decline", "action": "decline"}})
		case m.Method == "turn/completed" && event.ThreadID == started.Thread.ID:
			ended = true
			if event.Turn.Status != "completed" {
				s.warn(fmt.Sprintf("turn %s: %s", event.Turn.Status, event.Turn.Error))
			}
		case m.Method == "hook/completed" && event.Run.Status == "failed":
			s.warn(fmt.Sprintf("%s hook failed: %s", event.Run.EventName, event.Run.Entries))
		case slices.Contains([]string{"warning", "configWarning", "deprecationNotice", "error"}, m.Method):
			s.warn(strings.Join([]string{event.Message, event.Summary, event.Details, string(event.Error)}, " "))
		}
	}
	call := func(method string, params object, result any) { client.rpc(method, params, result, notice) }

	about := object{"name": "kit-tests", "version": "0"}
	call("initialize", object{"clientInfo": about, "capabilities": object{"experimentalApi": true}}, nil)
	client.send(object{"method": "initialized"})
	approveCodexHooks(p, s, call)

	var skills struct {
		Data []struct {
			Skills []named
			Errors []json.RawMessage
		}
	}
	call("skills/list", object{"cwds": []string{p.StartDir}, "forceReload": true}, &skills)
	s.Skills = names(skills.Data[0].Skills, nil)
	s.Commands = s.Skills
	for _, problem := range skills.Data[0].Errors {
		s.warn(string(problem))
	}

	call("thread/start", object{}, &started)
	var servers struct {
		Data []struct {
			Name       string
			ServerInfo *struct{}
		}
	}
	call("mcpServerStatus/list", object{"threadId": started.Thread.ID}, &servers)
	for _, server := range servers.Data {
		if server.ServerInfo != nil {
			s.Servers = append(s.Servers, server.Name)
		}
	}

	before := len(p.Requests())
	for _, turn := range turns {
		ended = false
		input := []object{{"type": "text", "text": p.begin(turn)}}
		if turn.Prompt == "/compact" {
			// The terminal interface turns this command into a call of its own.
			call("thread/compact/start", object{"threadId": started.Thread.ID}, nil)
		} else {
			call("turn/start", object{"threadId": started.Thread.ID, "input": input}, nil)
		}
		for !ended {
			notice(client.receive())
		}
	}
	_, stderr := client.finish()
	s.warn(stderr)
	if requests := p.Requests()[before:]; len(requests) > 0 {
		// Roles are listed only in the description of the tool that starts one.
		_, roles, _ := strings.Cut(requests[0].Text, "Available roles:")
		s.Agents = captures(roles, `(?m)^(\S+): \{$`)
	}
}

// approveCodexHooks does what a person does in the dialog at start.
func approveCodexHooks(p *Project, s *Session, call func(string, object, any)) {
	var hooks struct {
		Data []struct {
			Hooks            []struct{ Key, CurrentHash string }
			Warnings, Errors []json.RawMessage
		}
	}
	call("hooks/list", object{"cwds": []string{p.StartDir}}, &hooks)
	for _, problem := range append(hooks.Data[0].Warnings, hooks.Data[0].Errors...) {
		s.warn(string(problem))
	}
	state := object{}
	for _, hook := range hooks.Data[0].Hooks {
		state[hook.Key] = object{"trusted_hash": hook.CurrentHash}
	}
	if len(state) > 0 {
		edit := object{"keyPath": "hooks.state", "value": state, "mergeStrategy": "upsert"}
		call("config/batchWrite", object{"edits": []object{edit}, "reloadUserConfig": true}, nil)
	}
}

// captures returns the first group of each match.
func captures(text, pattern string) (all []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		all = append(all, match[1])
	}
	return all
}
