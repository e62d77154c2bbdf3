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
	chart := checkup.New(exam, layout.Opencode, "opencode")
	chart.Duplicates(a.Examines(), "picks one at random")
	chart.RulesTwice()
	return chart.Findings
}
