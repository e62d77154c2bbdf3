//go:build clients && unix

package clients

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Copilot is GitHub Copilot CLI. Each turn is one run with a prompt, which resumes the one
// before it. That mode does not expand commands, so a conversation with one is held over ACP.
var Copilot = &Client{
	Name: "copilot", Adapter: "copilot", Version: "1.0.102", Sigil: "/", npm: "@github/copilot",
	noise:    copilotNoise,
	protocol: chatAPI,
	configure: func(p *Project, url string) {
		p.Env = append(p.Env, "COPILOT_PROVIDER_BASE_URL="+url, "COPILOT_PROVIDER_API_KEY=none",
			"COPILOT_MODEL=mock-model", "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false")
		p.Write(p.Home+"/.copilot/config.json", encode(object{"trustedFolders": []string{p.Dir}}))
	},
	call: func(step Step) toolCall {
		switch step.kind {
		case stepDelegate:
			return toolCall{
				name: "task",
				input: object{
					"agent_type": step.agent, "prompt": step.text, "name": "task", "description": "A task",
					"mode": "sync",
				},
			}
		case stepWrite:
			return toolCall{name: "create", input: object{"path": step.text, "file_text": "new"}}
		case stepRead:
			return toolCall{name: "view", input: object{"path": step.text}}
		}
		return toolCall{
			name: "bash", input: object{"command": step.text, "description": "A command", "initial_wait": 30},
		}
	},
	drive: driveCopilot,
}

func driveCopilot(p *Project, s *Session, turns []Turn) {
	logs := p.Home + "/copilot-logs"
	defer os.RemoveAll(logs)
	flags := []string{"--allow-all-tools", "--allow-all-paths", "--log-dir=" + logs}
	if slices.ContainsFunc(turns, func(turn Turn) bool { return strings.HasPrefix(turn.Prompt, "/") }) {
		converseOverACP(p, s, p.start("copilot", append(flags, "--acp")...), turns)
	} else {
		// Copilot refuses --trust-folder beside --resume, which takes its place after the first turn.
		var opening []string
		if p.StartDir == p.Dir {
			// Only with this does it list its agents. In a subfolder, the flag withdraws trust from the root.
			opening = []string{"--trust-folder"}
		}
		for _, turn := range turns {
			args := slices.Concat(flags, opening, []string{"--output-format=json", "--prompt=" + p.begin(turn)})
			stdout, stderr := p.start("copilot", args...).finish()
			s.warn(stderr)
			opening = []string{"--resume=" + readCopilotEvents(s, stdout)}
		}
	}
	// Complaints about hook and server files reach only the log.
	files, err := filepath.Glob(logs + "/*.log")
	check(p.t, err)
	for _, file := range files {
		s.warnFromLog(p.Read(file), "[WARNING] ", "[ERROR] ")
	}
}

// readCopilotEvents fills in the session's lists, and returns its id.
func readCopilotEvents(s *Session, stdout string) (id string) {
	for line := range strings.Lines(stdout) {
		var event struct {
			Type, SessionID string
			Data            struct {
				Skills, Agents, Servers []named
				Errors, Warnings        []string
				Message                 string
			}
		}
		_ = json.Unmarshal([]byte(line), &event) // Other events have other shapes.
		switch event.Type {
		case "session.skills_loaded":
			s.Skills = names(event.Data.Skills, nil)
			s.Commands = s.Skills
		case "session.custom_agents_updated":
			s.Agents = names(event.Data.Agents, nil)
			s.warn(strings.Join(append(event.Data.Errors, event.Data.Warnings...), "\n"))
		case "session.mcp_servers_loaded":
			// A server may still be starting, so only a failure counts against it.
			s.Servers = names(event.Data.Servers, func(server named) bool {
				return connected(server) || server.Status == "pending"
			})
		case "session.warning", "session.error":
			s.warn(event.Data.Message)
		case "result":
			id = event.SessionID
		}
	}
	return id
}

func converseOverACP(p *Project, s *Session, client *process, turns []Turn) {
	listed := false
	notice := func(m message) {
		var params struct {
			Update struct{ AvailableCommands []named }
		}
		_ = json.Unmarshal(m.Params, &params) // Other notifications have other shapes.
		if params.Update.AvailableCommands != nil {
			s.Commands = names(params.Update.AvailableCommands, nil)
			listed = true
		}
		if m.ID != nil {
			s.warn("declined " + m.Method)
			cancelled := object{"outcome": object{"outcome": "cancelled"}}
			client.send(object{"jsonrpc": "2.0", "id": m.ID, "result": cancelled})
		}
	}
	client.rpc("initialize", object{"protocolVersion": 1, "clientCapabilities": object{}}, nil, notice)
	var session struct{ SessionID string }
	client.rpc("session/new", object{"cwd": p.StartDir, "mcpServers": []any{}}, &session, notice)
	for !listed {
		notice(client.receive())
	}
	for _, turn := range turns {
		prompt := []object{{"type": "text", "text": p.begin(turn)}}
		client.rpc("session/prompt", object{"sessionId": session.SessionID, "prompt": prompt}, nil, notice)
		// A stop hook may reopen the turn after it has been answered.
		waitUntil(p.isPlayed)
	}
	s.warn(client.stop())
}
