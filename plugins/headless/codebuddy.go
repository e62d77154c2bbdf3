package headless

import "github.com/kit/kit/plugins/sdk"

// codeBuddyRules start each pattern with "?", since CodeBuddy takes a pattern from
// the working folder only if it starts with neither a dot nor a star.
const codeBuddyRules = `{"permissions":{"allow":["Edit(?*)","Edit(?*/**)"],` +
	`"deny":["Edit(?git)","Edit(?git/**)","Edit(?codebuddy/**)"]}}`

// planCodeBuddy approves edits by their path, since the mode "acceptEdits" approves them anywhere on the machine.
// The agent gets no shell, with which it could make a link that leads out of the workspace.
func planCodeBuddy(turn sdk.RelayTurn) sdk.RelayPlan {
	plan := sdk.RelayPlan{
		Program: "codebuddy", VersionArgs: []string{"--version"},
		Install: "Run `npm install -g @tencent-ai/codebuddy-code`.", SignIn: "Run `codebuddy`, and then `/login`.",
		Args: []string{
			"--print", "--output-format=stream-json", "--permission-mode=dontAsk", "--strict-mcp-config",
			"--tools=Read,Edit,Write,Glob,Grep,Skill", "--settings=" + codeBuddyRules,
		},
		FollowsLinks: true,
	}
	return withTurn(plan, turn, "--resume")
}
