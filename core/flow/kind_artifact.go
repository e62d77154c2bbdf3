package flow

import (
	"cmp"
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
	return nil, v.inspectAll(Artifact)
}

func (artifactKind) accept(s *State, step *Step, e *Expectation, event Event) bool {
	if !s.isObservation(step, event) {
		return false
	}
	evidence := *event.Evidence
	s.progressAt(step).compareWithEarlier(e, &evidence)
	s.progressAt(step).noteFindings(e, &evidence)
	s.keep(step, event, evidence)
	return true
}

// noteFindings remembers an artifact's findings until it is met.
func (p *progress) noteFindings(e *Expectation, evidence *Evidence) {
	switch {
	case evidence.Findings != nil:
		if p.faulted == nil {
			p.faulted = map[string]*Evidence{}
		}
		p.faulted[e.Name] = evidence
	case evidence.Met && evidence.unmended == nil && !evidence.isOutdated:
		delete(p.faulted, e.Name)
	}
}

// pastFindings lists all that the gates have seen open, since an artifact need not keep what it once said.
func (s *State) pastFindings() (findings []string) {
	for _, p := range s.progress {
		for what := range p.firstSeen {
			if what.finding != "" {
				findings = append(findings, what.finding)
			}
		}
	}
	slices.Sort(findings)
	return slices.Compact(findings)
}

// sighting is a text of an artifact, or one of its findings.
type sighting struct{ expect, digest, finding string }

// compareWithEarlier holds an artifact against all that the gate has seen of it, also before a route back.
func (p *progress) compareWithEarlier(e *Expectation, evidence *Evidence) {
	if evidence.Code == "" || len(evidence.Files) == 0 {
		return
	}
	if p.firstSeen == nil {
		p.firstSeen = map[sighting]string{}
	}
	writtenOn := evidence.Code
	switch written := evidence.WrittenBeforeCode; {
	case written.IsZero():
	case written.Before(p.reached):
		writtenOn = "code from before the step"
	default:
		// What was written before the latest edit is about the code that the step began with.
		writtenOn = cmp.Or(p.lastCode, evidence.Code)
	}
	see := func(what sighting) string {
		p.firstSeen[what] = cmp.Or(p.firstSeen[what], writtenOn)
		return p.firstSeen[what]
	}
	evidence.isOutdated = see(sighting{expect: e.Name, digest: evidence.Digest}) != evidence.Code && e.CoversTree
	for _, finding := range evidence.Findings {
		see(sighting{expect: e.Name, finding: finding})
	}
	for what, code := range p.firstSeen {
		isDropped := what.expect == e.Name && what.finding != "" && !slices.Contains(evidence.Findings, what.finding)
		if isDropped && code == evidence.Code {
			evidence.unmended = append(evidence.unmended, what.finding)
		}
	}
	slices.Sort(evidence.unmended)
}

// recheck also looks at all artifacts of the last step: a command may just have changed one, which voids an approval.
func (artifactKind) recheck(v *evaluation) ([]Check, *Outcome, error) {
	return nil, nil, v.inspectLasting(Artifact)
}

func (artifactKind) markIfStale(v *evaluation, step *Step, e *Expectation, c *Check) error {
	// Once a run has ended, its working files may be put away.
	if !v.Phase.Open() {
		return nil
	}
	// A file that cannot be validated any more is not shown as well-formed, and the report is still made.
	before := v.evidence(step, e)
	now, err := v.World.Inspect(step, e)
	if err != nil || before.Met && !now.Met || e.CoversTree && now.Code != before.Code {
		c.Standing = StandingStale
	}
	return nil
}

func (artifactKind) assess(e *Expectation, evidence *Evidence) Check {
	c := findings(evidence, StandingWellFormed)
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
	case c.Standing == StandingStale:
		return "The code has changed since this was written. Do its work again, and write down what you find."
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

// artifactHashes returns the present hash of each of a step's artifacts, by name.
func (m Machine) artifactHashes(step *Step) (map[string]string, error) {
	var hashes map[string]string
	for e := range step.ofKind(Artifact) {
		evidence, err := m.World.Inspect(step, e)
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
