// Package checkup holds the examinations that several adapters' doctors make.
package checkup

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/internal/layout"
	"github.com/kit/kit/plugins/sdk"
)

// Files returns queries for the text of files, or of the files in folders.
func Files(scope sdk.Scope, paths ...string) []sdk.FactQuery {
	queries := make([]sdk.FactQuery, len(paths))
	for i, path := range paths {
		queries[i] = sdk.FactQuery{Scope: scope, Path: path, Text: true}
	}
	return queries
}

// SkillFolders returns queries for the folders that a client takes skills from, as far as they are in its roots.
func SkillFolders(client layout.Clients, roots []sdk.Root) []sdk.FactQuery {
	var queries []sdk.FactQuery
	for _, scope := range []sdk.Scope{sdk.ScopeProject, sdk.ScopeUser} {
		for _, place := range layout.At(&sdk.Request{Scope: scope}, client).SkillFolders() {
			within := func(root sdk.Root) bool { return strings.HasPrefix(place.Path, root.Name+"/") }
			if place.Serves.Has(client) && (scope == sdk.ScopeProject || slices.ContainsFunc(roots, within)) {
				queries = append(queries, sdk.FactQuery{Scope: scope, Path: place.Path})
			}
		}
	}
	return queries
}

// Chart collects the findings about one client.
type Chart struct {
	*sdk.Exam
	Site     layout.Site
	Client   string
	Findings []sdk.Finding
}

// New returns an empty chart for the client with the given name.
func New(exam *sdk.Exam, client layout.Clients, name string) *Chart {
	return &Chart{Exam: exam, Site: layout.At(&exam.Request, client), Client: name}
}

// Block notes something that keeps output from loading. The client's name goes before the problem.
func (c *Chart) Block(fix, problem string, args ...any) {
	c.Findings = append(c.Findings, sdk.Finding{Blocking: true, Problem: c.Client + " " + fmt.Sprintf(problem, args...), Fix: fix})
}

// Warn notes something that makes the output work less well.
func (c *Chart) Warn(fix, problem string, args ...any) {
	c.Block(fix, problem, args...)
	c.Findings[len(c.Findings)-1].Blocking = false
}

// Text returns an examined file of the scope that is active.
func (c *Chart) Text(project, user string) (path, text string) {
	if c.Site.User() {
		return user, c.User[user]
	}
	return project, c.Project[project]
}

// Within reports whether the workspace is the folder or lies below it.
func (c *Chart) Within(folder string) bool {
	relative, err := filepath.Rel(folder, c.Workspace)
	return err == nil && filepath.IsLocal(relative)
}

// BelowRoot reports whether the user is in a subfolder of the project.
func (c *Chart) BelowRoot() bool {
	return !c.Site.User() && c.StartDir != "" && filepath.Clean(c.StartDir) != filepath.Clean(c.Workspace)
}

// StrictJSON notes a file with comments or trailing commas, which the client then ignores whole.
func (c *Chart) StrictJSON(project, user string) {
	path, text := c.Text(project, user)
	if text != "" && !json.Valid([]byte(strings.TrimPrefix(text, "\uFEFF"))) {
		c.Block("Remove its comments and trailing commas.", "ignores all of %s, because it is not plain JSON.", path)
	}
}

// Size notes an instruction file of the project that is longer than the client takes.
func (c *Chart) Size(path string, limit int, fix string) {
	if size := len(c.Project[path]); size > limit && !c.Site.User() {
		c.Block(fix, "takes %d bytes of instructions, and %s has %d.", limit, path, size)
	}
}

// descriptionBudget is about how many characters clients give to the list of skills.
const descriptionBudget = 8000

// SkillBudget notes a list of skills so long that the client shortens it.
func (c *Chart) SkillBudget() {
	total := 0
	for _, skill := range c.Skills {
		if !skill.Manual {
			total += len(skill.Name) + len([]rune(skill.Description))
		}
	}
	if total > descriptionBudget {
		c.Warn(`Keep the skills that you use, with "only" or "exclude" in workspace.hcl.`,
			"may shorten or drop skills' descriptions: they take %d characters, and about %d fit.", total, descriptionBudget)
	}
}

// Duplicates notes the kits' skills and commands that are in several of the folders which the client reads.
func (c *Chart) Duplicates(folders []sdk.FactQuery, effect string) {
	var items []sdk.Item
	for _, skill := range c.Skills {
		items = append(items, skill.Item)
	}
	for _, command := range c.Commands {
		items = append(items, command.Item)
	}
	var distinct []sdk.FactQuery
	for _, folder := range folders {
		if !slices.ContainsFunc(distinct, func(other sdk.FactQuery) bool { return c.Site.Same(other.Path, folder.Path) }) {
			distinct = append(distinct, folder)
		}
	}
	var sets []string
	names := map[string][]string{}
	for _, item := range items {
		var found []string
		for _, folder := range distinct {
			listed, shown := c.Project, folder.Path
			if folder.Scope == sdk.ScopeUser {
				root, rest, _ := strings.Cut(folder.Path, "/")
				listed, shown = c.User, filepath.Join(c.Roots[root], rest)
			}
			if _, ok := listed[folder.Path+"/"+item.Name+"/"]; ok {
				found = append(found, shown)
			}
		}
		if len(found) < 2 {
			continue
		}
		set := strings.Join(found, " and ")
		if names[set] == nil {
			sets = append(sets, set)
		}
		names[set] = append(names[set], item.Name)
	}
	for _, set := range sets {
		c.Warn(`Remove a copy that is your own. If both are kit's, drop the adapter or the scope that you need less.`,
			"finds %s in %s, and %s.", Some(names[set]), set, effect)
	}
}

// Some lists the first few names.
func Some(names []string) string {
	const shown = 5
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// HasStandingRules reports whether any rule is always on.
func (c *Chart) HasStandingRules() bool {
	return slices.ContainsFunc(c.Rules, func(rule sdk.Rule) bool { return len(rule.Paths) == 0 })
}

// RulesTwice notes always-on rules that no layout could keep from reaching the client twice.
func (c *Chart) RulesTwice() {
	if c.HasStandingRules() && c.Site.RulePlan().Twice.Has(c.Site.Self) {
		c.Warn("Keep the project's instructions in AGENTS.md alone, and activate again.", "gets always-on rules twice, since it also reads the file that another client needs.")
	}
}
