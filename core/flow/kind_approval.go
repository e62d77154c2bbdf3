package flow

// Approval is a person's yes to a question. It is void while an artifact of its step differs, until the run completes.
const Approval Kind = "approval"

type approvalKind struct{ statement }

func (approvalKind) traits() traits {
	return traits{name: Approval, needs: "a person's approval", startedByNext: true}
}

func (approvalKind) accept(s *State, step *Step, e *Expectation, event Event) bool {
	if event.Type == EventObserved && e.CoversTree && s.isObservation(step, event) && !event.Evidence.Met {
		delete(s.progressAt(step).evidence, e.Name)
		return true
	}
	if event.Type != EventApproved || !s.asked(step, e) {
		return false
	}
	approval := Evidence{Met: true, Note: "in the " + string(event.By), Code: s.askedAbout}
	approval.artifacts = map[string]*Evidence{}
	for artifact := range step.ofKind(Artifact) {
		if approved := s.evidence(step, artifact); approved != nil {
			approval.artifacts[artifact.Name] = approved
		}
	}
	s.keep(step, event, approval)
	s.Answers = append(s.Answers, Answer{
		Step: step.Name, Expect: e.Name, By: event.By, Time: event.Time, Question: e.Text, Files: s.filesOf(step),
		Unbound: s.unboundFilesOf(step),
	})
	return true
}

func (approvalKind) assess(_ *Expectation, evidence *Evidence) Check {
	return findings(evidence, StandingApproved)
}

func (approvalKind) advice(*State, *Step, *Expectation, Check) string {
	return "`kit flow next` asks for it once the rest of the gate is met."
}

// markIfStale finds what the next gate would: that the approval is for other files than those that are there now.
func (approvalKind) markIfStale(v *evaluation, step *Step, e *Expectation, c *Check) error {
	if !v.Phase.Open() {
		return nil
	}
	isVoid, err := v.isForOtherCode(step, e)
	for artifact := range step.ofKind(Artifact) {
		before := v.evidence(step, artifact)
		if now, err := v.World.Inspect(step, artifact); err == nil && before != nil {
			isVoid = isVoid || v.voids(step, artifact, before, &now)
		}
	}
	if isVoid {
		c.Standing = StandingStale
	}
	return err
}

// filesOf lists the files of a step's artifacts, which are what its approvals are about.
func (s *State) filesOf(step *Step) (files []string) {
	for e := range step.ofKind(Artifact) {
		if evidence := s.evidence(step, e); evidence != nil {
			files = append(files, evidence.Files...)
		}
	}
	return files
}

// unboundFilesOf lists those of them that later steps may rewrite without a new approval.
func (s *State) unboundFilesOf(step *Step) (files []string) {
	for e := range step.ofKind(Artifact) {
		if evidence := s.evidence(step, e); evidence != nil && !e.Lasting {
			files = append(files, evidence.Files...)
		}
	}
	return files
}

// voids reports whether an artifact's change voids the approvals of its step.
func (s *State) voids(step *Step, artifact *Expectation, before, now *Evidence) bool {
	if before.Digest == "" {
		return step == s.Step() && before.Hash != now.Hash
	}
	return (step == s.Step() || artifact.Lasting) && before.Digest != now.Digest
}

// isVoid reports whether an approval was given for other files than those that the run has seen last.
func (s *State) isVoid(step *Step, approval *Evidence) bool {
	for name, approved := range approval.artifacts {
		artifact := step.Expectation(name)
		if now := s.evidence(step, artifact); now != nil && s.voids(step, artifact, approved, now) {
			return true
		}
	}
	return false
}

func (v *evaluation) isForOtherCode(step *Step, e *Expectation) (bool, error) {
	evidence := v.evidence(step, e)
	if !e.CoversTree || evidence == nil {
		return false, nil
	}
	code, err := v.World.Code()
	return code != evidence.Code, err
}

// voidApprovalsOfCode voids each approval that covers the tree, and was given for other code.
func (v *evaluation) voidApprovalsOfCode() error {
	for step, e := range v.expectations {
		if e.Kind != Approval {
			continue
		}
		isVoid, err := v.isForOtherCode(step, e)
		if isVoid && err == nil {
			err = v.World.Record(Event{Type: EventObserved, Step: step.Name, Expect: e.Name, Evidence: &Evidence{}})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
