package codex

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/kit/kit/plugins/internal/checkup"
	"github.com/kit/kit/plugins/internal/hooks"
	"github.com/kit/kit/plugins/internal/layout"
	"github.com/kit/kit/plugins/internal/rules"
	"github.com/kit/kit/plugins/sdk"
)

// Examines implements [sdk.Doctor].
func (a Adapter) Examines() []sdk.FactQuery {
	return slices.Concat(
		checkup.Files(sdk.ScopeProject, layout.AgentsFile, layout.OverrideFile, layout.CodexConfig,
			".codex/hooks.json"),
		checkup.Files(sdk.ScopeUser, "codex/config.toml", "codex/hooks.json"),
		checkup.SkillFolders(layout.Codex, a.Describe().Roots),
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

// Diagnose implements [sdk.Doctor].
func (a Adapter) Diagnose(exam *sdk.Exam) []sdk.Finding {
	report := checkup.New(exam, layout.Codex, "Codex")
	read := func(path, text string) (decoded config) {
		if err := toml.Unmarshal([]byte(layout.AsClientsRead(text)), &decoded); err != nil {
			report.Block("Correct the file.", "does not start, because of %s: %v.", path, err)
		}
		return decoded
	}
	user := read(filepath.Join(exam.Roots["codex"], "config.toml"), exam.User["codex/config.toml"])
	if !report.View.User() {
		project := read(layout.CodexConfig, exam.Project[layout.CodexConfig])
		if !trusts(report, user) {
			project = config{}
			report.Block("Start codex here and answer that you trust the folder.",
				"does not trust this folder, so it leaves out the project's agents, servers, hooks and settings.")
		}
		instructions := layout.AgentsFile
		if _, ok := exam.Project[layout.OverrideFile]; ok {
			instructions = layout.OverrideFile
		}
		limit := cmp.Or(project.MaxBytes, user.MaxBytes, rules.CodexBudget)
		report.CheckSize(instructions, limit, "Shorten it, or raise project_doc_max_bytes in "+layout.CodexConfig+".")
	}
	if waiting := unapproved(report, user); len(waiting) > 0 {
		report.Block("Start codex and approve them when it asks.",
			"skips kit's hooks for %s until you approve them.", checkup.Some(waiting))
	}
	report.CheckSkillBudget()
	report.CheckDuplicates(checkup.SkillFolders(layout.Codex, a.Describe().Roots),
		"then attaches neither when you type the name")
	return report.Findings
}

// trusts reports whether the user has told Codex to trust the workspace, or else its checkout or its repository.
// Codex ignores an answer for a folder above the repository.
func trusts(report *checkup.Report, user config) bool {
	for _, folder := range []string{report.Workspace, report.Checkout, report.Repository} {
		if answer, ok := user.Projects[folder]; ok {
			return answer.Trust == "trusted"
		}
	}
	return false
}

// unapproved names the events for which the user has not approved kit's hook.
// Codex stores each approval under the hook's file and its position there.
func unapproved(report *checkup.Report, user config) (events []string) {
	// In a linked worktree, Codex runs the hooks of the main one.
	subfolder := strings.TrimPrefix(report.Workspace, report.Checkout)
	path := filepath.Join(report.Repository, subfolder, ".codex", "hooks.json")
	if report.View.User() {
		path = filepath.Join(report.Roots["codex"], "hooks.json")
	}
	var file struct{ Hooks map[string][]hooks.Group }
	report.CheckStrictJSON(".codex/hooks.json", "codex/hooks.json")
	if _, text := report.Text(".codex/hooks.json", "codex/hooks.json"); !layout.ReadJSON(text, &file) {
		return nil
	}
	keys := hooks.Events{
		SessionStart: "session_start", Prompt: "user_prompt_submit", PreTool: "pre_tool_use", PostTool: "post_tool_use",
		Stop: "stop",
	}
	for _, event := range sdk.Events() {
		for i, group := range file.Hooks[hooks.ClaudeEvents.Name(event)] {
			for j, handler := range group.Hooks {
				key := fmt.Sprintf("%s:%s:%d:%d", path, keys.Name(event), i, j)
				if handler.Command == sdk.HookCommand(event, Name, report.Scope) && user.Hooks.State[key].Hash == "" {
					events = append(events, string(event))
				}
			}
		}
	}
	return events
}
