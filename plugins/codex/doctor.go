package codex

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/checkup"
	"github.com/kit/kit/plugins/profile/userfile"
	"github.com/kit/kit/plugins/sdk"
)

func examined() []sdk.FactQuery {
	return slices.Concat(
		checkup.Files(sdk.ScopeProject, profile.AgentsFile, overrideFile, projectConfig,
			".codex/hooks.json"),
		checkup.Files(sdk.ScopeUser, "codex/config.toml", "codex/hooks.json"),
	)
}

type config struct {
	MaxBytes int `toml:"project_doc_max_bytes"`
	Projects map[string]struct {
		Trust string `toml:"trust_level"`
	}
	Hooks struct {
		State map[string]struct {
			Hash string `toml:"trusted_hash"`
		}
	}
}

func (a adapter) check(report *checkup.Report) {
	read := func(path, text string) (decoded config) {
		if err := toml.Unmarshal([]byte(userfile.AsClientsRead(text)), &decoded); err != nil {
			report.Block("Correct the file.", "does not start, because of %s: %v.", path, err)
		}
		return decoded
	}
	user := read(filepath.Join(report.Roots["codex"], "config.toml"), report.User["codex/config.toml"])
	if !report.IsUser() {
		project := read(projectConfig, report.Project[projectConfig])
		if !trusts(report, user) {
			project = config{}
			report.Block("Start codex here and answer that you trust the folder.",
				"does not trust this folder, so it leaves out the project's agents, servers, hooks and settings.")
		}
		instructions := profile.AgentsFile
		if _, ok := report.Project[overrideFile]; ok {
			instructions = overrideFile
		}
		limit := cmp.Or(project.MaxBytes, user.MaxBytes, a.Profile.Instructions.Budget)
		report.CheckSize(instructions, limit, "Shorten it, or raise project_doc_max_bytes in "+projectConfig+".")
	}
	if waiting := a.unapproved(report, user); len(waiting) > 0 {
		report.Block("Start codex and approve them when it asks.",
			"skips kit's hooks for %s until you approve them.", checkup.Some(waiting))
	}
	report.CheckSkillBudget()
}

// trusts reports whether the user has told Codex to trust the workspace, or else its checkout or its repository.
// Codex ignores an answer for a folder above the repository.
func trusts(report *checkup.Report, user config) bool {
	for _, folder := range []string{report.Workspace, report.Checkout, report.Repository} {
		for _, key := range slices.Sorted(maps.Keys(user.Projects)) {
			// On Windows, Codex writes the path in lower case. Rel ignores case there.
			if way, _ := filepath.Rel(key, folder); way == "." {
				return user.Projects[key].Trust == "trusted"
			}
		}
	}
	return false
}

// unapproved names the events for which the user has not approved kit's hook.
// Codex stores each approval under the hook's file and its position there.
func (a adapter) unapproved(report *checkup.Report, user config) (events []string) {
	// In a linked worktree, Codex runs the hooks of the main one.
	subfolder := strings.TrimPrefix(report.Workspace, report.Checkout)
	path := filepath.Join(report.Repository, subfolder, ".codex", "hooks.json")
	if report.IsUser() {
		path = filepath.Join(report.Roots["codex"], "hooks.json")
	}
	type group struct{ Hooks []struct{ Command string } }
	var file struct{ Hooks map[string][]group }
	report.CheckStrictJSON(".codex/hooks.json", "codex/hooks.json")
	if _, text := report.Text(".codex/hooks.json", "codex/hooks.json"); !userfile.ReadJSON(text, &file) {
		return nil
	}
	keys := map[sdk.Event]string{
		sdk.SessionStart: "session_start", sdk.Prompt: "user_prompt_submit", sdk.PreTool: "pre_tool_use",
		sdk.PostTool: "post_tool_use", sdk.Stop: "stop", sdk.SubagentStart: "subagent_start",
		sdk.SubagentStop: "subagent_stop", sdk.PreCompact: "pre_compact", sdk.SessionEnd: "session_end",
	}
	for _, event := range sdk.Events() {
		for i, group := range file.Hooks[a.Profile.Hooks.Event(event)] {
			for j, handler := range group.Hooks {
				key := fmt.Sprintf("%s:%s:%d:%d", path, keys[event], i, j)
				isKits := handler.Command == sdk.HookCommand(event, Name, report.Scope)
				if isKits && user.Hooks.State[key].Hash == "" {
					events = append(events, string(event))
				}
			}
		}
	}
	return events
}
