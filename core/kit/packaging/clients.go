package packaging

import (
	"path"
	"slices"
	"strings"
)

// isClientFolder reports whether a folder of this name holds the settings of a client or an editor.
// It knows more clients than kit has adapters for, since people use them side by side.
func isClientFolder(name string) bool {
	const folders = `.agent .agents .aiassistant .amazonq .amp .augment .claude .cline .clinerules .codebuddy .codex
		.continue .copilot .crush .cursor .devin .factory .gemini .gen .goose .junie .kilo .kilocode .kimi .kimi-code
		.kiro .opencode .pi .qwen .roo .trae .vscode .windsurf .zed`
	return slices.Contains(strings.Fields(folders), strings.ToLower(name))
}

// isClientSettings reports whether a path of a folder configures a client there, and is no item.
func isClientSettings(name string) bool {
	const files = ".mcp.json .claude.json opencode.json opencode.jsonc kilo.json kilo.jsonc crush.json .crush.json " +
		".aider.conf.yml .github/mcp.json"
	if name[0] != '.' && strings.Contains(name, "/") {
		return false
	}
	folder, file := path.Split(name)
	isData := slices.Contains([]string{".json", ".jsonc", ".toml", ".yaml", ".yml"}, path.Ext(file))
	return slices.Contains(strings.Fields(files), name) || isData && isClientFolder(strings.TrimSuffix(folder, "/"))
}

// ConfiguresClient reports whether a client takes settings, hooks or instructions from a path of a project.
// Clients look in subfolders too, and some disks ignore case.
func ConfiguresClient(name string) bool {
	const underGitHub = `agents chatmodes copilot copilot-instructions.md extensions hooks instructions lsp.json
		mcp.json prompts skills`
	segments := strings.Split(strings.ToLower(name), "/")
	for i, segment := range segments {
		if isClientFolder(segment) || isClientSettings(segment) {
			return true
		}
		if i > 0 && segments[i-1] == ".github" && slices.Contains(strings.Fields(underGitHub), segment) {
			return true
		}
	}
	return isInstructions(name)
}

// isInstructions minds the case below the top of a project, where "agents.md" is an ordinary page about agents.
func isInstructions(name string) bool {
	const files = `AGENTS.md AGENTS.override.md CLAUDE.md CLAUDE.local.md GEMINI.md QWEN.md GEN.md CODEBUDDY.md
		.cursorrules .windsurfrules .goosehints`
	return slices.ContainsFunc(strings.Fields(files), func(file string) bool {
		return strings.EqualFold(name, file) || path.Base(name) == file
	})
}

// ServerFiles lists the files in which a project keeps servers that kit reads.
func ServerFiles() []string {
	return []string{".mcp.json", ".cursor/mcp.json", ".vscode/mcp.json", ".github/mcp.json", ".gemini/settings.json"}
}

// itemPlaces lists where the items are in a client's folder.
func itemPlaces() []string {
	return []string{
		"skills", "agents", "commands", "rules", "instructions", "prompts", "chatmodes", "copilot-instructions.md",
	}
}
