package flowrun

import (
	"context"
	"fmt"
	"os"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/headtail"
	"github.com/kit/kit/core/internal/proc"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
)

// Progress is told, a line at a time, what a long verb is doing.
type Progress func(line string)

// keptOutput is how much of a command's output is kept from its start, and again from its end.
const keptOutput = 1 << 20

// runner runs the commands of gates in a workspace's root.
type runner struct {
	workspace *workspace.Workspace
	// run is the id of the run. It is empty under [Verify].
	run      string
	progress Progress
}

// execute runs an expectation's command. What it prints goes to the file output.
func (r runner) execute(ctx context.Context, e *flow.Expectation, output string) (flow.Evidence, error) {
	w := r.workspace
	p := e.Run
	if p.Empty() {
		return flow.Evidence{Note: "is no command"}, nil
	}
	// An interpreter that cannot find its script fails as a test does, which would meet "fails" or use an attempt.
	root := state.SourceFolder(w, p.Root)
	if _, err := os.Stat(root); err != nil && strings.Contains(p.String(), kit.RootEnv) {
		return flow.Evidence{}, diag.Errorf("%s runs a file of kit %q, which has no installed copy", e.Name, p.Kit).
			WithFix("Run `kit install` to restore it, or install the kit again.")
	}
	if err := w.FS.MkdirAll(path.Dir(output), 0o777); err != nil {
		return flow.Evidence{}, err
	}
	file, err := w.FS.OpenFile(output, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o666)
	if err != nil {
		return flow.Evidence{}, err
	}
	defer file.Close()
	r.progress(fmt.Sprintf("Running %s: %s", e.Name, p))
	printed := headtail.NewLog(file, keptOutput)
	stop := Heartbeat(func(elapsed time.Duration) {
		end := lastLines(printed.String())
		lastLine := end[strings.LastIndexByte(end, '\n')+1:]
		r.progress(strings.TrimSpace(fmt.Sprintf("Still running %s after %s. %s", e.Name, elapsed, lastLine)))
	})
	command := r.command(p, root)
	command.Output = printed
	result, err := proc.Run(ctx, command)
	stop()
	_ = printed.Flush() // the verdict does not rest on the log
	if ctx.Err() != nil {
		return flow.Evidence{}, diag.Errorf("interrupted while %s ran", e.Name).
			WithFix("Run the command again: no attempt was used.")
	}
	if err != nil {
		fmt.Fprintln(file, err)
	}
	evidence := judge(p, result)
	evidence.Output = w.Show(output)
	return evidence, nil
}

// command prepares a program to be started. The folder of its kit is root.
func (r runner) command(p *flow.Program, root string) proc.Command {
	getenv := func(name string) string {
		switch name {
		case kit.RootEnv:
			return root
		case runlog.RunEnv:
			return r.run
		}
		return r.workspace.Machine.Getenv(name)
	}
	argv := proc.Words(p.Argv, getenv)
	// In CI, kit is often called by its path, and is not on PATH.
	if self, err := os.Executable(); err == nil && len(argv) > 0 && argv[0] == "kit" {
		argv[0] = self
	}
	env := []string{kit.RootEnv + "=" + root, runlog.RunEnv + "=" + r.run}
	if r.run == "" {
		env = append(env, verifyEnv+"="+r.workspace.Top)
	}
	return proc.Command{
		Argv: argv, Shell: proc.Line(p.Shell), Dir: r.workspace.Top, Env: env,
		Timeout: time.Duration(p.Timeout) * time.Second, Tether: true,
	}
}

// judge turns the way in which a command ended into evidence.
func judge(p *flow.Program, result proc.Result) flow.Evidence {
	ended := fmt.Sprintf("exited %d after %.1fs", result.Status, result.Took.Seconds())
	switch {
	case result.TimedOut:
		return flow.Evidence{Note: fmt.Sprintf("timed out after %s", time.Duration(p.Timeout)*time.Second)}
	case result.Status == proc.NotFound || result.Status == proc.NotExecutable:
		return flow.Evidence{Note: fmt.Sprintf("could not be started (status %d)", result.Status)}
	case result.Stopped():
		return flow.Evidence{Note: fmt.Sprintf("was ended by a signal (status %d)", result.Status)}
	case p.Fails && result.OK():
		return flow.Evidence{Note: ended + ", but it must fail"}
	case p.Fails:
		return flow.Evidence{Met: true, Note: ended + ", as it must"}
	}
	return flow.Evidence{Met: result.OK(), Note: ended}
}

// Heartbeat calls beat now and then, until stop.
func Heartbeat(beat func(elapsed time.Duration)) (stop func()) {
	const interval = 15 * time.Second
	done := make(chan struct{})
	ticker := time.NewTicker(interval)
	var beating sync.WaitGroup
	beating.Go(func() {
		for elapsed := interval; ; elapsed += interval {
			select {
			case <-ticker.C:
				beat(elapsed)
			case <-done:
				return
			}
		}
	})
	return func() {
		ticker.Stop()
		close(done)
		beating.Wait()
	}
}
