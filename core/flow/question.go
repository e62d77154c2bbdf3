package flow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kit/kit/core/diag"
)

// A run asks a person three kinds of question: a flow's approvals, the concerns that kit has found,
// and the gaps that the agent admits. One answer serves for all that are open.

// CommandConcern starts the id of each concern that is about leave to run a command.
const CommandConcern = "run:"

// Answer is a person's yes.
type Answer struct {
	Step   string    `json:"step"`
	Expect string    `json:"expect"`
	By     Channel   `json:"by"`
	Time   time.Time `json:"time"`
	// Question and Files are those of an approval.
	Question string   `json:"question,omitempty"`
	Files    []string `json:"files,omitempty"`
	// Unbound has those of Files that may have been rewritten since.
	Unbound []string `json:"unbound,omitempty"`
	// Reason and Faults are those of a gap.
	Reason   string    `json:"reason,omitempty"`
	Faults   []string  `json:"faults,omitempty"`
	Concerns []Concern `json:"concerns,omitempty"`
}

// nameOf returns an expectation's name as [State.Asks] has it.
func (s *State) nameOf(step *Step, e *Expectation) string {
	if step == s.Step() {
		return e.Name
	}
	return step.Name + "." + e.Name
}

// asked reports whether a person has been asked about an expectation, and has not answered.
func (s *State) asked(step *Step, e *Expectation) bool {
	return slices.Contains(s.Asks, s.nameOf(step, e))
}

// ask replaces the questions.
func (s *State) ask(event Event) error {
	askable := map[string]bool{}
	for step, e := range s.Flow.Expectations {
		askable[s.nameOf(step, e)] = s.steps[step.Name] <= s.Position && s.needsAnswer(step, e)
	}
	for _, name := range event.Asks {
		if !askable[name] {
			return fmt.Errorf("%q is nothing that a person can be asked here", name)
		}
	}
	s.Asks, s.askedAbout, s.Spoke = event.Asks, event.Code, 0
	return nil
}

// needsAnswer reports whether a person's yes is all that an expectation lacks.
func (s *State) needsAnswer(step *Step, e *Expectation) bool {
	hasConcerns := s.holds(step, e) && len(s.openConcerns(s.evidence(step, e))) > 0
	return e.Kind == Approval || hasConcerns || s.admission(step, e) != ""
}

func (s *State) admission(step *Step, e *Expectation) string {
	return s.progressAt(step).admissions[e.Name]
}

// IsAccepted reports whether a person has accepted a concern.
func (s *State) IsAccepted(c Concern) bool {
	return !slices.ContainsFunc(c.IDs, func(id string) bool { return !s.accepted[id] })
}

// AcceptedIDs lists the ids of all concerns that a person has accepted.
func (s *State) AcceptedIDs() []string { return slices.Sorted(maps.Keys(s.accepted)) }

func (s *State) openConcerns(evidence *Evidence) []Concern {
	if evidence == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(evidence.Concerns), s.IsAccepted)
}

// faultsOf returns all that is wrong by some evidence, which may be nil.
func faultsOf(evidence *Evidence) []string {
	if evidence == nil {
		return nil
	}
	faults := slices.Clone(evidence.Faults)
	for _, finding := range evidence.unmended {
		faults = append(faults, "the code is as it was when the gate found this: "+finding)
	}
	if evidence.isOutdated {
		faults = append(faults, fmt.Sprintf("it was written for other code than the present (%.8s)", evidence.Code))
	}
	return faults
}

// gapOf returns an expectation's faults without their lines, which move when a file is edited.
func (s *State) gapOf(step *Step, e *Expectation) []string {
	faults := faultsOf(s.evidence(step, e))
	for i, fault := range faults {
		if place, rest, _ := strings.Cut(fault, ": "); e.Kind == Artifact && !strings.Contains(place, " ") {
			faults[i] = rest
		}
	}
	if faults == nil {
		return []string{"not met"}
	}
	return faults
}

// isGapAccepted reports whether an expectation is not met, and a person has accepted each reason for that.
func (s *State) isGapAccepted(step *Step, e *Expectation) bool {
	accepted := s.progressAt(step).gaps[e.Name]
	isNew := func(fault string) bool { return !slices.Contains(accepted, fault) }
	isUnseen := s.evidence(step, e) == nil && e.Kind != Claim
	return accepted != nil && !isUnseen && !s.holds(step, e) && !slices.ContainsFunc(s.gapOf(step, e), isNew)
}

func (s *State) admitGap(step *Step, e *Expectation, event Event) {
	p := s.progressAt(step)
	if p.admissions == nil {
		p.admissions = map[string]string{}
	}
	p.admissions[e.Name] = event.Note
	if !s.asked(step, e) {
		s.Asks = append(slices.Clone(s.Asks), s.nameOf(step, e))
	}
}

func (s *State) acceptAnswer(step *Step, e *Expectation, event Event) bool {
	if !s.asked(step, e) || e.Kind == Approval {
		return false
	}
	p, evidence := s.progressAt(step), s.evidence(step, e)
	answer := Answer{
		Step: step.Name, Expect: e.Name, By: event.By, Time: event.Time, Concerns: s.openConcerns(evidence),
	}
	for _, concern := range answer.Concerns {
		setAll(s.accepted, concern.IDs)
	}
	if !s.holds(step, e) {
		answer.Reason, answer.Faults = p.admissions[e.Name], faultsOf(evidence)
		if p.gaps == nil {
			p.gaps = map[string][]string{}
		}
		p.gaps[e.Name] = append(p.gaps[e.Name], s.gapOf(step, e)...)
	}
	delete(p.admissions, e.Name)
	s.Answers, s.Stops = append(s.Answers, answer), 0
	return true
}

// place is an expectation with its step.
type place struct {
	step *Step
	*Expectation
}

// putQuestions asks about what is not met. A gap that the agent has admitted is asked about at once.
// The other questions wait until nothing else is lacking, so that a person is not asked about unfinished work.
func (v *evaluation) putQuestions(lacking []place) error {
	isReady := !slices.ContainsFunc(lacking, func(p place) bool {
		return p.Required && !v.needsAnswer(p.step, p.Expectation)
	})
	event := Event{Type: EventAsked, Step: v.step.Name}
	for _, p := range lacking {
		if v.admission(p.step, p.Expectation) == "" && (!isReady || !v.needsAnswer(p.step, p.Expectation)) {
			continue
		}
		event.Asks = append(event.Asks, v.nameOf(p.step, p.Expectation))
		if p.Kind == Approval && p.CoversTree {
			code, err := v.World.Code()
			if err != nil {
				return err
			}
			event.Code = code
		}
	}
	if slices.Equal(event.Asks, v.Asks) && (event.Asks == nil || event.Code == v.askedAbout) {
		return nil
	}
	return v.World.Record(event)
}

// Admit asks a person to let the run go on although an expectation is not met. The answer holds only for the faults
// that they are shown.
func (m Machine) Admit(name, reason string) error {
	if err := m.allow("ask", EventAdmitted); err != nil {
		return err
	}
	step, e, err := m.find(name)
	switch {
	case err != nil:
		return err
	case e.Kind == Approval:
		return diag.Errorf("%q is an approval", e.Name).WithFix("%s", e.Kind.rules().advice(m.State, step, e, Check{}))
	case m.steps[step.Name] > m.Position:
		return diag.Errorf("%q belongs to the step %q, and the run is at %q", e.Name, step.Name, m.Step().Name).
			WithFix("Ask when the run is at that step.")
	case strings.TrimSpace(reason) == "":
		return diag.Errorf("the user needs a reason").WithFix(`Add --reason "why it cannot be met".`)
	}
	if err := newEvaluation(m).lookAt(step, e); err != nil {
		return err
	}
	if m.met(step, e) {
		return diag.Errorf("%q is met, so there is nothing to accept", e.Name).WithFix("%s", m.Status().Advice())
	}
	return m.World.Record(Event{Type: EventAdmitted, Step: step.Name, Expect: e.Name, Note: reason})
}

// lookAt brings one expectation's evidence up to date, and takes no route.
func (v *evaluation) lookAt(step *Step, e *Expectation) error {
	switch e.Kind {
	case Claim:
		return nil
	case Command:
		evidence := v.evidence(step, e)
		subject, err := v.subject(e)
		if err != nil || evidence != nil && evidence.Hash == subject {
			return err
		}
		return v.runCommand(step, e)
	default:
		return v.inspect(step, e)
	}
}

// Questions returns what a person has been asked about: one expectation, or with no name all.
func (m Machine) Questions(name string) (asked []Check, err error) {
	if err := m.allow("approve", EventApproved); err != nil {
		return nil, err
	}
	var wanted *Expectation
	if name != "" {
		_, wanted, err = m.find(name)
	}
	if err != nil {
		return nil, err
	}
	for step, e := range m.Flow.Expectations {
		if m.asked(step, e) && cmp.Or(wanted, e) == e {
			asked = append(asked, m.check(step, e))
		}
	}
	switch {
	case asked != nil:
		return asked, nil
	case wanted != nil && wanted.Kind != Approval:
		return nil, diag.Errorf("%q cannot be approved: it needs %s", wanted.Name, wanted.Kind.traits().needs).
			WithFix(`To go on without it, run kit flow waive %s --reason "why".`, name)
	}
	return nil, diag.Errorf("run %s has not asked for this approval", m.Run).
		WithFix("Run `kit flow next --run %s`, which asks once the rest of the gate is met.", m.Run)
}

// Approve records a person's yes to one question, or with no name to all. It returns what they were asked.
func (m Machine) Approve(name string) ([]Check, error) {
	asked, err := m.Questions(name)
	if err != nil {
		return nil, err
	}
	for _, c := range asked {
		event := Event{Type: EventAccepted, Step: c.Step, Expect: c.Name}
		if c.Kind == Approval {
			event.Type = EventApproved
		}
		if err := m.record("approve", event); err != nil {
			return nil, err
		}
	}
	return asked, nil
}

// Names lists the names of some checks.
func Names(checks []Check) string {
	var names []string
	for _, c := range checks {
		names = append(names, c.Name)
	}
	return strings.Join(names, ", ")
}
