package pack

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/kit/kit/plugins/profile/packing"
	"github.com/kit/kit/plugins/sdk"
)

func item(kind sdk.Kind, name string) sdk.Item {
	return sdk.Item{Kit: "tiny", Kind: kind, Name: name, Description: "About " + name}
}

// request is a kit with the given hooks and servers, each of which is JSON.
func request(t *testing.T, processes ...string) *packing.Request {
	req := &packing.Request{Folder: "kits/tiny", SkillFiles: map[sdk.Ref][]sdk.File{}}
	req.Kits = []sdk.Kit{{ID: "tiny", Root: packing.Root}}
	for _, text := range processes {
		var p process
		if err := json.Unmarshal([]byte(text), &p); err != nil {
			t.Fatal(err)
		}
		req.Processes = append(req.Processes, json.RawMessage(text))
		if p.Kind == sdk.KindHook {
			req.Hooks = append(req.Hooks, sdk.Hook{Item: item(p.Kind, p.Name), Event: p.Event})
			continue
		}
		launcher := []string{"kit", "mcp", "tiny." + p.Name}
		req.Servers = append(req.Servers,
			sdk.Server{Item: item(p.Kind, p.Name), Command: p.Command, Env: p.Env, Launcher: launcher})
	}
	return req
}

// hook returns a hook whose command is a line for the shell. Each further attribute is a member of its JSON.
func hook(event sdk.Event, line string, more ...string) string {
	const form = `{"kind": "hook", "name": "h", "timeout": 30, "event": %q, "shell": [{"text": %q}]%s}`
	return fmt.Sprintf(form, event, line, strings.Join(append([]string{""}, more...), ", "))
}

func addSkill(req *packing.Request, name, text string, isManual bool) {
	skill := sdk.Skill{Item: item(sdk.KindSkill, name), Folder: sdk.Ref(name), Manual: isManual}
	skill.AsCommand = []sdk.Part{{Kind: sdk.PartText, Text: text}}
	req.Skills = append(req.Skills, skill)
	req.SkillFiles[skill.Folder] = []sdk.File{{Path: skillFile, Data: []byte(text)}}
}

// packed is a plugin on the disk.
type packed struct {
	*testing.T
	*packing.Result
	dir string
}

func mustPack(t *testing.T, req *packing.Request) packed {
	result, err := Pack(req)
	if err != nil {
		t.Fatal(err)
	}
	p := packed{t, result, filepath.Join(t.TempDir(), "my plugin")}
	for _, f := range append(result.Files, sdk.File{Path: "kits/tiny/kit.hcl"}) {
		name := filepath.Join(p.dir, f.Path)
		_ = os.MkdirAll(filepath.Dir(name), 0o755) // The next step reports a failure.
		if err := os.WriteFile(name, f.Data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return p
}

func (p packed) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(p.dir, name)) // A missing file has no text.
	return string(data)
}

func (p packed) wantText(name string, texts ...string) {
	p.Helper()
	for _, text := range texts {
		if !strings.Contains(p.read(name), text) {
			p.Errorf("%s lacks %q:\n%s", name, text, p.read(name))
		}
	}
}

// wantLoss names all clients that lose something of an item, with spaces between them.
func (p packed) wantLoss(address, what, want string) {
	p.Helper()
	var got []string
	for _, client := range p.Clients {
		isLoss := func(loss sdk.Loss) bool { return loss.Item == "tiny/"+address && loss.What == what }
		if slices.ContainsFunc(client.Losses, isLoss) {
			got = append(got, client.Adapter)
		}
	}
	if strings.Join(got, " ") != want {
		p.Errorf("%s: %s is lost in %q, not in %q", address, what, got, want)
	}
}

func (p packed) filesWith(text string) (names []string) {
	for _, f := range p.Files {
		if strings.Contains(string(f.Data), text) {
			names = append(names, f.Path)
		}
	}
	return names
}

const allClients = "claude-code codex-local copilot cursor gemini"

func TestAManualSkillIsWhereNoModelCanStartIt(t *testing.T) {
	req := request(t)
	addSkill(req, "deploy", "Deploy it.", true)
	addSkill(req, "review", "Review it.", false)
	p := mustPack(t, req)
	want := []string{
		"clients/claude-code/skills/deploy/SKILL.md", "clients/codex-local/skills/deploy/SKILL.md",
		"clients/copilot/skills/deploy/SKILL.md", "clients/cursor/skills/deploy/SKILL.md", "commands/deploy.toml",
	}
	if got := p.filesWith("Deploy it."); !slices.Equal(got, want) {
		t.Errorf("the manual skill is in %q", got)
	}
	p.wantText("clients/codex-local/skills/deploy/agents/openai.yaml", "allow_implicit_invocation: false")
	if got := p.filesWith("Review it."); !slices.Equal(got, []string{"skills/review/SKILL.md"}) {
		t.Errorf("the other skill is in %q", got)
	}
}

func TestAnUnknownAttributeWithholdsItsItem(t *testing.T) {
	p := mustPack(t, request(t,
		`{"kind": "hook", "name": "odd", "event": "stop", "shell": [{"text": "odd-hook"}], "only_on": "Sunday"}`,
		`{"kind": "mcp", "name": "odd", "command": [[{"text": "odd-server"}]], "only_on": "Sunday"}`))
	p.wantLoss("hook.odd", sdk.WholeItem, allClients)
	p.wantLoss("mcp.odd", sdk.WholeItem, allClients)
	if got := p.filesWith("odd"); got != nil {
		t.Errorf("the items are in %q", got)
	}
}

func TestAServerWithLimitsKeepsThemOrIsWithheld(t *testing.T) {
	p := mustPack(t, request(t,
		`{"kind": "mcp", "name": "only", "command": [[{"text": "a"}]], "tools": ["look"]}`,
		`{"kind": "mcp", "name": "but", "command": [[{"text": "b"}]], "denied_tools": ["wipe"]}`))
	p.wantLoss("mcp.only", sdk.WholeItem, "claude-code cursor")
	p.wantLoss("mcp.but", sdk.WholeItem, "claude-code copilot cursor")
	p.wantText("clients/codex-local/mcp.json", "enabled_tools", "disabled_tools")
	p.wantText("gemini-extension.json", "includeTools", "excludeTools")
	want := []string{"clients/codex-local/mcp.json", "gemini-extension.json"}
	if got := p.filesWith(`"but"`); !slices.Equal(got, want) {
		t.Errorf("the server with a denied tool is in %q", got)
	}
}

func TestLimitsFollowTheNamesThatAPluginGives(t *testing.T) {
	req := request(t, `{"kind": "mcp", "name": "db", "command": [[{"text": "db"}]]}`)
	addSkill(req, "audit", "---\nagent: \"critic\"\n---\nAudit it.", false)
	guarded := item(sdk.KindAgent, "guarded")
	guarded.Settings = map[string]string{"claude-code": `{"hooks": {"PreToolUse": []}}`}
	denied := []string{"mcp__db__wipe", "mcp__db", "mcp__db-two__wipe", "Agent(critic)", "Skill(audit)"}
	req.Agents = []sdk.Agent{{Item: item(sdk.KindAgent, "critic"), DeniedTools: denied}, {Item: guarded}}
	p := mustPack(t, req)
	p.wantText("clients/claude-code/agents/critic.md",
		"mcp__plugin_tiny_db__wipe, mcp__plugin_tiny_db, mcp__db-two__wipe, Agent(tiny:critic), Skill(tiny:audit)")
	p.wantText("skills/audit/SKILL.md", `agent: "tiny:critic"`)
	p.wantLoss("agent.guarded", sdk.WholeItem, "claude-code codex-local")
}

func TestTextsFindTheKitsFiles(t *testing.T) {
	const file = packing.Root + "/list.txt"
	req := request(t)
	addSkill(req, "sort", "See "+file, false)
	req.Agents = []sdk.Agent{{Item: item(sdk.KindAgent, "critic"), Body: "See " + file}}
	req.Rules = []sdk.Rule{{Item: item(sdk.KindRule, "plain"), Body: "Be brief."}}
	req.Rules = append(req.Rules, sdk.Rule{Item: item(sdk.KindRule, "list"), Body: "See " + file})
	req.Commands = []sdk.Command{{Item: item(sdk.KindCommand, "show"), Body: []sdk.Part{
		{Kind: sdk.PartShell, Text: "cat " + file}, {Kind: sdk.PartText, Text: " "}, {Kind: sdk.PartFile, Text: file},
	}}}
	p := mustPack(t, req)
	const inPlugin = "${CLAUDE_PLUGIN_ROOT}/kits/tiny/list.txt"
	p.wantText("skills/sort/SKILL.md", inPlugin, "is at `../..` from")
	p.wantText("clients/codex-local/skills/show/SKILL.md", inPlugin, "is at `../../../..` from")
	p.wantText("clients/claude-code/agents/critic.md", inPlugin)
	p.wantText("commands/show.toml", "!{cat $HOME/.gemini/extensions/tiny/kits/tiny/list.txt}")
	p.wantLoss("command.show", "including a file of the kit", "gemini")
	p.wantLoss("agent.critic", "the path of the kit's folder", "copilot cursor")
	p.wantLoss("rule.list", "the path of the kit's folder", "claude-code codex-local copilot cursor")
	p.wantLoss("rule.plain", "the path of the kit's folder", "")
	if got := p.filesWith(packing.Root); got != nil {
		t.Errorf("the stand-in is left in %q", got)
	}
}

func TestARuleForSomePathsNeedsNoHookOfKits(t *testing.T) {
	req := request(t)
	req.Rules = []sdk.Rule{{Item: item(sdk.KindRule, "notes"), Body: "Wrap notes.", Paths: []string{"*.md"}}}
	p := mustPack(t, req)
	p.wantText("rules.md", "Wrap notes.")
	if got := p.filesWith("kit hook"); got != nil {
		t.Errorf("kit's hook is in %q", got)
	}
}

func TestAFilterThatCannotMatchIsALoss(t *testing.T) {
	p := mustPack(t, request(t, hook("pre_tool", "true", `"tools": ["Read", "Edit|Write", "mcp__db__wipe"]`)))
	p.wantLoss("hook.h", "the filter for Read", "codex-local")
	p.wantLoss("hook.h", "the filter for Edit", "")
	p.wantLoss("hook.h", "a filter for one server's tools", "cursor")

	// With a pattern, the filter takes shell commands too, unless its handler was written for a client.
	const forFile = `"tools": ["Read(.env)"]`
	mustPack(t, request(t, hook("pre_tool", "true", forFile))).wantLoss("hook.h", "the filter for Read", "")
	p = mustPack(t, request(t, hook("pre_tool", "true", forFile, `"written_for": "claude-code"`)))
	p.wantLoss("hook.h", "the filter for Read", "codex-local")
}

func TestADirectEntryForBashCoversTheOtherShells(t *testing.T) {
	p := mustPack(t, request(t, hook("pre_tool", "true", `"tools": ["Edit|Bash"]`, `"written_for": "claude-code"`)))
	p.wantText("clients/claude-code/hooks.json", `"matcher": "Edit|Bash|PowerShell|Monitor"`)
}

func TestEachPermissionRuleIsAPolicyOrALoss(t *testing.T) {
	req := request(t)
	req.Permissions = []sdk.Permissions{{
		Item: item(sdk.KindPermissions, "house"), Reason: "Not here.", Allow: []string{"Bash(make test)"},
		Deny: []string{"mcp__db__drop", "Bash(curl * | sh)", "Read(.env)", "WebSearch|LSP"}, Ask: []string{"WebFetch"},
	}}
	p := mustPack(t, req)
	const allButGemini = "claude-code codex-local copilot cursor"
	for what, want := range map[string]string{
		"the deny rule mcp__db__drop": allButGemini, "the ask rule WebFetch": allButGemini,
		"the deny rule WebSearch": allButGemini, "the deny rule LSP": allClients,
		"the deny rule Read(.env)":        allClients,
		"the deny rule Bash(curl * | sh)": allClients, "the allow rule Bash(make test)": allClients,
	} {
		p.wantLoss("permissions.house", what, want)
	}
	for _, client := range p.Clients {
		for _, loss := range client.Losses {
			if !strings.Contains(loss.Why, "NOT") {
				t.Errorf("%s: the loss %+v does not warn", client.Adapter, loss)
			}
		}
	}
	p.wantText(policyFile, "'drop'", "Not here.", "'read_file'", "'ask_user'", "modes = ['plan']")
	if text := p.read(policyFile); strings.Contains(text, "yolo") || strings.Contains(text, "allow") {
		t.Errorf("Gemini would ignore some of\n%s", text)
	}
}

func TestPortionsKeepAllOfAText(t *testing.T) {
	oneLine := strings.Repeat("é", 4000) + strings.Repeat("€", 9000)
	for _, text := range []string{"", strings.Repeat("A line.\n", 3000), oneLine} {
		pieces := portions(text)
		isUnfit := func(piece string) bool { return len(piece) > mostContext || !utf8.ValidString(piece) }
		if strings.Join(pieces, "") != text || slices.ContainsFunc(pieces, isUnfit) {
			t.Errorf("%d bytes became %d pieces that are not the same, or do not fit", len(text), len(pieces))
		}
	}
}

func TestAPluginKeepsItsAuthorAndLicence(t *testing.T) {
	for _, who := range []string{`"The Makers"`, `{"name": "The Makers"}`} {
		req := request(t)
		text := "\ufeff" + `{"author": ` + who + `, "license": "MIT", /* More to come. */}`
		req.KitFiles = map[string][]byte{".claude-plugin/plugin.json": []byte(text)}
		p := mustPack(t, req)
		for _, folder := range []string{".claude-plugin", ".codex-plugin", ".cursor-plugin", ".github/plugin"} {
			p.wantText(folder+"/plugin.json", `"name": "The Makers"`, `"license": "MIT"`)
		}
	}
}

func TestAManualAgentIsOnlyInItsOwnClient(t *testing.T) {
	req := request(t)
	req.Agents = []sdk.Agent{{Item: item(sdk.KindAgent, "deployer")}}
	req.Agents[0].Settings = map[string]string{"copilot": `{"disable-model-invocation":true}`}
	mustPack(t, req).wantLoss("agent.deployer", sdk.WholeItem, "claude-code codex-local cursor gemini")
}
