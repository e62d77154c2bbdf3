package flow

import (
	"errors"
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
	// Unmet has what held the run up or sent it back.
	// After a pass, it has the optional expectations that were not met.
	Unmet []Check `json:"unmet,omitempty"`
	Route *Route  `json:"route,omitempty"`
	// Skipped names the steps that the run has left out after a pass.
	Skipped []string `json:"skipped_now,omitempty"`

	// attempt is the number of the attempt that the route uses, out of its gate's maxAttempts.
	attempt, maxAttempts int
}

// Next evaluates the current gate, and moves the run one step on if it is met.
func (m Machine) Next() (*Outcome, error) {
	if err := m.allow("go on", EventPassed); err != nil {
		return nil, err
	}
	v := newEvaluation(m)
	for _, stage := range []func() (*Outcome, error){v.catchUp, v.gate} {
		if outcome, err := stage(); outcome != nil || err != nil {
			return outcome, err
		}
	}
	reached, next, err := Reach(m.Flow.Steps[m.Position+1:], m.Reasons(), m.World.Settle)
	if err != nil {
		return nil, err
	}
	move, passed := MoveAdvanced, Event{Type: EventPassed, Step: v.step.Name, Reached: reached}
	if next != nil {
		err = m.arrive(&passed, next)
	} else if outcome, fault := v.completion(); outcome != nil || fault != nil {
		return outcome, fault
	} else {
		move, err = MoveCompleted, m.complete(&passed)
	}
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{Move: move, From: v.step.Name, Unmet: v.checksOf(v.lacking(nil))}
	for _, r := range reached {
		if r.Skipped != "" {
			outcome.Skipped = append(outcome.Skipped, r.Step)
		}
	}
	return outcome, m.World.Record(passed)
}

// CatchUp makes sure that the current step is still the one to do, without looking at its gate.
// The outcome is nil if it is.
func (m Machine) CatchUp() (*Outcome, error) {
	if err := m.allow("go on", EventPassed); err != nil {
		return nil, err
	}
	return newEvaluation(m).catchUp()
}

func (v *evaluation) catchUp() (*Outcome, error) {
	if outcome, err := v.revisit(); outcome != nil || err != nil {
		return outcome, err
	}
	return v.followList()
}

// complete adds to the event that ends a run what the run has changed.
func (m Machine) complete(passed *Event) (err error) {
	passed.Changes, err = m.World.Changes()
	if passed.Changes != nil && err == nil {
		passed.Code, err = m.World.Code()
	}
	return err
}

// evaluation holds what one call of [Machine.Next] or [Machine.Report] has found out so far.
type evaluation struct {
	Machine
	// step is the step at which the run stood when the call began.
	step *Step
	// trees holds hashes by their globs, until a command runs and may change them.
	trees map[string]string
	// passes holds the run's passes, so that one serves each expectation of the same command.
	passes map[passKey]Evidence
	// idle is set if the tree is as a command of an earlier call left it.
	idle bool
}

func newEvaluation(m Machine) *evaluation {
	return &evaluation{Machine: m, step: m.Step(), trees: map[string]string{}, passes: map[passKey]Evidence{}}
}

// reasonCodeChanged is the reason of the route to a step whose files are about other code.
const reasonCodeChanged = "code_changed"

// revisit makes sure that the earlier steps' approvals, and their files about the code, are for what is there now.
// It comes before the gate, which would otherwise run the commands of a plan that nobody has approved.
func (v *evaluation) revisit() (*Outcome, error) {
	if err := errors.Join(v.inspectWhatCoversCode(), v.voidApprovalsOfCode()); err != nil {
		return nil, err
	}
	isBound := func(step *Step, e *Expectation) bool {
		hasApproval := slices.ContainsFunc(step.Gate.Expects, func(e Expectation) bool { return e.Kind == Approval })
		return v.steps[step.Name] < v.Position &&
			(e.Kind == Approval || e.Kind == Artifact && e.Lasting && (e.CoversTree || hasApproval))
	}
	for step, e := range v.expectations {
		if e.Kind != Artifact || !isBound(step, e) {
			continue
		}
		if err := v.inspect(step, e); err != nil {
			return nil, err
		}
		if v.evidence(step, e).isOutdated && v.enforced(step, e) && !v.met(step, e) && v.admission(step, e) == "" {
			note := "the code has changed since " + strings.Join(v.evidence(step, e).Files, ", ") + " was written"
			return v.sendBack(Route{From: v.step.Name, To: step.Name, Reason: reasonCodeChanged, Note: note})
		}
	}
	earlier := slices.DeleteFunc(v.lacking(isBound), func(p place) bool { return p.step == v.step })
	return v.holdFor(earlier, nil)
}

// gate gathers the current step's evidence. The outcome is nil if the gate is met.
func (v *evaluation) gate() (*Outcome, error) {
	for _, kind := range kinds {
		if sentBack, err := kind.gather(v); sentBack != nil || err != nil {
			return sentBack, err
		}
	}
	return v.holdFor(v.lacking(nil), nil)
}

// completion makes sure that all lasting evidence holds at once. The outcome is nil if it does.
func (v *evaluation) completion() (*Outcome, error) {
	var stale []Check
	for _, kind := range kinds {
		outdated, sentBack, err := kind.recheck(v)
		if sentBack != nil || err != nil {
			return sentBack, err
		}
		stale = append(stale, outdated...)
	}
	return v.holdFor(v.lacking(func(_ *Step, e *Expectation) bool { return e.Lasting || e.Kind == Approval }), stale)
}

// lacking returns all that the current step lacks, the optional too, and what is required of those earlier
// expectations that a function picks.
func (v *evaluation) lacking(picks func(*Step, *Expectation) bool) (lacking []place) {
	for step, e := range v.expectations {
		counts := step == v.step || picks != nil && e.Required && picks(step, e)
		if counts && !v.waived(step, e) && !v.met(step, e) {
			lacking = append(lacking, place{step, e})
		}
	}
	return lacking
}

func (v *evaluation) checksOf(places []place) (checks []Check) {
	for _, p := range places {
		checks = append(checks, v.check(p.step, p.Expectation))
	}
	return checks
}

// holdFor holds the run if something that is required is lacking, or stale. The outcome is nil otherwise.
func (v *evaluation) holdFor(lacking []place, stale []Check) (*Outcome, error) {
	if len(stale) == 0 && !slices.ContainsFunc(lacking, func(p place) bool { return p.Required }) {
		return nil, nil
	}
	if err := v.putQuestions(lacking); err != nil {
		return nil, err
	}
	held := &Outcome{Move: MoveHeld, From: v.step.Name, Unmet: append(stale, v.checksOf(lacking)...)}
	return held, v.noteRefusal(held.Unmet)
}

// noteRefusal records why the run is held, unless it only waits for an answer, or for the same as last time.
func (v *evaluation) noteRefusal(unmet []Check) error {
	var reasons []string
	for _, c := range unmet {
		if c.Required && c.Standing != StandingAsked && c.Standing != StandingPending {
			reasons = append(reasons, c.refusal())
		}
	}
	if last := len(v.Refusals) - 1; reasons == nil ||
		last >= 0 && v.Spoke == 0 && v.Refusals[last].Step == v.step.Name &&
			slices.Equal(v.Refusals[last].Lines, reasons) {
		return nil
	}
	return v.World.Record(Event{Type: EventRefused, Step: v.step.Name, Lines: reasons})
}

// inspect finds an expectation's evidence, and records it unless the run knows that already.
func (v *evaluation) inspect(step *Step, e *Expectation) error {
	now, err := v.World.Inspect(step, e)
	if err != nil {
		return err
	}
	if before := v.evidence(step, e); before != nil && before.Hash == now.Hash && before.Met == now.Met &&
		before.Code == now.Code && slices.Equal(before.Faults, now.Faults) {
		return nil
	}
	return v.World.Record(Event{Type: EventObserved, Step: step.Name, Expect: e.Name, Evidence: &now})
}

func (v *evaluation) inspectIf(picks func(*Step, *Expectation) bool) error {
	for step, e := range v.expectations {
		if !picks(step, e) {
			continue
		}
		if err := v.inspect(step, e); err != nil {
			return err
		}
	}
	return nil
}

// inspectAll looks at the current step's expectations of one kind.
func (v *evaluation) inspectAll(kind Kind) error {
	return v.inspectIf(func(step *Step, e *Expectation) bool { return step == v.step && e.Kind == kind })
}

// inspectLasting is inspectAll with the lasting ones of the other steps too.
func (v *evaluation) inspectLasting(kind Kind) error {
	return v.inspectIf(func(step *Step, e *Expectation) bool {
		return e.Kind == kind && (step == v.step || v.mustLast(step, e))
	})
}

func (v *evaluation) inspectWhatCoversCode() error {
	return v.inspectIf(func(step *Step, e *Expectation) bool {
		return step == v.step && e.Kind == Artifact && e.CoversTree
	})
}

// CoversCode reports whether one of the step's artifacts is about the code.
func (s *Step) CoversCode() bool {
	return slices.ContainsFunc(s.Gate.Expects, func(e Expectation) bool { return e.Kind == Artifact && e.CoversTree })
}

// tree is [World.Tree], but hashes the same globs only once.
func (v *evaluation) tree(watch []string) (string, error) {
	key := strings.Join(watch, "\x00")
	if hash := v.trees[key]; hash != "" {
		return hash, nil
	}
	hash, err := v.World.Tree(watch)
	v.trees[key] = hash
	return hash, err
}
