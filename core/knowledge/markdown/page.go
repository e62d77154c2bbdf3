// Package markdown has the two stores that are Markdown files: a vault with
// wikilinks, and a repository's decision records, glossary and learnings.
package markdown

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"
	"sync/atomic"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/core/kit/datafile"
	"github.com/kit/kit/core/knowledge"
)

// page is what the graph needs of a file. Its text is not kept.
type page struct {
	path string
	// fields has the frontmatter's plain values, and aliases the page's other names.
	fields   map[string]string
	aliases  []string
	headings []datafile.Heading
	links    []link
	faults   diag.List
	// matches counts what has looked like a link, escaped or not.
	matches int
}

func readPages(ctx context.Context, folder *paths.Resolver, names []string) ([]*page, error) {
	// All the pages' links are kept, so their sum has a limit too, which grows with the store.
	const linksOfStore, linksPerPage = 3 * limit.Links, 100
	var links atomic.Int64
	return parallel.Map(names, func(name string) (*page, error) {
		p := &page{path: name, fields: map[string]string{}}
		file, err := datafile.Read(folder, name)
		p.faults = diag.From(err)
		if err == nil {
			p.read(file)
		}
		if links.Add(int64(len(p.links))) > int64(linksOfStore+linksPerPage*len(names)) {
			return nil, diag.Errorf("too many links: the limit for a store is %d, and %d more for each page",
				linksOfStore, linksPerPage).WithFix("Move the pages with the most links out of it.")
		}
		return p, ctx.Err()
	})
}

func (p *page) read(file *datafile.File) {
	for _, field := range file.Doc.Children {
		if relation, ok := knowledge.RelationOf(field.Key); ok {
			p.addStated(relation, field)
			continue
		}
		for _, value := range leaves(field) {
			text := fmt.Sprint(value.Value)
			p.addLinks(text, value.Line)
			if field.Key == "aliases" {
				p.aliases = append(p.aliases, text)
			} else if value == field {
				p.fields[field.Key] = strings.TrimSpace(text)
			}
		}
	}
	for _, h := range file.Headings {
		p.headings = append(p.headings, datafile.Heading{Title: strings.Clone(h.Title), Level: h.Level, Line: h.Line})
	}
	for line := range file.Prose() {
		p.addLinks(line.Text, line.Number)
	}
	if max(p.matches, len(p.links)) > limit.Links {
		p.links = nil
		p.faults.Add(diag.Errorf("too many links: the limit for a page is %d", limit.Links).In(p.path).
			WithFix("Split it."))
	}
}

// leaves lists the plain values under a node. To YAML, a wikilink without quotes is a list in a list.
func leaves(node *datafile.Node) (list []*datafile.Node) {
	if _, isList := node.Value.([]any); !isList && !node.IsObject() && node.Value != nil {
		return []*datafile.Node{node}
	}
	for _, child := range node.Children {
		list = append(list, leaves(child)...)
	}
	return list
}

// addStated adds the links under a key that names a relation.
func (p *page) addStated(relation knowledge.Relation, node *datafile.Node) {
	kind := ""
	if ref := node.Child("ref"); ref != nil {
		kind, _ = node.Value.(map[string]any)["kind"].(string)
		node = ref
	}
	if _, isList := node.Value.([]any); isList {
		for _, child := range node.Children {
			p.addStated(relation, child)
		}
		return
	}
	if node.Value == nil || node.IsObject() {
		return
	}
	text, before := strings.TrimSpace(fmt.Sprint(node.Value)), len(p.links)
	p.addLinks(text, node.Line)
	if len(p.links) == before && text != "" {
		p.links = append(p.links, link{target: text, line: node.Line})
	}
	for i := before; i < len(p.links); i++ {
		p.links[i].Relation, p.links[i].kind = relation, kind
	}
}

func (p *page) addLinks(text string, line int) {
	if !strings.Contains(text, "]") || p.matches > limit.Links {
		return
	}
	text = content.WithoutCode(text)
	matches := linkPattern().FindAllStringSubmatchIndex(text, limit.Links+1)
	p.matches += len(matches)
	for _, at := range matches {
		for group := 1; group < len(at)/2; group++ {
			start, end := at[2*group], at[2*group+1]
			if start >= 0 && !strings.HasSuffix(text[:at[0]], `\`) {
				// The first group is a wikilink, and the others are forms of a Markdown link.
				p.links = append(p.links, link{
					Relation: knowledge.Mention(), target: strings.Clone(text[start:end]), line: line, url: group > 1,
				})
			}
		}
	}
}

// title is the first of the given fields that is set, else the top heading, else the file's name.
func (p *page) title(fields ...string) (title string) {
	for _, name := range fields {
		title = cmp.Or(title, p.fields[name])
	}
	if len(p.headings) > 0 && p.headings[0].Level == 1 {
		title = cmp.Or(title, p.headings[0].Title)
	}
	return cmp.Or(title, strings.TrimSuffix(path.Base(p.path), path.Ext(p.path)))
}
