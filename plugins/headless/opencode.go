package headless

import (
	"cmp"
	"encoding/json"
	"net/http"

	"github.com/kit/kit/plugins/sdk"
)

// opencodeRules only deny, so that the user's own limits still hold. The last rule that matches wins, and a key that
// the user has too would keep the user's place in the order, so each key has a star. "*_*" covers the permission
// external_directory, the tools of MCP servers, and Kilo's background_process.
const opencodeRules = `{"bash*":"deny","task*":"deny","web*":"deny","*_*":"deny","edit*":{` +
	`".git":"deny",".git/*":"deny",".opencode/*":"deny","opencode.json*":"deny",` +
	`".kilo/*":"deny",".kilocode/*":"deny","kilo.json*":"deny"}}`

func planOpencode(turn sdk.RelayTurn) sdk.RelayPlan {
	return planLikeOpencode(turn, "opencode", "opencode-ai", "OPENCODE_PERMISSION="+opencodeRules)
}

// planKilo keeps Kilo from handing the turn to its daemon, which would not have the rules.
func planKilo(turn sdk.RelayTurn) sdk.RelayPlan {
	return planLikeOpencode(turn, "kilo", "@kilocode/cli", "KILO_PERMISSION="+opencodeRules, "KILO_NO_DAEMON=1")
}

func planLikeOpencode(turn sdk.RelayTurn, program, npmPackage string, env ...string) sdk.RelayPlan {
	plan := sdk.RelayPlan{
		Program: program, VersionArgs: []string{"--version"},
		Install: "Run `npm install -g " + npmPackage + "`.",
		SignIn:  "Run `" + program + " auth login`, or set your provider's key.",
		Args:    []string{"run", "--format=json"}, Env: env,
		FollowsLinks: true, EditsWholeRepository: true,
	}
	return withTurn(plan, turn, "--session")
}

// readOpencode has no final record to go by. A turn has succeeded if the model's last reply ended by its own choice.
func readOpencode(line sdk.RelayLine) (event sdk.RelayEvent) {
	var record struct {
		Type, SessionID string
		Part            struct{ Tool, Text, Reason string }
		Error           struct {
			Name string
			Data struct {
				Message    string
				StatusCode int
			}
		}
	}
	if line.Stderr {
		return event
	}
	// Some of Kilo's errors are only a text, which it also prints to standard error.
	_ = json.Unmarshal(line.Text, &record)
	fault := record.Error
	switch {
	case record.Type == "tool_use":
		event.Activity = "uses " + record.Part.Tool
	case record.Type == "text":
		event.Message = record.Part.Text
	case record.Type == "step_finish" && record.Part.Reason == "stop":
		event.Ending = sdk.RelaySucceeded
	case record.Type != "error":
	case fault.Name == "ProviderAuthError" || fault.Data.StatusCode == http.StatusUnauthorized:
		event.Ending = sdk.RelaySignedOut
	default:
		event = failure(cmp.Or(fault.Data.Message, fault.Name))
	}
	event.Session = record.SessionID
	return event
}
