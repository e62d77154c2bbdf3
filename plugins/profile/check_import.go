package profile

import "strings"

func (d *decoder) checkImport(p *Profile) {
	b := p.Import
	if b == nil {
		return
	}
	d.itemPlaces("import.commands", b.Commands)
	d.itemPlaces("import.agents", b.Agents)
	d.itemPlaces("import.rules", b.Rules)
	d.projectPaths("import.skills", b.Skills...)
	d.projectPaths("import.servers", b.Servers...)
	d.projectPaths("import.hooks", b.Hooks...)
	d.checkTools("import.tools", b.Tools)
	for _, key := range b.AgentKeys {
		d.key("import.agent_keys", key)
	}
	d.variables("import.project_variables", b.ProjectVariables...)
}

func (d *decoder) itemPlaces(name string, places []string) {
	for _, place := range places {
		path, suffix := SplitPlace(place)
		d.projectPaths(name, path)
		isSuffix := strings.HasPrefix(suffix, ".") && isPlainKey(suffix)
		if path == "" || path != place && !isSuffix {
			d.fail(name, `Write a folder, a file, or a pattern such as ".acme/prompts/*.prompt.md".`,
				"%s cannot be %q", name, place)
		}
	}
}

func (d *decoder) variables(name string, variables ...string) {
	for _, variable := range variables {
		if !hasOnly(variable, "_") {
			d.fail(name, "Give only its name, without $ or braces.", "%q cannot name a variable", variable)
		}
	}
}

func (d *decoder) checkPlugin(p *Profile) {
	b := p.Plugin
	if b == nil {
		return
	}
	d.required("plugin.manifest", b.Manifest != "", `".acme-plugin/plugin.json"`)
	d.projectPaths("plugin.manifest", b.Manifest)
	d.projectPaths("plugin.marketplace", b.Marketplace)
	d.variables("plugin.root_variable", b.RootVariable)
	d.variables("plugin.data_variable", b.DataVariable)
	oneOf(d, "plugin.ignores", b.Ignores, "command", "agent", "rule")
	d.key("plugin.namespace", b.Namespace)
	d.projectPaths("plugin.components", b.Components...)
	d.userPaths(p, "plugin.extensions", b.Extensions)
}
