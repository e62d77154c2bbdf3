package flow

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/sdk/wording"
)

// ChangedFiles bounds the difference between the tree and the run's base.
const ChangedFiles Kind = "changes"

// Safeguards is met unless the run has weakened what judges it. kit adds it to a flow's gates by itself.
const Safeguards Kind = "safeguards"

// measured is what the kinds share that kit works out from the run's changes.
type measured struct{}

func (measured) accept(s *State, step *Step, _ *Expectation, event Event) bool {
	if !s.isObservation(step, event) {
		return false
	}
	s.keep(step, event, *event.Evidence)
	return true
}

func (measured) assess(_ *Expectation, evidence *Evidence) Check {
	return findings(evidence, StandingVerified)
}

func (measured) markIfStale(v *evaluation, step *Step, e *Expectation, c *Check) error {
	if !v.Phase.Open() {
		return nil
	}
	now, err := v.World.Inspect(step, e)
	if err != nil {
		return err
	}
	hasNewFaults := !now.Met && !slices.Equal(now.Faults, v.evidence(step, e).Faults)
	if hasNewFaults || len(v.openConcerns(&now)) > 0 {
		c.Standing = StandingStale
	}
	return nil
}

type changesKind struct{ measured }

func (changesKind) traits() traits {
	return traits{name: ChangedFiles, needs: "changes within its bounds", startedByNext: true, detailIsMarkdown: true}
}

func (changesKind) wellFormed(e *Expectation) bool { return e.Run == nil && e.Scope != nil }

func (changesKind) gather(v *evaluation) (*Outcome, error) {
	if err := v.inspectAll(ChangedFiles); err != nil {
		return nil, err
	}
	return v.routeForChanges(func(step *Step, _ *Expectation) bool { return step == v.step })
}

func (changesKind) recheck(v *evaluation) ([]Check, *Outcome, error) {
	if err := v.inspectLasting(ChangedFiles); err != nil {
		return nil, nil, err
	}
	outcome, err := v.routeForChanges(v.mustLast)
	return nil, outcome, err
}

// routeForChanges takes the route of the first bound with on_fail that a function picks, and that is broken.
func (v *evaluation) routeForChanges(picks func(*Step, *Expectation) bool) (*Outcome, error) {
	for step, e := range v.expectations {
		if e.Kind == ChangedFiles && e.onFail() != "" && picks(step, e) &&
			v.enforced(step, e) && v.takesRoute(step, e) {
			return v.sendBackForFailure(step, e, step.Target(e.onFail()))
		}
	}
	return nil, nil
}

func (changesKind) summary(e *Expectation, _ string) string {
	if e.Description != "" {
		return e.Description
	}
	var bounds []string
	if e.Scope.MinFiles > 0 {
		bounds = append(bounds, "at least "+wording.Count(e.Scope.MinFiles, "file"))
	}
	if e.Scope.MaxFiles > 0 {
		bounds = append(bounds, "at most "+wording.Count(e.Scope.MaxFiles, "file"))
	}
	if e.Scope.MaxLines > 0 {
		bounds = append(bounds, "at most "+wording.Count(e.Scope.MaxLines, "line"))
	}
	if within := e.Scope.Within; within != nil && within.Known != nil {
		bounds = append(bounds, "only files within "+CodeSpans(within.Known, 20))
	} else if within != nil {
		bounds = append(bounds, "only files within "+codeSpan(within.String()))
	}
	for _, name := range slices.Sorted(maps.Keys(e.Late)) {
		if query := e.Late[name]; slices.Contains([]string{"min_files", "max_files", "max_lines"}, name) {
			bounds = append(bounds, "as "+codeSpan(name+" = "+query.String())+" allows")
		}
	}
	free := "tests"
	if e.Scope.Except != nil {
		free += " and " + CodeSpans(e.Scope.Except, 5)
	}
	return "besides " + free + ", the run changes " + strings.Join(bounds, ", and ")
}

func (changesKind) advice(*State, *Step, *Expectation, Check) string {
	return "`kit flow next` checks it."
}

type safeguardsKind struct{ measured }

func (safeguardsKind) traits() traits {
	return traits{name: Safeguards, needs: "the tests and checks as they were", startedByNext: true}
}

func (safeguardsKind) wellFormed(e *Expectation) bool { return e.Run == nil }

func (safeguardsKind) gather(v *evaluation) (*Outcome, error) { return nil, v.inspectAll(Safeguards) }

func (safeguardsKind) recheck(v *evaluation) ([]Check, *Outcome, error) {
	return nil, nil, v.inspectLasting(Safeguards)
}

func (safeguardsKind) summary(*Expectation, string) string {
	return "no test, test command, CI file or file of .kit is weakened unseen"
}

func (safeguardsKind) advice(*State, *Step, *Expectation, Check) string {
	return "`kit flow next` checks it."
}

// Guarded returns a flow with [Safeguards] in each gate that has a lasting command, and in each that may be the last.
// A flow without commands stays as it is.
func (d *Definition) Guarded() *Definition {
	guarded := *d
	guarded.Steps = slices.Clone(d.Steps)
	hasCommands := false
	for i := range guarded.Steps {
		step := &guarded.Steps[i]
		isDue := false
		for e := range step.ofKind(Command) {
			hasCommands, isDue = true, isDue || e.Lasting && (e.Required || e.Late != nil)
		}
		mayBeLast := !slices.ContainsFunc(d.Steps[i+1:], func(later Step) bool { return !later.MayBeSkipped() })
		if !isDue && (!hasCommands || !mayBeLast) {
			continue
		}
		name := string(Safeguards)
		for n := 2; step.Expectation(name) != nil; n++ {
			name = fmt.Sprint(Safeguards, "-", n)
		}
		step.Gate.Expects = append(slices.Clip(step.Gate.Expects), Expectation{
			Name: name, Kind: Safeguards, Required: true,
		})
	}
	return &guarded
}
