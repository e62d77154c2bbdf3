package script

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// Status is how a script ended.
type Status string

// The ways in which a script can end.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Job is a script to run.
type Job struct {
	Text string
	// Dir is the folder to work in, and Bin is the one that holds kit.
	Dir, Bin string
	// Env has NAME=VALUE entries for the script's environment.
	Env []string
	// Deadline is the time after which no step starts.
	Deadline time.Time
	// Verbose asks for the output of all steps.
	Verbose bool
}

// Outcome is what became of a script.
type Outcome struct {
	Status Status `json:"status"`
	// Line is that of the step that failed.
	Line int `json:"line,omitempty"`
	// Reason says why the script failed or was skipped.
	Reason string `json:"reason,omitempty"`
	// Output has steps, with what they printed.
	Output string `json:"output,omitempty"`
}

// Run runs a script, and calls onStep with the line of each step that starts. It takes over the process's flags.
func Run(job Job, onStep func(line int)) Outcome {
	marked, fault := markSteps(job.Text)
	if fault != nil {
		return *fault
	}
	file := filepath.Join(job.Dir, "eval.txtar")
	if err := os.WriteFile(file, marked, 0o600); err != nil {
		return Outcome{Status: Failed, Reason: err.Error()}
	}
	// The conditions [short] and [net] read the flags of package testing, and panic if those are not set up.
	testing.Init()
	_ = flag.CommandLine.Parse(nil) // there is nothing to parse

	r := &recorder{outcome: Outcome{Status: Passed}}
	params := Params(job.Bin, job.Env...)
	params.Files = []string{file}
	params.WorkdirRoot = job.Dir
	params.Condition = func(condition string) (bool, error) {
		number, isStep := strings.CutPrefix(condition, stepCondition)
		line, err := strconv.Atoi(number)
		if !isStep || err != nil {
			return false, errors.New("there is no such condition")
		}
		if time.Now().After(job.Deadline) {
			r.unstarted = line
			return false, errors.New("the time is up")
		}
		onStep(line)
		return true, nil
	}
	r.Run("", func(t testscript.T) { testscript.RunT(t, params) })
	if time.Now().After(job.Deadline) {
		r.outcome.Status = Failed
	}
	return r.result(file, job.Verbose)
}

// recorder takes the place of a Go test, to which the library reports.
type recorder struct {
	outcome Outcome
	log     string
	// unstarted is the line of a step that is in the log, although it came too late to run.
	unstarted int
}

// result reads the failure's line and reason from the log, which is the only place where the library gives them.
func (r *recorder) result(file string, verbose bool) Outcome {
	o := r.outcome
	steps, failure, hasFailure := strings.Cut(r.log, "FAIL: "+file+":")
	if hasFailure {
		line, reason, _ := strings.Cut(failure, ": ")
		o.Line, _ = strconv.Atoi(line) // the library has printed a number there
		o.Reason = strings.TrimSpace(reason)
		if strings.HasPrefix(o.Reason, "unsupported: ttyin") {
			o.Status, o.Reason = Skipped, "scripts get no terminal on Windows"
		}
	} else {
		steps = strings.TrimSuffix(steps, "PASS\n")
	}
	steps, _, _ = strings.Cut(steps, "> "+markOf(r.unstarted))
	if verbose || o.Status == Failed {
		o.Output = shownSteps(steps, verbose)
	}
	return o
}

// Run gives a test a goroutine of its own, which is what a failure or a skip ends.
func (r *recorder) Run(_ string, test func(testscript.T)) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		test(r)
	}()
	<-done
}

func (r *recorder) Skip(reason ...any) {
	r.outcome = Outcome{Status: Skipped, Reason: "the script skips itself"}
	if len(reason) > 0 {
		r.outcome.Reason = fmt.Sprint(reason...)
	}
	runtime.Goexit()
}

func (r *recorder) Fatal(reason ...any) {
	r.outcome.Reason = fmt.Sprint(reason...)
	r.FailNow()
}

func (r *recorder) FailNow() {
	r.outcome.Status = Failed
	runtime.Goexit()
}

func (r *recorder) Log(text ...any) { r.log += fmt.Sprint(text...) }

func (r *recorder) Parallel() {}

// Verbose keeps the library from dropping, at a comment, the output that the next step may check.
func (r *recorder) Verbose() bool { return true }
