package opencode

import (
	"github.com/kit/kit/plugins/internal/checkup"
	"github.com/kit/kit/plugins/internal/layout"
	"github.com/kit/kit/plugins/sdk"
)

// Examines implements [sdk.Doctor].
func (a Adapter) Examines() []sdk.FactQuery {
	return checkup.SkillFolders(layout.Opencode, a.Describe().Roots)
}

// Diagnose implements [sdk.Doctor].
func (a Adapter) Diagnose(exam *sdk.Exam) []sdk.Finding {
	report := checkup.New(exam, layout.Opencode, "opencode")
	report.CheckDuplicates(a.Examines(), "picks one at random")
	report.CheckRulesTwice()
	return report.Findings
}
