package pack

import (
	"path"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
)

// sharedSkills is the folder from which every client takes the skills that a model may start.
const sharedSkills = "skills"

// client is what holds for a client's plugins, beyond what its profile says.
type client struct {
	adapterName string
	// isExtension means that the client looks only at the top of the folder, and that its manifest names no paths.
	isExtension bool
	// hasMarketplace means that the client gets a marketplace file. The others read the reference client's.
	hasMarketplace bool
	// refusesAuthorURL means that the schema of its manifest has only an author's name and email.
	refusesAuthorURL bool
	// usage is what a person types for an item, if that has the plugin's name in it.
	usage string

	// hasAgents means that a plugin can bring agents. The client ignores their keys in ignoredKeys and ignoredLimits.
	hasAgents                  bool
	ignoredKeys, ignoredLimits []string
	// hasRules means that a plugin can have a file for each rule.
	hasRules bool

	// flatHooks means that an event lists its handlers directly, and not in groups.
	flatHooks bool
	// timeoutKey holds a handler's time limit, in units of which perSecond make a second.
	timeoutKey string
	perSecond  int
	// limitsSessionEnd means that the client complains of a long time limit at the end of a session.
	limitsSessionEnd bool
	// cutsSessionEnd means that the client ends a plugin's hook at the end of a session within seconds.
	cutsSessionEnd bool
	// changesByAllow means that a guard's "allow" approves nothing, and that a changed input needs it.
	changesByAllow bool
	// hidesServers means that a hook learns the name of a server's tool, and not that of the server.
	hidesServers bool
	// hookFileKeys are those that the top of the file of hooks needs.
	hookFileKeys profile.Object

	// serversNeedFolder means that the client fills in no variable in a server's command,
	// so a server finds the plugin's files only by starting in its folder.
	serversNeedFolder bool
}

func targets() []client {
	versioned := profile.Object{{Key: "version", Value: 1}}
	return []client{
		{
			adapterName: "claude-code", hasMarketplace: true, usage: "/PLUGIN:NAME",
			timeoutKey: "timeout", perSecond: 1, cutsSessionEnd: true,
			hasAgents: true, ignoredKeys: []string{"mcpServers"}, ignoredLimits: []string{"hooks", "permissionMode"},
		},
		{
			adapterName: "codex-local", usage: "$PLUGIN:NAME", timeoutKey: "timeout", perSecond: 1,
			limitsSessionEnd: true, cutsSessionEnd: true, changesByAllow: true, serversNeedFolder: true,
		},
		{
			adapterName: "copilot", usage: "/PLUGIN:NAME", hasAgents: true,
			flatHooks: true, timeoutKey: "timeoutSec", perSecond: 1, hookFileKeys: versioned,
		},
		{
			adapterName: "cursor", hasMarketplace: true, hasAgents: true, hasRules: true, hidesServers: true,
			refusesAuthorURL: true,
			flatHooks:        true, timeoutKey: "timeout", perSecond: 1, hookFileKeys: versioned,
		},
		{adapterName: "gemini", isExtension: true, hasAgents: true, timeoutKey: "timeout", perSecond: 1000},
	}
}

func (c client) isReference() bool { return c.adapterName == clients.Reference().Name }

// own returns the path of a file or a folder that is for this client alone.
func (c client) own(name string) string {
	if c.isExtension {
		return name
	}
	return path.Join("clients", c.adapterName, name)
}

func (c client) hookFile() string {
	if c.isExtension {
		return "hooks/hooks.json"
	}
	return c.own("hooks.json")
}
