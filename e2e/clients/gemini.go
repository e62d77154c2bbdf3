//go:build clients && unix

package clients

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Gemini is Gemini CLI. Each turn is one headless run, which resumes the one before it.
var Gemini = &Client{
	Name: "gemini", Adapter: "gemini", Version: "0.72.0", Sigil: "/", npm: "@google/gemini-cli",
	noise:    geminiNoise,
	protocol: geminiAPI,
	configure: func(p *Project, url string) {
		// With a fixed model, the client does not first ask another which to use.
		p.Env = append(p.Env, "GOOGLE_GEMINI_BASE_URL="+url, "GEMINI_API_KEY=none",
			"GEMINI_MODEL=gemini-3-flash-preview",
			"GEMINI_CLI_NO_RELAUNCH=true", "GEMINI_TELEMETRY_ENABLED=false")
		p.Write(p.Home+"/.gemini/trustedFolders.json", encode(object{p.Dir: "TRUST_FOLDER"}))
		p.Write(p.Home+"/.gemini/settings.json", encode(object{
			"general":  object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
			"privacy":  object{"usageStatisticsEnabled": false},
			"security": object{"auth": object{"selectedType": "gemini-api-key"}},
		}))
	},
	call: func(step Step) toolCall {
		switch step.kind {
		case stepDelegate:
			return toolCall{name: "invoke_agent", input: object{"agent_name": step.agent, "prompt": step.text}}
		case stepRead:
			return toolCall{name: "read_file", input: object{"file_path": step.text}}
		}
		return toolCall{name: "run_shell_command", input: object{"command": step.text}}
	},
	drive: driveGemini,
}

func driveGemini(p *Project, s *Session, turns []Turn) {
	acceptGeminiAgents(p)
	before := len(p.Requests())
	for i, turn := range turns {
		args := []string{"--approval-mode=yolo", "--prompt=" + p.begin(turn)}
		if i > 0 {
			args = append(args, "--resume=latest")
		}
		_, stderr := p.start("gemini", args...).finish()
		s.warn(withoutHookNotice(stderr))
	}
	requests := p.Requests()[before:]
	if len(requests) == 0 {
		return
	}
	s.Skills = captures(requests[0].Text, `<skill>\s*<name>(.*?)</name>`)
	s.Agents = captures(requests[0].Text, `<subagent>\s*<name>(.*?)</name>`)
	s.Servers = slices.Compact(captures(strings.Join(requests[0].Tools, "\n"), `(?m)^mcp_([^_]+)_`))
}

// withoutHookNotice drops the announcement that any new project hook gets once.
func withoutHookNotice(stderr string) string {
	before, notice, _ := strings.Cut(stderr, "WARNING: The following project-level hooks")
	_, after, _ := strings.Cut(notice, "remove them.")
	return before + after
}

// acceptGeminiAgents records what a person does in the dialog that each new or changed project agent brings up.
func acceptGeminiAgents(p *Project) {
	files, err := filepath.Glob(p.Dir + "/.gemini/agents/*.md")
	check(p.t, err)
	hashes := object{}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".md")
		hashes[name] = fmt.Sprintf("%x", sha256.Sum256([]byte(p.Read(file))))
	}
	p.Write(p.Home+"/.gemini/acknowledgments/agents.json", encode(object{p.Dir: hashes}))
}
