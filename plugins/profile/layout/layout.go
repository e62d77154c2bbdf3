// Package layout decides where items go. Clients read each other's folders, so the answer depends on the profiles
// of all active adapters, and on the files that the user has. kit solves it once, and tells each adapter its part.
package layout

import (
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
)

// Clients are the active clients of one scope.
type Clients struct {
	scope sdk.Scope
	moved []string
	// all has each profile as it holds in the scope, in the order of priority.
	all []*profile.Profile
	// writes lists, in user scope, what each of them may write to.
	writes map[*profile.Profile][]string
	// sharing holds how each of them gets the project's instructions. See [Clients.Share].
	sharing map[*profile.Profile][]sdk.Sharing
	// rootSource is the file at the root that is shared, or "".
	rootSource string
	// held lists the items that lie in some place already. See [Clients.Hold].
	held []Held
	// isCommitted is set for the personal layer. See [Clients.KeepOutOf].
	isCommitted func(path string) bool
}

// Of returns the clients with these profiles. moved names the roots that a variable has moved.
func Of(scope sdk.Scope, moved []string, profiles ...*profile.Profile) *Clients {
	c := &Clients{scope: scope, moved: moved, writes: map[*profile.Profile][]string{}}
	for _, p := range slices.SortedFunc(slices.Values(profiles), profile.ByPriority) {
		scoped := p.In(scope)
		c.all = append(c.all, scoped)
		if scope == sdk.ScopeUser {
			c.writes[scoped] = p.Writes(scope)
		}
	}
	return c
}

// locate returns a path of a client's profile as adapters write it, or "" if no active adapter knows where it is.
func (c *Clients) locate(client *profile.Profile, name string) string {
	if c.scope != sdk.ScopeUser || client.Owns(name) || slices.Contains(c.writes[client], name) {
		return client.RootPath(name)
	}
	for _, other := range c.all {
		rooted := other.RootPath(name)
		root, _, _ := strings.Cut(rooted, "/")
		// The client looks in the usual place, wherever a variable has taken the other.
		if slices.Contains(c.writes[other], name) && !slices.Contains(c.moved, root) {
			return rooted
		}
	}
	return client.RootPath(name)
}

// Queries lists the files that the layout depends on.
func (c *Clients) Queries() []sdk.FactQuery {
	var queries []sdk.FactQuery
	for _, client := range c.all {
		ask := func(withText bool, names ...string) {
			for _, name := range names {
				query := sdk.FactQuery{Scope: c.scope, Path: c.locate(client, name), Text: withText}
				if query.Path != "" && !slices.Contains(queries, query) {
					queries = append(queries, query)
				}
			}
		}
		const text, noText = true, false
		if b := client.Instructions; b != nil {
			ask(text, slices.Concat(b.All(), b.IfNamed)...)
			if c.isCommitted != nil && b.Personal != "" {
				ask(text, b.Personal)
			}
			for _, setting := range []*profile.Config{b.List, b.FallbackList} {
				if setting != nil {
					ask(text, setting.File)
				}
			}
		}
		// Many users link one client's skills to another's.
		if client.Skills != nil {
			ask(noText, client.Skills.All()...)
		}
		if client.Commands != nil {
			ask(noText, client.Commands.Dir)
		}
		if client.MCP != nil {
			ask(noText, client.MCP.ReadsFirst...)
		}
	}
	// A query for the text answers for the other too.
	return slices.DeleteFunc(slices.Clone(queries), func(query sdk.FactQuery) bool {
		return !query.Text && slices.Contains(queries, sdk.FactQuery{Scope: c.scope, Path: query.Path, Text: true})
	})
}

// Solution is the layout for all active clients.
type Solution struct {
	// For holds each adapter's part, by its name.
	For map[string]*sdk.Layout
	// WithoutSharedSkills means that no skills go to .agents/skills, though some client would get them there
	// if it were alone. Tools for which no adapter is active then miss them.
	WithoutSharedSkills bool
	// Notes tells of the project's texts that only a person can settle.
	Notes []string
}

// Solve works out the layout, given the answers to [Clients.Queries] by path.
func (c *Clients) Solve(facts map[string]sdk.Fact) *Solution {
	skills, commands := c.skills(facts).solve(), c.commands(facts).solve()
	rules, servers := c.rules(facts).solve(), c.servers(facts).solve()
	solution := &Solution{For: map[string]*sdk.Layout{}, WithoutSharedSkills: skills.passesOverShared()}
	for i, client := range c.all {
		solution.For[client.Name] = &sdk.Layout{
			Skills:   skills.placement(i, c.describeSkills),
			Commands: commands.placement(i, describeCommands),
			Rules:    rules.placement(i, describeRules),
			Servers:  servers.placement(i, describeServers),

			Instructions: c.sharing[client],
		}
	}
	c.keepManualSkillsTogether(solution)
	c.addGroups(solution, facts)
	solution.Notes = c.notes(facts)
	return solution
}
