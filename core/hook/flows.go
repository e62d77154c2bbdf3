package hook

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/run/flowrun"
	"github.com/kit/kit/core/run/relay"
	"github.com/kit/kit/core/run/runlog"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/toolrule"
)

// runsAt looks after the runs of one project.
type runsAt struct {
	*run
	project *workspace.Workspace
	// isMute means that the project's runs have no say in this event.
	isMute bool
}

func (r *run) runsAt(s *site) runsAt {
	return runsAt{run: r, project: s.project, isMute: s.onlyRules || s.w.IsPersonal()}
}

// steer adds what the runs of all projects say to what the kits' handlers said.
func (r *run) steer(ctx context.Context, call sdk.HookCall, said sdk.Verdict) sdk.Verdict {
	// Some clients send the reason for going on back as if it had been typed.
	if _, approves := readApproval(said.Reason); approves && r.Event == sdk.Stop {
		said.Reason = "A hook says: " + said.Reason
	}
	for _, s := range r.sites {
		said = r.runsAt(s).add(ctx, call, said)
	}
	return said
}

// concerned returns the open runs that the event may concern, as far as that can be told without the adapter.
func (r runsAt) concerned() []*flow.Status {
	if !r.mayConcernRuns() || !runlog.AnyOpen(r.project) {
		return nil
	}
	runs, faults := runlog.Open(r.project)
	for _, fault := range faults {
		r.note(fault)
	}
	return slices.DeleteFunc(runs, func(s *flow.Status) bool {
		hasNothingToSay := (r.Event == sdk.Stop || r.Event == sdk.Prompt) && s.Phase != flow.Active
		return hasNothingToSay || r.scopeOf(s) != r.Scope
	})
}

func (r runsAt) mayConcernRuns() bool {
	if r.isMute || r.inBackground() || !slices.Contains(sdk.BasicEvents(), r.Event) {
		return false
	}
	if r.Event == sdk.PreTool {
		input := []byte(r.seen.ToolInput)
		if input == nil {
			input = r.Payload
		}
		has := func(text string) bool { return bytes.Contains(input, []byte(text)) }
		touchesState := has(workspace.StateDir) || strings.Contains(r.seen.Dir, workspace.StateDir)
		return touchesState || has("kit") && (has("flow") || has("hook"))
	}
	return r.Event != sdk.PostTool && !r.startedByKit()
}

// startedByKit reports whether a relay or a gate started the client. No person types into such a client,
// and it must not take the run over.
func (r runsAt) startedByKit() bool { return r.Machine.Getenv(runlog.RunEnv) != "" }

// scopeOf says whether the project's hook or the user's looks after a run. A client may run both, and only one may act.
func (r runsAt) scopeOf(s *flow.Status) sdk.Scope {
	id, _, _ := strings.Cut(s.Flow, ".")
	has := func(w *workspace.Workspace) bool {
		lock, err := state.ReadLock(w)
		return err == nil && lock.Pin(id) != nil
	}
	if slices.ContainsFunc(r.project.Layers(), has) {
		return sdk.ScopeProject
	}
	if user, err := workspace.Global(r.Machine); err == nil && has(user) {
		return sdk.ScopeUser
	}
	return sdk.ScopeProject
}

func (r runsAt) add(ctx context.Context, call sdk.HookCall, said sdk.Verdict) sdk.Verdict {
	runs := r.concerned()
	switch {
	case len(runs) == 0:
	case r.Event == sdk.PreTool:
		if reason := r.refusal(runs, call); reason != "" {
			return join(said, sdk.Verdict{Block: true, Reason: reason})
		}
		if !said.Block && call.Agent == "" && !r.startedByKit() {
			r.noteDriver(runs, call)
		}
	case call.Agent != "":
	case r.Event == sdk.SessionStart:
		return join(said, sdk.Verdict{Context: r.greeting(runs, call.Session)})
	case r.Event == sdk.Prompt && !said.Block:
		return join(said, r.hear(ctx, runs, call))
	case r.Event == sdk.Stop:
		return join(said, r.holdStop(ctx, runs, call.Session))
	}
	return said
}

// runsOf returns the runs that a conversation may act on: those that it drives, or else those that none drives.
func runsOf(runs []*flow.Status, conversation string) []*flow.Status {
	runs = slices.DeleteFunc(slices.Clone(runs), func(s *flow.Status) bool { return !s.BelongsTo(conversation) })
	undriven := func(s *flow.Status) bool { return s.Conversation == "" }
	if driven := slices.DeleteFunc(slices.Clone(runs), undriven); len(driven) > 0 {
		return driven
	}
	return runs
}

func (r runsAt) greeting(runs []*flow.Status, conversation string) string {
	const most = 5
	var lines []string
	for _, s := range runs[:min(most, len(runs))] {
		if s.Conversation != "" && s.Conversation == conversation {
			lines = append(lines, strings.TrimSpace(flowrun.WithModels(r.project, s).Instructions()))
			continue
		}
		goal := ""
		if s.Goal != "" {
			goal = fmt.Sprintf(" Its goal: %.200q.", s.Goal)
		}
		advice := " If the user wants to go on with it, start from `kit flow handoff --run " + s.Run + "`."
		lines = append(lines, s.Headline()+goal+advice)
	}
	if len(runs) > most {
		lines = append(lines, fmt.Sprintf("`kit flow list` shows %d more.", len(runs)-most))
	}
	return strings.Join(lines, "\n")
}

// goOn ends the reason for which an agent is sent back to a run.
const goOn = "The run is not finished, so go on with it. "

func (r runsAt) holdStop(ctx context.Context, runs []*flow.Status, conversation string) (verdict sdk.Verdict) {
	for _, s := range runsOf(runs, conversation) {
		if relay.UnderWay(r.project, s.Run) {
			continue // two agents would be at the same step
		}
		hold, err := flowrun.HoldStop(ctx, r.project, s)
		r.note(err)
		if hold {
			advice := goOn + "If you need the user, or they want something else, " +
				"run `kit flow pause --run " + s.Run + "` and tell them."
			return sdk.Verdict{Block: true, Reason: flowrun.WithModels(r.project, s).Instructions() + advice}
		}
		// The person must see what they are asked from kit itself, and not only in the agent's words.
		if s.Waiting {
			verdict.Notice = paragraphs(verdict.Notice, questionsOf(s))
		}
	}
	return verdict
}

// refusal says why an agent may not make a tool call, or is empty.
func (r runsAt) refusal(runs []*flow.Status, call sdk.HookCall) string {
	const byHand = "kit keeps the state of runs in this folder, and only `kit flow` commands may change it. " +
		"Reading is fine. See what is missing with `kit flow status`."
	meant, state := r.meaningOf(call), runlog.Dir(r.project)
	if call.Tool != "Bash" {
		found := meant.Match(toolrule.Rule{Tool: "Edit", Pattern: "/" + state}, r.project.Top)
		if found != nil && found.IsFile {
			return byHand
		}
		return ""
	}
	all := meant.Line().Commands
	if changesFolder(all, r.project.Top, state) {
		return byHand
	}
	for _, used := range invocations(all) {
		switch s := targetRun(runs, used, call.Session); used.verb {
		case "flow approve", "hook prompt":
			return "Only a person can approve. Ask the user to type `approve` in the chat, " +
				"or to run `kit flow approve` in a terminal of their own, and end your turn."
		case "flow waive":
			return "Only a person can waive an expectation. " +
				"Meet it, or ask the user to run this command in a terminal of their own."
		case "flow pause", "flow resume", "flow cancel":
			if s != nil && s.Block != nil {
				return s.Advice()
			}
		}
	}
	return ""
}

// noteDriver gives the conversation the runs that its command is about to drive.
func (r runsAt) noteDriver(runs []*flow.Status, call sdk.HookCall) {
	if call.Tool != "Bash" {
		return
	}
	started := false
	for _, used := range invocations(r.meaningOf(call).Line().Commands) {
		switch used.verb {
		case "flow start":
			started = true
		case "flow next", "flow claim", "flow ask", "flow back", "flow resume", "flow relay":
			// After a start, a verb that names no run means the new one.
			if s := targetRun(runs, used, call.Session); s != nil && (used.run != "" || !started) {
				r.note(flowrun.Drive(r.project, s, call.Session))
				s.Conversation = call.Session
			}
		}
	}
}

// targetRun returns the run that an invocation will act on, or nil if that cannot be told.
func targetRun(runs []*flow.Status, used invocation, conversation string) *flow.Status {
	isAnother := func(s *flow.Status) bool { return used.run != "" && s.Run != used.run }
	runs = slices.DeleteFunc(slices.Clone(runs), isAnother)
	phases := []flow.Phase{flow.Active, flow.Blocked}
	if used.verb == "flow resume" {
		phases = []flow.Phase{flow.Paused, flow.Blocked}
	}
	runs = runlog.Likeliest(runs, phases, conversation)
	if len(runs) != 1 {
		return nil
	}
	return runs[0]
}
