// Package evals runs a kit's evals.
package evals

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/kit/kit/core/author/evals/script"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
)

// Options says which evals to run, and how.
type Options struct {
	// Dir is the kit's folder, as the user named it.
	Dir string
	// Names picks evals. If it is empty, all of them run.
	Names []string
	// Timeout is the time that each script may take.
	Timeout time.Duration
	// Verbose asks for the output of all steps, also of those that pass.
	Verbose bool
	// Program is the path of kit itself.
	Program string
	// OnResult gets each result as soon as it and all before it are known.
	OnResult func(Result)
}

// Result is what became of one eval, or of one script in a folder of them.
type Result struct {
	Name string `json:"name"`
	File string `json:"file"`
	script.Outcome
	Seconds float64 `json:"seconds"`
}

// Report has the results of a kit's evals, in the order of their declaration.
type Report struct {
	Kit     string   `json:"kit"`
	Passed  int      `json:"passed"`
	Failed  int      `json:"failed"`
	Skipped int      `json:"skipped"`
	Evals   []Result `json:"evals"`
}

// Refused reports whether an eval has failed.
func (r *Report) Refused() bool { return r.Failed > 0 }

func (r *Report) add(result Result) {
	r.Evals = append(r.Evals, result)
	switch result.Status {
	case script.Passed:
		r.Passed++
	case script.Failed:
		r.Failed++
	case script.Skipped:
		r.Skipped++
	}
}

// Run runs the evals, one on each processor. An eval that fails is a result, and no error.
func Run(ctx context.Context, m workspace.Machine, o Options) (report *Report, warnings diag.List, err error) {
	content, err := load(m, o.Dir)
	if err != nil {
		return nil, nil, err
	}
	warnings = undeclared(content)
	chosen, err := choose(declared(content), o.Names)
	if err != nil {
		return nil, warnings, err
	}
	o.Dir = m.Abs(o.Dir)
	report, err = runner{Options: o, machine: m, id: content.ID}.runAll(ctx, chosen)
	if ctx.Err() != nil {
		err = diag.Errorf("the evals were interrupted")
	}
	return report, warnings, err
}

func load(m workspace.Machine, dir string) (*kit.Content, error) {
	files, diags := installed.Scan(m, m.Abs(dir), filepath.ToSlash(filepath.Clean(dir)))
	if files == nil {
		return nil, diags
	}
	content, faults := kit.Validate(files)
	diags.Add(faults...)
	if diags.HasErrors() {
		return nil, diags
	}
	missing := content.CheckEvals()
	if missing.HasErrors() && installed.IsCopy(m.Abs(dir)) {
		return nil, diag.Errorf("%s is an installed copy, which lacks the kit's evals", dir).
			WithFix("Test the kit's own folder, or install the kit with --whole.")
	}
	return content, missing.Err()
}

// runner runs the evals of one kit. Its Dir is absolute.
type runner struct {
	Options
	machine workspace.Machine
	id      string
}

func (r runner) runAll(ctx context.Context, evals []*eval) (*Report, error) {
	report := &Report{Kit: r.id}
	results := make([]*Result, len(evals))
	var reporting sync.Mutex
	err := parallel.Each(evals, func(e *eval) error {
		result, err := r.run(ctx, e)
		if err != nil {
			return err
		}
		reporting.Lock()
		defer reporting.Unlock()
		results[slices.Index(evals, e)] = &result
		for _, next := range results[len(report.Evals):] {
			if next == nil {
				break
			}
			report.add(*next)
			r.OnResult(*next)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return report, nil
}
