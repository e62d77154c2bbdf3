package builtin_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
)

// moreReads is [reads] for more clients, in a project. There are too many of them to try every set.
var moreReads = map[string]string{
	"amp":         ".agents/skills|.claude/skills .amp/settings.json AGENTS.md",
	"antigravity": ".agents/skills .agents/agents .agents/rules .agents/mcp_config.json AGENTS.md GEMINI.md",
	"cline":       ".cline/skills|.agents/skills|.claude/skills .cline/workflows .cline/agents .cline/rules AGENTS.md",
	"codebuddy":   ".codebuddy/skills .codebuddy/commands .codebuddy/agents .codebuddy/rules .mcp.json AGENTS.md",
	"continue":    ".continue/skills .claude/skills .continue/rules AGENTS.md",
	"crush": ".crush/skills|.agents/skills|.claude/skills|.cursor/skills crush.json .cursor/rules " +
		"AGENTS.md CRUSH.md CLAUDE.md GEMINI.md",
	"droid": ".factory/skills|.agents/skills .factory/commands .factory/droids .factory/mcp.json " +
		"AGENTS.md CLAUDE.md .factory/AGENTS.md",
	"goose": ".agents/skills|.goose/skills|.claude/skills .goose/agents|.agents/agents|.claude/agents " +
		"AGENTS.md .goosehints",
	"junie": ".junie/skills .agents/skills .junie/agents .junie/mcp/mcp.json AGENTS.md",
	"kilo": ".kilo/skills|.agents/skills|.claude/skills .kilo/commands .kilo/agents .kilo/rules " +
		".kilo/kilo.json|opencode.json AGENTS.md",
	"kimi": ".kimi-code/skills|.agents/skills .kimi-code/agents|.agents/agents .kimi-code/mcp.json|.mcp.json " +
		"AGENTS.md .kimi-code/AGENTS.md",
	"kiro": ".kiro/skills .kiro/agents .kiro/steering .kiro/settings/mcp.json AGENTS.md",
	"pi":   ".pi/skills .agents/skills .pi/prompts .pi/mcp.json AGENTS.md",
	"qwen": ".qwen/skills|.agents/skills .qwen/commands .qwen/agents .qwen/rules .qwen/settings.json|.mcp.json " +
		"QWEN.md AGENTS.md",
	"san": ".san/skills|.claude/skills .san/commands .san/agents|.claude/agents .san/rules .san/mcp.json AGENTS.md",
	"zed": ".agents/skills .zed/settings.json AGENTS.md",
}

func TestEachOfManyClientsGetsEachItemOnceOrIsTold(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 120 / system.Stride() {
		share := []float64{1, 0.1, 0.2, 0.5}[min(round, 1+round%3)]
		active := slices.DeleteFunc(clients.Names(), func(name string) bool {
			return reads[name]+moreReads[name] == "" || random.Float64() > share
		})
		w := world{scope: sdk.ScopeProject}
		w.activate(t, sample(), active)
		for _, client := range active {
			w.listed[client] = append(w.listed[client], strings.Fields(moreReads[client])...)
			losses := tree(t, client, sample(), active...)["LOSSES"]
			layout := solve(sample(), active...).For[client]
			for item, placement := range map[string]sdk.Placement{
				"demo/skill.triage": layout.Skills, "demo/command.explain": layout.Commands, "demo/agent.reviewer": {},
				"demo/rule.commits": layout.Rules, "demo/mcp.docs": layout.Servers,
			} {
				got, isLost := w.count(client, item), strings.Contains(losses, item+": "+sdk.WholeItem)
				// Only these read so many places that some sets of clients leave no way out.
				readsMany := slices.Contains([]string{"crush", "cursor", "opencode", "windsurf"}, client)
				mayRepeat := placement.Twice && readsMany
				if isLost != (got == 0) || got > 1 && !mayRepeat {
					t.Fatalf("with %v, %s gets %s %d times, and it is lost: %t", active, client, item, got, isLost)
				}
			}
		}
	}
}

func TestAServerIsWrittenInAFormThatEachReaderUnderstands(t *testing.T) {
	const remote = `"Authorization":"Bearer {env:TRACKER_TOKEN}"`
	has(t, tree(t, "opencode", sample())["opencode.json.entries"], `"DOCS_TOKEN":"{env:DOCS_TOKEN}"`, remote)
	has(t, tree(t, "opencode", sample(), "kilo")["opencode.json.entries"], "mcp.docs", "not DOCS_TOKEN", remote)
	kilo := tree(t, "kilo", sample(), "opencode")
	has(t, kilo["SHARED"], "demo/mcp.docs", "not demo/mcp.tracker")
	has(t, kilo["LOSSES"], "demo/mcp.tracker: the server")

	// These two would start the server of .mcp.json with the text of the reference, unless they have their own.
	has(t, tree(t, "qwen", sample(), "claude-code")[".qwen/settings.json.entries"], `"DOCS_TOKEN":"${DOCS_TOKEN}"`)
	has(t, tree(t, "kimi", sample(), "claude-code")[".kimi-code/mcp.json.entries"], "mcpServers.docs", "not ${")

	renamed := sample()
	renamed.Servers[0].Env = map[string]sdk.Value{"TOKEN": {{Env: "DOCS_TOKEN"}}}
	has(t, tree(t, "kimi", renamed)[".kimi-code/mcp.json.entries"], `{"command":"kit","args":["mcp","demo.docs"]}`)
}

func TestAnAgentWithNoToolLeftNeverGetsAllOfThem(t *testing.T) {
	request := sample()
	request.Agents[0].Tools = []string{"Bash(git *)"}
	has(t, tree(t, "qwen", request)[".qwen/agents/reviewer.md"], "tools:\n  - \"no_tools\"\n")
	has(t, tree(t, "kimi", request)[".kimi-code/agents/reviewer.md"], "tools: []\n")
	kiro := tree(t, "kiro", request)
	has(t, kiro["LOSSES"], "agent.reviewer: the whole item")
	if kiro[".kiro/agents/reviewer.md"] != "" {
		t.Error("Kiro gets the agent, though nobody knows what its empty list means")
	}
}
