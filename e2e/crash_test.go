package e2e

import (
	"bufio"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/kit/kit/core/author/evals/script"
	"github.com/kit/kit/core/ops/opstest"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/e2e/platforms/system"
	"github.com/kit/kit/e2e/program"
)

var kills = flag.Int("kills", 5, "how many times TestKill kills kit")

// machine is a project and a home in which the built program runs.
type machine struct {
	*opstest.World
	t *testing.T
}

func newMachine(t *testing.T) machine {
	m := machine{opstest.OnDisk(t, t.TempDir()), t}
	m.Write("AGENTS.md", "# Mine\n", ".codex/config.toml", "# mine\n")
	return m
}

func (m machine) command(args ...string) *exec.Cmd {
	cmd := exec.Command(program.Path, args...)
	cmd.Dir = m.Project
	cmd.Env = append(script.Environment(m.Abs("../home"), filepath.Dir(program.Path)), "KIT_HOME="+m.Abs("../home/kit"))
	cmd.Args = append(cmd.Args, "--dest", m.Project)
	return cmd
}

func (m machine) run(args ...string) {
	m.t.Helper()
	out, err := m.command(args...).CombinedOutput()
	if err != nil {
		m.t.Fatalf("kit %s: %v\n%s", args, err, out)
	}
}

func (m machine) writeKit(dir, id, text string, skills int) {
	header := fmt.Sprintf("kit %q {\n name = \"A kit\"\n discover = true\n}\n", id)
	server := fmt.Sprintf("mcp %q { url = \"https://example.com/%s\" }\n", id, text)
	m.Write(dir+"/kit.hcl", header+server, dir+"/rules/"+id+".md", text)
	for i := range skills {
		m.Write(fmt.Sprintf("%s/skills/%s-%d/SKILL.md", dir, id, i), "---\ndescription: Does a thing.\n---\n"+text)
	}
}

func (m machine) unfinished() bool {
	_, err := os.Stat(m.Abs(".kit/local/journal"))
	return err == nil
}

// start starts a command, and waits until it has its journal or has ended. done is closed when it has ended.
func (m machine) start(args ...string) (cmd *exec.Cmd, done chan struct{}) {
	cmd = m.command(args...)
	done = make(chan struct{})
	// A killed kit leaves its adapters' sockets behind.
	sockets, err := os.MkdirTemp("", "k")
	if err == nil {
		m.t.Cleanup(func() { _ = os.RemoveAll(sockets) })
		cmd.Env = append(cmd.Env, "TMPDIR="+sockets)
		err = cmd.Start()
	}
	if err != nil {
		m.t.Fatal(err)
	}
	go func() {
		_ = cmd.Wait() // the caller reads cmd.ProcessState
		close(done)
	}()
	for !m.unfinished() {
		select {
		case <-done:
			return cmd, done
		case <-time.After(100 * time.Microsecond):
		}
	}
	return cmd, done
}

// A workspace goes through its whole life again and again. Each command is killed at some point of its transaction.
func TestKill(t *testing.T) {
	m := newMachine(t)
	m.writeKit("../one", "demo", "one", 30)
	m.writeKit("../two", "demo", "two", 40)
	life := [][]string{
		{"install", "../one", "--adapter", "codex-local"},
		{"install", "../two", "--update"},
		{"activate", "--adapter", "claude-code"},
		{"deactivate", "--adapter", "claude-code"},
		{"uninstall", "demo"},
	}
	states := []opstest.Tree{m.Tree(".")}
	var spans []time.Duration
	for _, args := range life {
		cmd, done := m.start(args...)
		began := time.Now()
		<-done
		if !cmd.ProcessState.Success() {
			t.Fatalf("kit %s: %v", args, cmd.ProcessState)
		}
		states = append(states, m.Tree("."))
		spans = append(spans, time.Since(began))
	}
	random := rand.New(rand.NewPCG(1, 1))
	midway := 0
	for round := range *kills {
		step := round % len(life)
		m.Restore(states[step])
		cmd, done := m.start(life[step]...)
		time.Sleep(time.Duration(random.Int64N(int64(spans[step]) + 1)))
		_ = cmd.Process.Kill() // it may have ended
		<-done
		want := states[step+1]
		if m.unfinished() {
			want = states[step]
			midway++
		}
		// This command is refused, but only after it has recovered.
		if out, _ := m.command("uninstall", "none").CombinedOutput(); !strings.Contains(string(out), `no kit "none"`) {
			t.Fatalf("round %d: the next command says:\n%s", round, out)
		}
		if diff := want.Diff(m.Tree(".")); diff != "" {
			t.Fatalf("round %d, kit %s:\n%s", round, life[step], diff)
		}
	}
	t.Logf("%d of %d kills left a transaction unfinished", midway, *kills)
}

func TestCtrlCRollsBack(t *testing.T) {
	system.SkipOnWindows(t, "signals")
	m := newMachine(t)
	m.writeKit("../demo", "demo", "one", 200)
	before := m.Tree(".")
	for range 20 {
		cmd, done := m.start("install", "../demo", "--adapter", "codex-local")
		_ = cmd.Process.Signal(syscall.SIGINT) // it may have ended
		<-done
		if cmd.ProcessState.ExitCode() != 1 {
			m.Restore(before)
			continue
		}
		if diff := before.Diff(m.Tree(".")); diff != "" || m.unfinished() {
			t.Fatalf("unfinished: %t\n%s", m.unfinished(), diff)
		}
		return
	}
	t.Error("no interrupt stopped the command")
}

func TestTwentyProcessesLoseNoUpdate(t *testing.T) {
	system.SkipIfShort(t)
	together, inTurn := newMachine(t), newMachine(t)
	results := make(chan error)
	for i := range 20 {
		id := fmt.Sprint("kit", i)
		together.writeKit("../"+id, id, id, 1)
		inTurn.writeKit("../"+id, id, id, 1)
		inTurn.run("install", "../"+id)
	}
	inTurn.run("activate")
	for i := range 20 {
		go func() {
			cmd := together.command("install", fmt.Sprint("../kit", i), "--adapter", "codex-local")
			out, err := cmd.CombinedOutput()
			if err != nil {
				err = fmt.Errorf("%w\n%s", err, out)
			}
			results <- err
		}()
	}
	for range 20 {
		if err := <-results; err != nil {
			t.Error(err)
		}
	}
	if diff := inTurn.Tree(".").Diff(together.Tree(".")); diff != "" {
		t.Error(diff)
	}
}

func TestWaitingCommandSaysWhy(t *testing.T) {
	m := newMachine(t)
	m.writeKit("../demo", "demo", "one", 1)
	m.run("install", "../demo")
	here, err := workspace.ThisMachine()
	if err != nil {
		t.Fatal(err)
	}
	unlock, err := here.Lock(t.Context(), m.Abs(".kit/local/lock"), func() {})
	if err != nil {
		t.Fatal(err)
	}
	cmd := m.command("activate")
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer time.AfterFunc(time.Minute, unlock).Stop()
	said, _ := bufio.NewReader(stderr).ReadString('\n')
	if !strings.Contains(said, "Waiting for another kit command") || m.Read("AGENTS.md") != "# Mine\n" {
		t.Errorf("it says %q, and AGENTS.md holds %q", said, m.Read("AGENTS.md"))
	}
	unlock()
	err = cmd.Wait()
	if err != nil || !strings.Contains(m.Read("AGENTS.md"), "one") {
		t.Errorf("it did not go on: %v", cmd.ProcessState)
	}
}
