// Package markdown has the two stores that are Markdown files: a vault with
// wikilinks, and a repository's decision records, glossary and learnings.
package markdown

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"go.yaml.in/yaml/v4"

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

// link is a target as it is written.
type link struct {
	knowledge.Relation
	target string
	line   int
	// url means that the target is that of a Markdown link, and not a name.
	url bool
	// kind is that of an entry {kind, ref}.
	kind string
}

var linkPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		wiki        = `\[\[([^\[\]]+)\]\]`
		destination = `(?:<([^<>]+)>|((?:[^\s()]|\([^\s()]*\))+))`
		// A title ends at any parenthesis, or each one that is not closed would be read to the end of its line.
		end        = `(?:\s+["'(][^()]*[()]|\s*\))`
		definition = `^ {0,3}\[[^\[\]^]+\]:\s+(\S*[./]\S+)\s*$`
	)
	return regexp.MustCompile(wiki + `|\[[^\[\]]*\]\(\s*` + destination + end + `|` + definition)
})

func readPages(ctx context.Context, folder *paths.Resolver, names []string) ([]*page, error) {
	// All the pages' links are kept, so their sum has a limit too, which grows with the store.
	const linksOfStore, linksPerPage = 3 * limit.Links, 100
	var links atomic.Int64
	return parallel.Map(names, func(name string) (*page, error) {
		p := &page{path: name, fields: map[string]string{}}
		file, err := datafile.Read(folder, name)
		if p.faults = diag.From(err); err == nil {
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
			if p.addLinks(text, value.Line); field.Key == "aliases" {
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
	if p.addLinks(text, node.Line); len(p.links) == before && text != "" {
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
			if at[2*group] >= 0 && !strings.HasSuffix(text[:at[0]], `\`) {
				p.links = append(p.links, link{Relation: knowledge.Mention(), target: strings.Clone(text[at[2*group]:at[2*group+1]]), line: line, url: group > 1})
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

// remote reports whether a link's target is a URL with a scheme or a host.
func (l link) remote() bool {
	scheme, rest, found := strings.Cut(l.target, ":")
	return strings.HasPrefix(l.target, "//") || found && !strings.ContainsAny(scheme, "/#. ") && (l.url || strings.HasPrefix(rest, "//"))
}

// place returns the path and the fragment of a Markdown link in the given file.
func (l link) place(from string) (name, fragment string) {
	name, fragment, _ = strings.Cut(l.target, "#")
	name, _, _ = strings.Cut(name, "?")
	name, fragment = unescape(name), unescape(fragment)
	switch {
	case name == "":
		return from, fragment
	case name[0] == '/':
		return path.Clean(name[1:]), fragment
	}
	return path.Join(path.Dir(from), name), fragment
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// field is a key of a draft's frontmatter.
type field struct {
	key   string
	value any
}

// compose writes a page. The YAML library quotes the values, so any text stays text.
func compose(fields []field, body string) (string, error) {
	doc := &content.Document{Body: "\n" + strings.TrimSpace(body) + "\n", Loose: true}
	for _, f := range fields {
		var value yaml.Node
		if err := value.Encode(f.value); err != nil {
			return "", err
		}
		doc.Fields = append(doc.Fields, content.Field{Key: f.key, Value: &value})
	}
	text, err := doc.Bytes()
	return string(text), err
}

// linkFields groups a draft's links by relation. spell gives a target the store's own form.
func linkFields(links []knowledge.Link, spell func(knowledge.Link) any) (fields []field) {
	for _, relation := range knowledge.Relations() {
		var targets []any
		for _, l := range links {
			if l.Relation == relation {
				targets = append(targets, spell(l))
			}
		}
		if len(targets) == 1 && relation.Name != "evidence" {
			fields = append(fields, field{relation.Name, targets[0]})
		} else if len(targets) > 0 {
			fields = append(fields, field{relation.Name, targets})
		}
	}
	return fields
}

// unused refuses a path that is not fit for a new file.
func unused(folder *paths.Resolver, name string) error {
	if err := paths.Check(name); err != nil || strings.HasPrefix(path.Base(name), ".") {
		return diag.Errorf("the title gives no usable file name").WithFix("Choose a title with other words.")
	}
	if place, _ := folder.Resolve(name); place.Info != nil {
		return diag.Errorf("%s exists, and the draft would take its place", name).WithFix("Revise that file, or choose another title.")
	}
	return nil
}

// stem cuts a file name's stem to a length that all systems take.
func stem(text string) string { return strings.Trim(fmt.Sprintf("%.60s", text), " .-") }
