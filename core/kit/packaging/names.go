package packaging

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/sdk"
)

// This file gives a text the names that the plugin's items, servers and folders have in a kit.

// respeller returns the function that does so. All items and servers must have their names.
func (r *reader) respeller() func(string) string {
	var pairs []string
	if r.prefix != "" {
		reference, extensions := clients.Reference().Plugin, extensionClient().Plugin
		for _, variable := range rootVariables() {
			pairs = append(pairs, braced(variable), rootVariable)
		}
		for _, variable := range dataVariables() {
			pairs = append(pairs, braced(variable), dataVariable)
		}
		pairs = append(pairs, "$"+reference.RootVariable, rootVariable, "$"+reference.DataVariable, dataVariable)
		// Some texts name the folder in which their client would have installed the extension.
		for _, home := range []string{"~", "$HOME", "${HOME}"} {
			folder := home + strings.TrimPrefix(extensions.Extensions, "~") + "/" + r.prefix
			for _, end := range "/}\"'` \n" {
				pairs = append(pairs, folder+string(end), rootVariable+string(end))
			}
		}
	}
	folders, references, servers := strings.NewReplacer(pairs...), r.references(), r.serverNames()
	return func(text string) string {
		if pairs != nil && strings.ContainsAny(text, "$~") {
			text = folders.Replace(text)
		}
		for _, renamed := range servers {
			text = RenameServer(text, renamed[0], renamed[1])
		}
		return r.renames.InText(RewriteReferences(text, references))
	}
}

// serverNames pairs each name that a server has in the names of its tools with the one that it has here.
func (r *reader) serverNames() (pairs [][2]string) {
	for _, p := range r.processes {
		if p.kind != sdk.KindServer || len(r.namesakes[p.written]) > 1 {
			continue
		}
		// Clients put an underscore for each unusual character.
		asTool := func(name string) string {
			return strings.Map(func(c rune) rune {
				if header.Unusual(c) {
					return '_'
				}
				return c
			}, name)
		}
		if r.prefix != "" {
			tool := fmt.Sprintf(clients.Reference().Plugin.ServerTool, asTool(r.prefix), asTool(p.written), "")
			pairs = append(pairs, [2]string{strings.TrimSuffix(strings.TrimPrefix(tool, "mcp__"), "__"), p.name})
		}
		if p.written != p.name {
			pairs = append(pairs, [2]string{asTool(p.written), p.name})
		}
	}
	return pairs
}

// RenameServer replaces a server's name wherever a text names one of its tools, or all of them.
func RenameServer(text, old, name string) string {
	if !strings.Contains(text, "mcp__"+old) {
		return text
	}
	pieces := strings.Split(text, "mcp__"+old)
	var out strings.Builder
	out.WriteString(pieces[0])
	for _, after := range pieces[1:] {
		if after == "" || strings.HasPrefix(after, "__") || header.Unusual(rune(after[0])) {
			out.WriteString("mcp__" + name + after)
		} else {
			out.WriteString("mcp__" + old + after)
		}
	}
	return out.String()
}

// nameFor returns the name that an item is to have. Clients take only ASCII, so one in another script gets the
// name in its frontmatter, or else a short digest, which tells it from the others and never changes.
func nameFor(it *item) string {
	isASCII := func(text string) bool {
		return !strings.ContainsFunc(text, func(c rune) bool { return c >= utf8.RuneSelf && unicode.IsLetter(c) })
	}
	withoutAccents := strings.Map(func(c rune) rune {
		if unicode.Is(unicode.Mn, c) {
			return -1
		}
		return c
	}, norm.NFKD.String(it.written))
	own := it.doc.String("name")
	switch {
	case isASCII(withoutAccents):
		return cmp.Or(manifest.Slug(withoutAccents), string(it.kind))
	case own != "" && manifest.Slug(own) == own:
		return own
	}
	const digits = 6
	start := cmp.Or(manifest.Slug(withoutAccents), string(it.kind))
	start = start[:min(len(start), manifest.MaxName-digits-1)]
	return manifest.Slug(start + "-" + digest.Exact([]byte(norm.NFC.String(it.written)))[:digits])
}

// references maps the names by which texts call items in their own tool to the names that the items get.
func (r *reader) references() map[string]string {
	names := map[string]string{}
	for _, it := range slices.Backward(r.items) {
		if it.kind == sdk.KindRule {
			continue
		}
		for _, written := range append(slices.Clone(it.aliases), it.written) {
			own := strings.ReplaceAll(written, "/", ":")
			if own != written {
				names[own] = it.name
			}
			if r.prefix != "" && own != "" {
				names[r.prefix+":"+own] = it.name
			}
		}
	}
	return names
}

// findRenames lists the items that their own tool knows by a name which no item has here, and notes each.
func (r *reader) findRenames() Renames {
	isTaken := map[string]bool{"": true}
	for _, it := range r.items {
		isTaken[it.name] = true
	}
	var all []Rename
	for _, it := range r.items {
		known := []string{it.written}
		if it.kind == sdk.KindAgent {
			known = append(known, it.doc.String("name"))
		}
		before := len(all)
		for _, old := range slices.Compact(known) {
			if !isTaken[old] && it.kind != sdk.KindRule && it.place() != "." && !strings.Contains(old, "/") {
				all = append(all, Rename{Kind: it.kind, Old: old, Name: it.name, InCode: it.kind == sdk.KindAgent})
			}
		}
		// Any other change of a name has been noted.
		if len(all) > before && it.name == manifest.Slug(it.written) {
			it.notef("this %s has another name than in its own client. Texts follow that, and scripts do not", it.kind)
		}
	}
	return NewRenames(all)
}

// RewriteReferences turns "plugin:item" into the item's name, by which every client knows it.
func RewriteReferences(body string, names map[string]string) string {
	if len(names) == 0 {
		return body
	}
	inName := func(c byte) bool {
		isLetter := c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
		return isLetter || c >= '0' && c <= '9' || c == ':' || c == '-' || c == '_'
	}
	var out strings.Builder
	done := 0
	for end := 0; ; {
		colon := strings.IndexByte(body[end:], ':')
		if colon < 0 {
			break
		}
		start := end + colon
		for end = start; end < len(body) && inName(body[end]); {
			end++
		}
		for start > 0 && inName(body[start-1]) {
			start--
		}
		word := strings.TrimRight(body[start:end], ":-_")
		// After "npm run" or "pnpm run", the word names a script of a package, and not an item.
		if name, ok := names[word]; ok && !strings.HasSuffix(body[:start], "m run ") {
			out.WriteString(body[done:start] + name)
			done = start + len(word)
		}
	}
	if done == 0 {
		return body
	}
	return out.String() + body[done:]
}
