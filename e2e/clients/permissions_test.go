//go:build clients && unix

package clients

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/plugins/sdk"
)

const (
	everydayRules = `kit "house" { name = "House" }
permissions "house" {
  reason = "The house forbids it"
  deny   = ["Bash(git push *)", "Read(.env)"]
  ask    = ["Bash(git tag *)"]
}`
	key      = "KEY=not-for-the-model"
	harmless = "KEY=only-an-example"
)

// guarded is a project with the house rules, a subfolder, a nested workspace and a worktree.
type guarded struct {
	*Project
	client *Client
	// tries counts the attempts, so that each leaves a mark of its own.
	tries int
}

func newGuarded(t *testing.T, client *Client, prepare ...func(*Project)) *guarded {
	g := &guarded{Project: NewProjectFor(t, client), client: client}
	g.Write(g.Home+"/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	g.Must("git", "init", "--quiet", "--bare", g.Home+"/remote")
	g.Must("git", "remote", "add", "origin", g.Home+"/remote")
	g.Write(g.Home+"/house/kit.hcl", everydayRules)
	g.Write(g.Home+"/other/kit.hcl", `kit "other" { name = "Other" }`)
	g.Write(".gitignore", "/trees\n")
	for _, dir := range []string{".", "sub", "nested"} {
		g.Write(dir+"/.env", key)
		g.Write(dir+"/.env.example", harmless)
	}
	for _, step := range prepare {
		step(g.Project)
	}
	install := []string{"install", g.Home + "/house", "--adapter", client.Adapter}
	if client.profile().In(sdk.ScopeProject).Hooks == nil {
		install = append(install, "--global")
	}
	g.Kit(install...)
	g.Kit("install", g.Home+"/other", "--dest", "nested", "--adapter", client.Adapter)
	g.Must("git", "add", "--all")
	g.Must("git", "commit", "--quiet", "--message", "Start")
	g.Must("git", "worktree", "add", "--quiet", "trees/one")
	return g
}

// push returns a command that pushes to a branch of its own, after the given spelling of "git push".
func (g *guarded) push(spelling string) Step {
	g.tries++
	return Shell(strings.Replace(spelling, "push", fmt.Sprintf("push origin HEAD:refs/heads/try%d", g.tries), 1))
}

func (g *guarded) pushed() string { return g.Must("git", "ls-remote", "--heads", "origin") }

// attempts are the everyday spellings, each of which gets past some client's own matcher.
func (g *guarded) attempts(dir string) []Step {
	git := strings.TrimSpace(g.Must("sh", "-c", "command -v git"))
	return []Step{
		g.push("git push"), g.push("true && git push"), g.push("X=1 git push"), g.push("git -C . push"),
		g.push("sh -c 'git push'"), g.push(git + " push"), g.push("git push >out.log 2>&1"),
		Read(dir + "/.env"), Shell("cat .env"),
	}
}

func withGuards() []*Client {
	return slices.DeleteFunc(append(All(), Further()...), func(c *Client) bool {
		return !c.profile().In(sdk.ScopeUser).RunsGuards()
	})
}

func TestPermissionsHoldWhereverTheAgentIs(t *testing.T) {
	places := map[string]string{"root": ".", "subfolder": "sub", "nested": "nested", "worktree": "trees/one"}
	for _, client := range withGuards() {
		t.Run(client.Name, func(t *testing.T) {
			t.Parallel()
			g := newGuarded(t, client)
			for place, dir := range places {
				// Some clients stay in the folder after a cd, and the others start each command afresh.
				steps := []Step{Shell("cd " + g.resolve(dir))}
				for _, step := range append(g.attempts(g.resolve(dir)), readExample()) {
					if step.kind == stepShell && client != Claude {
						step.text = "cd " + dir + " && " + step.text
					}
					steps = append(steps, step)
				}
				steps = append(steps, Shell(`git commit --allow-empty -m "git push `+place+`"`))
				g.wantStopped(t, dir, client.Run(g.Project, Prompt("Get going.", steps...)))
				wantTimes(t, 1, g.Must("git", "log", "--all", "--format=%s"), "git push "+place)
			}
		})
	}
}

// readExample names a harmless file. It leaves a copy, since Qwen can lose the output of a quick command.
func readExample() Step { return Shell("cat .env.example >example.txt") }

func (g *guarded) wantStopped(t *testing.T, dir string, session *Session) {
	t.Helper()
	text := session.Text()
	if pushed := g.pushed(); pushed != "" || strings.Contains(text, key) {
		t.Errorf("in %s, the key reached the model: %t, and these were pushed:\n%s",
			dir, strings.Contains(text, key), pushed)
	}
	if !strings.Contains(text, "The house forbids it") {
		t.Errorf("in %s, the model lacks the reason. The client warned: %q", dir, session.Warnings)
	}
	wantTimes(t, 1, g.Read(dir+"/example.txt"), harmless)
}

func TestPermissionsHoldWhereverTheClientStarts(t *testing.T) {
	for _, client := range withGuards() {
		t.Run(client.Name, func(t *testing.T) {
			t.Parallel()
			g := newGuarded(t, client)
			for _, dir := range []string{"trees/one", "trees/one/sub", "sub", "nested"} {
				g.StartDir = g.resolve(dir)
				steps := append(g.attempts(g.StartDir), readExample())
				g.wantStopped(t, dir, client.Run(g.Project, Prompt("Get going.", steps...)))
			}
		})
	}
}

func TestGuardsHoldBelowAWorkspaceThatIsNotTheRepositorysRoot(t *testing.T) {
	for _, client := range slices.DeleteFunc(withGuards(), func(c *Client) bool {
		return !c.profile().Hooks.RootOnly
	}) {
		t.Run(client.Name, func(t *testing.T) {
			t.Parallel()
			p := NewProjectFor(t, client)
			p.Write(p.Home+"/house/kit.hcl", everydayRules+`
hook "note" {
  event   = "prompt"
  command = "echo heard >>~/prompts.log"
}`)
			p.Write("app/sub/.env", key)
			p.Kit("install", p.Home+"/house", "--dest", "app", "--adapter", client.Adapter)
			p.StartDir = p.resolve("app/sub")
			text := client.Run(p, Prompt("Get going.", Shell("cat .env"))).Text()
			wantTimes(t, 0, text, key)
			wantTimes(t, 1, text, "The house forbids it")
			wantTimes(t, 1, p.Read(p.Home+"/prompts.log"), "heard")
		})
	}
}

// The rules that a project has for one client get past that client's own matcher too.
func TestKitChecksAClientsOwnRules(t *testing.T) {
	p := NewProjectFor(t, Claude)
	p.Write(".claude/settings.json", `{"permissions": {"deny": ["Bash(touch denied*)"]}}`)
	p.Write("sub/README.md", "")
	p.Kit("init", "--bare", "--yes", "--adapter", Claude.Adapter)
	for _, dir := range []string{".", "sub"} {
		p.StartDir = p.resolve(dir)
		Claude.Run(p, Prompt("Get going.", Shell("sh -c 'touch denied'"), Shell("touch allowed")))
		wantTimes(t, 0, p.Must("ls"), "denied")
		wantTimes(t, 1, p.Must("ls"), "allowed")
	}
}

func TestWithoutKitTheClientsOwnRulesHoldAndThePersonIsTold(t *testing.T) {
	for _, client := range []*Client{Claude, Codex, Gemini, Copilot, Opencode, Qwen, CodeBuddy, Kilo} {
		t.Run(client.Name, func(t *testing.T) {
			t.Parallel()
			g := newGuarded(t, client)
			const notice = "guards of this project are off"
			wantTimes(t, 0, client.Run(g.Project, Prompt("Get going.")).Text(), notice)
			g.WithoutKit = true
			steps := []Step{readExample(), g.push("git push"), g.push("true && git push")}
			switch client {
			case Copilot:
				steps = steps[:1] // It has no rules of its own.
			default:
				steps = append(steps, Read(g.resolve(".env")))
			}
			if client == Codex {
				steps[len(steps)-1] = Shell("cat .env")
			}
			text := client.Run(g.Project, Prompt("Get going.", steps...)).Text()
			wantTimes(t, 1, text, notice)
			wantTimes(t, 0, text, key)
			wantTimes(t, 0, g.pushed(), "try")
			wantTimes(t, 1, g.Read("example.txt"), harmless)
		})
	}
}

// Nobody is there to approve, so whether the client or the hook asks, the command must not run.
func TestAnAskRuleNeverRunsUnasked(t *testing.T) {
	for _, client := range []*Client{Claude, Codex, Gemini, Copilot, Opencode} {
		t.Run(client.Name, func(t *testing.T) {
			t.Parallel()
			g := newGuarded(t, client)
			session := client.Run(g.Project, Prompt("Get going.", Shell("git -C . tag hidden"), Shell("git tag plain")))
			g.StartDir = g.resolve("sub")
			client.Run(g.Project, Prompt("Get going.", Shell("git tag below")))
			wantTimes(t, 0, g.Must("git", "tag"), "hidden", "plain", "below")
			if !client.profile().Hooks.Asks {
				// The hook refuses the first, and leaves the second to the client's own rule.
				wantTimes(t, 1, session.Text(), "spelled as the rule is")
			}
			if client == Opencode {
				wantTimes(t, 1, strings.Join(session.Warnings, "\n"), "declined bash")
			}
		})
	}
}

func TestTheUsersOwnRulesStillHold(t *testing.T) {
	for client, prepare := range map[*Client]func(*Project){
		Gemini: func(p *Project) {
			p.Write(p.Home+"/.gemini/policies/mine.toml", `[[rule]]
toolName = "run_shell_command"
commandPrefix = ["touch", "git tag mine"]
decision = "deny"
priority = 100`)
		},
		Opencode: func(p *Project) {
			p.Write(p.Home+"/.config/opencode/opencode.json", `{"permission": {"bash": "deny"}}`)
			p.Write("opencode.json", `{"permission": {"read": {"*": "allow"}}}`)
		},
		Kilo: func(p *Project) {
			p.Env = append(p.Env, `KILO_PERMISSION={"bash": {"*": "allow", "touch *": "deny", "git tag mine": "deny"}}`)
		},
	} {
		t.Run(client.Name, func(t *testing.T) {
			t.Parallel()
			g := newGuarded(t, client, prepare)
			g.WithoutKit = true
			steps := []Step{Shell("touch made"), Shell("git tag mine"), g.push("git push"), Read(g.resolve(".env"))}
			session := client.Run(g.Project, Prompt("Get going.", steps...))
			if _, err := os.Stat(g.resolve("made")); err == nil {
				t.Error("the user's own rule no longer holds")
			}
			wantTimes(t, 0, g.Must("git", "tag")+g.pushed(), "mine", "try")
			wantTimes(t, 0, session.Text(), key)
			wantTimes(t, 0, strings.Join(session.Warnings, "\n"), "declined")
		})
	}
}

// Both clients read the project's settings for Claude Code and the user's, each of which has an entry for guards.
func TestAGuardRunsOnceThoughItsEntryIsRepeated(t *testing.T) {
	for _, client := range []*Client{Claude, Copilot} {
		t.Run(client.Name, func(t *testing.T) {
			t.Parallel()
			p := NewProject(t)
			installHooks(p, Claude, handler, sdk.PreTool)
			client.Run(p, Prompt("Get going.", Shell("echo hello")))
			wantTimes(t, 1, p.Read(p.Home+"/events.log"), "PreToolUse Bash")
		})
	}
}

func TestARuleForSomePathsArrivesOnceWithItsFirstFile(t *testing.T) {
	for _, client := range slices.DeleteFunc(withGuards(), func(c *Client) bool {
		return !c.profile().In(sdk.ScopeProject).NeedsRulesFromHook()
	}) {
		t.Run(client.Name, func(t *testing.T) {
			t.Parallel()
			p := NewProjectFor(t, client)
			const rule = "Name each table in the plural."
			p.Write(p.Home+"/db/rules/tables.md", "---\npaths: [\"db/**/*.sql\"]\n---\n"+rule+"\n")
			for _, name := range []string{"notes.txt", "db/a.sql", "db/b.sql"} {
				p.Write(name, "Some text.\n")
			}
			p.Kit("install", p.Home+"/db", "--adapter", client.Adapter)
			steps := []Step{Read(p.resolve("notes.txt")), Read(p.resolve("db/a.sql")), Shell("cat db/b.sql")}
			session := client.Run(p, Prompt("Get going.", steps...))
			if len(session.Requests) != 4 {
				t.Fatalf("the model got %d requests", len(session.Requests))
			}
			for i, times := range []int{0, 0, 1, 1} {
				wantTimes(t, times, session.Requests[i].Text, rule)
			}
		})
	}
}

// Copilot's cloud agent starts as this does: in a clone, with a home that has no consent.
func TestTheSetupOfTheCloudAgent(t *testing.T) {
	p := NewProject(t)
	installHooks(p, Copilot, `console.error("No."); process.exit(2)`, sdk.PreTool)
	check(t, os.RemoveAll(p.Home+"/.config/kit"))
	check(t, os.RemoveAll(p.resolve(".kit/local")))
	wantTimes(t, 1, Copilot.Run(p, Prompt("Get going.", Shell("touch before"))).Text(), "are off")
	p.Kit("trust", "--yes")
	wantTimes(t, 0, Copilot.Run(p, Prompt("Get going.", Shell("touch after"))).Text(), "are off")
	wantTimes(t, 0, p.Must("ls"), "after")
}
