package pack

import (
	"cmp"

	"github.com/kit/kit/plugins/profile"
)

// manifest has the keys of all clients' manifests.
type manifest struct {
	Name        string `json:"name"`
	Version     string `json:"version,omitempty"`
	Description string `json:"description,omitempty"`
	credits

	// An empty list keeps the client from looking in the usual folder, which is the extension's.
	Skills   []string `json:"skills,omitzero"`
	Commands []string `json:"commands,omitzero"`
	Agents   []string `json:"agents,omitzero"`
	Rules    []string `json:"rules,omitzero"`
	Hooks    string   `json:"hooks,omitempty"`
	// Servers is a path, or the entries themselves.
	Servers any    `json:"mcpServers,omitempty"`
	Context string `json:"contextFileName,omitempty"`
}

type marketplace struct {
	Name     string   `json:"name"`
	Owner    author   `json:"owner"`
	Metadata metadata `json:"metadata"`
	Plugins  []listed `json:"plugins"`
}

type metadata struct {
	Description string `json:"description"`
}

type listed struct {
	Name        string `json:"name"`
	Source      string `json:"source"`
	Description string `json:"description,omitempty"`
}

func (j *job) writeManifest() {
	m := manifest{Name: j.name, Version: j.kit.Version, Description: j.kit.Description}
	if j.isExtension {
		j.completeExtension(&m)
	} else {
		j.completePlugin(&m)
	}
	j.writeJSON(j.profile.Plugin.Manifest, m)
	if j.hasMarketplace {
		j.writeJSON(j.profile.Plugin.Marketplace, marketplace{
			Name: j.name, Owner: j.author(), Metadata: metadata{cmp.Or(j.kit.Description, j.kit.Name, j.name)},
			Plugins: []listed{{Name: j.name, Source: "./", Description: j.kit.Description}},
		})
	}
}

// author has the kit's name if nothing says who wrote the kit.
func (p *plugin) author() author {
	return author{Name: cmp.Or(p.credits.Author.Name, p.kit.Name, p.name), Email: p.credits.Author.Email}
}

func (j *job) completeExtension(m *manifest) {
	m.Version = cmp.Or(m.Version, "0.0.0")
	if j.servers != nil {
		m.Servers = j.servers
	}
	if j.rules != "" {
		m.Context = j.own("rules.md")
		j.write(m.Context, j.rules)
	}
}

func (j *job) completePlugin(m *manifest) {
	m.credits = j.credits
	m.Author = j.author()
	if !j.refusesAuthorURL {
		m.Author.URL = j.credits.Author.URL
	}
	m.Skills = j.folders(j.own("skills"))
	if !j.isReference() {
		// To the reference client, a list of skills adds to the usual folder.
		m.Skills = append(j.folders(sharedSkills), m.Skills...)
	}
	if j.profile.Commands.Form != profile.Skill {
		m.Commands = j.folders(j.profile.Commands.Dir)
	}
	if j.hasRules {
		m.Rules = j.folders(j.profile.Rules.Dir)
	}
	if j.hasAgents {
		m.Agents = j.folders(j.profile.Agents.Dir)
	}
	if j.isReference() {
		// The reference client takes no folder of agents.
		m.Agents = []string{}
		for _, file := range j.filesUnder(j.profile.Agents.Dir) {
			m.Agents = append(m.Agents, "./"+file)
		}
	}
	m.Hooks = "./" + j.hookFile()
	if j.servers != nil {
		j.writeJSON(j.own("mcp.json"), profile.Object{{Key: "mcpServers", Value: j.servers}})
		m.Servers = "./" + j.own("mcp.json")
	}
}

// folders lists a folder for a manifest, unless it has no files.
func (p *plugin) folders(folder string) []string {
	if len(p.filesUnder(folder)) == 0 {
		return []string{}
	}
	return []string{"./" + folder}
}
