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
		checkup.Files(sdk.ScopeProject, layout.AgentsFile, layout.OverrideFile, layout.CodexConfig, ".codex/hooks.json"),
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
	chart := checkup.New(exam, layout.Codex, "Codex")
	read := func(path, text string) (decoded config) {
		if err := toml.Unmarshal([]byte(strings.TrimPrefix(text, "\uFEFF")), &decoded); err != nil {
			chart.Block("Correct the file.", "does not start, because of %s: %v.", path, err)
		}
		return decoded
	}
	user := read(filepath.Join(exam.Roots["codex"], "config.toml"), exam.User["codex/config.toml"])
	if !chart.Site.User() {
		project := read(layout.CodexConfig, exam.Project[layout.CodexConfig])
		if !trusts(chart, user) {
			project = config{}
			chart.Block("Start codex here and answer that you trust the folder.",
				"does not trust this folder, so it leaves out the project's agents, servers, hooks and settings.")
		}
		instructions := layout.AgentsFile
		if _, ok := exam.Project[layout.OverrideFile]; ok {
			instructions = layout.OverrideFile
		}
		chart.Size(instructions, cmp.Or(project.MaxBytes, user.MaxBytes, rules.CodexBudget), "Shorten it, or raise project_doc_max_bytes in "+layout.CodexConfig+".")
	}
	if waiting := unapproved(chart, user); len(waiting) > 0 {
		chart.Block("Start codex and approve them when it asks.", "skips kit's hooks for %s until you approve them.", checkup.Some(waiting))
	}
	chart.SkillBudget()
	chart.Duplicates(checkup.SkillFolders(layout.Codex, a.Describe().Roots), "then attaches neither when you type the name")
	return chart.Findings
}

// trusts takes the first answer there is. One for a folder above the repository does not count.
func trusts(chart *checkup.Chart, user config) bool {
	for _, folder := range []string{chart.Workspace, chart.Checkout, chart.Repository} {
		if answer, ok := user.Projects[folder]; ok {
			return answer.Trust == "trusted"
		}
	}
	return false
}

// unapproved names the events whose entry of kit's has no approval. Codex keeps one by file and position.
func unapproved(chart *checkup.Chart, user config) (events []string) {
	// In a linked worktree, Codex runs the hooks of the main one.
	path := filepath.Join(chart.Repository, strings.TrimPrefix(chart.Workspace, chart.Checkout), ".codex", "hooks.json")
	if chart.Site.User() {
		path = filepath.Join(chart.Roots["codex"], "hooks.json")
	}
	var file struct{ Hooks map[string][]hooks.Group }
	chart.StrictJSON(".codex/hooks.json", "codex/hooks.json")
	if _, text := chart.Text(".codex/hooks.json", "codex/hooks.json"); !layout.ReadJSON(text, &file) {
		return nil
	}
	keys := hooks.Events{SessionStart: "session_start", Prompt: "user_prompt_submit", PreTool: "pre_tool_use", PostTool: "post_tool_use", Stop: "stop"}
	for _, event := range sdk.Events() {
		for i, group := range file.Hooks[hooks.ClaudeEvents.Name(event)] {
			for j, handler := range group.Hooks {
				key := fmt.Sprintf("%s:%s:%d:%d", path, keys.Name(event), i, j)
				if handler.Command == sdk.HookCommand(event, Name, chart.Scope) && user.Hooks.State[key].Hash == "" {
					events = append(events, string(event))
				}
			}
		}
	}
	return events
}
