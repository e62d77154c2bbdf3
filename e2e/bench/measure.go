package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// forgetPeak shrinks this process, since Linux counts its peak as that of each child.
func forgetPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // other systems have no such file, and no need of it
}

// sample is the cost of some whole processes.
type sample struct {
	wall time.Duration
	// peak is the largest resident size of any of them or their children, in bytes.
	peak int64
}

// project is a scratch git repository with a scratch home beside it.
type project struct {
	dir, home string
	// refusable lets a program exit with status 3.
	refusable bool
}

// newProject never reuses a folder: deleting thousands of files slows the writes that follow.
func newProject(scratch string) project {
	base := must(os.MkdirTemp(scratch, ""))
	p := project{dir: filepath.Join(base, "project"), home: filepath.Join(base, "home")}
	check(os.Mkdir(p.dir, 0o755))
	check(os.Mkdir(p.home, 0o755))
	p.run("git", "init", "-q")
	return p
}

func (p project) run(program string, args ...string) sample { return p.feed("", program, args...) }

// commit commits all files.
func (p project) commit() {
	p.run("git", "add", ".")
	p.run("git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0",
		"commit", "-qm", "Add files")
}

// feed runs a program with the given input. It must succeed.
func (p project) feed(input, program string, args ...string) sample {
	log := must(os.Create(filepath.Join(p.home, "output")))
	defer log.Close()
	cmd := exec.Command(program, args...)
	cmd.Dir = p.dir
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Env = []string{"HOME=" + p.home, "PATH=" + os.Getenv("PATH")}
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	if err != nil && (!p.refusable || cmd.ProcessState.ExitCode() != 3) {
		panic(fmt.Sprintf("%s: %v\n%.2000s", cmd, err, p.output()))
	}
	return sample{wall, peakMemory(cmd.ProcessState)}
}

// output is what the last program printed.
func (p project) output() string { return string(must(os.ReadFile(filepath.Join(p.home, "output")))) }

// series is the samples of one piece of work.
type series []sample

func (s series) median() time.Duration {
	return slices.SortedFunc(slices.Values(s), func(a, b sample) int { return int(a.wall - b.wall) })[len(s)/2].wall
}

func (s series) ms() string {
	if len(s) == 0 {
		return "-"
	}
	if ms := float64(s.median()) / float64(time.Millisecond); ms < 100 {
		return fmt.Sprintf("%.1f", ms)
	}
	return fmt.Sprint(s.median().Milliseconds())
}

func (s series) mib() string {
	return fmt.Sprint(slices.MaxFunc(s, func(a, b sample) int { return int(a.peak - b.peak) }).peak >> 20)
}

// over returns how many times as long s takes as other.
func (s series) over(other series) string {
	if len(s) == 0 || len(other) == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2fx", float64(s.median())/float64(other.median()))
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func header(cells ...string) {
	fmt.Println()
	row(cells...)
	fmt.Println("|---" + strings.Repeat("|--:", len(cells)-1) + "|")
}
