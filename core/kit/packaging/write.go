package packaging

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/hcldoc"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk"
)

// attribute is a name and an HCL expression. Text from the source enters one only through quote or escape.
type attribute struct{ name, expression string }

// escape spells text for the inside of an HCL string, so that nothing in it is syntax.
func escape(text string) string {
	quoted := quote(text)
	return quoted[1 : len(quoted)-1]
}

func quote(text string) string { return hcldoc.Quote(text) }

func quoteList(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// quoteLongList gives each text a line of its own if they do not fit in one.
func quoteLongList(texts []string) string {
	const room = 100
	if line := quoteList(texts); len(line) <= room {
		return line
	}
	var lines strings.Builder
	for _, text := range texts {
		lines.WriteString("    " + quote(text) + ",\n")
	}
	return "[\n" + lines.String() + "  ]"
}

// escapeBrackets makes a glob take brackets and braces for text.
func escapeBrackets(text string) string {
	return strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(text)
}

// block prints a block. An attribute without a name is a block within it, and one with an empty string is left out.
func block(header string, attributes ...attribute) string {
	var body strings.Builder
	for _, a := range attributes {
		if a.name == "" {
			body.WriteString(a.expression)
		} else if a.expression != `""` {
			fmt.Fprintf(&body, "  %s = %s\n", a.name, a.expression)
		}
	}
	if body.Len() == 0 {
		return header + " {}\n"
	}
	return header + " {\n" + body.String() + "}\n"
}

func (p *process) block() string {
	settings := attribute{"settings", objectOf(p.settings)}
	return block(blockHeader(p.kind, p.name), append(slices.Clip(p.attributes), settings)...)
}

// blockHeader returns the start of an item's block: `skill "review"`.
func blockHeader(kind sdk.Kind, name string) string {
	return manifest.KindOf(kind).Block + " " + quote(name)
}

// manifest prints the kit.hcl, given where each item is.
func (r *reader) manifest(place func(*item) string, verbatim []string) []byte {
	about := []attribute{{"name", quote(r.title)}, {"version", quote(r.version)}, {"description", quote(r.description)}}
	if verbatim != nil {
		about = append(about, attribute{"verbatim", quoteList(verbatim)})
	}
	if r.discovers {
		about = append(about, attribute{"discover", "true"})
	}
	sections := []string{block("kit "+quote(r.id), about...)}
	for _, name := range slices.Sorted(maps.Keys(r.variables)) {
		v := r.variables[name]
		// The default is a line of its own, since an attribute would be left out if it were empty.
		fallback := attribute{expression: "  default = " + quote(v.fallback) + "\n"}
		description := attribute{"description", quote(v.description)}
		sections = append(sections, block("variable "+quote(name), description, fallback))
	}
	var items strings.Builder
	for _, it := range r.items {
		if r.discovers && place(it) == manifest.DefaultPath(it.kind, it.name) {
			continue
		}
		items.WriteString(blockHeader(it.kind, it.name) + " {")
		if place := place(it); place != manifest.DefaultPath(it.kind, it.name) {
			fmt.Fprintf(&items, " path = %s ", quote(place))
		}
		items.WriteString("}\n")
	}
	if items.Len() > 0 {
		sections = append(sections, items.String())
	}
	for _, p := range r.processes {
		sections = append(sections, p.block())
	}
	return []byte(strings.Join(slices.Concat(sections, r.blocks, r.comments), "\n"))
}

func (r *reader) overlay() *tree.Tree {
	files := []*tree.File{tree.NewFile(manifest.FileName, r.manifest((*item).place, []string{"**"}), false)}
	respelled := map[string]bool{}
	for _, it := range r.items {
		respelled[it.file] = it.isFolder() && path.Base(it.file) != skillFile
		if it.converted != nil || respelled[it.file] {
			files = append(files, it.at(it.place(), r.source.File(it.file)))
		}
	}
	kept := r.source.Without(func(f *tree.File) bool { return isPackaging(f) || respelled[f.Path] })
	return kept.With(append(files, r.flowFiles...)...)
}

// isPackaging picks the files that no item may see. Another tool's HCL would pass for part of the manifest.
func isPackaging(f *tree.File) bool {
	return f.Path == EntryFile || manifest.IsFile(f.Path) || IsPluginManifest(f.Path)
}

// IsManifest reports whether a file of a source only declares what the source has, for kit or for a client.
func IsManifest(name string) bool {
	return name == EntryFile || name == OriginalsFile || manifest.IsFile(name) || IsPluginManifest(name) ||
		slices.Contains(clientManifests(), name) || path.Base(name) == "marketplace.json"
}

// IsPluginManifest reports whether a file in a skill makes Claude Code load that skill as a plugin, on any file system.
func IsPluginManifest(name string) bool {
	return strings.EqualFold(path.Ext(name), ".json") &&
		strings.EqualFold(path.Base(path.Dir(name)), path.Dir(referenceManifest()))
}

// objectOf prints an object, given the HCL for each of its keys.
// An empty one is an empty string, which [block] leaves out.
func objectOf(expressions map[string]string) string {
	if len(expressions) == 0 {
		return `""`
	}
	var members strings.Builder
	for _, key := range slices.Sorted(maps.Keys(expressions)) {
		fmt.Fprintf(&members, "    %s = %s\n", quote(key), strings.ReplaceAll(expressions[key], "\n", "\n  "))
	}
	return "{\n" + members.String() + "  }"
}
