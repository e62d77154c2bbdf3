//go:build clients && unix

package clients

import (
	"os"
	"strings"
	"sync/atomic"
	"testing"
)

const jobsKit = `kit "work" { name = "Work" }

permissions "house" { deny = ["Read(secret.txt)"] }

flow "make" {
  step "build" {
    for_each     = ["quick", "slow"]
    parallel     = true
    instructions = "Make the ${each.value} file."
    gate {
      expect "built" { command = "test -f ${each.value} && test -f node_modules/pad/index.js" }
      expect "own" {
        changes { within = [each.value] }
      }
    }
  }
}
`

// Two agents work at once, and the relay is interrupted when one has finished and the other has only written its file.
func TestJobsRunAtOnceAndOutlastAnInterruption(t *testing.T) {
	for _, target := range relayTargets {
		t.Run(target.Name, func(t *testing.T) {
			t.Parallel()
			p := NewProjectFor(t, target.Client)
			configureForRelay(p, target.Client)
			p.Write(p.Home+"/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
			p.Write(p.Home+"/work/kit.hcl", jobsKit)
			p.Write(".gitignore", "node_modules/\n")
			p.Write("secret.txt", key)
			p.Write("node_modules/pad/index.js", "")
			p.Kit("install", p.Home+"/work", "--adapter", target.Adapter)
			commitAll(p)
			if target.Client == Codex {
				Codex.Run(p, Prompt("Hello.")) // This approves the project's hooks, as its user has.
			}
			p.Kit("flow", "start", "work.make", "--run", "r")

			quick, slow := p.Dir+".worktrees/r-build-quick", p.Dir+".worktrees/r-build-slow"
			var isInterrupted atomic.Bool
			hasSlowWritten := func() bool { _, err := os.Stat(slow + "/slow"); return err == nil }
			p.ScriptFor("Make the quick file.",
				Read(quick+"/secret.txt"), target.write(quick+"/quick"), Say("Quick is made.").Once(hasSlowWritten))
			p.ScriptFor("Make the slow file.", target.write(slow+"/slow"), Say("Too late.").Once(isInterrupted.Load))

			relay := p.Command("kit", "flow", "relay", "--to", target.Adapter, "--jobs=2")
			var output strings.Builder
			relay.Stdout, relay.Stderr = &output, &output
			check(t, relay.Start())
			hasQuickPassed := func() bool {
				log, _ := os.ReadFile(quick + "/.kit/local/runs/r/events.jsonl")
				return strings.Contains(string(log), `"outcome":"passed"`)
			}
			// Two clients that start at once on a busy machine need more than the usual patience.
			for range 3 {
				waitUntil(hasQuickPassed)
			}
			check(t, relay.Process.Signal(os.Interrupt))
			_ = relay.Wait()
			isInterrupted.Store(true)
			if !hasQuickPassed() || !hasSlowWritten() || !strings.Contains(output.String(), "was interrupted") {
				t.Fatalf("the first relay:\n%s%s", &output, p.Must("git", "-C", quick, "diff"))
			}

			text, status := relayTo(target.Client, p, "--jobs=2")
			if status != 0 || statusOfRun(p).Status != "completed" {
				t.Fatalf("status %d:\n%s", status, text)
			}
			for _, request := range p.Requests() {
				wantTimes(t, 0, request.Text, key)
			}
			wantTimes(t, 0, text, "build@quick: Relaying")
			wantTimes(t, 1, p.Must("git", "ls-files"), "quick\n", "slow\n")
			wantTimes(t, 0, p.Must("git", "branch")+p.Must("git", "worktree", "list"), "kit/r-")
		})
	}
}
