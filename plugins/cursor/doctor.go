package cursor

import (
	"slices"
	"strings"

	"github.com/kit/kit/plugins/internal/checkup"
	"github.com/kit/kit/plugins/internal/layout"
	"github.com/kit/kit/plugins/sdk"
)

// maxInstructions is where Cursor cuts AGENTS.md.
const maxInstructions = 102_400

// Examines implements [sdk.Doctor].
func (a Adapter) Examines() []sdk.FactQuery {
	return slices.Concat(
		checkup.Files(sdk.ScopeProject, layout.AgentsFile, ".cursor/hooks.json"),
		checkup.Files(sdk.ScopeUser, "cursor/hooks.json"),
		checkup.SkillFolders(layout.Cursor, a.Describe().Roots),
	)
}

// Diagnose implements [sdk.Doctor].
func (a Adapter) Diagnose(exam *sdk.Exam) []sdk.Finding {
	report := checkup.New(exam, layout.Cursor, "Cursor")
	type hook struct{ Command string }
	var file struct{ Hooks map[string][]hook }
	path, text := report.Text(".cursor/hooks.json", "cursor/hooks.json")
	layout.ReadJSON(text, &file)
	hasSlashes := func(entry hook) bool { return strings.Contains(entry.Command, "//") }
	for _, entries := range file.Hooks {
		if len(exam.Hooks) > 0 && slices.ContainsFunc(entries, hasSlashes) {
			report.Block("Move that command into a script.",
				`takes "//" in a command for a comment, and then ignores all of %s.`, path)
			break
		}
	}
	report.CheckSize(layout.AgentsFile, maxInstructions, "Shorten it, or give long rules paths.")
	report.CheckDuplicates(checkup.SkillFolders(layout.Cursor, a.Describe().Roots), "may list each twice")
	report.CheckRulesTwice()
	return report.Findings
}
