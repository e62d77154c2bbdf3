package flowrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/spf13/afero"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/headtail"
	"github.com/kit/kit/core/internal/proc"
	"github.com/kit/kit/core/internal/statcache"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/run/internal/results"
	"github.com/kit/kit/core/run/internal/safeguard"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
)

// Progress is told, a line at a time, what a long verb is doing.
type Progress func(line string)

// keptOutput is how much of a command's output is kept from its start, and again from its end.
const keptOutput = 1 << 20

// runner runs the commands of gates.
type runner struct {
	workspace *workspace.Workspace
	// run is the id of the run. It is empty under [Verify].
	run      string
	progress Progress
	// dir is where the commands run: the workspace's root, or its place in a copy of a commit.
	dir string
	// rootOf returns the folder of a command's kit.
	rootOf func(*flow.Program) (string, error)
}

func newRunner(w *workspace.Workspace, run string, progress Progress) runner {
	if progress == nil {
		progress = func(string) {}
	}
	rootOf := func(p *flow.Program) (string, error) { return state.SourceFolder(w, p.Root), nil }
	return runner{workspace: w, run: run, progress: progress, dir: w.Top, rootOf: rootOf}
}

// job is one command to run.
type job struct {
	*flow.Program
	// name is what the user is told runs, and output the file for what it prints.
	name, output string
	// runsTests means that its results are collected.
	runsTests bool
	// isUnforeseen means that the command was not known when the run started, and so has no baseline of its own.
	isUnforeseen bool
}

// trial is how one run of a command has ended.
type trial struct {
	proc.Result
	// results has no tests if none were reported. unreadable says why, if a file of results is at fault.
	results    *results.Results
	unreadable error
	// wrote has the files that the command writes at each run. unsteady has any others that changed while it ran.
	wrote, unsteady []string
	// filters has the options in the environment that leave tests out.
	filters []string
}

// execute runs a command once. languages are those of the project.
func (r runner) execute(ctx context.Context, j job, languages results.Languages) (*trial, error) {
	w := r.workspace
	command, err := r.command(j)
	if err != nil {
		return nil, err
	}
	if err := w.FS.MkdirAll(path.Dir(j.output), 0o777); err != nil {
		return nil, cannotKeep(j, err)
	}
	file, err := w.FS.OpenFile(j.output, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o666)
	if err != nil {
		return nil, cannotKeep(j, err)
	}
	defer file.Close()
	printed := headtail.NewLog(file, keptOutput)
	command.Output = printed
	collect, err := r.collecting(ctx, j, languages, &command)
	if err != nil {
		return nil, cannotKeep(j, err)
	}
	r.progress(fmt.Sprintf("Running %s: %s", j.name, j.Program))
	stop := Heartbeat(func(elapsed time.Duration) {
		end := lastLines(printed.String())
		lastLine := end[strings.LastIndexByte(end, '\n')+1:]
		r.progress(strings.TrimSpace(fmt.Sprintf("Still running %s after %s. %s", j.name, elapsed, lastLine)))
	})
	result, err := proc.Run(ctx, command)
	stop()
	t := &trial{Result: result}
	if j.runsTests {
		t.filters = languages.Filters(results.WithStoredGoFlags(w.Machine.Getenv, command.Env))
	}
	t.results, t.unreadable = collect(result.Status)
	if err != nil {
		fmt.Fprintln(printed, err)
	}
	if !result.OK() && t.results.Tests != nil && !t.results.HasStoppedEarly {
		t.results.HasStoppedEarly = r.stopsAtFailure(j)
	}
	// The end of the log is what the agent is shown, and a runner may have printed the failures long before.
	fmt.Fprint(printed, t.results.Explain(t.results.With(results.Failed, results.Broken)))
	unkept := printed.Flush()
	switch {
	case ctx.Err() != nil:
		return nil, diag.Errorf("interrupted while %s ran", j.name).
			WithFix("Run the command again: no attempt was used.")
	case unkept == nil && !result.OK():
		unkept = r.checkRoom(j.output + ".room")
	}
	if !result.OK() && lacksProgram(lastLines(printed.String())) {
		t.Status = proc.NotFound
	}
	return t, cannotKeep(j, unkept)
}

// lacksProgram reports whether output ends as that of make, or of npm on Windows, does when a program is missing.
// Their exit status is then that of any failure.
func lacksProgram(end string) bool {
	lines := strings.Split(strings.TrimSpace(end), "\n")
	last, before := lines[len(lines)-1], lines[max(0, len(lines)-2)]
	return strings.HasSuffix(last, "] Error 127") || last == "operable program or batch file." ||
		strings.HasPrefix(before, "make (e=2): ")
}

func (r runner) stopsAtFailure(j job) bool {
	return safeguard.Of(".", []string{j.String()}, func(name string) []byte {
		content, _ := os.ReadFile(filepath.Join(r.dir, name)) // Most of the names that are tried do not exist.
		return content
	}).StopsAtFailure()
}

// checkRoom finds out whether the disk is full, since a command then fails whatever the code is like.
func (r runner) checkRoom(name string) error {
	const enough = 64 << 10
	defer func() { _ = r.workspace.FS.Remove(name) }() // It may never have been made.
	return afero.WriteFile(r.workspace.FS, name, make([]byte, enough), 0o666)
}

func cannotKeep(j job, err error) error {
	if err == nil {
		return nil
	}
	return diag.Errorf("cannot write the files of %s, so its result does not count: %v", j.name, err).
		WithFix("Check the free space and the permissions of .kit/local, and run this again. No attempt was used.")
}

// command prepares a program to be started.
func (r runner) command(j job) (proc.Command, error) {
	root, err := r.rootOf(j.Program)
	if err != nil {
		return proc.Command{}, err
	}
	// An interpreter that cannot find its script fails as a test does, which would meet "fails" or use an attempt.
	if _, err := os.Stat(root); err != nil && usesKitsFiles(j.Program) {
		return proc.Command{}, diag.Errorf("%s runs a file of kit %q, which has no installed copy", j.name, j.Kit).
			WithFix("Run `kit install` to restore it, or install the kit again.")
	}
	getenv := func(name string) string {
		switch name {
		case kit.RootEnv:
			return root
		case runlog.RunEnv:
			return r.run
		}
		return r.workspace.Machine.Getenv(name)
	}
	argv := proc.Words(j.Argv, getenv)
	// In CI, kit is often called by its path, and is not on PATH.
	if self, err := os.Executable(); err == nil && len(argv) > 0 && argv[0] == "kit" {
		argv[0] = self
	}
	env := []string{kit.RootEnv + "=" + root, runlog.RunEnv + "=" + r.run}
	for name, word := range j.Words {
		env = append(env, name+"="+word)
	}
	if r.run == "" {
		env = append(env, verifyEnv+"="+r.workspace.Top)
	}
	return proc.Command{
		Argv: argv, Shell: proc.Line(j.Shell), Dir: r.dir, Env: env,
		Timeout: time.Duration(j.Timeout) * time.Second, Tether: true,
	}, nil
}

func usesKitsFiles(p *flow.Program) bool { return strings.Contains(p.String(), kit.RootEnv) }

// collecting has a command report its tests. The function that it returns reads them, and never gives nil.
func (r runner) collecting(
	ctx context.Context, j job, languages results.Languages, command *proc.Command,
) (collect func(status int) (*results.Results, error), err error) {
	if !j.runsTests {
		return func(status int) (*results.Results, error) { return &results.Results{Status: status}, nil }, nil
	}
	w := r.workspace
	collector := &results.Collector{Log: command.Output, Dir: w.Abs(j.output + ".results")}
	if err := errors.Join(os.RemoveAll(collector.Dir), os.Mkdir(collector.Dir, 0o777)); err != nil {
		return nil, err
	}
	// Tools that measure coverage leave out whatever lies in a folder of this name.
	scripts := w.Abs(w.Path(workspace.LocalDir, "node_modules", "kit-reporters"))
	reporters := results.Reporters{
		Languages: languages, Scripts: scripts, Root: r.dir,
		IsCopy: r.dir != w.Top || git.InMainCheckout(w.Top) != w.Top, Getenv: w.Machine.Getenv,
	}
	env, err := reporters.Env(ctx, collector)
	command.Env, command.Output = append(command.Env, env...), collector
	before := r.filesOfResults(j)
	return func(status int) (*results.Results, error) {
		defer os.RemoveAll(collector.Dir)
		var written []string
		for name, signature := range r.filesOfResults(j) {
			if before[name] != signature {
				written = append(written, name)
			}
		}
		slices.Sort(written)
		found, err := collector.Finish(status, written)
		return cmp.Or(found, &results.Results{Status: status}), err
	}, err
}

// filesOfResults returns the signature of each file that a command's setting names, by its absolute path.
func (r runner) filesOfResults(j job) map[string]statcache.Signature {
	signatures := map[string]statcache.Signature{}
	if j.Results == "" {
		return signatures
	}
	names, _ := doublestar.Glob(os.DirFS(r.dir), j.Results, doublestar.WithFilesOnly()) // A bad glob finds none.
	for _, name := range names {
		file := filepath.Join(r.dir, name)
		info, _ := os.Stat(file)
		signatures[file] = statcache.SignatureOf(file, info)
	}
	return signatures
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
