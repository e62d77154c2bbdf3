package flow_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/plugins/sdk"
)

var errInterrupted = errors.New("interrupted")

// world is a workspace in memory. Expectations have names that are unique in their flow.
type world struct {
	state flow.State
	log   [][]byte
	// watch sees each event before it is applied.
	watch func(flow.Event)

	tree        int
	failing     map[string]bool
	writes      map[string]bool
	interrupted bool
	// weakened counts the tests that have been changed.
	weakened int
	// versions has each artifact's content: zero is no file, and an odd one is not valid.
	versions map[string]int
	// ran has every command that ran, and passedOn the tree that each one's last run left if it was met.
	ran      []string
	passedOn map[string]int
	// skips has the steps whose condition is false, and elements the number of each one's passes.
	skips    map[string]bool
	elements map[string]int
}

func start(steps ...flow.Step) *world {
	w := &world{
		tree: 1, watch: func(flow.Event) {},
		failing: map[string]bool{}, writes: map[string]bool{},
		versions: map[string]int{}, passedOn: map[string]int{}, skips: map[string]bool{}, elements: map[string]int{},
	}
	definition := (&flow.Definition{ID: "demo.work", Steps: steps}).Guarded()
	reached, _, err := flow.Reach(definition.Steps, nil, w.Settle)
	if err == nil {
		err = w.Record(flow.Event{Type: flow.EventStarted, Run: "r", Flow: definition, Reached: reached})
	}
	if err != nil {
		panic(err)
	}
	return w
}

func (w *world) agent() flow.Machine { return flow.Machine{State: &w.state, World: w} }

func (w *world) person() flow.Machine {
	return flow.Machine{State: &w.state, World: w, Person: flow.Terminal}
}

func (w *world) Record(e flow.Event) error {
	w.watch(e)
	line, err := json.Marshal(e)
	if err == nil {
		err = w.state.Apply(e)
	}
	if err != nil {
		panic(fmt.Sprintf("a verb recorded %s: %v", line, err))
	}
	w.log = append(w.log, line)
	return nil
}

func (w *world) Tree([]string) (string, error) { return fmt.Sprint(w.tree), nil }

func (w *world) Run(_ *flow.Step, e *flow.Expectation) (flow.Evidence, error) {
	if w.interrupted {
		return flow.Evidence{}, errInterrupted
	}
	if w.writes[e.Name] {
		w.tree++
	}
	met := w.failing[e.Name] == e.Run.Fails
	w.ran = append(w.ran, e.Name)
	w.passedOn[e.Name] = 0
	if met {
		w.passedOn[e.Name] = w.tree
	}
	return flow.Evidence{Met: met, Note: "ended"}, nil
}

func (w *world) valid(name string) bool { return w.versions[name] > 0 && w.versions[name]%2 == 0 }

func (w *world) Named(*flow.Expectation) []string { return nil }

func (w *world) KeepsTests(*flow.Evidence) (bool, error) { return true, nil }

func (w *world) Code() (string, error) { return fmt.Sprint(w.tree), nil }

func (w *world) Changes() (*flow.Changes, error) { return nil, nil }

func (w *world) ChangedIDs() (map[string]string, error) { return nil, nil }

// Settle gives a step with for_each one pass more than elements says, or none for -1.
func (w *world) Settle(step *flow.Step, _ []string, isWanted bool) (flow.Reached, error) {
	reached := flow.Reached{Step: step.Name}
	pass := *step
	pass.When, pass.Each = nil, nil
	switch {
	case step.When != nil && !isWanted && w.skips[step.Name], step.Each != nil && w.elements[step.Name] < 0:
		reached.Skipped = "it does not apply"
	case step.Each == nil:
		reached.Passes = []flow.Step{pass}
	default:
		for i := range w.elements[step.Name] + 1 {
			reached.Passes = append(reached.Passes, passOf(pass, i))
		}
	}
	return reached, nil
}

func passOf(step flow.Step, element int) flow.Step {
	suffix := fmt.Sprint(flow.PassSign, element)
	step.Element = &flow.Element{Key: json.RawMessage(fmt.Sprint(element)), Value: json.RawMessage("null")}
	step.Gate.RouteBack = maps.Clone(step.Gate.RouteBack)
	for reason, target := range step.Gate.RouteBack {
		if target == step.Name {
			step.Gate.RouteBack[reason] += suffix
		}
	}
	step.Name += suffix
	step.Gate.Expects = slices.Clone(step.Gate.Expects)
	for i, e := range step.Gate.Expects {
		if e.Kind != flow.Safeguards {
			step.Gate.Expects[i].Name += suffix
		}
		if e.Run != nil {
			step.Gate.Expects[i].Run = new(*e.Run)
			step.Gate.Expects[i].Run.Shell = sdk.Value{{Text: e.Name + suffix}}
		}
	}
	return step
}

func (w *world) Inspect(_ *flow.Step, e *flow.Expectation) (flow.Evidence, error) {
	version := fmt.Sprint(w.versions[e.Name])
	evidence := flow.Evidence{Met: w.valid(e.Name), Hash: version, Digest: version}
	if e.Kind == flow.Safeguards {
		evidence = flow.Evidence{Met: true, Hash: fmt.Sprint(w.weakened)}
		for n := range w.weakened {
			evidence.Concerns = append(evidence.Concerns, flow.NewConcern("a test has changed", nil, fmt.Sprint(n)))
		}
	}
	if e.CoversTree {
		evidence.Code = fmt.Sprint(w.tree)
	}
	if w.versions[e.Name] > 0 {
		evidence.Files = []string{e.Name + ".md"}
	}
	return evidence, nil
}

func step(name string, expects ...flow.Expectation) flow.Step {
	return flow.Step{Name: name, Gate: flow.Gate{Expects: expects}}
}

func expect(kind flow.Kind, name string) flow.Expectation {
	lasting := kind != flow.Approval && kind != flow.Claim
	e := flow.Expectation{Name: name, Kind: kind, Required: true, Lasting: lasting}
	if kind == flow.Command {
		e.Run = &flow.Program{Shell: sdk.Value{{Text: name}}}
	}
	if kind == flow.ChangedFiles {
		e.Scope = &flow.Scope{MaxFiles: 1}
	}
	return e
}
