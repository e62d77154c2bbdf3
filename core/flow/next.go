package flow

import (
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

	// attempt is the number of the attempt that the route uses, out of its gate's maxAttempts.
	attempt, maxAttempts int
}

// Next evaluates the current gate, and moves the run one step on if it is met.
func (m Machine) Next() (*Outcome, error) {
	if err := m.allow("go on", EventPassed); err != nil {
		return nil, err
	}
	v := newEvaluation(m)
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
	outcome := &Outcome{Move: move, From: v.step.Name, Unmet: v.lacking()}
	return outcome, m.World.Record(Event{Type: EventPassed, Step: v.step.Name})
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

// gate gathers the current step's evidence. The outcome is nil if the gate is met.
func (v *evaluation) gate() (*Outcome, error) {
	before := v.checks(v.step)
	for _, kind := range kinds {
		if sentBack, err := kind.gather(v); sentBack != nil || err != nil {
			return sentBack, err
		}
	}
	if len(v.unmet(v.step)) == 0 {
		return nil, nil
	}
	lacking := v.lacking()
	explainVoidApprovals(lacking, before)
	return v.held(lacking), nil
}

// completion makes sure that all lasting evidence holds at once. The outcome is nil if it does.
func (v *evaluation) completion() (*Outcome, error) {
	var unmet []Check
	for _, kind := range kinds {
		outdated, sentBack, err := kind.recheck(v)
		if sentBack != nil || err != nil {
			return sentBack, err
		}
		unmet = append(unmet, outdated...)
	}
	if len(v.unmet(v.step)) > 0 {
		unmet = append(unmet, v.lacking()...)
	}
	if len(unmet) > 0 {
		return v.held(unmet), nil
	}
	return nil, nil
}

// lacking returns the current step's checks that are not satisfied, the optional ones too.
func (v *evaluation) lacking() []Check {
	return slices.DeleteFunc(v.checks(v.step), func(c Check) bool { return c.Standing.Satisfied() })
}

func (v *evaluation) held(unmet []Check) *Outcome {
	return &Outcome{Move: MoveHeld, From: v.step.Name, Unmet: unmet}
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
