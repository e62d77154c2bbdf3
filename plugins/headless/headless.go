// Package headless says how "kit flow relay" runs the headless program of each built-in client,
// and reads what that prints. A client is here only if its program can be confined to the workspace.
package headless

import (
	"strings"

	"github.com/kit/kit/plugins/sdk"
)

// Program is a client's headless program.
type Program struct {
	plan func(sdk.RelayTurn) sdk.RelayPlan
	read func(sdk.RelayLine) sdk.RelayEvent
}

// For returns the program of the named adapter's client, if a flow can be relayed to it.
func For(adapter string) (program Program, found bool) {
	switch adapter {
	case "claude-code":
		return Program{planClaude, readClaude}, true
	case "codebuddy":
		return Program{planCodeBuddy, readClaude}, true
	case "codex-local":
		return Program{planCodex, readCodex}, true
	case "copilot":
		return Program{planCopilot, readCopilot}, true
	case "droid":
		return Program{planDroid, readDroid}, true
	case "gemini":
		return Program{planGemini, readGemini}, true
	case "kilo":
		return Program{planKilo, readOpencode}, true
	case "opencode":
		return Program{planOpencode, readOpencode}, true
	case "qwen":
		return Program{planQwen, readClaude}, true
	}
	return Program{}, false
}

// PlanRelay implements [sdk.Relayer].
func (p Program) PlanRelay(turn sdk.RelayTurn) sdk.RelayPlan { return p.plan(turn) }

// ReadRelay implements [sdk.Relayer].
func (p Program) ReadRelay(line sdk.RelayLine) sdk.RelayEvent { return p.read(line) }

// withTurn adds the flags that choose the model and the conversation.
func withTurn(plan sdk.RelayPlan, turn sdk.RelayTurn, resumeFlag string) sdk.RelayPlan {
	if turn.Model != "" {
		plan.Args = append(plan.Args, "--model="+turn.Model)
	}
	if turn.Session != "" {
		plan.Args = append(plan.Args, resumeFlag+"="+turn.Session)
	}
	return plan
}

// failure is the event of a failed turn. A cause with one of the prefixes means that the client is
// signed out, and is not passed on, since it may name an account.
func failure(cause string, signedOutPrefixes ...string) sdk.RelayEvent {
	for _, prefix := range signedOutPrefixes {
		if strings.HasPrefix(cause, prefix) {
			return sdk.RelayEvent{Ending: sdk.RelaySignedOut}
		}
	}
	return sdk.RelayEvent{Ending: sdk.RelayFailed, Cause: cause}
}
