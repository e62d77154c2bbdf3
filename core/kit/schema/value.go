package schema

import (
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/kit/datafile"
)

// fileNames are the names by which a check reads its own file.
const fileNames = "doc meta file params body sections text headings"

// cty returns the document as an object with the attributes in fileNames.
func (d *Document) cty() cty.Value {
	if d.value != cty.NilVal {
		return d.value
	}
	var sections, headings []cty.Value
	for _, h := range d.file.Headings {
		sections = append(sections, cty.StringVal(h.Title))
		headings = append(headings, cty.ObjectVal(map[string]cty.Value{
			"title": cty.StringVal(h.Title),
			"level": cty.NumberIntVal(int64(h.Level)),
			"line":  cty.NumberIntVal(int64(h.Line)),
			"text":  cty.StringVal(h.Text),
		}))
	}
	d.value = cty.ObjectVal(map[string]cty.Value{
		"doc":      toCty(d.file.Doc.Value),
		"meta":     toCty(d.file.Meta.Value),
		"file":     cty.StringVal(d.Path),
		"params":   objectOf(d.Params),
		"body":     cty.StringVal(d.file.Body),
		"sections": cty.TupleVal(sections),
		"text":     objectOf(textByTitle(d.file)),
		"headings": cty.TupleVal(headings),
	})
	return d.value
}

func textByTitle(file *datafile.File) map[string]any {
	parts := map[string][]string{}
	for _, h := range file.Headings {
		parts[h.Title] = append(parts[h.Title], h.Text)
	}
	texts := make(map[string]any, len(parts))
	for title, list := range parts {
		texts[title] = strings.Join(list, "\n\n")
	}
	return texts
}

func objectOf[V any](members map[string]V) cty.Value {
	values := make(map[string]cty.Value, len(members))
	for name, member := range members {
		values[name] = toCty(member)
	}
	return cty.ObjectVal(values)
}

func toCty(value any) cty.Value {
	switch value := value.(type) {
	case string:
		return cty.StringVal(value)
	case bool:
		return cty.BoolVal(value)
	case int64:
		return cty.NumberIntVal(value)
	case float64: // by way of its digits, so that 0.1 equals the 0.1 of an expression
		return cty.MustParseNumberVal(strconv.FormatFloat(value, 'g', -1, 64))
	case map[string]any:
		return objectOf(value)
	case []any:
		elements := make([]cty.Value, len(value))
		for i, element := range value {
			elements[i] = toCty(element)
		}
		return cty.TupleVal(elements)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// value returns the group as a check sees it under the name docs or all.
func (g *group) value(root string) cty.Value {
	if g.all == cty.NilVal {
		// Each document keeps its value, so this only does the conversions in parallel.
		_ = parallel.Each(g.documents, func(d *Document) error {
			d.cty()
			return nil
		})
		docs, all := make([]cty.Value, len(g.documents)), make([]cty.Value, len(g.documents))
		for i, d := range g.documents {
			docs[i], all[i] = d.cty().GetAttr("doc"), d.cty()
		}
		g.docs, g.all = cty.TupleVal(docs), cty.TupleVal(all)
	}
	if root == "docs" {
		return g.docs
	}
	return g.all
}
