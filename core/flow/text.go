package flow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/sdk/wording"
)

// Headline says in one line where the run stands.
func (s *Status) Headline() string {
	if s.Step == "" {
		return fmt.Sprintf("Run %s of %s is %s.", s.Run, s.Flow, s.Phase)
	}
	return fmt.Sprintf("Run %s of %s is %s at step %d of %d: %s.",
		s.Run, s.Flow, s.Phase, s.Position+1, len(s.Steps), s.Step)
}

// Advice says in one line what moves the run on.
func (s *Status) Advice() string {
	command := func(verb string) string { return "`kit flow " + verb + " --run " + s.Run + "`" }
	switch {
	case s.Block != nil:
		return fmt.Sprintf("The gate of %q has used all its attempts. ", s.Block.From) +
			"Tell the user what keeps failing, and stop: only a person can run " + command("resume") + "."
	case s.Phase == Paused:
		return "To go on, run " + command("resume") + "."
	case s.Running != nil:
		return fmt.Sprintf("Wait for the `kit flow next` (process %d) that has been running %s since %s.",
			s.Running.Process, codeSpan(s.Running.Command), s.Running.Since.Format("15:04:05 MST"))
	case s.Waiting:
		return "Wait for the user's approval, then run " + command("next") + "."
	case s.Phase == Active:
		return "When the step is done, run " + command("next") + "."
	case s.Phase == Completed && !s.Promoted:
		advice := command("save") +
			" keeps its report with the change. If the code has to change again, reopen it with "
		if ways := s.Task.RouteBack; len(ways) > 0 {
			return advice + command("back REASON") + " (" + routeList(ways) + ")."
		}
		return advice + command("back STEP") + "."
	case s.Phase != Archived:
		return "Put it away with " + command("archive") + "."
	}
	return "Start another with `kit flow start " + s.Flow + "`."
}

// Instructions tells an agent where the run stands and what to do there.
func (s *Status) Instructions() string {
	var p page
	p.line("%s", s.Headline())
	s.writeBriefing(&p)
	return p.String()
}

// Drawing is [Status.Instructions] with the steps drawn. Of a long flow it shows the part around the current step.
func (s *Status) Drawing() string {
	const (
		mostShown = 20 // a flow with more steps is not shown whole
		around    = 4
	)
	var p page
	p.line("%s", s.Headline())
	from, to := 0, len(s.Steps)
	if to > mostShown {
		from = max(0, s.Position-around)
		to = min(to, s.Position+around+1)
	}
	if from > 0 {
		p.line("  [x] ... %d more", from)
	}
	for i := from; i < to; i++ {
		p.line("  [%s] %s", s.stepMark(i), s.Steps[i]+s.stepNote(s.Steps[i]))
	}
	if to < len(s.Steps) {
		p.line("  [ ] ... %d more", len(s.Steps)-to)
	}
	s.writeBriefing(&p)
	return p.String()
}

// stepMark shows whether the step at an index is done, current or still ahead.
func (s *Status) stepMark(index int) string {
	switch {
	case s.Skipped[s.Steps[index]] != "":
		return "-"
	case index < s.Position:
		return "x"
	case index == s.Position:
		return ">"
	}
	return " "
}

func (s *Status) stepNote(name string) string {
	switch {
	case s.Skipped[name] != "":
		return " (skipped)"
	case slices.Contains(s.Conditional, name):
		return " (if it applies)"
	}
	return ""
}

// String lists the inputs as they are typed.
func (in Inputs) String() string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(in)) {
		pairs = append(pairs, name+"="+string(in[name]))
	}
	return strings.Join(pairs, ", ")
}

// writeBriefing adds the goal and the last route to the work, for a reader who may know nothing of the run.
func (s *Status) writeBriefing(p *page) {
	if s.Goal != "" {
		p.line("Goal: %s", s.Goal)
	}
	if len(s.Inputs) > 0 {
		p.line("Inputs: %s", s.Inputs)
	}
	if route := cmp.Or(s.Block, s.Returned); route != nil && s.Phase.Open() {
		p.line("Sent back by %s", route)
	}
	s.writeWork(p)
}

// writeWork says what to do at the step.
func (s *Status) writeWork(p *page) {
	if s.Phase.Open() {
		s.Task.write(p, "")
		if len(s.Checks) > 0 {
			p.line("The gate:")
		}
		for _, c := range s.Checks {
			c.write(p)
			agentMustAct := !c.Kind.traits().startedByNext || c.Standing == StandingAsked
			if s.Phase == Active && agentMustAct {
				c.writeFix(p)
			}
		}
		s.writeBeside(p)
		s.writeWaysBack(p)
	}
	for _, w := range s.Waivers {
		p.line("Waived by a person: %s.%s (%s)", w.Step, w.Expect, oneLine(w.Reason))
	}
	p.line("%s", s.Advice())
}

// writeBeside offers the passes of a parallel step together, at the first of them.
func (s *Status) writeBeside(p *page) {
	if len(s.Beside) == 0 || s.Position > 0 && Declared(s.Steps[s.Position-1]) == Declared(s.Step) {
		return
	}
	p.line("These passes follow, and do not depend on this one:")
	for _, pass := range s.Beside {
		p.line("  %s", pass.Step)
		p.indented("    ", pass.Instructions)
	}
	p.line("Do them in turn, or give each to a subagent at once. `kit flow next` then checks one pass at a time. "+
		"If the user wants another client to do them, commit, "+
		"and run `kit flow relay --to ADAPTER --jobs N --run %s`.", s.Run)
}

func (s *Status) writeWaysBack(p *page) {
	earlier := maps.Clone(s.Task.RouteBack)
	maps.DeleteFunc(earlier, func(_, target string) bool { return target == s.Step })
	if len(earlier) > 0 && s.Phase == Active {
		p.line("If earlier work is at fault: `kit flow back REASON --run %s` (%s).", s.Run, routeList(earlier))
	}
}

func (r *Route) String() string {
	text := r.From + " (" + oneLine(r.Reason) + ")"
	if r.Note != "" {
		text += ": " + oneLine(r.Note)
	}
	if r.Output != "" {
		text += "; its output is in " + r.Output
	}
	return text
}

func routeList(byReason map[string]string) string {
	var pairs []string
	for _, reason := range slices.Sorted(maps.Keys(byReason)) {
		pairs = append(pairs, reason+" -> "+byReason[reason])
	}
	return strings.Join(pairs, ", ")
}

func (t Task) write(p *page, indent string) {
	if t.Skill != "" {
		p.line("%sFollow the skill `%s`.", indent, t.Skill)
	}
	if t.Agent != "" {
		p.line("%sDelegate the work to the agent `%s`.", indent, t.Agent)
	}
	if t.Role != "" {
		p.line("%sRole `%s`: %s.", indent, t.Role, t.model())
	}
	p.indented(indent, t.Instructions)
}

func (t Task) model() string {
	if t.Models == nil {
		return "`kit model " + t.Role + "` prints its model"
	}
	if len(t.Models) == 0 {
		return "its model is `inherit`, since the workspace sets none"
	}
	var models []string
	for _, adapter := range slices.Sorted(maps.Keys(t.Models)) {
		models = append(models, "`"+t.Models[adapter]+"` on "+adapter)
	}
	return "its model is " + strings.Join(models, ", ") + ", and `inherit` elsewhere"
}

// Text describes a check in a few lines, with its fix.
func (c Check) Text() string {
	var p page
	c.write(&p)
	c.writeFix(&p)
	return p.String()
}

func (c Check) write(p *page) {
	p.line("  %s [%s]: %s", c.label(), c.Standing, c.finding())
	for _, fault := range c.Faults {
		p.line("    %s", oneLine(fault))
	}
	for _, concern := range c.Concerns {
		p.line("    %s", oneLine(concern.Title))
		p.indented("    | ", strings.Join(concern.Lines, "\n"))
	}
	if c.Standing == StandingAsked && len(c.Subjects) > 0 {
		p.line("    It is about %s.", wording.Some(c.Subjects, 10))
	}
	if c.Reason != "" {
		p.line("    The agent asks to go on all the same: %s", oneLine(c.Reason))
	}
	p.indented("    | ", c.Tail)
	if c.Output != "" && c.Standing == StandingFailed {
		p.line("    The log: %s", c.Output)
	}
}

func (c Check) writeFix(p *page) {
	p.indented("    ", c.Fix)
}

// Question describes a check to the person who is asked about it.
func (c Check) Question() string {
	var p page
	c.write(&p)
	return p.String()
}

func (c Check) label() string {
	if c.Required {
		return c.Name
	}
	return c.Name + " (optional)"
}

// finding is what was found, or else what is wanted.
func (c Check) finding() string {
	const mostFiles = 5
	switch {
	case c.Standing == StandingWaived:
		return oneLine(c.Wants) + " (a person's reason: " + oneLine(c.Detail) + ")"
	case len(c.Files) > 0:
		return wording.Some(c.Files, mostFiles) + " (" + c.Schema + ")"
	case c.Detail == "":
		return oneLine(c.Wants)
	case c.Kind.traits().detailIsMarkdown:
		return c.Detail
	}
	return oneLine(c.Wants) + " (" + oneLine(c.Detail) + ")"
}

// Text describes an outcome, given the status that it led to.
// It is for whoever drives the run, so it repeats nothing that they have just read.
func (o *Outcome) Text(s *Status) string {
	var p page
	stays := s.Step == o.From
	switch {
	case o.Move == MoveHeld:
		p.line("Run %s stays at %s. Not met:", s.Run, o.From)
	case o.Move == MoveBlocked:
		p.line("Run %s is blocked at %s.", s.Run, o.From)
	case o.Move != MoveRoutedBack && o.Skipped != nil:
		p.line("Passed: %s. Skipped: %s.", o.From, strings.Join(o.Skipped, ", "))
	case o.Move != MoveRoutedBack:
		p.line("Passed: %s.", o.From)
	case stays:
		p.line("Still at %s %s.", o.From, o.reasonAndAttempts())
	default:
		p.line("Back from %s to %s %s.", o.From, o.Route.To, o.reasonAndAttempts())
	}
	if o.Move == MoveRoutedBack && o.Unmet == nil &&
		slices.Contains([]string{reasonCodeChanged, reasonListChanged}, o.Route.Reason) {
		p.line("  The reason: %s.", o.Route.Note)
	}
	for _, c := range o.Unmet {
		if c.Step != o.From {
			c.Name = c.Step + "." + c.Name
		}
		c.write(&p)
		if (stays || c.Standing == StandingFailed) && o.Move != MoveBlocked && c.Standing != StandingPending {
			c.writeFix(&p)
		}
	}
	if !stays || o.Move == MoveRoutedBack && o.Unmet == nil {
		p.line("%s", s.Headline())
		s.writeWork(&p)
		return p.String()
	}
	if o.Move == MoveRoutedBack {
		s.writeWaysBack(&p)
	}
	p.line("%s", s.Advice())
	return p.String()
}

func (o *Outcome) reasonAndAttempts() string {
	return fmt.Sprintf("(%s): %d of %d attempts used", oneLine(o.Route.Reason), o.attempt, o.maxAttempts)
}
