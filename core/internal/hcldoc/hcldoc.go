// Package hcldoc decodes HCL and carries on after faults, so that one run
// reports them all. The manifest and the workspace file are both read with it.
package hcldoc

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/gohcl"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/textfile"
)

// maxFaults bounds the faults that are reported for one file or expression.
const maxFaults = 100

// Decoder collects the faults of one or more files.
type Decoder struct {
	Diags diag.List
	// Unmetered is a type of block whose expressions stay as they are parsed, because their user meters them.
	Unmetered string

	budget *budget
	// texts holds each file that was parsed, by its name.
	texts map[string][]byte
}

// Add takes over faults from the HCL library, and reports whether there was no error.
func (d *Decoder) Add(diags hcl.Diagnostics) bool {
	for _, fault := range diag.FromHCL(diags[:min(len(diags), maxFaults)]) {
		if fault.Fix == "" {
			fault.Fix = "Correct this line; docs/manifest.md lists the blocks and their attributes."
		}
		d.Diags.Add(fault)
	}
	return !diags.HasErrors()
}

// Parse reads a file as people save it. It returns nil if the syntax is broken.
func (d *Decoder) Parse(file string, data []byte) *hclsyntax.Body {
	err := limit.Manifest.Check(file, int64(len(data)))
	if err == nil {
		data, err = textfile.Decode(file, data)
	}
	if err == nil {
		err = checkDepth(file, data)
	}
	if err != nil {
		d.Diags.Add(diag.From(err)...)
		return nil
	}
	parsed, diags := hclsyntax.ParseConfig(data, file, hcl.InitialPos)
	if !d.Add(diags) {
		return nil
	}
	if d.budget == nil {
		d.budget, d.texts = &budget{}, map[string][]byte{}
	}
	d.texts[file] = data
	body := parsed.Body.(*hclsyntax.Body)
	d.budget.meterBody(body, d.Unmetered)
	return body
}

// Text returns a block of a file that the decoder has parsed, as it is written.
func (d *Decoder) Text(block *hcl.Block) string {
	whole := hcl.RangeBetween(block.TypeRange, block.Body.(*hclsyntax.Body).SrcRange)
	return string(whole.SliceBytes(d.texts[whole.Filename]))
}

// Source returns an expression of a file that the decoder has parsed, as it is written.
func (d *Decoder) Source(expr hcl.Expression) string {
	return string(expr.Range().SliceBytes(d.texts[expr.Range().Filename]))
}

// Body is the content of a file or a block.
type Body struct {
	Attributes hcl.Attributes
	Blocks     hcl.Blocks
	decoder    *Decoder
}

// Body checks a body against the attributes and blocks that it may have. An
// attribute whose name ends in "!" is required.
func (d *Decoder) Body(body hcl.Body, attributes []string, blocks ...hcl.BlockHeaderSchema) Body {
	schema := &hcl.BodySchema{Blocks: blocks}
	for _, name := range attributes {
		name, required := strings.CutSuffix(name, "!")
		schema.Attributes = append(schema.Attributes, hcl.AttributeSchema{Name: name, Required: required})
	}
	found, diags := body.Content(schema)
	for _, fault := range diags {
		suggestNearest(fault, schema)
	}
	d.Add(diags)
	return Body{Attributes: found.Attributes, Blocks: found.Blocks, decoder: d}
}

// suggestNearest corrects HCL, which suggests the first name that is near: "kit" for "skil".
func suggestNearest(fault *hcl.Diagnostic, schema *hcl.BodySchema) {
	detail, _, suggests := strings.Cut(fault.Detail, ` Did you mean "`)
	quoted := strings.Split(detail, `"`)
	if !suggests || len(quoted) < 3 {
		return
	}
	var names []string
	for _, attribute := range schema.Attributes {
		names = append(names, attribute.Name)
	}
	for _, block := range schema.Blocks {
		names = append(names, block.Type)
	}
	if nearest := diag.Nearest(quoted[1], names); nearest != "" {
		fault.Detail = detail + ` Did you mean "` + nearest + `"?`
	}
}

// Named is the schema of a block with one label.
func Named(blockType string) hcl.BlockHeaderSchema {
	return hcl.BlockHeaderSchema{Type: blockType, LabelNames: []string{"name"}}
}

// Get decodes a constant attribute into target, and reports whether it was there and valid.
func (b Body) Get(name string, target any) bool {
	attribute := b.Attributes[name]
	if attribute == nil || !b.decoder.Eval(attribute.Expr, nil, target) {
		return false
	}
	if text, wantsText := target.(*string); wantsText {
		if exact, isLiteral := literalText(attribute.Expr, b.decoder.texts[attribute.Range.Filename]); isLiteral {
			*text = exact
		}
	}
	return true
}

// Eval decodes an expression into target, and reports whether it was valid.
func (d *Decoder) Eval(expr hcl.Expression, ctx *hcl.EvalContext, target any) bool {
	diags := gohcl.DecodeExpression(expr, ctx, target)
	return d.Add(diags[:min(1, len(diags))]) // the rest follow from the first
}

// Expr returns an attribute's expression, or nil.
func (b Body) Expr(name string) hcl.Expression {
	if attribute := b.Attributes[name]; attribute != nil {
		return attribute.Expr
	}
	return nil
}

// At returns the position of an attribute's value. It is zero if there is none.
func (b Body) At(name string) diag.Position {
	if expr := b.Expr(name); expr != nil {
		return diag.Range(expr.Range())
	}
	return diag.Position{}
}

// Names lists the attributes that are set, sorted.
func (b Body) Names() []string { return slices.Sorted(maps.Keys(b.Attributes)) }

// Label returns a block's name and its position.
func Label(block *hcl.Block) (string, diag.Position) {
	return block.Labels[0], diag.Range(block.LabelRanges[0])
}

// Unique drops, and reports, each block that repeats the type and labels of an earlier one.
func (d *Decoder) Unique(blocks hcl.Blocks) hcl.Blocks {
	first := map[[2]string]diag.Position{}
	return slices.DeleteFunc(slices.Clone(blocks), func(block *hcl.Block) bool {
		if len(block.Labels) == 0 {
			return false
		}
		name, at := Label(block)
		earlier, repeated := first[[2]string{block.Type, name}]
		if repeated {
			d.Diags.Add(diag.Errorf("%s %q is declared twice", block.Type, name).At(at).
				WithDetail("It is also declared at %s.", earlier).WithFix("Remove or rename one of them."))
		} else {
			first[[2]string{block.Type, name}] = at
		}
		return repeated
	})
}
