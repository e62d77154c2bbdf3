package headless

import "github.com/kit/kit/plugins/sdk"

// planQwen approves edits by their path, since the mode "auto-edit" approves them anywhere on the machine.
// The agent gets no shell, since no flag turns on the sandbox that needs no container.
func planQwen(turn sdk.RelayTurn) sdk.RelayPlan {
	plan := sdk.RelayPlan{
		Program: "qwen", VersionArgs: []string{"--version"},
		Install: "Run `npm install -g @qwen-code/qwen-code`.",
		SignIn:  "Run `qwen` and sign in, or set your provider's key.",
		Args: []string{
			"--output-format=stream-json", "--approval-mode=default", "--allowed-mcp-server-names=",
			"--core-tools=read_file,edit,write_file,glob,grep_search,skill",
			"--allowed-tools=edit(./**),write_file(./**)",
			// The list of core tools does not cover those that reach other agents, change the folder or load tools.
			"--exclude-tools=run_shell_command,monitor,agent,list_agents,send_message,task_stop," +
				"enter_worktree,exit_worktree,record_artifact,tool_search,tool_call," +
				"Edit(./.git),Edit(./.git/**),Edit(./.qwen/**)",
		},
		FollowsLinks: true,
	}
	return withTurn(plan, turn, "--resume")
}
