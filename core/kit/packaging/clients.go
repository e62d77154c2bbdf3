package packaging

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
)

// clientNames holds the names of the files and folders from which clients and editors take their settings.
type clientNames struct {
	// folders are a client's alone. settings are the other places, and instructions the texts for every conversation.
	folders, settings map[string]bool
	instructions      []string
}

var knownNames = sync.OnceValue(func() *clientNames {
	known := &clientNames{folders: map[string]bool{}, settings: map[string]bool{}}
	for _, folder := range clients.OtherFolders() {
		known.folders[folder] = true
	}
	for _, name := range clients.OtherSettings() {
		known.settings[name] = true
	}
	for _, at := range BuiltInPlaces().all {
		top, _, isNested := strings.Cut(at.path, "/")
		if isNested && top != clients.MixedFolder {
			known.folders[top] = true
		}
		if at.kind == sdk.KindServer || top == clients.MixedFolder && !at.guessed {
			known.settings[at.path] = true
		}
	}
	known.instructions = clients.OtherInstructions()
	for _, p := range clients.All() {
		known.addClient(p)
	}
	return known
})

func (known *clientNames) addClient(p *profile.Profile) {
	if p.Home != nil && !strings.Contains(p.Home.Path, "/") {
		known.folders[p.Home.Path] = true
	}
	if p.MCP != nil && path.Dir(p.MCP.UserFile) == "~" {
		known.settings[path.Base(p.MCP.UserFile)] = true
	}
	if p.Instructions != nil {
		known.instructions = append(known.instructions, p.Instructions.All()...)
	}
}

// isClientFolder reports whether a folder of this name holds the settings of a client or an editor.
// It knows more clients than kit has adapters for, since people use them side by side.
func isClientFolder(name string) bool {
	return strings.HasPrefix(name, ".") && knownNames().folders[strings.ToLower(name)]
}

// isClientSettings reports whether a path of a folder configures a client there, and is no item.
func isClientSettings(name string) bool {
	if !IsData(name) || name[0] != '.' && strings.Contains(name, "/") {
		return false
	}
	return knownNames().settings[name] || isClientFolder(path.Dir(name))
}

// ConfiguresClient reports whether a client takes settings, hooks or instructions from a path of a project.
// Clients look in subfolders too, and some disks ignore case.
func ConfiguresClient(name string) bool {
	segments := strings.Split(strings.ToLower(name), "/")
	for i, segment := range segments {
		if isClientFolder(segment) || isClientSettings(segment) {
			return true
		}
		if i > 0 && knownNames().settings[segments[i-1]+"/"+segment] {
			return true
		}
	}
	return IsInstructions(name)
}

// IsInstructions reports whether a client reads a path as instructions.
// It minds the case below the top of a project, where "agents.md" is an ordinary page about agents.
func IsInstructions(name string) bool {
	return slices.ContainsFunc(knownNames().instructions, func(file string) bool {
		return strings.EqualFold(name, file) || path.Base(name) == file
	})
}

// isInstructionsName reports whether some client reads instructions from a file of this name in its own folder.
func isInstructionsName(name string) bool {
	return slices.ContainsFunc(BuiltInPlaces().all, func(at *place) bool {
		return at.kind == sdk.KindRule && path.Ext(name) == ".md" && path.Base(at.path) == name
	})
}
