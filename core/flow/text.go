package flow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// page gathers lines of text.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) indented(prefix, text string) {
	for line := range strings.Lines(text) {
		p.line("%s", strings.TrimRight(prefix+line, " \r\n"))
	}
}

// Headline says in one line where the run stands.
func (s *Status) Headline() string {
	if s.Step == "" {
		return fmt.Sprintf("Run %s of %s is %s.", s.Run, s.Flow, s.Phase)
	}
	return fmt.Sprintf("Run %s of %s is %s at step %d of %d: %s.", s.Run, s.Flow, s.Phase, s.Position+1, len(s.Steps), s.Step)
}

// Advice says in one line what moves the run on.
func (s *Status) Advice() string {
	command := func(verb string) string { return "`kit flow " + verb + " --run " + s.Run + "`" }
	switch {
	case s.Block != nil:
		return fmt.Sprintf("The gate of %q has used all its attempts. Tell the user what keeps failing, and stop: only a person can run %s.",
			s.Block.From, command("resume"))
	case s.Phase == Paused:
		return "To go on, run " + command("resume") + "."
	case s.Running != nil:
		return fmt.Sprintf("Wait for the `kit flow next` (process %d) that has been running %s since %s.",
			s.Running.Process, code(s.Running.Command), s.Running.Since.Format("15:04:05 MST"))
	case s.Waiting:
		return "Wait for the user's approval, then run " + command("next") + "."
	case s.Phase == Active:
		return "When the step is done, run " + command("next") + "."
	case s.Phase == Completed && !s.Promoted:
		return "Record the documents that keep what was learnt with " + command("promote PATH...") + ", or run " + command(`promote --none --reason "why"`) + "."
	case s.Phase != Archived:
		return "Put it away with " + command("archive") + "."
	}
	return "Start another with `kit flow start " + s.Flow + "`."
}

// Instructions tells an agent where the run stands and what to do there.
func (s *Status) Instructions() string {
	var p page
	p.line("%s", s.Headline())
	s.body(&p)
	return p.String()
}

// Drawing is [Status.Instructions] with the steps drawn. Of a long flow it shows the part around the current step.
func (s *Status) Drawing() string {
	const whole, around = 20, 4
	var p page
	p.line("%s", s.Headline())
	from, to := 0, len(s.Steps)
	if to > whole {
		from, to = max(0, s.Position-around), min(to, s.Position+around+1)
	}
	if from > 0 {
		p.line("  [x] ... %d more", from)
	}
	for i := from; i < to; i++ {
		p.line("  [%c] %s", "x> "[1+cmp.Compare(i, s.Position)], s.Steps[i])
	}
	if to < len(s.Steps) {
		p.line("  [ ] ... %d more", len(s.Steps)-to)
	}
	s.body(&p)
	return p.String()
}

// body is for a reader who may know nothing of the run.
func (s *Status) body(p *page) {
	if s.Goal != "" {
		p.line("Goal: %s", s.Goal)
	}
	if route := cmp.Or(s.Block, s.Returned); route != nil && s.Phase.Open() {
		p.line("Sent back by %s", route)
	}
	s.work(p)
}

// work says what to do at the step.
func (s *Status) work(p *page) {
	if s.Phase.Open() {
		s.Task.write(p, "")
		if len(s.Checks) > 0 {
			p.line("The gate:")
		}
		for _, c := range s.Checks {
			c.write(p, s.Phase == Active && c.Kind != Command && (c.Kind != Approval || c.Standing == Unanswered))
		}
		s.waysBack(p)
	}
	for _, w := range s.Waivers {
		p.line("Waived by a person: %s.%s (%s)", w.Step, w.Expect, oneLine(w.Reason))
	}
	p.line("%s", s.Advice())
}

func (s *Status) waysBack(p *page) {
	earlier := maps.Clone(s.Task.RouteBack)
	if maps.DeleteFunc(earlier, func(_, target string) bool { return target == s.Step }); len(earlier) > 0 && s.Phase == Active {
		p.line("If earlier work is at fault: `kit flow back REASON --run %s` (%s).", s.Run, routes(earlier))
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

func routes(byReason map[string]string) string {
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

// Text words a check in a few lines, with its fix.
func (c Check) Text() string {
	var p page
	c.write(&p, true)
	return p.String()
}

func (c Check) write(p *page, withFix bool) {
	p.line("  %s [%s]: %s", c.label(), c.Standing, c.finding())
	for _, fault := range c.Faults {
		p.line("    %s", oneLine(fault))
	}
	p.indented("    | ", c.Tail)
	if c.Output != "" && c.Standing == StandingFailed {
		p.line("    The log: %s", c.Output)
	}
	if withFix && c.Fix != "" {
		p.line("    %s", c.Fix)
	}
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
	case len(c.Files) > mostFiles:
		return fmt.Sprintf("%s and %d more (%s)", strings.Join(c.Files[:mostFiles], ", "), len(c.Files)-mostFiles, c.Schema)
	case len(c.Files) > 0:
		return strings.Join(c.Files, ", ") + " (" + c.Schema + ")"
	case c.Detail == "":
		return oneLine(c.Wants)
	case c.Kind == Command:
		return c.Detail
	}
	return oneLine(c.Wants) + " (" + oneLine(c.Detail) + ")"
}

// Text words an outcome, given the status that it led to. It is for the one who drives the run, and repeats nothing that they have just read.
func (o *Outcome) Text(s *Status) string {
	var p page
	stays := s.Step == o.From
	switch {
	case o.Move == MoveHeld:
		p.line("Run %s stays at %s. Not met:", s.Run, o.From)
	case o.Move == MoveBlocked:
		p.line("Run %s is blocked at %s.", s.Run, o.From)
	case o.Move != MoveRoutedBack:
		p.line("Passed: %s.", o.From)
	case stays:
		p.line("Still at %s (%s): %d of %d attempts used.", o.From, oneLine(o.Route.Reason), o.attempt, o.attempts)
	default:
		p.line("Back from %s to %s (%s): %d of %d attempts used.", o.From, o.Route.To, oneLine(o.Route.Reason), o.attempt, o.attempts)
	}
	for _, c := range o.Unmet {
		if c.Step != o.From {
			c.Name = c.Step + "." + c.Name
		}
		c.write(&p, stays && o.Move != MoveBlocked && c.Standing != StandingPending)
	}
	if !stays || o.Move == MoveRoutedBack && o.Unmet == nil {
		p.line("%s", s.Headline())
		s.work(&p)
		return p.String()
	}
	if o.Move == MoveRoutedBack {
		s.waysBack(&p)
	}
	p.line("%s", s.Advice())
	return p.String()
}
