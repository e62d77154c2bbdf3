package flow

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// MaxStops is how often an agent is sent back to a run that makes no progress.
const MaxStops = 3

// Standing is how an expectation stands.
type Standing string

// The standings. The first three tell apart what kit checked, what a person said and what an agent said.
// StandingPending is what [Machine.Next] has yet to run, look at or ask for.
const (
	StandingVerified  Standing = "verified"
	StandingApproved  Standing = "approved"
	StandingAttested  Standing = "attested"
	StandingWaived    Standing = "waived"
	StandingPending   Standing = "pending"
	StandingMissing   Standing = "missing"
	StandingFailed    Standing = "failed"
	StandingStale     Standing = "stale"
	StandingUnchanged Standing = "unchanged"
	Unanswered        Standing = "asked"
)

// Satisfied reports whether a gate accepts this standing.
func (s Standing) Satisfied() bool {
	return s == StandingVerified || s == StandingApproved || s == StandingAttested || s == StandingWaived
}

// Check is an expectation with what a run knows of it.
type Check struct {
	Step     string   `json:"step"`
	Name     string   `json:"name"`
	Kind     Kind     `json:"kind"`
	Required bool     `json:"required"`
	Standing Standing `json:"standing"`
	// Wants is what is asked for, and Detail what was found.
	Wants  string    `json:"wants"`
	Detail string    `json:"detail,omitempty"`
	Time   time.Time `json:"time,omitzero"`
	Schema string    `json:"schema,omitempty"`
	Files  []string  `json:"files,omitempty"`
	Faults []string  `json:"faults,omitempty"`
	// Output is the file with all that a command printed, and Tail its end.
	Output string `json:"output,omitempty"`
	Tail   string `json:"tail,omitempty"`
	// Fix says how to meet the expectation.
	Fix string `json:"fix,omitempty"`
}

// Status is where a run stands: all that it takes to say so, and to say what to do.
type Status struct {
	Run   string `json:"run"`
	Flow  string `json:"flow"`
	Phase Phase  `json:"status"`
	// Step is empty once the run has completed.
	Step     string   `json:"step"`
	Goal     string   `json:"goal,omitempty"`
	Steps    []string `json:"steps"`
	Position int      `json:"position"`
	Task     Task     `json:"task"`
	Checks   []Check  `json:"checks,omitempty"`
	// Waiting means that only a person's approval can move the run on.
	Waiting bool `json:"waiting"`
	// Attempts is how often the current gate has sent the run back.
	Attempts    int `json:"attempts"`
	MaxAttempts int `json:"max_attempts,omitempty"`
	// Returned is the route that led back to this step, and Block the one that found no attempt left.
	Returned *Route   `json:"returned,omitempty"`
	Block    *Route   `json:"block,omitempty"`
	Running  *Running `json:"running,omitempty"`
	Waivers  []Waiver `json:"waivers,omitempty"`
	Promoted bool     `json:"promoted,omitempty"`

	Conversation string `json:"conversation,omitempty"`
	Stops        int    `json:"stops,omitempty"`
}

// Task is what to do at a step.
type Task struct {
	Instructions string `json:"instructions,omitempty"`
	Skill        string `json:"skill,omitempty"`
	Agent        string `json:"agent,omitempty"`
	Role         string `json:"role,omitempty"`
	// Models has the role's model by adapter. It is the workspace's to fill in, whenever it is shown.
	Models    map[string]string `json:"models,omitempty"`
	RouteBack map[string]string `json:"route_back,omitempty"`
}

// Waiver is a person's leave to go on without an expectation.
type Waiver struct {
	Step   string `json:"step"`
	Expect string `json:"expect"`
	Reason string `json:"reason"`
}

// Status sums the state up.
func (s *State) Status() *Status {
	status := &Status{
		Run: s.Run, Flow: s.Flow.ID, Phase: s.Phase, Goal: s.Goal, Steps: s.Flow.StepNames(), Position: s.Position,
		Block: s.Block, Running: s.Running, Promoted: len(s.Promotions) > 0, Conversation: s.Conversation, Stops: s.Stops,
	}
	for _, e := range s.Waivers {
		status.Waivers = append(status.Waivers, Waiver{e.Step, e.Expect, e.Note})
	}
	if step := s.Step(); step != nil {
		status.Step, status.Task, status.Checks = step.Name, step.task(), s.checks(step)
		status.Attempts, status.MaxAttempts, status.Returned = s.of(step).attempts, step.Attempts(), s.of(step).returned
		status.Waiting = s.Phase == Active && slices.ContainsFunc(status.Checks, func(c Check) bool { return c.Required && c.Standing == Unanswered })
	}
	return status
}

// Actionable reports whether an agent can move the run on by itself.
func (s *Status) Actionable() bool { return s.Phase == Active && !s.Waiting }

// BelongsTo reports whether a conversation may act on the run: it drove it last, or none has yet.
func (s *Status) BelongsTo(conversation string) bool {
	return s.Conversation == "" || s.Conversation == conversation
}

func (s *Step) task() Task {
	return Task{Instructions: s.Instructions, Skill: s.Skill.Name, Agent: s.Agent.Name, Role: s.Role, RouteBack: s.Gate.RouteBack}
}

func (s *Step) reasons() []string { return slices.Sorted(maps.Keys(s.Gate.RouteBack)) }

func (s *State) checks(step *Step) (checks []Check) {
	for i := range step.Gate.Expects {
		checks = append(checks, s.check(step, &step.Gate.Expects[i]))
	}
	return checks
}

// NewCheck describes an expectation by its evidence alone, which may be nil.
func NewCheck(step *Step, e *Expectation, evidence *Evidence) Check {
	c := Check{Step: step.Name, Name: e.Name, Kind: e.Kind, Required: e.Required, Wants: e.Summary(), Standing: StandingMissing}
	if e.Kind == Artifact {
		c.Schema = e.Schema.String()
	}
	if evidence == nil && e.Kind != Claim {
		c.Standing = StandingPending
	}
	if evidence == nil || e.Kind == Artifact && len(evidence.Files)+len(evidence.Faults) == 0 {
		return c
	}
	c.Detail, c.Time, c.Files, c.Faults, c.Output = evidence.Note, evidence.Time, evidence.Files, evidence.Faults, evidence.Output
	if e.Kind == Command {
		c.Detail = code(e.Run.String()) + " " + c.Detail
	}
	switch {
	case !evidence.Met:
		c.Standing = StandingFailed
	case e.Kind == Approval:
		c.Standing = StandingApproved
	case e.Kind == Claim:
		c.Standing = StandingAttested
	default:
		c.Standing = StandingVerified
	}
	return c
}

func (s *State) check(step *Step, e *Expectation) Check {
	p := s.of(step)
	c := NewCheck(step, e, p.evidence[e.Name])
	if e.Kind == Artifact {
		c.Wants = strings.ReplaceAll(c.Wants, "{"+RunCapture+"}", s.Run)
	}
	switch {
	case s.waived(step, e):
		c.Standing, c.Detail, c.Faults = StandingWaived, p.waivers[e.Name], nil
	case c.Standing == StandingPending && step == s.Step() && slices.Contains(s.Asks, e.Name):
		c.Standing = Unanswered
	case c.Standing == StandingVerified && !s.met(step, e):
		c.Standing = StandingUnchanged
	}
	if !c.Standing.Satisfied() {
		c.Fix = s.remedy(step, e, c)
	}
	return c
}

// stale marks a pass that other commands outdate each time.
func (c Check) stale() Check {
	c.Standing = StandingStale
	c.Fix = "Another gate command changed files after this one passed. If it does so each time, have git ignore those files, or give the commands `watch`."
	return c
}

// remedy says how to supply what an expectation lacks.
func (s *State) remedy(step *Step, e *Expectation, c Check) string {
	run := s.Run
	switch {
	case c.Kind == Claim:
		return fmt.Sprintf("If it is true: `kit flow claim %s --note \"how you know\" --run %s`", c.Name, run)
	case c.Standing == Unanswered:
		return fmt.Sprintf("Put this question to the user. They answer by typing `approve` in the chat, or with `kit flow approve --run %s` in their own terminal.", run)
	case c.Kind == Approval:
		return "`kit flow next` asks for it once the rest of the gate is met."
	case c.Kind == Command && c.Standing != StandingFailed:
		return "`kit flow next` runs it."
	case mustFail(e):
		return "It must run to its end and fail: add a test that shows what is wrong or missing, and leave the fix for later."
	case c.Kind == Command:
		return "Fix what makes it fail."
	case c.Standing == StandingPending && s.unrevised(step):
		return "The run came back to this step, so one of its files must change."
	case c.Standing == StandingUnchanged:
		return "The run came back to this step, so revise " + strings.Join(c.Files, ", ") + "."
	case c.Standing == StandingFailed:
		return "Correct these faults."
	case !e.Schema.Template && c.Standing == StandingPending:
		return "`kit runtime check` shows its faults."
	case !e.Schema.Template:
		return "Write it; `kit runtime check` shows its faults."
	}
	command := "kit runtime new " + c.Schema
	for _, capture := range e.Schema.Path.Captures() {
		if capture != RunCapture {
			command += " --set " + capture + "=" + strings.ToUpper(capture)
		}
	}
	if c.Standing == StandingPending {
		return fmt.Sprintf("If there is none yet, `%s --run %s` starts it.", command, run)
	}
	return fmt.Sprintf("Create it with `%s --run %s`, and fill it in.", command, run)
}
