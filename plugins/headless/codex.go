package headless

import (
	"encoding/json"
	"strings"

	"github.com/kit/kit/plugins/sdk"
)

// planCodex sets the approval policy because a user's automatic reviewer
// could otherwise let a command out of the sandbox.
func planCodex(turn sdk.RelayTurn) sdk.RelayPlan {
	plan := sdk.RelayPlan{
		Program: "codex", VersionArgs: []string{"--version"},
		Install: "Run `npm install -g @openai/codex`.", SignIn: "Run `codex login`, or set your provider's key.",
		Args: []string{"exec", "--json", "--sandbox=workspace-write", "--config=approval_policy=never"},
	}
	if turn.Model != "" {
		plan.Args = append(plan.Args, "--model="+turn.Model)
	}
	if turn.Session != "" {
		plan.Args = append(plan.Args, "resume", turn.Session)
	}
	plan.Args = append(plan.Args, "-")
	return plan
}

// readCodex tells a missing sign-in from the turn's failure, since
// "codex login status" also says "Not logged in" to those who use a key or another provider.
func readCodex(line sdk.RelayLine) (event sdk.RelayEvent) {
	var record struct {
		Type   string
		Thread string `json:"thread_id"`
		Item   struct{ Type, Text string }
		Error  struct{ Message string }
	}
	if err := json.Unmarshal(line.Text, &record); err != nil || line.Stderr {
		return event
	}
	cause := record.Error.Message
	switch record.Type + " " + record.Item.Type {
	case "thread.started ":
		event.Session = record.Thread
	case "item.started command_execution":
		event.Activity = "runs a command"
	case "item.completed file_change":
		event.Activity = "edits files"
	case "item.completed agent_message":
		event.Message = record.Item.Text
	case "turn.completed ":
		event.Ending = sdk.RelaySucceeded
	case "turn.failed ":
		if strings.Contains(cause, "401 Unauthorized") {
			return sdk.RelayEvent{Ending: sdk.RelaySignedOut}
		}
		return failure(cause, "Missing environment variable")
	}
	return event
}
