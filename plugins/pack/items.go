package pack

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/agents"
	"github.com/kit/kit/plugins/sdk"
)

// movedProfile returns the client's profile with the plugin's folders, and without what a plugin cannot have.
func (c client) movedProfile(plugin string) *profile.Profile {
	p := *clients.Named(c.adapterName)
	p.Skills, p.Commands, p.Agents = new(*p.Skills), new(*p.Commands), new(*p.Agents)
	p.Agents.Dir = c.own("agents")
	p.Commands.Dir = c.own("commands")
	if p.Commands.Form == profile.Skill {
		p.Commands.Dir = c.own("skills")
	}
	if c.hasRules {
		p.Rules = new(*p.Rules)
		p.Rules.Dir = c.own("rules")
	} else {
		p.Rules = nil
	}
	p.Permissions = nil
	if c.usage != "" {
		p.Usage = strings.Replace(c.usage, "PLUGIN", plugin, 1)
		p.Skills.Usage, p.Commands.Reserved = p.Usage, nil
	}
	return &p
}

func (j *job) layout() *sdk.Layout {
	at := func(place sdk.Place) sdk.Placement {
		place.Writes = true
		return sdk.Placement{Places: []sdk.Place{place}}
	}
	b := j.profile.Skills
	ignoresManual := !slices.Contains(b.Supports, profile.Manual)
	rules := sdk.Place{Path: j.own("rules")}
	if !j.hasRules {
		rules = sdk.Place{Path: j.own("rules.md"), Blocks: true, Pointers: true}
	}
	return &sdk.Layout{
		Skills:   at(sdk.Place{Path: j.own("skills"), Metadata: b.Metadata, IgnoresManual: ignoresManual}),
		Commands: at(sdk.Place{Path: j.profile.Commands.Dir, Metadata: b.Metadata}),
		Rules:    at(rules),
		Servers:  at(sdk.Place{Path: j.own("mcp.json")}),
	}
}

// project has the client's adapter write all but the hooks, and takes that into the plugin.
func (j *job) project() error {
	req := &sdk.Request{Scope: sdk.ScopeProject, Layout: j.layout(), Bundle: j.Bundle}
	req.Hooks, req.Permissions, req.Agents, req.Servers = nil, nil, j.fitAgents(), j.fitServers()
	req.Rules = slices.Clone(req.Rules)
	for i := range req.Rules {
		// A model may not be allowed to open a plugin's files, so it gets each rule's text.
		req.Rules[i].File = ""
	}
	if j.isExtension {
		j.fitCommands(req)
	}
	// These steps are about a project's settings, and about names that the plugin's own keeps apart.
	j.adapter.Finish = nil
	if j.usage != "" {
		j.adapter.Start = nil
	}
	// With hooks in its profile, the adapter would count on kit's own to bring the rules for some paths.
	withoutHooks := *j.adapter
	withoutHooks.Profile = new(*j.profile)
	withoutHooks.Profile.Hooks = nil
	out := sdk.NewOutput()
	if err := withoutHooks.Project(req, out); err != nil {
		return err
	}
	result, err := out.Result()
	if err != nil {
		return err
	}
	for _, loss := range result.Losses {
		// A command that the client renames gets the name of the place that it comes from.
		why := strings.Replace(loss.Why, "/workspace.NAME or /user.NAME", "/"+j.name+":NAME", 1)
		j.lose([]string{loss.Item}, loss.What, why)
	}
	j.takeFiles(result)
	for _, block := range result.Blocks {
		j.rules += j.withPaths(block.Text, block.Items)
	}
	for _, entry := range result.Entries {
		if entry.Path != j.own("mcp.json") {
			return fmt.Errorf("the adapter wants a setting in %s, which a plugin cannot have", entry.Path)
		}
		j.takeServer(entry)
	}
	return nil
}

// lose reports a loss of the items with these ids.
func (j *job) lose(ids []string, what, why string) {
	for _, id := range ids {
		kind, name, _ := strings.Cut(path.Base(id), ".")
		j.report.Lose(sdk.Item{Kit: j.kit.ID, Kind: sdk.Kind(kind), Name: name}, what, why)
	}
}

// takeFiles keeps a skill that only a person starts in the client's own folder. All clients share any other skill.
func (j *job) takeFiles(result *sdk.Result) {
	var shared []string
	for _, copied := range result.Copies {
		skill := j.Skills[slices.IndexFunc(j.Skills, func(s sdk.Skill) bool { return s.Folder == copied.Source })]
		folder := copied.Path
		if !skill.Manual {
			folder = path.Join(sharedSkills, skill.Name)
			shared = append(shared, skill.ID())
		}
		j.writeSkill(folder, j.SkillFiles[skill.Folder])
	}
	for _, f := range result.Files {
		switch {
		case len(f.Items) == 1 && slices.Contains(shared, f.Items[0]):
			// This only says how the client's menu shows the skill.
		case path.Base(f.Path) == skillFile:
			j.writeSkill(path.Dir(f.Path), []sdk.File{{Path: skillFile, Data: f.Data}})
		default:
			j.write(f.Path, j.withPaths(string(f.Data), f.Items))
		}
	}
}

// fitAgents returns the agents that the client takes from a plugin with all their limits.
func (j *job) fitAgents() (fitted []sdk.Agent) {
	const why = "the client ignores that key in a plugin's agent"
	startable, withheld := agents.WithoutManual(j.adapterName, j.Agents)
	for _, loss := range withheld {
		j.lose([]string{loss.Item}, loss.What, loss.Why)
	}
	for _, agent := range startable {
		var settings map[string]json.RawMessage
		_ = json.Unmarshal([]byte(agent.Settings[j.adapterName]), &settings) // Most agents have none.
		has := func(key string) bool { return settings[key] != nil && string(settings[key]) != "null" }
		limit := slices.IndexFunc(j.ignoredLimits, has)
		switch {
		case !j.hasAgents:
			j.report.Lose(agent.Item, sdk.WholeItem, "the client takes no agents from a plugin")
		case limit >= 0:
			j.report.Lose(agent.Item, sdk.WholeItem,
				"the key "+strconv.Quote(j.ignoredLimits[limit])+" may limit it, and "+why)
		default:
			fitted = append(fitted, agent)
			for _, key := range j.ignoredKeys {
				if has(key) {
					j.report.Lose(agent.Item, "the key "+strconv.Quote(key), why)
				}
			}
		}
	}
	return fitted
}
