package markdown

import (
	"fmt"
	"path"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/core/knowledge"
)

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

// checkNewFile refuses a path that is not fit for a new file.
func checkNewFile(folder *paths.Resolver, name string) error {
	if err := paths.Check(name); err != nil || strings.HasPrefix(path.Base(name), ".") {
		return diag.Errorf("the title gives no usable file name").WithFix("Choose a title with other words.")
	}
	if place, _ := folder.Resolve(name); place.Info != nil {
		return diag.Errorf("%s exists, and the draft would take its place", name).
			WithFix("Revise that file, or choose another title.")
	}
	return nil
}

// stem cuts a file name's stem to a length that all systems take.
func stem(text string) string { return strings.Trim(fmt.Sprintf("%.60s", text), " .-") }
