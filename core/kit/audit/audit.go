// Package audit finds the places in a kit that deserve a look before anyone installs it. It goes by patterns,
// and would rather miss a place than raise a false alarm, so it proves nothing about a kit in which it finds none.
package audit

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/mention"
)

// Kind is what a finding is about.
type Kind string

// The kinds, from the one that matters most.
const (
	HiddenText Kind = "hidden_text"
	Secret     Kind = "secret"
	Download   Kind = "download"
	DeadLink   Kind = "dead_link"
)

// Finding is one place that deserves a look.
type Finding struct {
	Kind    Kind   `json:"kind"`
	Summary string `json:"summary"`
	diag.Position
}

// Result is what an audit has found.
type Result struct {
	Findings []Finding
	// Secrets has the values that must not be printed. See [Mask].
	Secrets []string
}

// Kit looks at the files of a kit's chosen items, and at its scripts and settings.
func Kit(c *kit.Content) Result {
	results, _ := parallel.Map(c.Source.Files, func(f *tree.File) (Result, error) { return inFile(c, f), nil })
	var all Result
	for _, r := range append(results, inProcesses(c)) {
		all.Findings = append(all.Findings, r.Findings...)
		all.Secrets = append(all.Secrets, r.Secrets...)
	}
	slices.SortStableFunc(all.Findings, func(a, b Finding) int {
		return cmp.Or(rank(a.Kind)-rank(b.Kind), cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	all.Findings = slices.CompactFunc(all.Findings, func(a, b Finding) bool {
		return a.Summary == b.Summary && a.String() == b.String()
	})
	for i := range all.Findings {
		all.Findings[i].Snippet = Mask(all.Findings[i].Snippet, all.Secrets...)
	}
	return all
}

func inFile(c *kit.Content, f *tree.File) (r Result) {
	item, isUsed := role(c, f)
	if !isUsed {
		return r
	}
	file := textOf(c, f)
	r = secretsIn(file)
	r.Findings = append(r.Findings, downloadsIn(file, mention.IsCode(f))...)
	isMarkdown := strings.HasSuffix(c.RenderedPath(f.Path), ".md") || path.Ext(f.Path) == ".mdc"
	if item != nil && isMarkdown && !isModel(strings.TrimPrefix(f.Path, item.Path)) {
		r.Findings = append(r.Findings, deadLinksIn(c, item, f.Path, file)...)
		r.Findings = append(r.Findings, deadPathsIn(c, f.Path, file, true)...)
	} else if item == nil && (path.Ext(f.Path) == ".json" && !isModel(f.Path) || manifest.IsFile(f.Path)) {
		r.Findings = append(r.Findings, deadPathsIn(c, f.Path, file, false)...)
	}
	return r
}

// role returns the chosen item that a file belongs to, if any, and whether a model or a process may use the file.
func role(c *kit.Content, f *tree.File) (item *kit.Item, isUsed bool) {
	for _, item := range c.Items {
		if paths.Within(f.Path, item.Path) || item.Main != nil && item.Main.Source() == f.Path {
			name := strings.TrimPrefix(f.Path, item.Path+"/")
			isAside := mention.IsTest(name) || mention.IsForDevelopers(name) || mention.IsAboutRepository(name)
			return item, !isAside || item.Main != nil && item.Main.Source() == f.Path
		}
	}
	isUnchosen := slices.ContainsFunc(c.Kit.Items, func(item manifest.Item) bool {
		return paths.Within(f.Path, item.Path)
	})
	isSettings := path.Ext(f.Path) == ".json" && strings.Count(f.Path, "/") < 2
	isProse := path.Ext(f.Path) == ".md" || path.Ext(f.Path) == ".mdx"
	isForPeople := isProse || mention.IsForDevelopers(f.Path) && !isSettings
	return nil, !isUnchosen && !isForPeople && !mention.IsTest(f.Path) && !strings.Contains(f.Path, "node_modules/")
}

// Scripts lists the kit's files that can be run, without its tests and installed packages.
func Scripts(c *kit.Content) []string {
	scripts := []string{}
	for _, f := range c.Source.Files {
		if !mention.IsCode(f) {
			continue
		}
		if _, isUsed := role(c, f); isUsed {
			scripts = append(scripts, f.Path)
		}
	}
	return scripts
}

// text is one file's content, under the name by which the user knows the file.
type text struct{ name, content string }

func textOf(c *kit.Content, f *tree.File) text {
	content := strings.ReplaceAll(strings.ReplaceAll(mention.Text(f), "\r\n", "\n"), "\r", "\n")
	return text{name: c.Source.Show(f.Path), content: content}
}

// finding places a finding at an offset.
func (t text) finding(kind Kind, offset int, summary, snippet string) Finding {
	line := 1 + strings.Count(t.content[:offset], "\n")
	return Finding{Kind: kind, Summary: summary, Position: diag.Position{File: t.name, Line: line, Snippet: snippet}}
}
