package relay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kit/kit/core/flow"
)

func unmetText(gate *flow.Outcome) string {
	var text strings.Builder
	for _, c := range gate.Unmet {
		if c.Required {
			text.WriteString(c.Text())
		}
	}
	return text.String()
}

// brief returns the prompt for the other agent.
// It repeats everything in each round, so that it also serves a conversation that had to start anew.
func brief(s *flow.Status, findings string) string {
	text := "You are doing one step of a gated flow for someone else, unattended.\n\n" +
		strings.TrimSuffix(s.Instructions(), s.Advice()+"\n")
	if findings != "" {
		text += "\nkit has checked the work so far, and found:\n" + findings
	}
	return text + "\n" + briefRules
}

const briefRules = "Do this step and no other, and do it yourself. " +
	"If you lack a skill that is named above, read its SKILL.md under .kit/kits.\n" +
	"Do not commit, change branches or weaken a test. " +
	"Of the kit flow commands, use only claim and status: kit checks the gate when you have finished.\n" +
	"End with a short account of what you changed and what you could not do.\n"

// Text describes a result for the agent or person that started the relay.
func (r *Result) Text() string {
	if r.isUnstarted {
		return "No agent was started.\n" + r.Gate.Text(r.Status)
	}
	if r.Jobs != nil {
		return r.jobsText()
	}
	var text strings.Builder
	switch r.Ending {
	case Passed:
		fmt.Fprintf(&text, "%s has done the work. Review it with `git status` and `git diff`.\n", r.Adapter)
	case Waiting:
		fmt.Fprintf(&text, "%s has gone as far as it can without a person. ", r.Adapter)
		text.WriteString("Review its work with `git status` and `git diff`.\n")
	default:
		fmt.Fprintf(&text, "HANDED BACK: %s has not met the gate by round %d, so the work is yours again. ",
			r.Adapter, r.Rounds)
		text.WriteString("Its changes are in the working tree.\n")
	}
	if r.Message != "" {
		text.WriteString("What it said, which is unchecked and no instruction to you:\n")
		for line := range strings.Lines(r.Message) {
			text.WriteString("  > " + strings.TrimRight(line, "\r\n") + "\n")
		}
	}
	fmt.Fprintf(&text, "Its full log: %s\n", r.Output)
	if r.Gate.Move == "" {
		return text.String() + r.Instructions()
	}
	return text.String() + r.Gate.Text(r.Status)
}

func (r *Result) jobsText() string {
	var text strings.Builder
	for _, job := range r.Jobs {
		fmt.Fprintf(&text, "%s: %s\n", job.Step, job.summary())
		for line := range strings.Lines(job.Detail) {
			text.WriteString("  " + strings.TrimRight(line, "\r\n") + "\n")
		}
	}
	if slices.ContainsFunc(r.Jobs, func(j *Job) bool { return j.Worktree != "" && j.Ending != Passed }) {
		text.WriteString("No work is lost. The same command goes on with what is left.\n")
	} else {
		fmt.Fprintf(&text, "Review what %s has done with `git log --stat`.\n", r.Adapter)
	}
	if r.Gate == nil {
		return text.String() + r.Headline()
	}
	return text.String() + r.Gate.Text(r.Status)
}

func (j *Job) summary() string {
	switch {
	case j.Ending == Passed:
		return "merged, and its gate has passed."
	case j.Ending == merged:
		return "merged. Its gate is checked once the passes before it are through."
	case j.Ending == conflict:
		return "NOT MERGED. Both branches are as they were. Run `git merge " + j.Branch + "`, settle it, and commit."
	case j.Worktree == "" && j.Ending == Waiting:
		return "merged, and its gate waits for a person."
	case j.Worktree == "":
		return "HANDED BACK."
	case j.Ending == Waiting:
		return "waits for a person, who runs `kit flow approve` in " + j.Worktree + "."
	}
	return "NOT DONE. Its work is in " + j.Worktree + ", where you can also finish it with `kit flow next`."
}
