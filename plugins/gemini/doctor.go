package gemini

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/checkup"
	"github.com/kit/kit/plugins/profile/userfile"
	"github.com/kit/kit/plugins/sdk"
)

const (
	projectSettings = ".gemini/settings.json"
	userSettings    = "gemini/settings.json"
	trustedFolders  = "gemini/trustedFolders.json"
	acceptedAgents  = "gemini/acknowledgments/agents.json"
)

func examined() []sdk.FactQuery {
	return slices.Concat(
		checkup.Files(sdk.ScopeProject, projectSettings, ".gemini/agents", ".gemini/commands"),
		checkup.Files(sdk.ScopeUser, userSettings, trustedFolders, acceptedAgents, "gemini/commands"),
	)
}

func (a adapter) check(report *checkup.Report) {
	report.Client = a.Profile.Client
	if path, text := report.Text(projectSettings, userSettings); hasTrailingComma(text) {
		report.Block("Remove the comma.", "does not start, because %s has a trailing comma.", path)
	}
	if !report.IsUser() {
		if !trusts(report) {
			report.Block("Start gemini here and answer that you trust the folder.",
				"does not trust this folder, and loads nothing from it.")
		}
		if report.BelowRoot() {
			report.Block("Start it in "+report.Workspace+".",
				"reads a project's skills, commands, agents and settings only in the folder that it is started in.")
		}
		diagnoseFileNames(report, *a.Profile.Instructions.List)
		if waiting := a.unaccepted(report); len(waiting) > 0 {
			report.Block("Start gemini and accept them when it asks. It asks again after each change.",
				"hides the agents %s until you accept them.", checkup.Some(waiting))
		}
	}
	var twice []string
	for _, command := range report.Commands {
		file := "gemini/commands/" + command.Name + ".toml"
		if report.User[file] != "" && report.Project["."+file] != "" {
			twice = append(twice, command.Name)
		}
	}
	if len(twice) > 0 {
		report.Warn("Keep each in one scope.",
			"has the commands %s both here and in your home, and offers them as /workspace.NAME and /user.NAME.",
			checkup.Some(twice))
	}
}

// diagnoseFileNames notes the instruction files in the user's settings that the project's list replaces.
func diagnoseFileNames(report *checkup.Report, setting profile.Config) {
	project, _ := userfile.Names(report.Project[projectSettings], setting)
	user, _ := userfile.Names(report.User[userSettings], setting)
	isRead := func(name string) bool { return name == "GEMINI.md" || slices.Contains(project, name) }
	user = slices.DeleteFunc(user, isRead)
	if len(project) > 0 && len(user) > 0 {
		report.Warn("Add them to that list.",
			"does not read %s here, because context.fileName in %s replaces yours.",
			checkup.Some(user), projectSettings)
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
	userfile.ReadJSON(report.User[userSettings], &settings)
	if enabled := settings.Security.FolderTrust.Enabled; enabled != nil && !*enabled {
		return true
	}
	var rules map[string]string
	userfile.ReadJSON(report.User[trustedFolders], &rules)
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
func (a adapter) unaccepted(report *checkup.Report) (names []string) {
	var accepted map[string]map[string]string
	userfile.ReadJSON(report.User[acceptedAgents], &accepted)
	for _, agent := range report.Agents {
		name := agentName(a.Profile, agent)
		sum := sha256.Sum256([]byte(report.Project[".gemini/agents/"+name+".md"]))
		if accepted[report.Workspace][name] != fmt.Sprintf("%x", sum) {
			names = append(names, name)
		}
	}
	return names
}
