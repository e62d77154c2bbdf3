package headless

import (
	"cmp"
	"encoding/json"
	"net/http"
	"runtime"
	"strings"

	"github.com/kit/kit/plugins/sdk"
)

// planClaude approves shell commands only because they cannot leave the sandbox.
// Edits are approved only inside the workspace.
func planClaude(turn sdk.RelayTurn) sdk.RelayPlan {
	plan := sdk.RelayPlan{
		Program: "claude", VersionArgs: []string{"--version"},
		Install: "Run `npm install -g @anthropic-ai/claude-code`.", SignIn: "Run `claude auth login`.",
		Args: []string{
			"--print", "--verbose", "--output-format=stream-json",
			"--permission-mode=dontAsk", "--strict-mcp-config", "--no-chrome",
		},
	}
	// On Windows, Claude Code has no sandbox, and so gets no shell.
	if runtime.GOOS == "windows" {
		plan.Args = append(plan.Args, "--tools=Read,Edit,Write,Glob,Grep,Skill", "--allowedTools=Edit(./**),Skill")
	} else {
		plan.Args = append(plan.Args,
			"--tools=Bash,Read,Edit,Write,Glob,Grep,Skill", "--allowedTools=Bash,Edit(./**),Skill",
			`--settings={"sandbox":{"enabled":true,"failIfUnavailable":true,"allowUnsandboxedCommands":false}}`)
	}
	return withTurn(plan, turn, "--resume")
}

// readClaude reads the records of Claude Code, and those of Qwen Code and CodeBuddy, which imitate them.
func readClaude(line sdk.RelayLine) (event sdk.RelayEvent) {
	var record struct {
		Type, Subtype, Result string
		Session               string `json:"session_id"`
		IsError               bool   `json:"is_error"`
		APIError              string `json:"api_error"`
		APIStatus             int    `json:"api_error_status"`
		Errors                []string
		Error                 struct{ Message string }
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
		cause := cmp.Or(strings.Join(record.Errors, "; "), record.Error.Message, record.Result, record.Subtype)
		return failure(cause, "[API Error: 401 ", "No auth type is selected", "401 ", "Authentication required")
	}
	return event
}
