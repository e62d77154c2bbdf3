package profile

import "strings"

// Import is what kit needs only to read content that people have written for the client.
type Import struct {
	// Skills, Commands, Agents and Rules are further places of items. Each is a folder, a file, or
	// "FOLDER/*.SUFFIX". Servers are further files, and Hooks further files or folders.
	Skills   []string `hcl:"skills"`
	Commands []string `hcl:"commands"`
	Agents   []string `hcl:"agents"`
	Rules    []string `hcl:"rules"`
	Servers  []string `hcl:"servers"`
	Hooks    []string `hcl:"hooks"`
	// Tools adds names that tools once had, or have in another edition of the client.
	Tools Tools `hcl:"tools"`
	// AgentKeys are the only keys of an agent that are kept for this client. Without the list, all unknown keys are.
	AgentKeys []string `hcl:"agent_keys"`
	// ProjectVariables stand for the project's folder in servers and hooks.
	ProjectVariables []string `hcl:"project_variables"`
}

// Plugin is the client's own way to package items. kit reads it only from the built-in profiles.
type Plugin struct {
	Manifest    string `hcl:"manifest"`
	Marketplace string `hcl:"marketplace"`
	// RootVariable holds the plugin's folder, and DataVariable one in which the plugin may keep state.
	RootVariable string `hcl:"root_variable"`
	DataVariable string `hcl:"data_variable"`
	// OptionPrefix starts the name of the variable in which a hook gets one of the plugin's options.
	OptionPrefix string `hcl:"option_prefix"`
	// Namespace is the client's key and folder in a plugin of the Agent Plugins standard.
	Namespace string `hcl:"namespace"`
	// Components lists the files and folders of a plugin that the client loads, and that kit has no item for.
	Components []string `hcl:"components"`
	// Ignores lists the kinds of item that the client does not load from a plugin.
	Ignores []string `hcl:"ignores"`
	// ServersStartInRoot means that a plugin's servers start in its folder, and not in the project's.
	ServersStartInRoot bool `hcl:"servers_start_in_root"`
	// ServerTool makes the name of a tool of a plugin's server from those of the plugin, the server and the tool.
	ServerTool string `hcl:"server_tool"`
	// Extensions is where the client installs its plugins, if they are extensions: those bring a file of instructions.
	Extensions string `hcl:"extensions"`
}

// SkillMetadata is the file in a skill that [Skills.Metadata] is about.
const SkillMetadata = "agents/openai.yaml"

// SplitPlace splits a place in an [Import] into its path and the suffix, if it has one.
func SplitPlace(place string) (path, suffix string) {
	path, suffix, _ = strings.Cut(place, "/*")
	return path, suffix
}

// Placeholders are what a client fills in when a command runs, as in [Commands]. It lacks those that are empty.
type Placeholders struct{ Arguments, Argument, File, Shell string }

// Placeholders returns those of a command in a file of its own. It reports false if they are the same as kit's.
func (c *Commands) Placeholders() (Placeholders, bool) {
	switch c.Dialect {
	case "":
		return Placeholders{c.Arguments, c.Argument, c.File, c.Shell}, true
	case "gemini":
		return Placeholders{Arguments: "{{args}}", File: "@{%s}", Shell: "!{%s}"}, true
	case "copilot":
		// The model reads ${input:x} as it stands.
		return Placeholders{}, true
	}
	return Placeholders{}, false
}
