//go:build clients && unix

package clients

import (
	"encoding/json"
	"fmt"
	"os"
)

// Claude is Claude Code, driven through its streaming print mode.
var Claude = &Client{
	Name: "claude", Adapter: "claude-code", Version: "2.1.358", Sigil: "/",
	npm: "@anthropic-ai/claude-code", setup: "install.cjs",
	protocol: messagesAPI,
	configure: func(p *Project, url string) {
		p.Env = append(p.Env, "ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY=none",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_TMPDIR="+p.Home)
		projects := object{p.Dir: object{"hasTrustDialogAccepted": true}}
		p.Write(p.Home+"/.claude.json", encode(object{"projects": projects}))
		check(p.t, os.MkdirAll(p.Home+"/.claude", 0o755)) // Its first start leaves this folder.
	},
	call: func(step Step) toolCall {
		switch step.kind {
		case stepDelegate:
			return toolCall{
				name: "Agent",
				input: object{
					"subagent_type": step.agent, "prompt": step.text, "description": "A task",
					"run_in_background": false,
				},
			}
		case stepRead:
			return toolCall{name: "Read", input: object{"file_path": step.text}}
		}
		return toolCall{name: "Bash", input: object{"command": step.text}}
	},
	drive: driveClaude,
}

type claudeEvent struct {
	Type, Subtype, Outcome, Stderr, Result string
	IsError                                bool   `json:"is_error"`
	Hook                                   string `json:"hook_name"`
	Skills, Agents                         []string
	Commands                               []string `json:"slash_commands"`
	Servers                                []named  `json:"mcp_servers"`
}

func driveClaude(p *Project, s *Session, turns []Turn) {
	log := p.Home + "/claude-debug.log"
	defer os.Remove(log)
	client := p.start("claude", "--print", "--verbose", "--input-format=stream-json", "--output-format=stream-json",
		"--include-hook-events", "--permission-mode=manual", "--allowedTools=Bash,Edit", "--debug-file="+log)
	for _, turn := range turns {
		client.send(object{"type": "user", "message": object{"role": "user", "content": p.begin(turn)}})
		for event := (claudeEvent{}); event.Type != "result"; {
			event = claudeEvent{}
			_ = json.Unmarshal([]byte(client.line("{")), &event) // Other events have other shapes.
			switch {
			case event.Subtype == "init":
				s.Skills, s.Commands, s.Agents = event.Skills, event.Commands, event.Agents
				s.Servers = names(event.Servers, connected)
			case event.Subtype == "hook_response" && event.Outcome == "error":
				s.warn(fmt.Sprintf("%s hook failed: %s", event.Hook, event.Stderr))
			case event.Type == "result" && event.IsError:
				s.warn("the turn failed: " + event.Result)
			}
		}
	}
	_, stderr := client.finish()
	s.warn(stderr)
	// Complaints about files reach only this log.
	s.warnFromLog(p.Read(log), "[WARN] ", "[ERROR] ")
}
