package gemini

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/kit/kit/plugins/internal/checkup"
	"github.com/kit/kit/plugins/internal/layout"
	"github.com/kit/kit/plugins/sdk"
)

const (
	userSettings   = "gemini/settings.json"
	trustedFolders = "gemini/trustedFolders.json"
	acceptedAgents = "gemini/acknowledgments/agents.json"
)

// Examines implements [sdk.Doctor].
func (a Adapter) Examines() []sdk.FactQuery {
	return slices.Concat(
		checkup.Files(sdk.ScopeProject, layout.GeminiSettings, ".gemini/agents", ".gemini/commands"),
		checkup.Files(sdk.ScopeUser, userSettings, trustedFolders, acceptedAgents, "gemini/commands"),
		checkup.SkillFolders(layout.Gemini, a.Describe().Roots),
	)
}

// Diagnose implements [sdk.Doctor].
func (a Adapter) Diagnose(exam *sdk.Exam) []sdk.Finding {
	report := checkup.New(exam, layout.Gemini, "Gemini CLI")
	if path, text := report.Text(layout.GeminiSettings, userSettings); hasTrailingComma(text) {
		report.Block("Remove the comma.", "does not start, because %s has a trailing comma.", path)
	}
	if !report.View.User() {
		if !trusts(report) {
			report.Block("Start gemini here and answer that you trust the folder.",
				"does not trust this folder, and loads nothing from it.")
		}
		if report.BelowRoot() {
			report.Block("Start it in "+exam.Workspace+".",
				"reads a project's skills, commands, agents and settings only in the folder that it is started in.")
		}
		diagnoseFileNames(report)
		if waiting := unaccepted(exam); len(waiting) > 0 {
			report.Block("Start gemini and accept them when it asks. It asks again after each change.",
				"hides the agents %s until you accept them.", checkup.Some(waiting))
		}
	}
	var twice []string
	for _, command := range exam.Commands {
		if file := "gemini/commands/" + command.Name + ".toml"; exam.User[file] != "" && exam.Project["."+file] != "" {
			twice = append(twice, command.Name)
		}
	}
	if len(twice) > 0 {
		report.Warn("Keep each in one scope.",
			"has the commands %s both here and in your home, and offers them as /workspace.NAME and /user.NAME.",
			checkup.Some(twice))
	}
	report.CheckDuplicates(checkup.SkillFolders(layout.Gemini, a.Describe().Roots), "warns of it at each start")
	report.CheckRulesTwice()
	return report.Findings
}

// diagnoseFileNames notes the instruction files in the user's settings that the project's list replaces.
func diagnoseFileNames(report *checkup.Report) {
	project, _ := layout.GeminiFileNames(report.Project[layout.GeminiSettings])
	user, _ := layout.GeminiFileNames(report.User[userSettings])
	isRead := func(name string) bool { return name == "GEMINI.md" || slices.Contains(project, name) }
	user = slices.DeleteFunc(user, isRead)
	if len(project) > 0 && len(user) > 0 {
		report.Warn("Add them to that list.",
			"does not read %s here, because context.fileName in %s replaces yours.",
			checkup.Some(user), layout.GeminiSettings)
	}
}

func hasTrailingComma(text string) bool {
	value, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return false
	}
	for node := range value.All() {
		// The library marks a trailing comma by what follows the last value.
		switch composite := node.Value.(type) {
		case *hujson.Object:
			if n := len(composite.Members); n > 0 && composite.Members[n-1].Value.AfterExtra != nil {
				return true
			}
		case *hujson.Array:
			if n := len(composite.Elements); n > 0 && composite.Elements[n-1].AfterExtra != nil {
				return true
			}
		}
	}
	return false
}

// trusts reports whether Gemini trusts the workspace. Of the rules that cover it, the longest path decides.
func trusts(report *checkup.Report) bool {
	var settings struct {
		Security struct{ FolderTrust struct{ Enabled *bool } }
	}
	layout.ReadJSON(report.User[userSettings], &settings)
	if enabled := settings.Security.FolderTrust.Enabled; enabled != nil && !*enabled {
		return true
	}
	var rules map[string]string
	layout.ReadJSON(report.User[trustedFolders], &rules)
	trusted, longest := false, 0
	for _, path := range slices.Sorted(maps.Keys(rules)) {
		folder := path
		if rules[path] == "TRUST_PARENT" {
			folder = filepath.Dir(path)
		}
		if report.Within(folder) && len(path) > longest {
			trusted = rules[path] != "DO_NOT_TRUST"
			longest = len(path)
		}
	}
	return trusted
}

// unaccepted names the agents whose file is not, byte for byte, the one that the user has accepted.
func unaccepted(exam *sdk.Exam) (names []string) {
	var accepted map[string]map[string]string
	layout.ReadJSON(exam.User[acceptedAgents], &accepted)
	for _, agent := range exam.Agents {
		name := agentName(agent)
		sum := sha256.Sum256([]byte(exam.Project[".gemini/agents/"+name+".md"]))
		if accepted[exam.Workspace][name] != fmt.Sprintf("%x", sum) {
			names = append(names, name)
		}
	}
	return names
}
