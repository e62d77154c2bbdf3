package gencode

import (
	"slices"

	"github.com/kit/kit/plugins/internal/checkup"
	"github.com/kit/kit/plugins/internal/layout"
	"github.com/kit/kit/plugins/sdk"
)

// Examines implements [sdk.Doctor].
func (Adapter) Examines() []sdk.FactQuery {
	return slices.Concat(
		checkup.Files(sdk.ScopeProject, ".gen/settings.json", ".gen/.mcp.json"),
		checkup.Files(sdk.ScopeUser, "gen/settings.json", "gen/.mcp.json"),
	)
}

// Diagnose implements [sdk.Doctor].
func (Adapter) Diagnose(exam *sdk.Exam) []sdk.Finding {
	report := checkup.New(exam, layout.Gencode, "GenCode")
	if len(exam.Hooks) > 0 {
		report.CheckStrictJSON(".gen/settings.json", "gen/settings.json")
	}
	if len(exam.Servers) > 0 {
		report.CheckStrictJSON(".gen/.mcp.json", "gen/.mcp.json")
		if !report.View.User() && !report.BelowRoot() {
			report.Warn("Start it in a subfolder.",
				"does not find the project's servers when it is started in the root.")
		}
	}
	report.CheckRulesTwice()
	return report.Findings
}
