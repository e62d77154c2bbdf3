package flow

import (
	"maps"
	"slices"
)

// MaxStops is how often an agent is sent back to a run that makes no progress.
const MaxStops = 3

// Status is all that is needed to say where a run stands, and what to do next.
type Status struct {
	Run   string `json:"run"`
	Flow  string `json:"flow"`
	Phase Phase  `json:"status"`
	// Step is empty once the run has completed.
	Step     string   `json:"step"`
	Goal     string   `json:"goal,omitempty"`
	Steps    []string `json:"steps"`
	Position int      `json:"position"`
	Inputs   Inputs   `json:"inputs,omitempty"`
	// Skipped has the reason for each step that was left out, and Conditional names those ahead that may be.
	Skipped     map[string]string `json:"skipped,omitempty"`
	Conditional []string          `json:"conditional,omitempty"`
	// Beside has the further passes of a parallel step, which can be worked on at the same time.
	Beside []Pass  `json:"beside,omitempty"`
	Task   Task    `json:"task"`
	Checks []Check `json:"checks,omitempty"`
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
	// Spoke is as in [State].
	Spoke int64 `json:"spoke,omitempty"`
}

// Pass is one pass of a step with for_each.
type Pass struct {
	Step         string `json:"step"`
	Instructions string `json:"instructions,omitempty"`
}

// Task is what to do at a step.
type Task struct {
	Instructions string `json:"instructions,omitempty"`
	Skill        string `json:"skill,omitempty"`
	Agent        string `json:"agent,omitempty"`
	Role         string `json:"role,omitempty"`
	// Models has the role's model by adapter. The caller fills it in from the workspace before showing it.
	Models    map[string]string `json:"models,omitempty"`
	RouteBack map[string]string `json:"route_back,omitempty"`
}

// Waiver is a person's permission to go on without an expectation.
type Waiver struct {
	Step   string `json:"step"`
	Expect string `json:"expect"`
	Reason string `json:"reason"`
}

// Status sums the state up.
func (s *State) Status() *Status {
	status := &Status{
		Run: s.Run, Flow: s.Flow.ID, Phase: s.Phase, Goal: s.Goal, Inputs: s.Inputs,
		Steps: s.Flow.StepNames(), Position: s.Position,
		Block: s.Block, Running: s.Running, Promoted: len(s.Promotions) > 0,
		Conversation: s.Conversation, Stops: s.Stops, Spoke: s.Spoke,
	}
	for _, e := range s.Waivers {
		status.Waivers = append(status.Waivers, Waiver{Step: e.Step, Expect: e.Expect, Reason: e.Note})
	}
	s.describeSteps(status)
	step := s.Step()
	if step == nil {
		status.Task.RouteBack = s.waysBackFrom(s.lastDone())
		maps.DeleteFunc(status.Task.RouteBack, func(_, target string) bool { return target != Declared(target) })
		return status
	}
	status.Step = step.Name
	status.Task = step.task()
	if step.From != "" && len(step.Gate.RouteBack) == 0 {
		status.Task.RouteBack = s.waysBackFrom(s.Position)
	}
	status.Checks = s.checks()
	status.Attempts = s.progressAt(step).attempts
	status.MaxAttempts = step.Attempts()
	status.Returned = s.progressAt(step).returned
	awaitsAnswer := func(c Check) bool { return c.Required && c.Standing == StandingAsked }
	status.Waiting = s.Phase == Active && slices.ContainsFunc(status.Checks, awaitsAnswer)
	return status
}

func (s *State) describeSteps(status *Status) {
	for i, step := range s.Flow.Steps {
		switch {
		case step.Skipped != "":
			if status.Skipped == nil {
				status.Skipped = map[string]string{}
			}
			status.Skipped[step.Name] = step.Skipped
		case step.MayBeSkipped():
			status.Conditional = append(status.Conditional, step.Name)
		case i > s.Position && step.Parallel && Declared(step.Name) == Declared(s.Step().Name):
			status.Beside = append(status.Beside, Pass{Step: step.Name, Instructions: step.Instructions})
		}
	}
}

// Actionable reports whether an agent can move the run on by itself.
func (s *Status) Actionable() bool { return s.Phase == Active && !s.Waiting }

// BelongsTo reports whether a conversation may act on the run: it drove it last, or none has yet.
func (s *Status) BelongsTo(conversation string) bool {
	return s.Conversation == "" || s.Conversation == conversation
}

func (s *Step) task() Task {
	return Task{
		Instructions: s.Instructions, Skill: s.Skill.Name, Agent: s.Agent.Name, Role: s.Role,
		RouteBack: s.Gate.RouteBack,
	}
}

func (s *Step) reasons() []string { return slices.Sorted(maps.Keys(s.Gate.RouteBack)) }
