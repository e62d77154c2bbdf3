package packaging

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/markdown"
)

// convertRule reads a rule's scope as its own tool does. Cursor and Copilot load
// a rule without a scope only on demand, which is what a skill is.
func (r *reader) convertRule(it *item) error {
	doc := it.doc
	if client := cmp.Or(r.writtenFor(it), clients.Reference()); it.context || client.Name == clients.Reference().Name {
		r.resolveImports(it)
	}
	if strings.TrimSpace(doc.Body) == "" {
		return diag.Errorf("it has no text")
	}
	b := &profile.Rules{}
	if client := r.writtenFor(it); client != nil && client.Rules != nil {
		b = client.Rules
	}
	if it.home != nil && !isEstablished(it.file) && doc.Has("enabled") && !doc.Bool("enabled") {
		return diag.Errorf("it is disabled")
	}
	// Such a client matches a bare pattern in every folder.
	matchesBare := doc.Has("alwaysApply") || b.Form == profile.Lines && (it.isNative() || kindBySuffix(it.file) != "")
	always := doc.Bool("alwaysApply") || doc.String("trigger") == "always_on" ||
		b.Always.Get(b.PathsKey) == nil && hasFields(doc, b.Always)
	mode := ownMode(doc, b)
	keys := []string{"paths", "globs", "applyTo"}
	if b.PathsKey != "" && !slices.Contains(keys, b.PathsKey) {
		keys = append(keys, b.PathsKey)
	}
	var globs []string
	for _, key := range keys {
		for _, element := range doc.List(key, ",\n") {
			for _, glob := range content.Split(element, ",") {
				if !always && !doublestar.ValidatePattern(glob) {
					return diag.Errorf("%q is not a valid glob", glob).At(doc.At(key))
				}
				if matchesBare && !strings.Contains(glob, "/") && glob != "**" {
					glob = "**/" + glob
				}
				globs = append(globs, glob)
			}
		}
	}
	// To these clients a pattern for all files means that the rule is always on.
	isForAll := slices.Contains(globs, "**") || slices.Contains(globs, "**/*")
	always = always || isForAll && (doc.Has("applyTo") || generatorOf(it) != "")
	needsScope := doc.Has("alwaysApply") || kindBySuffix(it.file) == sdk.KindRule || hasFields(doc, b.OnPaths)
	for _, key := range append(keys[1:], "alwaysApply", "trigger", "enabled") {
		doc.Delete(key)
	}
	for _, field := range slices.Concat(b.Always, b.OnPaths) {
		if field.Key != "paths" {
			doc.Delete(field.Key)
		}
	}
	switch {
	case always:
		doc.Delete("paths")
	case len(globs) > 0 && mode == "":
		if !slices.Equal(globs, doc.List("paths", ",\n")) {
			doc.SetList("paths", globs)
		}
	case needsScope || mode != "":
		it.kind = sdk.KindSkill
		it.notef("this rule is loaded only on demand, so it is installed as a skill")
		if doc.String("description") == "" || mode == "manual" {
			doc.SetBool(profile.Manual, true)
		}
		if doc.String("description") == "" {
			doc.Set("description", "The rule "+it.written)
		}
		doc.Delete("name")
		it.setBody(markdown.DisableShell(doc.Body, "")) // A rule runs nothing.
		return it.describe()
	}
	if len(doc.Fields) == 0 && strings.HasPrefix(strings.TrimSpace(doc.Body), "---") {
		doc.Set("description", it.written) // or else the text's first line would open a header
	}
	return nil
}

// ownMode returns a rule's word for when it loads, if that is neither "always" nor "for some paths" in its client.
func ownMode(doc *content.Document, b *profile.Rules) string {
	for _, field := range b.Always {
		_, isWord := field.Value.(string)
		isKnown := hasField(doc, b.Always, field.Key) || hasField(doc, b.OnPaths, field.Key)
		if isWord && field.Key != b.PathsKey && !isKnown {
			return doc.String(field.Key)
		}
	}
	return ""
}

// resolveImports keeps the files that a rule imports. Those of published content become part of its text.
// A project's own go on changing, so the rule lists them.
func (r *reader) resolveImports(it *item) {
	if !strings.Contains(it.doc.Body, "@") {
		return
	}
	if !r.importing {
		it.setBody(r.inlineImports(it.file, it.doc.Body, map[string]bool{it.file: true}))
		return
	}
	var imports []string
	for _, part := range content.ParseCommand(it.doc.Body) {
		name := path.Join(path.Dir(it.file), part.Text)
		if part.Kind == sdk.PartFile && paths.Confined(name) == nil && !slices.Contains(imports, name) {
			imports = append(imports, name)
			asCode := strings.NewReplacer("@./"+part.Text, "`"+name+"`", "@"+part.Text, "`"+name+"`")
			it.setBody(asCode.Replace(it.doc.Body))
		}
	}
	if imports != nil {
		it.doc.SetList("imports", imports)
	}
}

// inlineImports puts the text of each "@./file" line in its place, as its client does when it loads the file.
func (r *reader) inlineImports(file, body string, seen map[string]bool) string {
	var out strings.Builder
	var scanner markdown.Scanner
	for line := range strings.Lines(body) {
		fenced := scanner.Read(line).Fenced()
		written, isImport := strings.CutPrefix(strings.TrimSpace(line), "@")
		name := path.Join(path.Dir(file), written)
		if !isImport || fenced || seen[name] || !r.hasFile(name) {
			out.WriteString(line)
			continue
		}
		seen[name] = true
		data, err := r.source.Read(name, limit.Item)
		var doc *content.Document
		if err == nil {
			doc, err = content.Parse(name, data)
		}
		if err != nil {
			out.WriteString(line)
			continue
		}
		out.WriteString(strings.TrimSpace(r.inlineImports(name, doc.Body, seen)) + "\n\n")
	}
	return out.String()
}
