//go:build clients && unix

package clients

import (
	"fmt"
	"path"
	"strings"
	"testing"
)

const (
	sixClients = "--adapter=claude-code,codex-local,gemini,copilot,opencode,cursor"
	rootText   = "Answer in Welsh."
	nestedText = "The web folder speaks Breton."
)

func TestEachClientGetsTheProjectsInstructionsOnce(t *testing.T) {
	for _, file := range []string{"CLAUDE.md", "AGENTS.md", "GEMINI.md", ".github/copilot-instructions.md"} {
		t.Run(path.Base(file), func(t *testing.T) {
			eachClient(t, func(t *testing.T, client *Client) {
				p := NewProject(t)
				p.Write(file, rootText+"\n")
				p.Kit("init", "--bare", sixClients)
				session := client.Run(p, Prompt("Begin."))
				wantNoComplaints(t, session)
				wantTimes(t, 1, session.Text(), rootText)
			})
		})
	}
}

func TestFurtherClientsGetTheProjectsInstructionsOnce(t *testing.T) {
	for _, client := range Further() {
		t.Run(client.Name, func(t *testing.T) {
			t.Parallel()
			p := NewProjectFor(t, client)
			p.Write("CLAUDE.md", rootText+"\n")
			p.Write(".claude/rules/small.md", alwaysOnRule+"\n")
			p.Kit("init", "--bare", sixClients, "--adapter", client.Adapter)
			wantTimes(t, 1, client.Run(p, Prompt("Begin the work.")).Text(), rootText, alwaysOnRule)
		})
	}
}

func TestEachClientGetsNestedInstructionsWhenItWorksThere(t *testing.T) {
	for _, file := range []string{"CLAUDE.md", "AGENTS.md"} {
		t.Run(file, func(t *testing.T) {
			eachClient(t, func(t *testing.T, client *Client) {
				p := NewProject(t)
				p.Write(file, rootText+"\n")
				p.Write("web/"+file, nestedText+"\n")
				p.Write("web/page.txt", "A page.\n")
				p.Kit("init", "--bare", sixClients)
				p.Kit("add", "rule", "small", "--text", alwaysOnRule)
				// Codex has its own way with these files: it loads those above the folder where it is started.
				if client == Codex && file == "AGENTS.md" {
					p.StartDir = p.Dir + "/web"
				}
				session := client.Run(p, Prompt("Begin.", Read(p.Dir+"/web/page.txt")))
				wantTimes(t, 1, session.Text(), rootText, nestedText, alwaysOnRule)
			})
		})
	}
}

func TestEachClientGetsWhatTheProjectHasForOne(t *testing.T) {
	eachClient(t, func(t *testing.T, client *Client) {
		p := NewProject(t)
		p.Write("CLAUDE.md", rootText+"\n")
		p.Write("web/CLAUDE.md", nestedText+"\n")
		p.Write(".claude/rules/small.md", "Keep each commit small.\n")
		p.Write(".claude/skills/sort-bugs/SKILL.md", "---\nname: sort-bugs\ndescription: Sorts bugs\n---\nSort them.\n")
		p.Write(".claude/agents/helper.md", "---\nname: helper\ndescription: Helps\n---\nLend a hand.\n")
		p.Write(".claude/settings.json", `{"hooks": {"PreToolUse": [{"hooks": [
			{"type": "command", "command": "echo ran >>\"$HOME/hook.log\""}]}]}}`)
		p.Kit("init", "--bare", sixClients)
		session := client.Run(p, Prompt("Begin.", Shell("true")))
		wantTimes(t, 1, session.Text(), rootText, "Keep each commit small.")
		wantListedOnce(t, "skill", session.Skills, "sort-bugs")
		wantListedOnce(t, "agent", session.Agents, "helper")
		wantTimes(t, 1, p.Read(p.Home+"/hook.log"), "ran")
	})
}

func TestEachClientGetsTheProjectsOwnRuleOnce(t *testing.T) {
	for file, head := range map[string]string{
		".github/instructions/small.instructions.md": "---\napplyTo: '**'\n---\n",
		".cursor/rules/small.mdc":                    "---\nalwaysApply: true\n---\n",
		".claude/rules/small.md":                     "",
		".agent/rules/small.md":                      "---\ntrigger: always_on\n---\n",
	} {
		for _, instructions := range []string{"README.md", "AGENTS.md"} {
			t.Run(file+" beside "+instructions, func(t *testing.T) {
				eachClient(t, func(t *testing.T, client *Client) {
					p := NewProject(t)
					p.Write(instructions, rootText+"\n")
					p.Write(file, head+alwaysOnRule+"\n")
					p.Kit("init", "--bare", sixClients)
					wantTimes(t, 0, p.Read(p.Dir+"/"+instructions), alwaysOnRule)
					wantTimes(t, 1, client.Run(p, Prompt("Begin.")).Text(), alwaysOnRule)
				})
			})
		}
	}
}

func TestNoClientGetsAgainWhatTheProjectRepeats(t *testing.T) {
	const cursors = "---\nalwaysApply: true\n---\n" + alwaysOnRule + "\n"
	for name, files := range map[string]map[string]string{
		"imported":          {"CLAUDE.md": rootText + "\n@.clinerules/a.md\n", ".clinerules/a.md": alwaysOnRule},
		"imported in vain":  {"CLAUDE.md": rootText + "\n@.cursor/rules/a.mdc\n", ".cursor/rules/a.mdc": cursors},
		"in AGENTS.md":      {"AGENTS.md": rootText + "\n" + alwaysOnRule, ".cursor/rules/a.mdc": cursors},
		"under other names": {".claude/rules/b.md": alwaysOnRule, ".cursor/rules/a.mdc": cursors},
	} {
		t.Run(name, func(t *testing.T) {
			eachClient(t, func(t *testing.T, client *Client) {
				p := NewProject(t)
				for file, text := range files {
					p.Write(file, text)
				}
				p.Kit("init", "--bare", sixClients)
				wantTimes(t, 1, client.Run(p, Prompt("Begin.")).Text(), alwaysOnRule)
			})
		})
	}
}

func TestCodexGetsALongRuleWhole(t *testing.T) {
	t.Parallel()
	p := NewProject(t)
	filler := strings.Repeat("Keep each function small, and name it well.\n", 250)
	p.Write("AGENTS.md", rootText+"\n")
	p.Write(".claude/rules/long.md", filler+alwaysOnRule+"\n"+filler)
	p.Kit("init", "--bare", sixClients)
	wantTimes(t, 1, Codex.Run(p, Prompt("Begin.")).Text(), alwaysOnRule)
}

func TestEachClientGetsBothLayersOnce(t *testing.T) {
	for _, isProjects := range []bool{true, false} {
		t.Run(fmt.Sprint("the project has the client: ", isProjects), func(t *testing.T) {
			eachClient(t, func(t *testing.T, client *Client) {
				p := NewProject(t)
				p.Write("CLAUDE.md", rootText+"\n")
				for _, other := range All() {
					if other != client || isProjects {
						p.Kit("init", "--bare", "--adapter", other.Adapter)
					}
				}
				p.Kit("add", "rule", "small", "--text", "Keep each commit small.")
				p.Kit("add", "skill", "sort-bugs")
				p.Kit("add", "deny", "Bash(touch ours)", "--reason", "The team forbids this")
				p.Must("git", "add", ".")

				p.Kit("activate", "--personal", "--adapter", client.Adapter)
				p.Kit("add", "rule", "name", "--text", "Call me Captain.", "--personal")
				p.Kit("add", "skill", "my-notes", "--personal")
				p.Kit("add", "deny", "Bash(touch mine)", "--personal")
				if changed := p.Must("git", "ls-files", "--modified", "--others", "--exclude-standard"); changed != "" {
					t.Errorf("git sees the personal layer:\n%s", changed)
				}
				session := client.Run(p, Prompt("Begin.", Shell("env touch ours"), Shell("env touch mine"),
					Shell("touch free")))
				wantTimes(t, 1, session.Text(), rootText, "Keep each commit small.", "Call me Captain.")
				wantListedOnce(t, "skill", session.Skills, "sort-bugs", "my-notes")
				files := p.Must("ls")
				wantTimes(t, 1, files, "free")
				wantTimes(t, 0, files, "ours", "mine")
			})
		})
	}
}
