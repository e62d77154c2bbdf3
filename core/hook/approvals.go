package hook

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/flowrun"
	"github.com/kit/kit/plugins/sdk"
)

// This file is about what the person types while a run is open.

const approval = "approve"

// readApproval accepts only "approve" or "approve RUN", in any case, and perhaps with a full stop or the like after it.
func readApproval(typed string) (run string, ok bool) {
	const longest = 200
	typed = strings.TrimSpace(typed)
	if len(typed) > longest {
		return "", false
	}
	words := strings.Fields(strings.Trim(typed, "`.!"))
	if len(words) == 0 || len(words) > 2 || !strings.EqualFold(words[0], approval) {
		return "", false
	}
	return strings.Join(words[1:], ""), true
}

func asksForApproval(s *flow.Status) bool {
	isUnanswered := func(c flow.Check) bool { return c.Standing == flow.StandingAsked }
	return s.Phase == flow.Active && slices.ContainsFunc(s.Checks, isUnanswered)
}

func questionsOf(s *flow.Status) string {
	text := "kit: run " + s.Run + " waits for you. Type `approve` to accept this:\n"
	for _, c := range s.Checks {
		if c.Standing == flow.StandingAsked {
			text += c.Question()
		}
	}
	return strings.TrimSpace(text)
}

// hear takes a prompt for an approval, for a try at one, or for other talk.
func (r runsAt) hear(ctx context.Context, runs []*flow.Status, call sdk.HookCall) sdk.Verdict {
	asking := slices.DeleteFunc(slices.Clone(runs), func(s *flow.Status) bool { return !asksForApproval(s) })
	if _, approves := readApproval(call.Prompt); approves {
		return r.approve(ctx, asking, call)
	}
	// Some clients send the reason for going on back as if it had been typed.
	if strings.Contains(call.Prompt, goOn) {
		return sdk.Verdict{}
	}
	for _, s := range runsOf(runs, call.Session) {
		if s.Actionable() {
			r.note(flowrun.NoteSpoke(r.project, s.Run))
		}
	}
	if mine := runsOf(asking, call.Session); len(mine) > 0 && soundsLikeYes(call.Prompt) {
		notice := "kit: that is no approval for run " + mine[0].Run + ". To give one, type `approve` and nothing else."
		return sdk.Verdict{Notice: notice, Context: notice + " Tell the user so, and do not go on to the next step."}
	}
	return sdk.Verdict{}
}

func soundsLikeYes(typed string) bool {
	const longest = 200
	words := strings.FieldsFunc(strings.ToLower(typed), func(c rune) bool { return !unicode.IsLetter(c) })
	signs := strings.Fields("y yes yep yeah ok okay sure fine good great lgtm ahead proceed continue ship agreed " +
		"right correct accept accepted approve approved")
	isNo := slices.Contains(words, "no") || slices.Contains(words, "not") || slices.Contains(words, "don")
	return len(typed) <= longest && !isNo && slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(signs, word)
	})
}

func (r runsAt) approve(ctx context.Context, runs []*flow.Status, call sdk.HookCall) sdk.Verdict {
	id, ok := readApproval(call.Prompt)
	runs = slices.DeleteFunc(runs, func(s *flow.Status) bool { return id != "" && s.Run != id })
	if !ok || len(runs) == 0 {
		return sdk.Verdict{}
	}
	tell := func(person, agent string) sdk.Verdict {
		return sdk.Verdict{Notice: "kit: " + person, Context: "kit: " + person + " " + agent}
	}
	switch mine := runsOf(runs, call.Session); len(mine) {
	case 0:
		return tell("no approval was recorded, because another conversation drives run "+runs[0].Run+".",
			"To take it over, run `kit flow next --run "+runs[0].Run+"`, and ask the user again.")
	case 1:
		asked, status, err := flowrun.ApproveInChat(ctx, r.project, mine[0].Run)
		if err != nil {
			return tell("no approval was recorded: "+err.Error(), "Tell the user.")
		}
		return tell("the approval of "+flow.Names(asked)+" is recorded for run "+status.Run+"."+titlesOf(asked),
			"Run `kit flow next --run "+status.Run+"` now.")
	default:
		return tell("no approval was recorded, because several runs ask for one. "+
			"Name it, as in `approve "+mine[0].Run+"`.", "Ask the user which they mean.")
	}
}

// titlesOf repeats what a person has just accepted, since not every client shows kit's question.
func titlesOf(asked []flow.Check) string {
	var titles []string
	for _, c := range asked {
		for _, concern := range c.Concerns {
			titles = append(titles, concern.Title)
		}
		titles = append(titles, c.Faults...)
	}
	if titles == nil {
		return ""
	}
	return " It accepts this: " + strings.Join(flow.FirstLines(titles, 10), "; ") + "."
}
