package flow

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/kit/kit/core/internal/mermaid"
)

// Text lists the flow's steps with their gates, as Markdown that also reads well in a terminal.
func (d *Definition) Text() string {
	var p page
	for _, input := range d.Inputs {
		p.line("Input %s", input)
	}
	for i := range d.Steps {
		step := &d.Steps[i]
		number := fmt.Sprintf("%d. ", i+1)
		indent := strings.Repeat(" ", len(number))
		if step.From == "" {
			p.line("%s%s", number, step.Name)
		} else {
			p.line("%s%s (from %s)", number, step.Name, step.From)
		}
		for _, condition := range step.conditions(oneLine, codeSpan) {
			p.line("%s%s.", indent, condition)
		}
		step.task().write(&p, indent)
		for _, e := range step.Gate.Expects {
			kind := string(e.Kind)
			if !e.Required {
				kind = "optional " + kind
			}
			if when, isSet := e.Late["when"]; isSet {
				kind += ", when " + codeSpan(when.String())
			}
			p.line("%s- %s (%s): %s", indent, e.Name, kind, oneLine(e.Summary()))
			if e.Description != e.Summary() {
				p.indented(indent+"  ", e.Description)
			}
		}
		if len(step.Gate.RouteBack) > 0 {
			p.line("%s- Routes back: %s (max_attempts %d)", indent, routeList(step.Gate.RouteBack), step.Attempts())
		}
	}
	return p.String()
}

func (in Input) String() string {
	text := in.Name + " (" + in.Type + ", required)"
	if in.Default != nil {
		text = in.Name + " (" + in.Type + ", by default " + string(in.Default) + ")"
	}
	return strings.TrimSuffix(text+": "+oneLine(in.Description), ": ")
}

// conditions says when and how often a step is done, with words and expressions each in some style.
func (s *Step) conditions(plain, style func(string) string) (lines []string) {
	if s.Description != "" {
		return []string{plain(strings.TrimSuffix(oneLine(s.Description), "."))}
	}
	if s.When != nil {
		lines = append(lines, "When "+style(s.When.String()))
	}
	switch {
	case s.Each != nil && s.Parallel:
		lines = append(lines, "In parallel, for each of "+style(s.Each.String()))
	case s.Each != nil:
		lines = append(lines, "For each of "+style(s.Each.String()))
	}
	return lines
}

// Mermaid draws the flow as a Mermaid flowchart.
func (d *Definition) Mermaid() string {
	// Nodes are numbered, since a step may be called "end".
	var p page
	p.line("flowchart TD")
	places := map[string]int{}
	for i, step := range d.Steps {
		places[step.Name] = i
		label := strings.Join(append([]string{step.Name}, step.conditions(mermaid.Label, mermaid.Label)...), "<br>")
		if step.Each != nil {
			p.line(`  s%d[["%s"]]`, i, label)
		} else {
			p.line(`  s%d["%s"]`, i, label)
		}
	}
	p.line(`  s%d(["completed"])`, len(d.Steps))
	for i, step := range d.Steps {
		var gate []string
		for _, e := range step.Gate.Expects {
			if e.Required {
				gate = append(gate, e.Name)
			}
		}
		if len(gate) == 0 {
			p.line("  s%d --> s%d", i, i+1)
		} else {
			p.line(`  s%d -->|"%s"| s%d`, i, strings.Join(gate, ", "), i+1)
		}
		if step.MayBeSkipped() {
			p.line(`  s%d -.->|"skipped"| s%d`, i, i+1)
		}
		for _, reason := range step.reasons() {
			p.line(`  s%d -.->|"%s"| s%d`, i, mermaid.Label(reason), places[step.Gate.RouteBack[reason]])
		}
	}
	return p.String()
}

// SkillDescription tells a client when the flow's skill applies.
func (d *Definition) SkillDescription() string {
	const most = 800 // leaves room under the 1,024 characters that clients take
	about := []rune(strings.TrimSuffix(oneLine(cmp.Or(d.Description, "Work through gated steps")), "."))
	about = about[:min(len(about), most)]
	return fmt.Sprintf("%s. Use when asked for the %s flow.", string(about), d.ID)
}

// SkillBody teaches an agent to drive the flow. It names the steps alone: kit says what to do at each,
// so that the skill stays short, and no text of the kit can become a client's syntax.
func (d *Definition) SkillBody() string {
	steps := strings.Join(d.StepNames(), ", ")
	inputs := ""
	for _, input := range d.Inputs {
		if input.Default == nil {
			inputs += " --input " + input.Name + "=VALUE"
		}
	}
	return strings.NewReplacer("{flow}", d.ID, "{steps}", steps, "{inputs}", inputs, "´", "`").Replace(skillBody)
}

// skillBody has ´ for each backtick, which a raw string cannot hold.
const skillBody = `# The {flow} flow

The ´kit´ program keeps this run's state and checks its gates. You do the work of each step.

The steps, in order: {steps}. ´kit flow show {flow}´ lists their gates, and the inputs.

1. Run ´kit flow start {flow} --goal "what the user asked for"{inputs}´.
   To go on with a run that is open, run ´kit flow handoff´ instead.
2. Do what kit prints for the step, and only that step. Give each ´kit flow´ command the ´--run´ that kit prints.
3. Run ´kit flow next´. With status 0 it prints the next step. With status 3 it says what is missing and which command
   supplies it: do that, and run it again.
4. Go on until the run has completed or waits for the user. ´kit flow save´ keeps its report with the change.

## Gates

- ´kit flow start´ and ´next´ run the tests themselves, which can take many minutes. Give them your longest time limit,
  or run them in the background and wait. Meanwhile change no file, and do not start a second one.
- Adding tests is free. The user is shown each old test, test command or CI file that you change, skip or remove.
- If something cannot be met honestly, say so: ´kit flow ask NAME --reason "why"´ lets the user accept it.
- ´kit flow next --claim NAME="how you know"´ records your word. Claim only what you have seen to be true.
- When kit asks for an approval, show the user the work, put the question, and end your turn. They type ´approve´.
  If you change the work first, run ´kit flow next´ before you ask again.
- If an earlier step was wrong, run ´kit flow back STEP --note "what is wrong"´.
- If you need an answer from the user, or they set the work aside, run ´kit flow pause´, and later ´kit flow resume´.
- Approving, waiving and resuming a blocked run are for a person. Never try them, and never edit ´.kit/local/runs´.
- Git ignores ´.kit/local´. If your file tool will not read a file there, read it through the shell.
`
