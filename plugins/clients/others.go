package clients

// This file holds what import needs to know, and what belongs to no single profile.

// OtherFolders lists the folders of tools that have no adapter, and those that a client once had.
func OtherFolders() []string {
	return []string{".aiassistant", ".amazonq", ".augment", ".kimi", ".roo", ".trae", ".vscode"}
}

// OtherSettings lists further places that configure a client, and that kit never reads.
func OtherSettings() []string {
	return []string{".aider.conf.yml", ".github/copilot", ".github/extensions", ".github/lsp.json"}
}

// WorkflowFolders has, with spaces between them, the parts of Copilot's folder that hold a project's CI.
const WorkflowFolders = ".github/workflows .github/actions"

// OtherInstructions lists the files of instructions that no profile names.
func OtherInstructions() []string { return []string{"CLAUDE.local.md"} }

// SharedInstructions lists the files of instructions at a project's root that kit gives to the clients that have
// none. The first that exists is taken.
func SharedInstructions() []string {
	return []string{
		"AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md",
		"AGENT.md", "QWEN.md", ".cursorrules", ".windsurfrules", ".goosehints", ".junie/guidelines.md",
	}
}

// NestedInstructions is [SharedInstructions] for a subfolder.
func NestedInstructions() []string { return []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md"} }

// OtherServerFiles lists the files in which tools without an adapter keep servers.
func OtherServerFiles() []string { return []string{".vscode/mcp.json"} }

// GeneratorPermissionFiles lists where rulesync keeps permission rules. It reads the first that exists.
func GeneratorPermissionFiles() []string {
	return []string{".rulesync/permissions.jsonc", ".rulesync/permissions.json"}
}

// GeneratorPermissionKey holds the rules in those files.
const GeneratorPermissionKey = "permission"

// GeneratorIgnoreFiles lists where rulesync keeps the files to ignore. It reads the first that exists.
func GeneratorIgnoreFiles() []string { return []string{".rulesync/.aiignore", ".rulesyncignore"} }

// PolicyAsk is the decision by which a rule in the dialect "policy" asks the person.
const PolicyAsk = "ask_user"

// UsualServerFile is what most tools and plugins call their file of servers, with or without a dot before it.
const UsualServerFile = "mcp.json"

// MixedFolder is a client's folder in which most files are not the client's.
const MixedFolder = ".github"

// The variables that editors fill in, in a server's settings.
const (
	EditorProject   = "workspaceFolder"
	EditorSeparator = "pathSeparator"
	EditorHome      = "userHome"
)

// OtherPluginFolder holds the manifest of a plugin or a marketplace that is for no client in particular.
const OtherPluginFolder = ".plugin"

// PlainPluginClient names the adapter whose client takes a plugin.json that follows no standard.
const PlainPluginClient = "copilot"

// The variables that the Agent Plugins standard gives a plugin's servers.
const (
	StandardRoot = "PLUGIN_ROOT"
	StandardData = "PLUGIN_DATA"
)

// PluginServerFiles lists where a plugin keeps its servers unless its manifest says. The first that exists is read.
func PluginServerFiles() []string { return []string{".mcp.json", "mcp.json", ".github/mcp.json"} }

// Aliases gives the adapter for each name that other tools have for a client, where the two differ.
func Aliases() map[string]string {
	return map[string]string{
		"claudecode": "claude-code", "codexcli": "codex-local", "geminicli": "gemini", "qwencode": "qwen",
		"factorydroid": "droid", "copilotcli": "copilot",
	}
}

// PluginOrder lists the adapters in the order in which their manifests are tried, where a plugin has several.
func PluginOrder() []string { return []string{"claude-code", "copilot", "codex-local", "cursor"} }

// ImportOrder lists the places that are read before all others. The last entry that holds a place gives its rank.
// Of two items with one name the first keeps it, so a change here renames items in installed kits.
func ImportOrder() []string {
	return []string{
		".mcp.json", ".claude", ".agents", ".cursor", ".vscode", ".github", ".gemini",
		".github/instructions", ".github/prompts", ".github/chatmodes", ".github/copilot-instructions.md",
		".cursorrules", ".cursor/hooks.json", ".github/hooks", ".agents/mcp_config.json",
	}
}
