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
	chart := checkup.New(exam, layout.Cursor, "Cursor")
	var file struct {
		Hooks map[string][]struct{ Command string }
	}
	path, text := chart.Text(".cursor/hooks.json", "cursor/hooks.json")
	layout.ReadJSON(text, &file)
	for _, entries := range file.Hooks {
		if len(exam.Hooks) > 0 && slices.ContainsFunc(entries, func(entry struct{ Command string }) bool { return strings.Contains(entry.Command, "//") }) {
			chart.Block("Move that command into a script.", `takes "//" in a command for a comment, and then ignores all of %s.`, path)
			break
		}
	}
	chart.Size(layout.AgentsFile, maxInstructions, "Shorten it, or give long rules paths.")
	chart.Duplicates(checkup.SkillFolders(layout.Cursor, a.Describe().Roots), "may list each twice")
	chart.RulesTwice()
	return chart.Findings
}
