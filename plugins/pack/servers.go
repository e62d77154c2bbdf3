package pack

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"slices"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/servers"
	"github.com/kit/kit/plugins/sdk"
)

// fitServers returns the servers with a script of the plugin's in place of kit's launcher.
func (j *job) fitServers() (fitted []sdk.Server) {
	for _, server := range j.Servers {
		started := j.processOf(server.Item)
		if started == nil {
			continue
		}
		if !j.canLimit(started) {
			j.report.Lose(server.Item, sdk.WholeItem,
				"the client cannot limit a server's tools in that way without kit")
			continue
		}
		if j.serversNeedFolder && j.needsKitFiles(started) && started.startsBelowProject() {
			j.report.Lose(server.Item, sdk.WholeItem,
				"its dir lies in the project, which the client does not tell a server that needs the plugin's files")
			continue
		}
		if server.Launcher != nil {
			needsLauncher := slices.EqualFunc(server.Command, servers.ThroughLauncher(server).Command, slices.Equal)
			server.Launcher = []string{"sh", j.serverFolder() + "/" + started.script()}
			if j.serversNeedFolder && !j.needsKitFiles(started) {
				// With its script in its entry, the server can start in the project.
				server.Launcher = []string{"sh", "-c", j.startLines(started, server.Secrets)}
			}
			if j.profile.Plugin.ServersStartInRoot {
				// The script goes back to the folder in which the client was started.
				server.Launcher = append(server.Launcher, fmt.Sprintf(j.profile.MCP.Variable, "PWD"))
			}
			if needsLauncher || j.profile.Plugin.ServersStartInRoot {
				server = servers.ThroughLauncher(server)
			}
		}
		server.Tools, server.DeniedTools = started.Tools, started.DeniedTools
		fitted = append(fitted, server)
	}
	return fitted
}

func (p *process) startsBelowProject() bool {
	if len(p.Dir) == 0 {
		return false
	}
	first := p.Dir[0]
	return first.Env == clients.Reference().Hooks.ProjectVariable || first.Env == "" && !path.IsAbs(first.Text)
}

func (j *job) canLimit(server *process) bool {
	if server.Tools != nil {
		return j.profile.MCP.ToolsKey != ""
	}
	return server.DeniedTools == nil || j.profile.MCP.DeniedKey != ""
}

// serverFolder is how a server's entry names the plugin's folder.
func (j *job) serverFolder() string {
	if j.serversNeedFolder {
		return "."
	}
	return braced(j.profile.Plugin.RootVariable)
}

// takeServer takes the adapter's entry for a server, and writes the server's script if the entry names that.
func (j *job) takeServer(entry sdk.Entry) {
	server := j.Servers[slices.IndexFunc(j.Servers, func(s sdk.Server) bool { return s.ID() == entry.Items[0] })]
	started := j.processes[server.ID()]
	value := []byte(j.withPaths(string(entry.Value), entry.Items))
	if bytes.Contains(value, []byte("/"+started.script())) {
		j.writeScript(started, server.Secrets)
		if j.serversNeedFolder {
			value = append(bytes.TrimSuffix(value, []byte("}")), `,"cwd":"."}`...)
			j.loseProjectFolder(server.Item, started)
		}
	}
	j.servers = append(j.servers, profile.Field{Key: servers.Name(server), Value: json.RawMessage(value)})
}

func (j *job) loseProjectFolder(item sdk.Item, started *process) {
	startsInKit := len(started.Dir) > 0 && (started.Dir[0].Env == "KIT_ROOT" || started.Dir[0].Env == "KIT_DATA")
	if !startsInKit {
		j.report.Lose(item, "starting in the project's folder",
			"a server finds the plugin's files only if the client starts it in the plugin's folder")
	}
}
