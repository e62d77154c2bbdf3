package copilot

import (
	"slices"

	"github.com/kit/kit/plugins/internal/checkup"
	"github.com/kit/kit/plugins/internal/layout"
	"github.com/kit/kit/plugins/sdk"
)

// maxInstructions is a size at which a turn failed before its first request, on a model with 128,000 tokens.
const maxInstructions = 200_000

// Examines implements [sdk.Doctor].
func (Adapter) Examines() []sdk.FactQuery {
	return slices.Concat(
		checkup.Files(sdk.ScopeProject, layout.AgentsFile, ".mcp.json", layout.CopilotServers),
		checkup.Files(sdk.ScopeUser, "copilot/config.json", "copilot/agents"),
	)
}

// Diagnose implements [sdk.Doctor].
func (Adapter) Diagnose(exam *sdk.Exam) []sdk.Finding {
	report := checkup.New(exam, layout.Copilot, "Copilot CLI")
	report.CheckSkillBudget()
	report.CheckRulesTwice()
	if report.View.User() {
		return report.Findings
	}
	var config struct{ TrustedFolders []string }
	layout.ReadJSON(exam.User["copilot/config.json"], &config)
	if len(exam.Hooks)+len(exam.Servers) > 0 && !slices.ContainsFunc(config.TrustedFolders, report.Within) {
		report.Block("Start copilot here and answer that you trust the folder.",
			"does not trust this folder, so it leaves out the project's hooks and servers.")
	}
	if len(exam.Servers) > 0 {
		report.CheckStrictJSON(report.View.ServerPlan().Places[0].Path, "")
	}
	report.CheckSize(layout.AgentsFile, maxInstructions, "Shorten it, or give long rules paths.")
	var hidden []string
	for _, agent := range exam.Agents {
		if file := "copilot/agents/" + agent.Name; exam.User[file+".agent.md"]+exam.User[file+".md"] != "" {
			hidden = append(hidden, agent.Name)
		}
	}
	if len(hidden) > 0 {
		report.Warn("Rename or remove one of each pair.",
			"uses the agents %s from your home, and not the project's.", checkup.Some(hidden))
	}
	return report.Findings
}
