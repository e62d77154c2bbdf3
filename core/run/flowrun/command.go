package flowrun

import (
	"context"
	"fmt"
	"io"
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

// execute runs an expectation's command in the workspace root, with what it prints going to the file output.
// Under [Verify] there is no run.
func execute(ctx context.Context, w *workspace.Workspace, run string, e *flow.Expectation, output string, progress Progress) (flow.Evidence, error) {
	p := e.Run
	if p.Empty() {
		return flow.Evidence{Note: "is no command"}, nil
	}
	// An interpreter that misses its script fails like a test, which would meet "fails" or use an attempt.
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
	getenv := func(name string) string {
		switch name {
		case kit.RootEnv:
			return root
		case runlog.RunEnv:
			return run
		}
		return w.Machine.Getenv(name)
	}
	argv, env := proc.Words(p.Argv, getenv), []string{kit.RootEnv + "=" + root, runlog.RunEnv + "=" + run}
	if run == "" {
		env = append(env, verifyEnv+"="+w.Top)
	}
	// In CI, kit is often called by its path.
	if self, err := os.Executable(); err == nil && len(argv) > 0 && argv[0] == "kit" {
		argv[0] = self
	}
	progress(fmt.Sprintf("Running %s: %s", e.Name, p))
	printed := headtail.NewLog(file, keptOutput)
	stop := Heartbeat(func(elapsed time.Duration) {
		last := lastLines(printed.String())
		progress(strings.TrimSpace(fmt.Sprintf("Still running %s after %s. %s", e.Name, elapsed, last[strings.LastIndexByte(last, '\n')+1:])))
	})
	result, err := proc.Run(ctx, proc.Command{
		Argv: argv, Shell: proc.Line(p.Shell), Dir: w.Top, Env: env,
		Output: printed, Timeout: time.Duration(p.Timeout) * time.Second, Tether: true,
	})
	stop()
	_ = printed.Flush() // the verdict does not rest on the log
	if ctx.Err() != nil {
		return flow.Evidence{}, diag.Errorf("interrupted while %s ran", e.Name).WithFix("Run the command again: no attempt was used.")
	}
	if err != nil {
		fmt.Fprintln(file, err)
	}
	evidence := judge(p, result)
	evidence.Output = w.Show(output)
	return evidence, nil
}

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
	done, ticker := make(chan struct{}), time.NewTicker(interval)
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

// The end of a command's output is shown up to these sizes, which an agent can read.
const (
	tailBytes = 3000
	tailLines = 25
)

// tail returns the end of a command's log, or "" if that is gone.
func tail(w *workspace.Workspace, output string) string {
	file, err := w.FS.Open(output)
	if err != nil {
		return ""
	}
	defer file.Close()
	size, _ := file.Seek(0, io.SeekEnd)
	data, _ := io.ReadAll(io.NewSectionReader(file, max(0, size-tailBytes), tailBytes))
	return lastLines(string(data))
}

func lastLines(output string) string {
	end := output[max(0, len(output)-tailBytes):]
	lines := strings.Split(strings.TrimRight(uncoloured(strings.ToValidUTF8(end, "")), "\r\n"), "\n")
	lines = lines[max(0, len(lines)-tailLines):]
	for i, line := range lines {
		line = strings.TrimRight(line, "\r")
		lines[i] = line[strings.LastIndexByte(line, '\r')+1:] // a progress bar's last state
	}
	return strings.Join(lines, "\n")
}

// uncoloured drops the colour codes that some test runners print even into a file.
func uncoloured(text string) string {
	pieces := strings.Split(text, "\x1b[")
	for i := 1; i < len(pieces); i++ {
		if rest := strings.TrimLeft(pieces[i], "0123456789;?"); rest != "" {
			pieces[i] = rest[1:]
		}
	}
	return strings.Join(pieces, "")
}
