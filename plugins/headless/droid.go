package headless

import (
	"encoding/json"

	"github.com/kit/kit/plugins/sdk"
)

// planDroid turns on Droid's sandbox, without which its lowest level of autonomy edits anywhere on the machine.
func planDroid(turn sdk.RelayTurn) sdk.RelayPlan {
	plan := sdk.RelayPlan{
		Program: "droid", VersionArgs: []string{"--version"},
		Install: "Run `npm install -g droid`.", SignIn: "Run `droid` and then `/login`, or set FACTORY_API_KEY.",
		Args: []string{
			"exec", "--output-format=stream-json", "--auto=low",
			"--only-tools=Read,LS,Grep,Glob,Edit,Create,ApplyPatch,Skill",
		},
		Settings:     `{"sandbox":{"enabled":true,"filesystem":{"denyWrite":[".git",".factory"]}}}`,
		SettingsFlag: "--settings",
	}
	return withTurn(plan, turn, "--session-id")
}

func readDroid(line sdk.RelayLine) (event sdk.RelayEvent) {
	var record struct {
		Type, Subtype, ToolName, FinalText, Message string
		Session                                     string `json:"session_id"`
	}
	if err := json.Unmarshal(line.Text, &record); err != nil || line.Stderr {
		return event
	}
	switch {
	case record.Type == "system" && record.Subtype == "init":
		event.Session = record.Session
	case record.Type == "tool_call":
		event.Activity = "uses " + record.ToolName
	case record.Type == "completion":
		event.Ending, event.Message = sdk.RelaySucceeded, record.FinalText
	case record.Type == "error" && record.Message != "Exec failed":
		// "Exec failed" follows the record that has the cause.
		return failure(record.Message, "401 ", "Error: Authentication failed")
	}
	return event
}
