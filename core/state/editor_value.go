package state

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/internal/hcldoc"
)

// setValue changes a list or an object that spans lines element by element, so that the comments in it stay.
func (e *editor) setValue(find func() hclsyntax.Expression, value cty.Value) {
	now, _ := find().Value(nil)
	if sameSetting(now, value) {
		return
	}
	at := find().Range()
	before := *e
	closing := e.lineStart(at.End.Byte)
	if closing > at.Start.Byte && len(bytes.TrimSpace(e.text[closing:at.End.Byte])) == 1 {
		if list, ok := find().(*hclsyntax.TupleConsExpr); ok && value.Type().IsTupleType() {
			e.editList(list, value.AsValueSlice())
		} else if object, ok := find().(*hclsyntax.ObjectConsExpr); ok && value.Type().IsObjectType() {
			e.editObject(object, value.AsValueMap())
		}
		// An unusual layout, such as commas that lead their lines, may not have survived.
		if _, faults := hclsyntax.ParseConfig(e.text, "", hcl.InitialPos); !faults.HasErrors() {
			if edited, _ := find().Value(nil); sameSetting(edited, value) {
				return
			}
		}
		*e = before
	}
	text := hcldoc.Encode(value)
	margin := e.indentAt(at.Start.Byte)
	if kept := comments(at.SliceBytes(e.text)); len(kept) > 0 && value.CanIterateElements() {
		bracket, rest := text[:1], strings.TrimPrefix(text[1:], "\n")
		commentLines := indent(string(bytes.Join(kept, []byte("\n"))), "  ")
		text = bracket + "\n" + commentLines + "\n" + rest
	}
	e.replace(at.Start.Byte, at.End.Byte, strings.TrimLeft(indent(text, margin), " \t"))
}

// editList works from the end, so that the places of what comes before stay right.
func (e *editor) editList(list *hclsyntax.TupleConsExpr, wanted []cty.Value) {
	values, _ := list.Value(nil)
	had := values.AsValueSlice()
	closing := list.Range().End.Byte
	added := ""
	for _, value := range wanted {
		if !slices.ContainsFunc(had, value.RawEquals) {
			added += e.indentAt(closing) + "  " + hcldoc.Encode(value) + ",\n"
		}
	}
	e.insertLines(e.lineStart(closing), added)
	for i, element := range slices.Backward(list.Exprs) {
		if at := element.Range(); !slices.ContainsFunc(wanted, had[i].RawEquals) {
			e.removeElement(at.Start.Byte, at.End.Byte)
		} else if added != "" && i == len(had)-1 && e.commaAfter(at.End.Byte) == at.End.Byte {
			e.replace(at.End.Byte, at.End.Byte, ",")
		}
	}
}

func (e *editor) editObject(object *hclsyntax.ObjectConsExpr, wanted map[string]cty.Value) {
	closing := e.lineStart(object.Range().End.Byte)
	margin := e.indentAt(closing) + "  "
	keys := make([]string, len(object.Items))
	for i, item := range object.Items {
		if key, _ := item.KeyExpr.Value(nil); key.Type() == cty.String {
			keys[i] = key.AsString()
		}
	}
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(wanted))) {
		if !slices.Contains(keys, key) {
			member := strings.Trim(hcldoc.Encode(cty.ObjectVal(map[string]cty.Value{key: wanted[key]})), "{}\n")
			e.insertLines(closing, indent(member, margin[2:])+"\n")
		}
	}
	for i, item := range slices.Backward(object.Items) {
		at := item.ValueExpr.Range()
		now, _ := item.ValueExpr.Value(nil)
		if value, kept := wanted[keys[i]]; !kept {
			e.removeElement(item.KeyExpr.Range().Start.Byte, at.End.Byte)
		} else if !now.RawEquals(value) {
			e.replace(at.Start.Byte, at.End.Byte, strings.TrimLeft(indent(hcldoc.Encode(value), margin), " \t"))
		}
	}
}

func indent(text, margin string) string { return margin + strings.ReplaceAll(text, "\n", "\n"+margin) }
