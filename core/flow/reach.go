package flow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// A step may depend on the run: it is skipped, has a pass for each element of a list, or has texts to be filled in.
// That is settled when the run reaches the step, and is kept in the event that leads there. So the state still
// follows from the events alone.

// PassSign stands between a step's name and that of an element, in the name of a pass.
const PassSign = "@"

// Reached is what has become of a step that depends on the run.
type Reached struct {
	Step string `json:"step"`
	// Skipped says why the step is left out. Otherwise Passes takes its place.
	Skipped string `json:"skipped,omitempty"`
	Passes  []Step `json:"passes,omitempty"`
}

// Inputs holds a run's inputs by name.
type Inputs map[string]json.RawMessage

// Settler evaluates a step that depends on the run. routes has the reason of each route back so far.
// With isWanted, the step's condition is not asked.
type Settler func(step *Step, routes []string, isWanted bool) (Reached, error)

// IsOpen reports whether the step has yet to be settled.
func (s *Step) IsOpen() bool {
	hasLate := func(e Expectation) bool { return e.Late != nil }
	return s.MayBeSkipped() || s.Late != nil || slices.ContainsFunc(s.Gate.Expects, hasLate)
}

// MayBeSkipped reports whether a run may leave the step out.
func (s *Step) MayBeSkipped() bool { return s.When != nil || s.Each != nil }

// HasLateCommand reports whether the expectation has a command that a run has yet to fill in.
func (e *Expectation) HasLateCommand() bool {
	_, isLate := e.Late["command"]
	return isLate
}

// Queries lists the step's expressions that a run evaluates.
func (s *Step) Queries() (queries []*Query) {
	queries = append(queries, s.When, s.Each)
	add := func(late Late) {
		for _, name := range slices.Sorted(maps.Keys(late)) {
			queries = append(queries, new(late[name]))
		}
	}
	add(s.Late)
	for _, e := range s.Gate.Expects {
		add(e.Late)
		queries = append(queries, cmp.Or(e.Run, &Program{}).Named, cmp.Or(e.Scope, &Scope{}).Within)
	}
	return slices.DeleteFunc(queries, func(q *Query) bool { return q == nil })
}

// Declared returns a step's name as the flow has it, given that of one of its passes.
func Declared(name string) string {
	declared, _, _ := strings.Cut(name, PassSign)
	return declared
}

// Reach settles the first of some steps, and each next one while they are skipped.
// It returns the step that the run comes to, or nil if none is left.
func Reach(steps []Step, routes []string, settle Settler) (reached []Reached, next *Step, err error) {
	for i := range steps {
		if !steps[i].IsOpen() {
			return reached, &steps[i], nil
		}
		r, err := settle(&steps[i], routes, false)
		if err != nil {
			return nil, nil, err
		}
		reached = append(reached, r)
		if r.Skipped == "" {
			return reached, &r.Passes[0], nil
		}
	}
	return reached, nil, nil
}

// Reasons lists the reason of each route back so far.
func (s *State) Reasons() []string {
	reasons := []string{}
	for _, route := range s.Routes {
		reasons = append(reasons, route.Reason)
	}
	return reasons
}

// reachAgain settles the target of a route. A run that is sent to a step does that step, whatever its condition says.
// If the step's list has no element, the route leads to the step that it starts from.
func (m Machine) reachAgain(route *Route) ([]Reached, *Step, error) {
	steps, to := m.unsettledFrom(route.To)
	if !steps[to].IsOpen() {
		return nil, &steps[to], nil
	}
	r, err := m.World.Settle(&steps[to], append(m.Reasons(), route.Reason), true)
	if err != nil {
		return nil, nil, err
	}
	if r.Skipped != "" {
		route.To = route.From
		return m.reachAgain(route)
	}
	return []Reached{r}, &r.Passes[0], nil
}

// reasonListChanged is the reason of the route to the start of a step whose list has changed under way.
const reasonListChanged = "list_changed"

// followList sends the run to the first pass of its step, if the list of that is no longer the one that it was
// settled for. An element may leave the list once its pass is through.
func (v *evaluation) followList() (*Outcome, error) {
	name := Declared(v.step.Name)
	if v.step.Element == nil || name == v.step.Name {
		return nil, nil
	}
	steps, at := v.unsettledFrom(name)
	// A list that cannot be read now changes nothing. Its file is reported where it is expected.
	now, _ := v.World.Settle(&steps[at], v.Reasons(), true)
	passes := v.Passes(name)
	done, left := passes[:v.Position-at], passes[v.Position-at:]
	isSame := func(a, b Step) bool { return a.Digest == b.Digest }
	wanted := slices.DeleteFunc(slices.Clone(now.Passes), func(pass Step) bool {
		return slices.ContainsFunc(done, func(other Step) bool { return isSame(pass, other) }) &&
			!slices.ContainsFunc(left, func(other Step) bool { return isSame(pass, other) })
	})
	if len(now.Passes) == 0 || slices.EqualFunc(now.Passes, passes, isSame) || slices.EqualFunc(wanted, left, isSame) {
		return nil, nil
	}
	return v.sendBack(Route{
		From: v.step.Name, To: name, Reason: reasonListChanged, Note: "the list of " + name + " has changed",
	})
}

// HasPassed reports whether a pass has met its gate before a route back, and is as it was then.
func (s *State) HasPassed(pass *Step) bool {
	then := s.progressAt(pass).passedAs
	return then != nil && then.Digest == pass.Digest
}

// IsStillDone reports whether such a pass needs no more work, since no route has found fault with it.
func (s *State) IsStillDone(pass *Step) bool {
	route := s.RouteInto(pass)
	return s.HasPassed(pass) && (route == nil || route.Reason == reasonListChanged)
}

// RouteInto returns the latest route back if that has led to a pass, or to the start of its step.
func (s *State) RouteInto(pass *Step) *Route {
	if last := len(s.Routes) - 1; last >= 0 &&
		slices.Contains([]string{pass.Name, Declared(pass.Name)}, s.Routes[last].To) {
		return &s.Routes[last]
	}
	return nil
}

// unsettledFrom returns the run's steps as they are after a route back to one of them, and the index of that one.
// The steps from there on are as the flow declares them. Only the passes beside a pass that is named stay.
func (s *State) unsettledFrom(name string) (steps []Step, to int) {
	declared := Declared(name)
	to = s.steps[name]
	at := slices.IndexFunc(s.declared, func(step Step) bool { return step.Name == declared })
	if name == declared {
		return slices.Concat(s.Flow.Steps[:to], s.declared[at:]), to
	}
	end := s.steps[declared] + len(s.Passes(declared))
	return slices.Concat(s.Flow.Steps[:end], s.declared[at+1:]), to
}

// Passes returns those of a step with for_each that the run has reached. For any other step, that is itself.
func (s *State) Passes(name string) []Step {
	declared := Declared(name)
	steps := s.Flow.Steps[s.steps[declared]:]
	end := slices.IndexFunc(steps, func(step Step) bool { return Declared(step.Name) != declared })
	if end < 0 {
		return steps
	}
	return steps[:end]
}

// settled returns steps with what an event says of those from an index on, and the index that the run comes to.
func settled(steps []Step, at int, reached []Reached) ([]Step, int, error) {
	steps = slices.Clone(steps)
	for i, r := range reached {
		isSkipped := r.Skipped != ""
		isNext := at < len(steps) && steps[at].Name == r.Step && steps[at].IsOpen()
		if !isNext || isSkipped && !steps[at].MayBeSkipped() || !isSkipped && (i < len(reached)-1 || !r.isWhole()) {
			return nil, 0, fmt.Errorf("the step %q cannot be settled like that here", r.Step)
		}
		if isSkipped {
			steps[at] = Step{Name: r.Step, Skipped: r.Skipped}
			at++
		} else {
			steps = slices.Replace(steps, at, at+1, r.Passes...)
		}
	}
	if at < len(steps) && steps[at].IsOpen() {
		return nil, 0, fmt.Errorf("the step %q is reached without being settled", steps[at].Name)
	}
	return steps, at, checkSteps(steps)
}

func (r Reached) isWhole() bool {
	isAmiss := func(pass Step) bool { return Declared(pass.Name) != r.Step || pass.IsOpen() || pass.Skipped != "" }
	return len(r.Passes) > 0 && !slices.ContainsFunc(r.Passes, isAmiss)
}

func checkSteps(steps []Step) error {
	isTaken := map[string]bool{}
	for _, step := range steps {
		if isTaken[step.Name] {
			return fmt.Errorf("the flow has two steps named %q", step.Name)
		}
		isTaken[step.Name] = true
		for _, expect := range step.Gate.Expects {
			if kind := expect.Kind.rules(); kind == nil || !kind.wellFormed(&expect) {
				return fmt.Errorf("the expectation %q has an unknown kind, or fields that do not fit its kind",
					expect.Name)
			}
		}
	}
	return nil
}

// moveTo gives the run its new steps, and puts it at one of them or past the last.
func (s *State) moveTo(steps []Step, at int, e Event) {
	f := *s.Flow
	f.Steps = steps
	s.Flow, s.Position, s.steps = &f, at, make(map[string]int, len(steps))
	for i, step := range slices.Backward(steps) {
		s.steps[step.Name], s.steps[Declared(step.Name)] = i, i
	}
	for _, r := range e.Reached {
		for i := range r.Passes {
			s.takeUpPass(&r.Passes[i])
		}
	}
	step := s.Step()
	if step == nil {
		return
	}
	p, whole := s.progressAt(step), s.progressOf(Declared(step.Name))
	p.firstCode, p.lastCode = cmp.Or(p.firstCode, e.Code), e.Code
	p.reached = e.Time
	if e.Route == nil || e.Route.From != step.Name {
		p.before.Pass = e.Changed
	}
	if !whole.wasReached {
		whole.before.First = e.Changed
	}
	if !whole.isUnderWay {
		whole.before.Step = e.Changed
	}
	whole.wasReached, whole.isUnderWay = true, true
}

// takeUpPass forgets what the run knows of a pass's expectations that are not as they were when it came here last.
func (s *State) takeUpPass(pass *Step) {
	p := s.progressAt(pass)
	maps.DeleteFunc(p.evidence, func(name string, _ *Evidence) bool {
		return p.pass == nil || !reflect.DeepEqual(p.pass.Expectation(name), pass.Expectation(name))
	})
	p.pass = pass
	// A person may have waived an expectation before its step had passes.
	for name, reason := range s.progressOf(Declared(pass.Name)).waivers {
		p.waivers[name] = cmp.Or(p.waivers[name], reason)
	}
}

// Before has the ids of the files that a run had changed at some moments of a step with for_each.
type Before struct {
	// First is from when the run first came to the step, and Step from when it came again after passing all of it.
	// Pass is from when it last came to one pass.
	First, Step, Pass map[string]string
}

// ChangedBefore returns those moments for one pass.
func (s *State) ChangedBefore(pass *Step) Before {
	before := s.progressOf(Declared(pass.Name)).before
	before.Pass = s.progressAt(pass).before.Pass
	return before
}

// arrive completes an event that brings the run to a step, with what that step's gate will compare with.
func (m Machine) arrive(e *Event, step *Step) (err error) {
	if step.CoversCode() {
		e.Code, err = m.World.Code()
	}
	if step.Element != nil && err == nil && slices.ContainsFunc(step.Gate.Expects, isChanges) {
		e.Changed, err = m.World.ChangedIDs()
	}
	return err
}

func isChanges(e Expectation) bool { return e.Kind == ChangedFiles }

// expectations yields those of the steps that the run has reached, in order.
func (s *State) expectations(yield func(*Step, *Expectation) bool) {
	reached := Definition{Steps: s.Flow.Steps[:min(s.Position+1, len(s.Flow.Steps))]}
	reached.Expectations(yield)
}
