package builtin_test

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/sdktest"
)

// reads lists where each client looks, as observed or documented, apart from the adapters' own tables.
// Of places joined by "|", the client takes one item of a name from the first that has it.
var reads = map[string]string{
	"claude-code": ".claude/skills .claude/commands .claude/agents .claude/rules .mcp.json " +
		"CLAUDE.md .claude/CLAUDE.md " +
		"claude/skills claude/commands claude/agents claude/rules claude-state/.claude.json",
	"codex-local": ".agents/skills .codex/skills .codex/agents .codex/config.toml " +
		"agents/skills codex/skills codex/agents codex/config.toml codex/AGENTS.md",
	"copilot": ".github/skills|.agents/skills|.claude/skills|.claude/commands .github/agents|.claude/agents " +
		".github/instructions .claude/rules .mcp.json|.github/mcp.json AGENTS.md CLAUDE.md GEMINI.md " +
		"copilot/skills|agents/skills copilot/agents copilot/instructions copilot/mcp-config.json",
	"cursor": ".agents/skills .cursor/skills .claude/skills .codex/skills " +
		".cursor/agents|.claude/agents|.codex/agents " +
		".cursor/rules .cursor/mcp.json AGENTS.md CLAUDE.md " +
		"agents/skills cursor/skills claude/skills codex/skills " +
		"cursor/agents|claude/agents cursor/rules cursor/mcp.json",
	"gemini": ".agents/skills .gemini/skills .gemini/commands .gemini/agents .gemini/settings.json GEMINI.md " +
		"agents/skills gemini/skills gemini/commands gemini/agents gemini/settings.json gemini/GEMINI.md",
	"gencode": ".gen/skills|.claude/skills .gen/commands|.claude/commands .gen/agents " +
		".gen/rules .claude/rules .gen/.mcp.json CLAUDE.md " +
		"gen/skills|claude/skills gen/commands|claude/commands gen/agents gen/rules claude/rules gen/.mcp.json",
	"opencode": ".agents/skills .claude/skills .opencode/commands .opencode/agents opencode.json AGENTS.md " +
		"agents/skills claude/skills opencode/commands opencode/agents opencode/opencode.json opencode/AGENTS.md",
	"windsurf": ".agents/skills .windsurf/skills .claude/skills .claude/commands " +
		".devin/agents .windsurf/rules .cursor/rules " +
		".devin/mcp_config.json .mcp.json .cursor/mcp.json opencode.json AGENTS.md CLAUDE.md " +
		"agents/skills devin/skills devin/agents devin/AGENTS.md devin/mcp_config.json claude-state/.claude.json",
}

// world is a project or a home as the user has it, and then with the adapters' output in it.
type world struct {
	scope sdk.Scope
	facts map[string]sdk.Fact
	moved []string
	// holds lists the items in each path, and listed the files that a client's settings name.
	holds  map[string][]string
	listed map[string][]string
}

func (w world) exists(name string) bool { return w.facts[name].Exists || len(w.holds[name]) > 0 }

// places adds the files that a client reads only under some condition.
func (w world) places(client string) []string {
	places := append(strings.Fields(reads[client]), w.listed[client]...)
	switch client {
	case "claude-code":
		hidden := w.exists("CLAUDE.md") || w.exists(".claude/CLAUDE.md") || w.exists("CLAUDE.local.md")
		importedByKit := len(w.holds[".claude/rules/.claude-only/agents.md"]) > 0
		if !hidden || importedByKit || strings.Contains(w.facts["CLAUDE.md"].Text, "@AGENTS.md") {
			places = append(places, "AGENTS.md")
		}
	case "codex-local":
		choices := []string{"AGENTS.override.md", "AGENTS.md"}
		if strings.Contains(w.facts[".codex/config.toml"].Text, "CLAUDE.md") {
			choices = append(choices, "CLAUDE.md")
		}
		if i := slices.IndexFunc(choices, w.exists); i >= 0 {
			places = append(places, choices[i])
		}
	case "gemini":
		if strings.Contains(w.facts[".gemini/settings.json"].Text, "AGENTS.md") {
			places = append(places, "AGENTS.md")
		}
	case "opencode":
		if !w.exists("AGENTS.md") {
			places = append(places, "CLAUDE.md")
		}
	}
	return places
}

// sees reports whether a client still looks in a root when variables have moved some.
func (w world) sees(client, place string) bool {
	root, _, _ := strings.Cut(place, "/")
	own, _, _ := strings.Cut(client, "-")
	if root == "agents" && (own == "gemini" || own == "copilot") {
		return !slices.Contains(w.moved, own)
	}
	return strings.HasPrefix(root, own) || !slices.Contains(w.moved, root)
}

func (w world) count(client, item string) (count int) {
	var seen []string
	for _, group := range w.places(client) {
		for place := range strings.SplitSeq(group, "|") {
			place = cmp.Or(w.facts[place].Link, place)
			if w.sees(client, place) && slices.Contains(w.holds[place], item) && !slices.Contains(seen, place) {
				seen = append(seen, place)
				count++
				break
			}
		}
	}
	return count
}

// activate fills the world from the adapters, and checks that each accounts for every item.
func (w *world) activate(t *testing.T, request *sdk.Request, active []string) {
	w.holds, w.listed = map[string][]string{}, map[string][]string{}
	for _, name := range active {
		result := project(t, name, request, active...)
		accounted := slices.Clone(result.Shared)
		hold := func(file string, items []string) {
			accounted = append(accounted, items...)
			root, _, _ := strings.Cut(file, "/")
			isRoot := func(r sdk.Root) bool { return r.Name == root }
			if w.scope == sdk.ScopeUser && !slices.ContainsFunc(adapter(name).Describe().Roots, isRoot) {
				t.Errorf("%s writes %s outside its roots", name, file)
			}
			for folder, fact := range w.facts {
				if rest, ok := strings.CutPrefix(file, folder+"/"); ok && fact.Link != "" {
					file = path.Join(fact.Link, rest)
				}
			}
			for file = cmp.Or(w.facts[file].Link, file); file != "."; file = path.Dir(file) {
				w.holds[file] = append(w.holds[file], items...)
			}
		}
		for _, file := range result.Files {
			if string(file.Data) == "@../../../AGENTS.md\n" {
				file.Items = []string{"import"}
			}
			hold(file.Path, file.Items)
		}
		for _, copied := range result.Copies {
			hold(copied.Path, copied.Items)
		}
		for _, block := range result.Blocks {
			hold(block.Path, block.Items)
		}
		for _, entry := range result.Entries {
			if entry.Key[0] == "context" || entry.Key[0] == "instructions" {
				w.listed[name] = append(w.listed[name], entry.Element)
			} else {
				hold(entry.Path, entry.Items)
			}
		}
		for _, loss := range result.Losses {
			accounted = append(accounted, loss.Item)
		}
		uncounted := []string{"demo/rule.go-style", "demo/hook.guard", "demo/hook.finish"}
		for _, item := range append(uncounted, counted...) {
			if !slices.Contains(accounted, item) {
				t.Errorf("with %v, %s says nothing of %s", active, name, item)
			}
		}
	}
}

var counted = []string{
	"demo/skill.triage", "demo/command.explain", "demo/agent.reviewer", "demo/rule.commits", "demo/mcp.docs",
}

func (w world) linksSkills() bool {
	return w.facts[".claude/skills"].Link+w.facts[".agents/skills"].Link+w.facts["claude/skills"].Link != ""
}

// unavoidable says how many extra copies no layout can spare a client. docs/adapters.md lists the same cases.
func (w world) unavoidable(client, item string, active []string) int {
	on := func(names ...string) int {
		if slices.ContainsFunc(names, func(name string) bool { return slices.Contains(active, name) }) {
			return 1
		}
		return 0
	}
	switch {
	case len(w.moved) > 0:
	case item == "demo/skill.triage" && w.linksSkills():
	case client == "cursor" && item == "demo/skill.triage":
		return on("claude-code") * on("codex-local")
	case client == "windsurf" && item == "demo/mcp.docs" && w.scope == sdk.ScopeProject:
		return max(0, on("claude-code", "copilot")+on("cursor")+on("opencode")-1)
	}
	return 0
}

func TestEachClientGetsEachItemOnce(t *testing.T) {
	link, skills := sdk.Fact{Exists: true, Link: "AGENTS.md"}, sdk.Fact{Link: ".agents/skills"}
	worlds := map[string]world{
		"empty":     {},
		"CLAUDE.md": {facts: map[string]sdk.Fact{"CLAUDE.md": file("Mine.")}},
		"both files": {
			facts: map[string]sdk.Fact{
				"CLAUDE.md": file("Mine."),
				"AGENTS.md": file("Ours."),
				"GEMINI.md": file("Too."),
			},
		},
		"import": {
			facts: map[string]sdk.Fact{"CLAUDE.md": file("@AGENTS.md\n"), "AGENTS.md": file("Ours.")},
		},
		"links": {
			facts: map[string]sdk.Fact{"CLAUDE.md": link, "GEMINI.md": link, "AGENTS.md": file("Ours.")},
		},
		"CLAUDE.local.md":   {facts: map[string]sdk.Fact{"CLAUDE.local.md": file("Mine.")}},
		"linked skills":     {facts: map[string]sdk.Fact{".claude/skills": {Link: ".agents/skills"}}},
		"skills for Claude": {facts: map[string]sdk.Fact{".agents/skills": {Link: ".claude/skills"}}},
		"one skills folder": {facts: map[string]sdk.Fact{
			".claude/skills": skills, ".codex/skills": skills,
			".cursor/skills": skills, ".gemini/skills": skills, ".github/skills": skills,
		}},
		"linked at home": {
			scope: sdk.ScopeUser, facts: map[string]sdk.Fact{"claude/skills": {Link: "agents/skills"}},
		},
		"override": {facts: map[string]sdk.Fact{"AGENTS.override.md": file("Mine.")}},
		"Codex falls back": {
			facts: map[string]sdk.Fact{
				"CLAUDE.md":          file("Mine."),
				".codex/config.toml": file(`project_doc_fallback_filenames = ["CLAUDE.md"]`),
			},
		},
		"Gemini is pointed": {
			facts: map[string]sdk.Fact{".gemini/settings.json": file(`{"context": {"fileName": "AGENTS.md"}} // mine`)},
		},
		"home": {scope: sdk.ScopeUser},
		"moved home": {
			scope: sdk.ScopeUser, moved: []string{"claude", "claude-state", "codex", "copilot", "gemini"},
		},
	}
	names := slices.DeleteFunc(clients.Names(), func(name string) bool { return reads[name] == "" })
	for name, w := range worlds {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w.scope = cmp.Or(w.scope, sdk.ScopeProject)
			request := sdktest.Sample(w.scope)
			request.Facts, request.Moved = w.facts, w.moved
			for set := 1; set < 1<<len(names) && !t.Failed(); set += system.Stride() {
				var active []string
				for i, client := range names {
					if set&(1<<i) != 0 {
						active = append(active, client)
					}
				}
				w.activate(t, request, active)
				for _, client := range active {
					for _, item := range counted {
						got, want := w.count(client, item), 1+w.unavoidable(client, item, active)
						if got != want {
							t.Errorf("with %v, %s gets %s %d times, not %d", active, client, item, got, want)
						}
					}
					before := world{facts: w.facts}
					for _, place := range before.places(client) {
						if w.facts[place].Exists && !slices.Contains(w.places(client), place) {
							t.Errorf("with %v, %s no longer reads %s", active, client, place)
						}
					}
				}
			}
		})
	}
}

func TestAPersonalFileDoesNotChangeTheLayout(t *testing.T) {
	personal := sample()
	personal.Facts = map[string]sdk.Fact{"CLAUDE.local.md": file("Mine.")}
	for _, name := range clients.Names() {
		if !maps.Equal(tree(t, name, personal, clients.Names()...), tree(t, name, sample(), clients.Names()...)) {
			t.Errorf("the output of %s depends on CLAUDE.local.md", name)
		}
	}
}

func TestClientsThatShareASkillsFolderShareItsCommands(t *testing.T) {
	request := sample()
	link := sdk.Fact{Link: ".agents/skills"}
	request.Facts = map[string]sdk.Fact{".claude/skills": link, ".codex/skills": link, ".github/skills": link}
	var written []string
	active := strings.Fields("claude-code codex-local copilot cursor gemini gencode opencode windsurf")
	for _, name := range active {
		for _, file := range project(t, name, request, active...).Files {
			if slices.Contains(file.Items, "demo/command.explain") {
				written = append(written, file.Path)
			}
		}
	}
	want := []string{".codex/skills/explain/SKILL.md", ".codex/skills/explain/agents/openai.yaml"}
	if !slices.Equal(written, want) {
		t.Errorf("the command is in %v, not in %v", written, want)
	}
}

func TestAnImportCountsAsItDoesForClaudeCode(t *testing.T) {
	for text, imports := range map[string]bool{
		"\uFEFF@AGENTS.md\r\n":             true,
		"See @./AGENTS.md too":             true,
		"~~~\n```\n~~~\n@AGENTS.md":        true,
		"```\n@AGENTS.md\n```":             false,
		"`@AGENTS.md`":                     false,
		"~~~\r\n@AGENTS.md\r\n~~~\r\n":     false,
		"````\n```\n@AGENTS.md\n```\n````": false,
		"`see @AGENTS.md too`":             false,
	} {
		request := sample()
		request.Facts = map[string]sdk.Fact{"CLAUDE.md": file(text)}
		if own := tree(t, "claude-code", request, "codex-local")[".claude/rules/commits.md"] != ""; own == imports {
			t.Errorf("with %q in CLAUDE.md, Claude Code gets a copy of its own: %t", text, own)
		}
	}
}

func TestASkillsDollarsAreALossWhereTheyAreFilledIn(t *testing.T) {
	for word, losers := range map[string][]string{
		"$1":  {"claude-code", "copilot", "kilo", "kimi", "opencode"},
		`\$1`: {"kilo", "kimi", "opencode"}, "$5.00": {"kilo", "kimi", "opencode"},
	} {
		request := sample()
		request.Skills[0].Numbered = []string{word}
		for _, name := range clients.Names() {
			lost := strings.Contains(tree(t, name, request)["LOSSES"], "a $ and a digit")
			if lost != slices.Contains(losers, name) {
				t.Errorf("for %s in %s, a loss is reported: %t", word, name, lost)
			}
		}
	}
}

func TestCopiesOfASkillAreIdentical(t *testing.T) {
	request := sample()
	request.Skills[0].Files = append(request.Skills[0].Files, "agents/openai.yaml")
	extras := map[string]int{}
	copies := 0
	active := []string{"claude-code", "codex-local", "gemini", "opencode"}
	for _, name := range active {
		for path, text := range tree(t, name, request, active...) {
			switch {
			case strings.HasSuffix(path, "/triage.copy"):
				copies++
			case strings.Contains(path, "/triage/"):
				extras[text]++
			case strings.Contains(path, "/demo-ship/"):
				t.Errorf("%s clashes with the skill's own file", path)
			}
		}
	}
	for _, count := range extras {
		if len(extras) != 1 || count != copies {
			t.Errorf("%d copies have these further files: %v", copies, extras)
		}
	}
	if copies != 3 || len(extras) == 0 {
		t.Errorf("got %d copies and %d further files", copies, len(extras))
	}
}

func TestCopilotKeepsTheUsersServers(t *testing.T) {
	request := sample()
	request.Facts = map[string]sdk.Fact{".github/mcp.json": file(`{"mcpServers": {"mine": {"command": "x"}}}`)}
	alone := tree(t, "copilot", request)
	has(t, alone[".github/mcp.json.entries"], "mcpServers.docs")
	has(t, alone[".mcp.json.entries"], "not mcpServers")
	has(t, tree(t, "copilot", request, "claude-code")[".mcp.json.entries"],
		`mcpServers.mine (default) = {"command":"x"}`)
}

func TestANewInstructionFileHidesNothing(t *testing.T) {
	request := sample()
	request.Facts = map[string]sdk.Fact{".codex/config.toml": file(`project_doc_fallback_filenames = ["TEAM.md"]`)}
	has(t, tree(t, "codex-local", request)["AGENTS.md.blocks"], "`TEAM.md`")

	request = sdktest.Sample(sdk.ScopeUser)
	request.Facts = map[string]sdk.Fact{"claude-usual/CLAUDE.md": file("Mine.")}
	has(t, tree(t, "opencode", request)["opencode/opencode.json.entries"], `instructions[~/.claude/CLAUDE.md]`)
}
