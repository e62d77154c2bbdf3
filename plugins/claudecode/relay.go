package claudecode

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/kit/kit/plugins/sdk"
)

// PlanRelay implements [sdk.Relayer]. Shell commands are approved only because they cannot leave the sandbox.
// Edits are approved only inside the workspace.
func (Adapter) PlanRelay(turn sdk.RelayTurn) sdk.RelayPlan {
	plan := sdk.RelayPlan{
		Program: "claude", VersionArgs: []string{"--version"},
		Install: "Run `npm install -g @anthropic-ai/claude-code`.", SignIn: "Run `claude auth login`.",
		Args: []string{
			"--print", "--verbose", "--output-format=stream-json",
			"--permission-mode=dontAsk", "--strict-mcp-config", "--no-chrome",
			"--tools=Bash,Read,Edit,Write,Glob,Grep,Skill", "--allowedTools=Bash,Edit(./**),Skill",
			`--settings={"sandbox":{"enabled":true,"failIfUnavailable":true,"allowUnsandboxedCommands":false}}`,
		},
	}
	if turn.Model != "" {
		plan.Args = append(plan.Args, "--model="+turn.Model)
	}
	if turn.Session != "" {
		plan.Args = append(plan.Args, "--resume="+turn.Session)
	}
	return plan
}

// ReadRelay implements [sdk.Relayer].
func (Adapter) ReadRelay(line sdk.RelayLine) (event sdk.RelayEvent) {
	var record struct {
		Type, Subtype, Result string
		Session               string `json:"session_id"`
		IsError               bool   `json:"is_error"`
		APIError              string `json:"api_error"`
		APIStatus             int    `json:"api_error_status"`
		Errors                []string
		Message               struct{ Content []struct{ Name string } }
	}
	if line.Stderr {
		return event
	}
	// Records of other types use these keys for other shapes.
	_ = json.Unmarshal(line.Text, &record)
	switch {
	case record.Type == "system" && record.Subtype == "init":
		event.Session = record.Session
	case record.Type == "assistant":
		for _, part := range record.Message.Content {
			if part.Name != "" {
				event.Activity = "uses " + part.Name
			}
		}
	case record.Type != "result":
	case record.Subtype == "success" && !record.IsError && record.Session != "":
		event.Ending, event.Message = sdk.RelaySucceeded, record.Result
	case record.APIError == "no_credential" || record.APIStatus == http.StatusUnauthorized:
		event.Ending = sdk.RelaySignedOut
	default:
		event.Ending = sdk.RelayFailed
		event.Cause = cmp.Or(strings.Join(record.Errors, "; "), record.Result, record.Subtype)
	}
	return event
}
