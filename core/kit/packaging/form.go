package packaging

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/markdown"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// parse reads an item's file as Markdown with frontmatter, whatever form its client keeps it in.
func (r *reader) parse(it *item) (err error) {
	if it.kind == sdk.KindAgent && it.isNative() {
		if b := it.home.client.Agents; b != nil && (b.Form == profile.TOML || b.Form == profile.JSON) {
			if strings.HasSuffix(it.file, b.Suffix) {
				return r.parseAgent(it, b)
			}
		}
	}
	data, err := r.source.Read(it.file, limit.Item)
	if err != nil {
		return err
	}
	if it.isTOML() {
		return it.fromTOML(r.source.Show(it.file), data)
	}
	it.doc, err = content.Parse(r.source.Show(it.file), data)
	return err
}

func (it *item) isTOML() bool { return it.kind == sdk.KindCommand && path.Ext(it.file) == ".toml" }

// parseAgent reads an agent whose file is one object, with the prompt under a key.
func (r *reader) parseAgent(it *item, b *profile.Agents) error {
	format := sdk.JSON
	if b.Form == profile.TOML {
		format = sdk.TOML
	}
	fields, err := readObjectAs(format, r.source, it.file)
	if err != nil {
		return err
	}
	prompt, isText := textcodec.As[string](fields[b.PromptKey])
	if !isText {
		return diag.Errorf("it has no text under %s", b.PromptKey)
	}
	delete(fields, b.PromptKey)
	// One line of JSON is YAML too.
	var header strings.Builder
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		var value any
		_ = json.Unmarshal(fields[key], &value) // It is JSON that was just read.
		fmt.Fprintf(&header, "%s: %s\n", textcodec.PlainJSON(key), textcodec.PlainJSON(value))
	}
	body := strings.TrimRight(prompt, "\n") + "\n"
	it.doc, err = content.Parse(r.source.Show(it.file), markdown.WithFrontmatter(header.String(), body))
	if err != nil {
		return err
	}
	for i := range it.doc.Fields {
		it.doc.Fields[i].Line = 1 // The lines are not those of the file.
	}
	it.doc.Loose = true
	return nil
}

// hasField reports whether a document gives a key the value that it has among a profile's fixed keys.
func hasField(doc *content.Document, fixed profile.Object, key string) bool {
	switch value := fixed.Get(key).(type) {
	case nil:
		return false
	case bool:
		return doc.Has(key) && doc.Bool(key) == value
	case []any:
		return slices.Equal(doc.List(key, ","), profile.Texts(value))
	default:
		return doc.String(key) == fmt.Sprint(value)
	}
}

// hasFields reports whether there are fixed keys, and a document has them all.
func hasFields(doc *content.Document, fixed profile.Object) bool {
	lacks := func(f profile.Field) bool { return !hasField(doc, fixed, f.Key) }
	return len(fixed) > 0 && !slices.ContainsFunc(fixed, lacks)
}
