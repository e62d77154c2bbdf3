package headless

import (
	"bytes"
	"encoding/json"

	"github.com/kit/kit/plugins/sdk"
)

// planGemini gives the agent no shell, since Gemini's sandbox needs a container.
// In this mode it can only read and edit files of the workspace.
func planGemini(turn sdk.RelayTurn) sdk.RelayPlan {
	plan := sdk.RelayPlan{
		Program: "gemini", VersionArgs: []string{"--version"},
		Install: "Run `npm install -g @google/gemini-cli`.", SignIn: "Run `gemini` and sign in, or set GEMINI_API_KEY.",
		Args: []string{"--output-format=stream-json", "--approval-mode=auto_edit"},
	}
	return withTurn(plan, turn, "--resume")
}

func readGemini(line sdk.RelayLine) (event sdk.RelayEvent) {
	var record struct {
		Type, Role, Content, Status string
		Session                     string `json:"session_id"`
		Tool                        string `json:"tool_name"`
		Error                       struct{ Message string }
	}
	if line.Stderr {
		// Only standard error tells of a missing or refused key. Gemini's JSON records never do.
		signs := []string{
			"set an Auth method", "you must specify the GEMINI_API_KEY", "status: 401", "API key not valid",
		}
		for _, sign := range signs {
			if bytes.Contains(line.Text, []byte(sign)) {
				event.Ending = sdk.RelaySignedOut
			}
		}
		return event
	}
	if err := json.Unmarshal(line.Text, &record); err != nil {
		return event
	}
	switch {
	case record.Type == "init":
		event.Session = record.Session
	case record.Type == "tool_use":
		event.Activity = "uses " + record.Tool
	case record.Type == "message" && record.Role == "assistant":
		event.Message = record.Content
		event.Continues = true
	case record.Type == "result" && record.Status == "success":
		event.Ending = sdk.RelaySucceeded
	case record.Type == "result":
		event.Ending, event.Cause = sdk.RelayFailed, record.Error.Message
	}
	return event
}
