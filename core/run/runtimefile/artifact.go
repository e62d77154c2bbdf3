package runtimefile

import (
	"errors"

	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/schema"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
)

// Gate reads a kit's runtime files for a flow's gate: those of the run, where a path has {run}.
type Gate struct {
	Workspace *workspace.Workspace
	Kit       *installed.Kit
	Run       string
	// IsCodeUnchanged means that the code is as it was when the run first came to the gate.
	IsCodeUnchanged bool
}

// Artifact is what a gate finds of one schema. Having no file is not a violation.
type Artifact struct {
	Files []string
	// Violations has only errors, since the checks that are marked final bind at a gate.
	Violations diag.List
	// Findings has those that only a change of the code can mend.
	Findings []string
	Digest   string
	Report   []string
}

// Artifact checks a schema's files.
func (g Gate) Artifact(name string) (*Artifact, error) {
	set := open(g.Workspace, g.Kit)
	set.IsCodeUnchanged = g.IsCodeUnchanged
	declared, err := set.Lookup(name)
	if err != nil {
		return nil, err
	}
	documents, violations, err := set.CheckAll(declared, ofRun(g.Run))
	if err != nil {
		return nil, err
	}
	a := &Artifact{Violations: violations, Findings: set.Findings}
	for _, d := range documents {
		a.Files = append(a.Files, d.Path)
	}
	for i := range violations {
		violations[i].Severity = diag.Error
	}
	var unreported error
	a.Report, unreported = set.Report(documents)
	a.Digest, err = set.Digest(documents)
	return a, errors.Join(unreported, err)
}

// Query returns the value of a flow's expression, which may read some further names.
func (g Gate) Query(q *flow.Query, names kit.RunNames) (cty.Value, error) {
	expr, err := kit.ParseQuery(q)
	if err != nil {
		return cty.NilVal, err
	}
	return schema.Open(runtimeOf(g.Kit).With(names), folderOf(g.Workspace)).Query(expr, ofRun(g.Run))
}

// Matcher returns the test of whether a path of the workspace is that of some kit's runtime file or generated file.
func Matcher(kits []*installed.Kit) func(name string) bool {
	var matchers []func(string) (map[string]string, bool)
	for _, k := range kits {
		for _, s := range k.Schemas {
			matchers = append(matchers, s.Path.Matcher())
		}
		for _, g := range k.Generators {
			matchers = append(matchers, g.Path.Matcher())
		}
	}
	return anyOf(matchers)
}

// SafeguardedMatcher is [Matcher] for the files of the schemas that are safeguarded.
func SafeguardedMatcher(kits []*installed.Kit) func(name string) bool {
	var matchers []func(string) (map[string]string, bool)
	for _, k := range kits {
		for _, s := range k.Schemas {
			if s.Safeguarded {
				matchers = append(matchers, s.Path.Matcher())
			}
		}
	}
	return anyOf(matchers)
}

func anyOf(matchers []func(string) (map[string]string, bool)) func(name string) bool {
	return func(name string) bool {
		for _, match := range matchers {
			if _, matches := match(name); matches {
				return true
			}
		}
		return false
	}
}
