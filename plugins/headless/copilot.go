package headless

import (
	"bytes"
	"encoding/json"

	"github.com/kit/kit/plugins/sdk"
)

// planCopilot approves the tools that write, which Copilot's check of paths still holds to the workspace.
// The agent gets no shell, since on Linux Copilot's sandbox needs network tools that few machines have.
func planCopilot(turn sdk.RelayTurn) sdk.RelayPlan {
	plan := sdk.RelayPlan{
		Program: "copilot", VersionArgs: []string{"--version"},
		Install: "Run `npm install -g @github/copilot`.", SignIn: "Run `copilot login`, or set your provider's key.",
		Args: []string{
			"--output-format=json", "--no-ask-user", "--disable-builtin-mcps", "--disallow-temp-dir",
			"--available-tools=view,create,edit,apply_patch,grep,rg,glob,skill",
			"--allow-tool=write", "--deny-tool=write(.git),write(.git/**),write(.github/hooks/**)",
		},
	}
	return withTurn(plan, turn, "--resume")
}

// readCopilot learns the conversation's id only from the final record, since no other has it.
func readCopilot(line sdk.RelayLine) (event sdk.RelayEvent) {
	var record struct {
		Type, SessionID string
		ExitCode        int
		Data            struct{ Content, ToolName, ErrorType, Message string }
	}
	if line.Stderr {
		if bytes.Contains(line.Text, []byte("No authentication information found")) {
			event.Ending = sdk.RelaySignedOut
		}
		return event
	}
	// Records of other types use these keys for other shapes.
	_ = json.Unmarshal(line.Text, &record)
	switch {
	case record.Type == "tool.execution_start":
		event.Activity = "uses " + record.Data.ToolName
	case record.Type == "assistant.message":
		event.Message = record.Data.Content
	case record.Type == "session.error" && record.Data.ErrorType == "authentication":
		event.Ending = sdk.RelaySignedOut
	case record.Type == "session.error":
		return failure(record.Data.Message)
	case record.Type == "result" && record.ExitCode == 0:
		event.Session, event.Ending = record.SessionID, sdk.RelaySucceeded
	case record.Type == "result":
		event.Session = record.SessionID
	}
	return event
}
