package state

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/internal/hcldoc"
)

const newConfig = `# The kits and clients of this workspace. After an edit, run ` + "`kit install`" + `.
format   = %d
adapters = []
`

// WithAdapters returns the configuration with this list of adapters. Like the
// other edits, it changes only the bytes that it must.
func (c *Config) WithAdapters(names []string) (*Config, error) {
	if slices.Equal(c.Adapters, names) {
		return c, nil
	}
	e := c.editor()
	if e.body().Attributes["adapters"] == nil {
		at := len(e.text)
		if blocks := e.body().Blocks; len(blocks) > 0 {
			at = e.commentsAbove(blocks[0].Range().Start.Byte)
		}
		e.insertLines(at, "adapters = []\n\n")
	}
	e.setValue(func() hclsyntax.Expression { return e.body().Attributes["adapters"].Expr }, textList(names))
	return ParseConfig(c.file, e.text)
}

// WithKit returns the configuration with a kit added, or its settings changed.
func (c *Config) WithKit(spec Spec) (*Config, error) {
	e := c.editor()
	if c.Kit(spec.ID) == nil {
		e.addBlock("kit", spec.ID, fmt.Sprintf("kit %q {\n}\n", spec.ID))
	}
	block := func() *hclsyntax.Block { return e.kitBlock(spec.ID) }
	written := block().Range().SliceBytes(e.text)
	tidy := bytes.Equal(written, hclwrite.Format(written))
	before := e.text
	for _, setting := range spec.settings() {
		e.setAttribute(block, setting.name, setting.value)
	}
	for name, text := range map[string]string{"source": spec.Source, "ref": spec.Ref, "plugin": spec.Plugin} {
		// The value that was just set has its accents composed, and may stand for either spelling.
		if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
			at := block().Body.Attributes[name].Expr.Range()
			e.replace(at.Start.Byte, at.End.Byte, hcldoc.Quote(text))
		}
	}
	if at := block().Range(); tidy && !bytes.Equal(before, e.text) {
		e.text = slices.Concat(e.text[:at.Start.Byte], hclwrite.Format(at.SliceBytes(e.text)), e.text[at.End.Byte:])
	}
	return ParseConfig(c.file, e.text)
}

// WithoutKit returns the configuration less a kit's block. Comments around the block stay.
func (c *Config) WithoutKit(id string) (*Config, error) {
	e := c.editor()
	e.removeBlock(e.kitBlock(id))
	return ParseConfig(c.file, e.text)
}

func (e *editor) removeBlock(block *hclsyntax.Block) {
	at := block.Range()
	start, end := e.wholeLines(at.Start.Byte, at.End.Byte)
	if blank := []byte(e.eol); bytes.HasSuffix(e.text[:start], append([]byte("\n"), blank...)) {
		start -= len(blank)
	}
	e.replace(start, end, "")
}

type setting struct {
	name string
	// value is cty.NilVal for a setting that is left out.
	value cty.Value
}

func (s Spec) settings() []setting {
	when := func(set bool, value cty.Value) cty.Value {
		if !set {
			return cty.NilVal
		}
		return value
	}
	renames := map[string]cty.Value{}
	for address, name := range s.Rename {
		renames[address] = cty.StringVal(name)
	}
	return []setting{
		{"source", cty.StringVal(s.Source)},
		{"version", when(s.Version != "", cty.StringVal(s.Version))},
		{"ref", when(s.Ref != "", cty.StringVal(s.Ref))},
		{"plugin", when(s.Plugin != "", cty.StringVal(s.Plugin))},
		{"link", when(s.Link, cty.True)},
		{"no_exec", when(s.NoExec, cty.True)},
		{"only", when(len(s.Only) > 0, textList(s.Only))},
		{"exclude", when(len(s.Exclude) > 0, textList(s.Exclude))},
		{"rename", when(len(renames) > 0, cty.ObjectVal(renames))},
		{"vars", when(len(s.Vars) > 0, cty.ObjectVal(s.Vars))},
	}
}

func textList(texts []string) cty.Value {
	values := make([]cty.Value, len(texts))
	for i, text := range texts {
		values[i] = cty.StringVal(text)
	}
	return cty.TupleVal(values)
}

func (e *editor) kitBlock(id string) *hclsyntax.Block {
	blocks := e.body().Blocks
	return blocks[slices.IndexFunc(blocks, func(b *hclsyntax.Block) bool { return b.Type == "kit" && b.Labels[0] == id })]
}

// addBlock keeps the kits in order, so that two branches seldom add theirs at one place.
func (e *editor) addBlock(kind, label, text string) {
	for _, block := range e.body().Blocks {
		if block.Type == kind && block.Labels[0] > label {
			e.insertLines(e.commentsAbove(block.Range().Start.Byte), text+"\n")
			return
		}
	}
	e.insertLines(len(e.text), "\n"+text)
}

func (e *editor) setAttribute(block func() *hclsyntax.Block, name string, value cty.Value) {
	b := block()
	switch attribute := b.Body.Attributes[name]; {
	case attribute == nil && value == cty.NilVal:
	case attribute == nil:
		if b.OpenBraceRange.Start.Line == b.CloseBraceRange.Start.Line {
			inner := bytes.TrimSpace(e.text[b.OpenBraceRange.End.Byte:b.CloseBraceRange.Start.Byte])
			e.replace(b.OpenBraceRange.End.Byte, b.CloseBraceRange.Start.Byte, "\n  "+string(inner)+"\n")
		}
		e.insertLines(e.lineStart(block().CloseBraceRange.Start.Byte), indent(name+" = "+hcldoc.Encode(value), "  ")+"\n")
	case value == cty.NilVal:
		// What the user wrote to say "none", such as an empty list, is theirs to keep.
		if now, _ := attribute.Expr.Value(nil); !isNone(now) {
			start, end := e.wholeLines(attribute.Range().Start.Byte, attribute.Range().End.Byte)
			e.replace(start, end, "")
		}
	default:
		e.setValue(func() hclsyntax.Expression { return block().Body.Attributes[name].Expr }, value)
	}
}

func isNone(value cty.Value) bool {
	return value.RawEquals(cty.False) || value.RawEquals(cty.StringVal("")) || !value.IsNull() && value.CanIterateElements() && value.LengthInt() == 0
}

// setValue changes a list or an object that spans lines element by element, so that the comments in it stay.
func (e *editor) setValue(find func() hclsyntax.Expression, value cty.Value) {
	now, _ := find().Value(nil)
	if same(now, value) {
		return
	}
	at, before := find().Range(), *e
	closing := e.lineStart(at.End.Byte)
	if closing > at.Start.Byte && len(bytes.TrimSpace(e.text[closing:at.End.Byte])) == 1 {
		if list, ok := find().(*hclsyntax.TupleConsExpr); ok && value.Type().IsTupleType() {
			e.editList(list, value.AsValueSlice())
		} else if object, ok := find().(*hclsyntax.ObjectConsExpr); ok && value.Type().IsObjectType() {
			e.editObject(object, value.AsValueMap())
		}
		// An unusual layout, such as commas that lead their lines, may not have survived.
		if _, faults := hclsyntax.ParseConfig(e.text, "", hcl.InitialPos); !faults.HasErrors() {
			if now, _ = find().Value(nil); same(now, value) {
				return
			}
		}
		*e = before
	}
	text, margin := hcldoc.Encode(value), e.indentAt(at.Start.Byte)
	if kept := comments(at.SliceBytes(e.text)); len(kept) > 0 && value.CanIterateElements() {
		text = text[:1] + "\n" + indent(string(bytes.Join(kept, []byte("\n"))), "  ") + "\n" + strings.TrimPrefix(text[1:], "\n")
	}
	e.replace(at.Start.Byte, at.End.Byte, strings.TrimLeft(indent(text, margin), " \t"))
}

// same takes a setting's lists as sets.
func same(a, b cty.Value) bool {
	if a == cty.NilVal || b == cty.NilVal {
		return a.Type() == cty.NilType && b.Type() == cty.NilType
	}
	if !a.Type().IsTupleType() || !b.Type().IsTupleType() {
		return a.RawEquals(b)
	}
	within := func(some, all []cty.Value) bool {
		return !slices.ContainsFunc(some, func(v cty.Value) bool { return !slices.ContainsFunc(all, v.RawEquals) })
	}
	return within(a.AsValueSlice(), b.AsValueSlice()) && within(b.AsValueSlice(), a.AsValueSlice())
}

// editList works from the end, so that the places of what comes before stay right.
func (e *editor) editList(list *hclsyntax.TupleConsExpr, wanted []cty.Value) {
	values, _ := list.Value(nil)
	had, closing, added := values.AsValueSlice(), list.Range().End.Byte, ""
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

// SameSettings reports whether two specs would be written alike.
func (s Spec) SameSettings(other Spec) bool {
	return s.Source == other.Source &&
		slices.EqualFunc(s.settings(), other.settings(), func(a, b setting) bool { return same(a.value, b.value) })
}
