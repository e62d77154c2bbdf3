package flow

import (
	"cmp"
	"slices"
	"strings"
)

// Move is what became of a run.
type Move string

// The moves.
const (
	MoveAdvanced   Move = "advanced"
	MoveCompleted  Move = "completed"
	MoveHeld       Move = "held"
	MoveRoutedBack Move = "routed_back"
	MoveBlocked    Move = "blocked"
)

// Outcome is the result of [Machine.Next] or [Machine.Back].
type Outcome struct {
	Move Move `json:"move"`
	// From is the step at which the run stood.
	From string `json:"from"`
	// Unmet has what held the run up or sent it back. After a pass, it has the optional expectations that were not met.
	Unmet []Check `json:"unmet,omitempty"`
	Route *Route  `json:"route,omitempty"`

	// attempt is the one that the route uses, of the attempts that its gate has.
	attempt, attempts int
}

// Next evaluates the current gate, and moves the run one step on if it is met.
func (m Machine) Next() (*Outcome, error) {
	if err := m.allow("go on", EventPassed); err != nil {
		return nil, err
	}
	v := evaluation{Machine: m, step: m.Step(), trees: map[string]string{}, passes: map[pass]Evidence{}}
	for step, e := range m.Flow.Expectations {
		v.remember(e, m.of(step).evidence[e.Name])
	}
	if err := v.noteIdle(); err != nil {
		return nil, err
	}
	if outcome, err := v.gate(); outcome != nil || err != nil {
		return outcome, err
	}
	move := MoveAdvanced
	if m.Position == len(m.Flow.Steps)-1 {
		if outcome, err := v.completion(); outcome != nil || err != nil {
			return outcome, err
		}
		move = MoveCompleted
	}
	return &Outcome{Move: move, From: v.step.Name, Unmet: v.lacking()}, m.World.Record(Event{Type: EventPassed, Step: v.step.Name})
}

// evaluation is one call of Next.
type evaluation struct {
	Machine
	step *Step
	// trees holds hashes by their globs, until a command runs and may change them.
	trees map[string]string
	// passes holds the run's passes, so that one serves each expectation of the same command.
	passes map[pass]Evidence
	// idle is set if the tree is as a command of an earlier call left it.
	idle bool
}

type pass struct{ program, tree string }

// noteIdle keeps a command that writes a new file each time from passing for progress, which would hold an agent for ever.
func (v *evaluation) noteIdle() error {
	if v.Stops == 0 {
		return nil
	}
	for step, e := range v.Flow.Expectations {
		// What a command watches may well lie apart from the work, unless it is the one to mend.
		if evidence := v.of(step).evidence[e.Name]; e.Kind == Command && evidence != nil && (len(e.Run.Watch) == 0 || e.Required && !evidence.Met) {
			hash, err := v.tree(e.Run.Watch)
			if v.idle = hash == evidence.Hash; v.idle || err != nil {
				return err
			}
		}
	}
	return nil
}

// gate gathers the current step's evidence. The outcome is nil if the gate is met.
func (v *evaluation) gate() (*Outcome, error) {
	// Commands come first, since one may write an artifact.
	for e := range v.wanted(Command) {
		if fresh, err := v.fresh(v.step, e); err != nil {
			return nil, err
		} else if fresh {
			continue
		}
		if err := v.run(v.step, e); err != nil {
			return nil, err
		}
		if e.Required && e.Run.OnFail != "" && !v.met(v.step, e) {
			return v.fail(v.step, e, v.step.Target(e.Run.OnFail))
		}
	}
	before := v.checks(v.step)
	// A waived artifact is looked at too, since an approval depends on it.
	for i := range v.step.Gate.Expects {
		if e := &v.step.Gate.Expects[i]; e.Kind == Artifact {
			if err := v.inspect(v.step, e); err != nil {
				return nil, err
			}
		}
	}
	unmet := v.unmet(v.step)
	if len(unmet) == 0 {
		return nil, nil
	}
	// A person is asked only when nothing else is missing.
	var asks []string
	if !slices.ContainsFunc(unmet, func(e *Expectation) bool { return e.Kind != Approval }) {
		for e := range v.wanted(Approval) {
			if !v.met(v.step, e) {
				asks = append(asks, e.Name)
			}
		}
	}
	if !slices.Equal(asks, v.Asks) {
		if err := v.World.Record(Event{Type: EventAsked, Step: v.step.Name, Asks: asks}); err != nil {
			return nil, err
		}
	}
	lacking := v.lacking()
	for i, c := range lacking {
		if slices.ContainsFunc(before, func(was Check) bool { return was.Name == c.Name && was.Standing == StandingApproved }) {
			lacking[i].Detail = "the earlier approval is void, because the step's files have changed"
		}
	}
	return v.held(lacking), nil
}

// wanted yields the current step's expectations of a kind, but for those that are waived.
func (v *evaluation) wanted(kind Kind) func(func(*Expectation) bool) {
	return func(yield func(*Expectation) bool) {
		for i := range v.step.Gate.Expects {
			if e := &v.step.Gate.Expects[i]; e.Kind == kind && !v.waived(v.step, e) && !yield(e) {
				return
			}
		}
	}
}

func (v *evaluation) lacking() []Check {
	return slices.DeleteFunc(v.checks(v.step), func(c Check) bool { return c.Standing.Satisfied() })
}

func (v *evaluation) held(unmet []Check) *Outcome {
	return &Outcome{Move: MoveHeld, From: v.step.Name, Unmet: unmet}
}

// completion makes sure that all lasting evidence holds at once. The outcome is nil if it does.
func (v *evaluation) completion() (*Outcome, error) {
	ran := map[*Expectation]bool{}
	var unmet []Check
	// A command may change the tree, so each round that ran one is followed by another.
	for again := true; again; {
		again, unmet = false, nil
		for step, e := range v.Flow.Expectations {
			if e.Kind != Command || !e.Lasting || !v.binds(step, e) {
				continue
			}
			switch fresh, err := v.fresh(step, e); {
			case err != nil:
				return nil, err
			case fresh:
			case ran[e]:
				unmet = append(unmet, v.check(step, e).stale())
			default:
				if err := v.run(step, e); err != nil {
					return nil, err
				}
				if ran[e], again = true, true; !v.met(step, e) {
					return v.fail(step, e, step.Name)
				}
			}
		}
	}
	for step, e := range v.Flow.Expectations {
		// A command above may have changed an artifact of the last step too, and with it voided an approval.
		if e.Kind != Artifact || step != v.step && (!e.Lasting || !v.binds(step, e)) {
			continue
		}
		if err := v.inspect(step, e); err != nil {
			return nil, err
		}
		if step != v.step && !v.met(step, e) {
			unmet = append(unmet, v.check(step, e))
		}
	}
	if len(v.unmet(v.step)) > 0 {
		unmet = append(unmet, v.lacking()...)
	}
	if len(unmet) > 0 {
		return v.held(unmet), nil
	}
	return nil, nil
}

func (v *evaluation) tree(watch []string) (hash string, err error) {
	key := strings.Join(watch, "\x00")
	if hash = v.trees[key]; hash == "" {
		hash, err = v.World.Tree(watch)
		v.trees[key] = hash
	}
	return hash, err
}

// fresh reports whether a command's recorded pass still stands.
func (v *evaluation) fresh(step *Step, e *Expectation) (bool, error) {
	evidence := v.of(step).evidence[e.Name]
	if evidence == nil || !evidence.Met || evidence.sealed {
		return evidence != nil && evidence.Met, nil
	}
	hash, err := v.tree(e.Run.Watch)
	return hash == evidence.Hash, err
}

func (v *evaluation) remember(e *Expectation, evidence *Evidence) {
	if e.Kind == Command && !e.Run.Fails && evidence != nil && evidence.Met {
		v.passes[pass{e.Run.Key(), evidence.Hash}] = *evidence
	}
}

func (v *evaluation) run(step *Step, e *Expectation) error {
	if len(v.passes) > 0 {
		tree, err := v.tree(e.Run.Watch)
		if err != nil {
			return err
		}
		if evidence, passed := v.passes[pass{e.Run.Key(), tree}]; passed {
			return v.World.Record(Event{Type: EventObserved, Step: step.Name, Expect: e.Name, Evidence: &evidence, Idle: v.idle})
		}
	}
	if err := v.World.Record(Event{Type: EventBegan, Step: step.Name, Expect: e.Name}); err != nil {
		return err
	}
	evidence, err := v.World.Run(step, e)
	if clear(v.trees); err == nil {
		evidence.Hash, err = v.tree(e.Run.Watch)
	}
	if err != nil {
		return err
	}
	v.remember(e, &evidence)
	return v.World.Record(Event{Type: EventObserved, Step: step.Name, Expect: e.Name, Evidence: &evidence, Idle: v.idle})
}

func (v *evaluation) inspect(step *Step, e *Expectation) error {
	evidence, err := v.World.Inspect(e)
	before := v.of(step).evidence[e.Name]
	if err != nil || before != nil && before.Hash == evidence.Hash && before.Met == evidence.Met && slices.Equal(before.Faults, evidence.Faults) {
		return err
	}
	return v.World.Record(Event{Type: EventObserved, Step: step.Name, Expect: e.Name, Evidence: &evidence})
}

// fail sends the run back because of a command.
func (v *evaluation) fail(step *Step, e *Expectation, target string) (*Outcome, error) {
	failed := v.check(step, e)
	outcome, err := v.sendBack(Route{
		From: step.Name, To: target, Reason: cmp.Or(e.Run.OnFail, "command_failed"), Note: e.Name + ": " + failed.Detail, Output: failed.Output,
	})
	if err != nil {
		return nil, err
	}
	outcome.Unmet = []Check{failed}
	return outcome, nil
}
