package windsurf

import (
	"github.com/kit/kit/plugins/internal/checkup"
	"github.com/kit/kit/plugins/internal/layout"
	"github.com/kit/kit/plugins/sdk"
)

// Examines implements [sdk.Doctor].
func (a Adapter) Examines() []sdk.FactQuery {
	return checkup.SkillFolders(layout.Windsurf, a.Describe().Roots)
}

// Diagnose implements [sdk.Doctor].
func (a Adapter) Diagnose(exam *sdk.Exam) []sdk.Finding {
	report := checkup.New(exam, layout.Windsurf, "Windsurf")
	report.CheckDuplicates(a.Examines(), "may list each twice")
	report.CheckRulesTwice()
	return report.Findings
}
