package flow

import (
	"slices"
	"strings"
)

// Artifact is a file that must exist and fit its schema.
const Artifact Kind = "artifact"

type artifactKind struct{}

func (artifactKind) traits() traits {
	return traits{name: Artifact, needs: "a file that kit validates", mustBeRevised: true}
}

func (artifactKind) wellFormed(e *Expectation) bool { return e.Run == nil }

// gather looks at waived artifacts too, since an approval depends on them.
func (artifactKind) gather(v *evaluation) (*Outcome, error) {
	for e := range v.step.ofKind(Artifact) {
		if err := v.inspect(v.step, e); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func (artifactKind) accept(s *State, step *Step, e *Expectation, event Event) bool {
	if !s.isObservation(step, event) {
		return false
	}
	if before := s.evidence(step, e); step == s.Step() && before != nil && before.Hash != event.Evidence.Hash {
		s.voidApprovals(step)
	}
	s.keep(step, event, *event.Evidence)
	return true
}

// recheck also looks at all artifacts of the last step: a command may just have changed one, which voids an approval.
func (artifactKind) recheck(v *evaluation) ([]Check, *Outcome, error) {
	var unmet []Check
	for step, e := range v.Flow.Expectations {
		if e.Kind != Artifact || step != v.step && !v.mustLast(step, e) {
			continue
		}
		if err := v.inspect(step, e); err != nil {
			return nil, nil, err
		}
		if step != v.step && !v.met(step, e) {
			unmet = append(unmet, v.check(step, e))
		}
	}
	return unmet, nil, nil
}

func (artifactKind) markIfStale(v *evaluation, _ *Step, e *Expectation, c *Check) error {
	// Once a run has ended, its working files may be put away.
	if !v.Phase.Open() {
		return nil
	}
	// A file that cannot be validated any more is not shown as verified, and the report is still made.
	if now, err := v.World.Inspect(e); err != nil || !now.Met {
		c.Standing = StandingStale
	}
	return nil
}

func (artifactKind) assess(e *Expectation, evidence *Evidence) Check {
	c := findings(evidence, StandingVerified)
	if evidence != nil && len(evidence.Files) == 0 && len(evidence.Faults) == 0 {
		c = Check{Standing: StandingMissing}
	}
	c.Schema = e.Schema.String()
	return c
}

func (artifactKind) summary(e *Expectation, run string) string {
	return "a valid " + e.Schema.String() + " file at " + strings.ReplaceAll(string(e.Schema.Path), anyRun, run)
}

func (artifactKind) advice(s *State, step *Step, e *Expectation, c Check) string {
	pending := c.Standing == StandingPending
	switch {
	case pending && s.awaitsRevision(step):
		return "The run came back to this step, so one of its files must change."
	case c.Standing == StandingUnchanged:
		return "The run came back to this step, so revise " + strings.Join(c.Files, ", ") + "."
	case c.Standing == StandingFailed:
		return "Correct these faults."
	case pending && e.Schema.Template:
		return "If there is none yet, `" + e.Schema.newCommand(s.Run) + "` starts it."
	case pending:
		return "`kit runtime check` shows its faults."
	case e.Schema.Template:
		return "Create it with `" + e.Schema.newCommand(s.Run) + "`, and fill it in."
	}
	return "Write it; `kit runtime check` shows its faults."
}

// newCommand returns the command line that starts a file of this schema for a run.
func (s Schema) newCommand(run string) string {
	command := "kit runtime new " + s.String()
	for _, capture := range s.Path.Captures() {
		if capture != RunCapture {
			command += " --set " + capture + "=" + strings.ToUpper(capture)
		}
	}
	return command + " --run " + run
}

// inspect looks at an artifact's files, and records what it finds unless the run knows that already.
func (v *evaluation) inspect(step *Step, e *Expectation) error {
	now, err := v.World.Inspect(e)
	if err != nil {
		return err
	}
	before := v.evidence(step, e)
	if before != nil && before.Hash == now.Hash && before.Met == now.Met && slices.Equal(before.Faults, now.Faults) {
		return nil
	}
	return v.World.Record(Event{Type: EventObserved, Step: step.Name, Expect: e.Name, Evidence: &now})
}

// artifactHashes returns the present hash of each of a step's artifacts, by name.
func (m Machine) artifactHashes(step *Step) (map[string]string, error) {
	var hashes map[string]string
	for e := range step.ofKind(Artifact) {
		evidence, err := m.World.Inspect(e)
		if err != nil {
			return nil, err
		}
		if hashes == nil {
			hashes = map[string]string{}
		}
		hashes[e.Name] = evidence.Hash
	}
	return hashes, nil
}

// awaitsRevision reports whether the run came back to a step, and all its artifacts are as they were then.
func (s *State) awaitsRevision(step *Step) bool {
	p := s.progressAt(step)
	if p.returned == nil || len(p.returned.Artifacts) == 0 {
		return false
	}
	for name, hash := range p.returned.Artifacts {
		if evidence := p.evidence[name]; evidence != nil && evidence.Hash != hash {
			return false
		}
	}
	return true
}
