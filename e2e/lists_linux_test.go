package e2e

import (
	"strings"
	"syscall"
	"testing"
)

const (
	escape, arrowDown, arrowLeft = "\x1b", "\x1b[B", "\x1b[D"
	// listHelp is in the last line of a list.
	listHelp      = "Type to filter."
	setupQuestion = "What should kit set up?"
)

func (m machine) wantInWorkspaceFile(phrases ...string) {
	m.t.Helper()
	config := strings.Join(strings.Fields(m.Read(".kit/workspace.hcl")), " ")
	for _, phrase := range phrases {
		if !strings.Contains(config, phrase) {
			m.t.Errorf("the workspace file lacks %s:\n%s", phrase, config)
		}
	}
}

func TestInitListsTheClients(t *testing.T) {
	m := newMachine(t)
	m.Write(".cursorrules", "")
	m.Write("Cargo.toml", "")
	m.Write("src/lib.rs", "#[test]\n")
	term := m.onScreen("init")
	intro := term.answer(setupQuestion, "only builder\r")
	if !strings.Contains(intro, "This project has AGENTS.md") {
		t.Errorf("init does not say what it has found:\n%s", intro)
	}
	shown := term.answer("Space chooses", "gemini \r")
	if !strings.Contains(shown, "(found)\n  [x] Cursor ") || !strings.Contains(shown, "\n  [ ] Claude Code ") {
		t.Errorf("the list is:\n%s", shown)
	}
	term.answer("Test command [cargo test]: ", "\t --all\r")
	term.wantEnd(0, "Activated")
	m.wantInWorkspaceFile(`adapters = ["codex-local", "cursor", "gemini"]`, `test_command = "cargo test --all"`)
}

func TestPickerFiltersAsOneTypes(t *testing.T) {
	m := newMachine(t)
	m.writeMarket()
	term := m.onScreen("install", "../market")
	term.answer(listHelp, "songs")
	term.answer("Which plugins? songs", " pa"+arrowDown+" \r")
	term.wantEnd(0, "Which plugins? paints, music\n")
	m.wantPlugins("paints", "music")
}

func TestInitOffersToShare(t *testing.T) {
	m := newMachine(t)
	m.Write(".claude/commands/ship.md", "Ship it.\n")
	term := m.onScreen("init", "--adapter", "gemini")
	term.answer(setupQuestion, "\r")
	term.wantEnd(0, "Shared from where they are, as kit existing: 1 command.")
	if strings.Contains(m.Read(".kit/workspace.hcl"), "builder") {
		t.Error("builder was installed")
	}
}

func TestPickerOffersTheSkillsOfACollection(t *testing.T) {
	m := newMachine(t)
	for _, name := range []string{"draw", "paint", "sing", "write"} {
		m.Write("../skills/"+name+"/SKILL.md", "---\ndescription: Can "+name+".\n---\nDo it.\n")
	}
	term := m.onScreen("install", "../skills")
	term.answer(listHelp, "sing \r")
	term.wantEnd(0, "Which skills? sing\n")
	m.wantInWorkspaceFile(`only = ["skill.sing"]`)
}

func TestLeavingAQuestionChangesNothing(t *testing.T) {
	questions := map[string]func(machine) (*terminal, string){
		"list": func(m machine) (*terminal, string) {
			m.writeMarket()
			return m.onScreen("install", "../market"), listHelp
		},
		"line": func(m machine) (*terminal, string) {
			term := m.onScreen("init", "--adapter", "cursor")
			term.answer(setupQuestion, arrowDown+"\r")
			return term, "Test command"
		},
		"yes or no": func(m machine) (*terminal, string) {
			return m.onScreen("install", m.publishGreeter()), consentQuestion
		},
	}
	for kind, start := range questions {
		for way, keys := range map[string]string{"Esc": escape, "Ctrl-C": ctrlC, "SIGTERM": ""} {
			t.Run(kind+" "+way, func(t *testing.T) {
				t.Parallel()
				m := newMachine(t)
				before := m.Tree(".")
				term, question := start(m)
				term.answer(question, keys)
				if keys == "" {
					m.check(term.cmd.Process.Signal(syscall.SIGTERM))
				}
				term.wantEnd(1, "interrupted")
				m.wantUnchanged(before)
			})
		}
	}
}
