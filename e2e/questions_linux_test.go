package e2e

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/core/ops/opstest"
)

const (
	consentQuestion = "Accept? [y/N] "
	pickerQuestion  = "Type numbers, names or all, or a word to search for: "
	// endedBySignal is the exit status that Go reports for a process that a signal ended.
	endedBySignal = -1
)

// publishGreeter commits a kit with one hook to a new repository, and returns the repository's address.
func (m machine) publishGreeter() string {
	m.Write("../repo/kit.hcl", `kit "greeter" { name = "Greeter" }
hook "hello" {
  event   = "session_start"
  command = ["echo", "hello"]
}
`)
	git := exec.Command("sh", "-c",
		"git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm start")
	git.Dir = m.Abs("../repo")
	git.Env = []string{"HOME=" + m.Abs("../home"), "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := git.CombinedOutput(); err != nil {
		m.t.Fatalf("git: %v\n%s", err, out)
	}
	return "file://" + git.Dir
}

// hasConsent asks `kit trust`, with no terminal, whether the user has accepted what the greeter runs.
func (m machine) hasConsent() bool {
	out, _ := m.command("trust").CombinedOutput() // it fails if consent is lacking
	return strings.Contains(string(out), "You have accepted that greeter")
}

func (m machine) wantUnchanged(before opstest.Tree) {
	m.t.Helper()
	if diff := before.Diff(m.Tree(".")); diff != "" {
		m.t.Errorf("the project has changed:\n%s", diff)
	}
}

// answerConsent checks that the question shows the greeter's command, and types the keys.
func (term *terminal) answerConsent(keys string) {
	term.t.Helper()
	shown := term.answer(consentQuestion, keys)
	if !regexp.MustCompile(`greeter \(file://.*\) asks to run:\n  hook.hello: .*echo hello`).MatchString(shown) {
		term.t.Errorf("the question does not show what would run:\n%s", shown)
	}
}

// answerCase is what a user types, and how kit then ends.
type answerCase struct {
	keys   string
	status int
	phrase string
}

func TestInstallFromGitAsksForConsent(t *testing.T) {
	for name, c := range map[string]answerCase{
		"yes":          {"y\n", 0, "Installed greeter"},
		"no":           {"n\n", 1, "needs your consent"},
		"only Enter":   {"\n", 1, "needs your consent"},
		"end of input": {ctrlD, 1, "needs your consent"},
		"Ctrl-C":       {ctrlC, 1, "interrupted"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			source := m.publishGreeter()
			before := m.Tree(".")
			term := m.onTerminal("install", source)
			term.answerConsent(c.keys)
			term.wantEnd(c.status, c.phrase)
			if c.status == 0 {
				if !m.hasConsent() {
					t.Error("the consent was not recorded")
				}
				return
			}
			m.wantUnchanged(before)
			// No consent was recorded, so the next install asks again.
			term = m.onTerminal("install", source)
			term.answerConsent("n\n")
			term.wantEnd(1, "needs your consent")
		})
	}
}

func TestTrustAsksForConsent(t *testing.T) {
	for name, c := range map[string]answerCase{
		"yes":          {" Yes \n", 0, "You have accepted all of this."},
		"no":           {"no\n", 1, "no consent was recorded"},
		"another word": {"yesterday\n\n", 1, "no consent was recorded"},
		"end of input": {ctrlD, 1, "no consent was recorded"},
		"Ctrl-C":       {ctrlC, endedBySignal, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			m.run("install", m.publishGreeter(), "--allow-exec")
			m.run("trust", "--revoke")
			term := m.onTerminal("trust")
			term.answerConsent(c.keys)
			term.wantEnd(c.status, c.phrase)
			if got, want := m.hasConsent(), c.status == 0; got != want {
				t.Errorf("consent is recorded: %t, want %t", got, want)
			}
		})
	}
}

var marketPlugins = []string{"papers", "paints", "music"}

// writeMarket makes ../market, a marketplace of marketPlugins.
func (m machine) writeMarket() {
	m.Write("../market/.claude-plugin/marketplace.json", `{"name": "market", "plugins": [
		{"name": "papers", "description": "Reads documents", "source": "./papers"},
		{"name": "paints", "description": "Draws pictures", "source": "./paints"},
		{"name": "music", "description": "Plays Songs", "source": "./music"}]}`)
	for _, name := range marketPlugins {
		m.Write("../market/"+name+"/skills/"+name+"/SKILL.md", "---\ndescription: Does a thing.\n---\nDo it.\n")
	}
}

func (m machine) wantPlugins(want ...string) {
	m.t.Helper()
	got := slices.DeleteFunc(slices.Clone(marketPlugins), func(name string) bool {
		return m.Read(".kit/kits/"+name+"/skills/"+name+"/SKILL.md") == opstest.Absent
	})
	if !slices.Equal(got, want) {
		m.t.Errorf("the installed plugins are %q, want %q", got, want)
	}
}

func TestPickerInstallsWhatIsChosen(t *testing.T) {
	for answer, want := range map[string][]string{
		"2":            {"paints"},
		"1, 3":         {"papers", "music"},
		"music paints": {"paints", "music"},
		"papers,2":     {"papers", "paints"},
		"all":          marketPlugins,
	} {
		t.Run(answer, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			m.writeMarket()
			term := m.onTerminal("install", "../market")
			term.answer(pickerQuestion, answer+"\n")
			term.wantEnd(0, "Installed "+want[0])
			m.wantPlugins(want...)
		})
	}
}

func TestPickerSearches(t *testing.T) {
	m := newMachine(t)
	m.writeMarket()
	term := m.onTerminal("install", "../market")
	// What is shown after an answer starts with the terminal's echo of that answer.
	for _, step := range []struct{ shown, answer string }{
		{"Which plugins?\n  1  papers  Reads documents\n  2  paints  Draws pictures\n  3  music   Plays Songs\n", "PA"},
		{"PA\n  1  papers  Reads documents\n  2  paints  Draws pictures\n", "4"},
		{"4\nNothing matches \"4\".\n", "songs"},
		{"songs\n  3  music  Plays Songs\n", "3"},
	} {
		if shown := term.answer(pickerQuestion, step.answer+"\n"); shown != step.shown {
			t.Errorf("kit shows:\n%swant:\n%s", shown, step.shown)
		}
	}
	term.wantEnd(0, "Installed music")
	m.wantPlugins("music")
}

func TestPickerWithNoChoiceChangesNothing(t *testing.T) {
	for name, c := range map[string]answerCase{
		"only Enter":   {"\n", 1, "no plugin was chosen"},
		"end of input": {ctrlD, 1, "no plugin was chosen"},
		"Ctrl-C":       {ctrlC, 1, "interrupted"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			m.writeMarket()
			before := m.Tree(".")
			term := m.onTerminal("install", "../market")
			term.answer(pickerQuestion, c.keys)
			term.wantEnd(c.status, c.phrase)
			m.wantUnchanged(before)
		})
	}
}

func TestApproveShowsWhatItApproves(t *testing.T) {
	for name, c := range map[string]answerCase{
		"yes":        {"y\n", 0, "Approved: go-ahead"},
		"only Enter": {"\n", 1, "nothing was approved"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			m.Write("plan.yaml", "task: Paint it green\n", "own/kit.hcl", `kit "own" { name = "Own" }
schema "plan" { path = "plan.yaml" }
flow "work" {
  step "plan" {
    gate {
      expect "plan" { artifact = "plan" }
      expect "go-ahead" { approval = "Is this the plan?" }
    }
  }
}
`)
			m.run("install", "./own", "--no-activate")
			m.run("flow", "start", "work")
			_ = m.command("flow", "next").Run() // It exits 3, since it asks.
			term := m.onTerminal("flow", "approve")
			shown := term.answer("Approve this? [y/N] ", c.keys)
			if !strings.Contains(shown, "Paint it green") || !strings.Contains(shown, "Is this the plan?") {
				t.Errorf("the question shows only this:\n%s", shown)
			}
			term.wantEnd(c.status, c.phrase)
		})
	}
}
