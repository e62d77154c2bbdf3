package flow

import (
	"cmp"
	"slices"
	"strings"
)

// Command is a program that kit runs itself. Its pass is stale once the files that it watches change.
const Command Kind = "command"

type commandKind struct{}

func (commandKind) traits() traits {
	return traits{name: Command, needs: "a command that kit runs itself", startedByNext: true, detailIsMarkdown: true}
}

func (commandKind) wellFormed(e *Expectation) bool { return e.Run != nil }

func (commandKind) gather(v *evaluation) (*Outcome, error) {
	for step, e := range v.expectations {
		switch {
		case e.mustFail():
			clear(v.passes) // A pass from before the red says nothing of the tests that made it.
		case e.Kind == Command:
			v.rememberPass(e, v.evidence(step, e))
		}
	}
	if err := v.detectIdle(); err != nil {
		return nil, err
	}
	for e := range v.step.ofKind(Command) {
		if v.waived(v.step, e) {
			continue
		}
		fresh, err := v.fresh(v.step, e)
		if err != nil {
			return nil, err
		}
		if fresh {
			if err := v.widenRed(e); err != nil {
				return nil, err
			}
			continue
		}
		if err := v.runCommand(v.step, e); err != nil {
			return nil, err
		}
		if e.Required && e.Run.OnFail != "" && v.takesRoute(v.step, e) {
			return v.sendBackForFailure(v.step, e, v.step.Target(e.Run.OnFail))
		}
	}
	return nil, nil
}

// widenRed adds the tests that were written since a red which still stands, if the run was sent back to that.
// With the fix in place the command may pass, and the red then stays as it is.
func (v *evaluation) widenRed(e *Expectation) error {
	red := v.evidence(v.step, e)
	if !red.permanent || red.Tests == nil || v.progressAt(v.step).returned == nil {
		return nil
	}
	if hash, err := v.subject(e); err != nil || hash == red.Hash {
		return err
	}
	now, err := v.tryCommand(v.step, e)
	if err != nil || !now.Met || now.Tests == nil {
		return err
	}
	now.Tests.Red = slices.Compact(slices.Sorted(slices.Values(slices.Concat(red.Tests.Red, now.Tests.Red))))
	return v.World.Record(Event{Type: EventObserved, Step: v.step.Name, Expect: e.Name, Evidence: &now})
}

// takesRoute reports whether an expectation that was just looked at has failed in a way that sends the run back.
func (v *evaluation) takesRoute(step *Step, e *Expectation) bool {
	evidence := v.evidence(step, e)
	return !evidence.Met && !evidence.Holds && !v.met(step, e) && v.admission(step, e) == ""
}

func (commandKind) accept(s *State, step *Step, e *Expectation, event Event) bool {
	switch {
	case event.Type == EventBegan:
		s.Running = &Running{Expect: e.Name, Command: e.Run.String(), Process: event.Process, Since: event.Time}
	case s.isObservation(step, event):
		s.keep(step, event, *event.Evidence)
	default:
		return false
	}
	return true
}

// recheck runs each lasting command whose pass is stale, at most once.
// A command may change the tree, so each round that ran one is followed by another.
func (commandKind) recheck(v *evaluation) ([]Check, *Outcome, error) {
	ran := map[*Expectation]bool{}
	for {
		var unmet []Check
		ranBefore := len(ran)
		for step, e := range v.expectations {
			if e.Kind != Command || !v.mustLast(step, e) {
				continue
			}
			fresh, err := v.fresh(step, e)
			if err != nil {
				return nil, nil, err
			}
			if fresh {
				continue
			}
			if ran[e] && v.met(step, e) {
				unmet = append(unmet, outdatedByAnotherCommand(v.check(step, e)))
			}
			if ran[e] {
				continue
			}
			if err := v.runCommand(step, e); err != nil {
				return nil, nil, err
			}
			ran[e] = true
			if v.takesRoute(step, e) {
				outcome, err := v.sendBackForFailure(step, e, step.Name)
				return nil, outcome, err
			}
		}
		if len(ran) == ranBefore {
			return unmet, nil, nil
		}
	}
}

func outdatedByAnotherCommand(c Check) Check {
	c.Standing = StandingStale
	c.Fix = "Another gate command changed files after this one passed. " +
		"If it does so each time, have git ignore those files, or give the commands `watch`."
	return c
}

func (commandKind) markIfStale(v *evaluation, step *Step, e *Expectation, c *Check) error {
	fresh, err := v.fresh(step, e)
	if err != nil || fresh {
		return err
	}
	c.Standing = StandingStale
	c.Detail += ", and files have changed since"
	return nil
}

func (commandKind) assess(e *Expectation, evidence *Evidence) Check {
	c := findings(evidence, StandingVerified)
	if evidence != nil && e.Run.Named == nil {
		c.Detail = codeSpan(e.Run.String()) + " " + c.Detail
	}
	return c
}

func (commandKind) summary(e *Expectation, _ string) string {
	switch {
	case e.Run.Empty():
		return "a command that is not set yet"
	case e.Run.Named != nil && e.Run.Named.Known != nil:
		return "each of " + CodeSpans(e.Run.Named.Known, 20) + " passes"
	case e.Run.Named != nil && e.Description != "":
		return e.Description
	case e.Run.Named != nil:
		return "each command in " + codeSpan(strings.TrimPrefix(e.Run.String(), "each of ")) + " passes"
	case e.Run.Fails:
		return codeSpan(e.Run.String()) + " fails"
	}
	return codeSpan(e.Run.String()) + " passes"
}

func (commandKind) advice(_ *State, _ *Step, e *Expectation, c Check) string {
	switch {
	case c.Standing != StandingFailed:
		return "`kit flow next` runs it."
	case e.Run.Fails:
		return "It must run to its end and fail: " +
			"add a test that shows what is wrong or missing, and leave the fix for later."
	}
	return "Fix what makes it fail."
}

// mustFail reports whether the expectation is a command that has to fail.
func (e *Expectation) mustFail() bool { return e.Run != nil && e.Run.Fails }

// passKey identifies a pass by the program that ran and the hash of the tree that it left.
type passKey struct{ program, tree string }

func (v *evaluation) rememberPass(e *Expectation, evidence *Evidence) {
	if !e.Run.Fails && evidence != nil && evidence.Met {
		v.passes[passKey{e.Run.Key(), evidence.Hash}] = *evidence
	}
}

// detectIdle finds out whether the agent has changed nothing since a command last ran. Without it, a command that
// writes a new file each time would look like progress, and the agent would never be allowed to stop.
func (v *evaluation) detectIdle() error {
	if v.Stops == 0 {
		return nil
	}
	for step, e := range v.expectations {
		evidence := v.evidence(step, e)
		if e.Kind != Command || evidence == nil {
			continue
		}
		// The agent may be at work outside the files that a command watches.
		// So such a command counts only if it is one that the agent has to make pass.
		holdsRunUp := e.Required && !evidence.Met
		if len(e.Run.Watch) > 0 && !holdsRunUp {
			continue
		}
		hash, err := v.subject(e)
		if err != nil {
			return err
		}
		if hash == evidence.Hash {
			v.idle = true
			return nil
		}
	}
	return nil
}

// fresh reports whether a command's recorded pass still stands.
func (v *evaluation) fresh(step *Step, e *Expectation) (bool, error) {
	evidence := v.evidence(step, e)
	if evidence == nil || !evidence.Met && !v.isGapAccepted(step, e) {
		return false, nil
	}
	if evidence.permanent {
		return v.World.KeepsTests(evidence)
	}
	hash, err := v.subject(e)
	return hash == evidence.Hash, err
}

// subject hashes all that a command's result depends on: the tree and, if the run's texts are in it, the command.
func (v *evaluation) subject(e *Expectation) (string, error) {
	tree, err := v.tree(e.Run.Watch)
	if err != nil || e.Run.Named == nil && !e.Run.IsFilledIn {
		return tree, err
	}
	return ConcernID(append(v.World.Named(e), tree)...), nil
}

// runCommand runs a command and records the result. If the same program has passed on this tree, that pass is used.
func (v *evaluation) runCommand(step *Step, e *Expectation) error {
	record := func(evidence Evidence) error {
		return v.World.Record(Event{
			Type: EventObserved, Step: step.Name, Expect: e.Name, Evidence: &evidence, Idle: v.idle,
		})
	}
	if len(v.passes) > 0 {
		tree, err := v.subject(e)
		if err != nil {
			return err
		}
		if evidence, passed := v.passes[passKey{e.Run.Key(), tree}]; passed {
			return record(evidence)
		}
	}
	evidence, err := v.tryCommand(step, e)
	if err != nil {
		return err
	}
	v.rememberPass(e, &evidence)
	return record(evidence)
}

// tryCommand runs a command, and records only that it has begun.
func (v *evaluation) tryCommand(step *Step, e *Expectation) (Evidence, error) {
	if err := v.World.Record(Event{Type: EventBegan, Step: step.Name, Expect: e.Name}); err != nil {
		return Evidence{}, err
	}
	evidence, err := v.World.Run(step, e)
	if err != nil {
		return Evidence{}, err
	}
	clear(v.trees) // the command may have changed files
	evidence.Hash, err = v.subject(e)
	return evidence, err
}

// sendBackForFailure sends the run back to the step target, because an expectation has failed.
func (v *evaluation) sendBackForFailure(step *Step, e *Expectation, target string) (*Outcome, error) {
	failed := v.check(step, e)
	note := strings.Join(append([]string{e.Name + ": " + failed.Detail}, FirstLines(failed.Faults, 3)...), "; ")
	outcome, err := v.sendBack(Route{
		From:   step.Name,
		To:     target,
		Reason: cmp.Or(e.onFail(), "command_failed"),
		Note:   note,
		Output: failed.Output,
	})
	if err != nil {
		return nil, err
	}
	outcome.Unmet = []Check{failed}
	return outcome, nil
}
