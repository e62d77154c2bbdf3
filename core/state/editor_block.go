package state

import (
	"bytes"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/internal/hcldoc"
)

func (e *editor) kitBlock(id string) *hclsyntax.Block {
	blocks := e.body().Blocks
	isWanted := func(b *hclsyntax.Block) bool { return b.Type == "kit" && b.Labels[0] == id }
	return blocks[slices.IndexFunc(blocks, isWanted)]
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

func (e *editor) removeBlock(block *hclsyntax.Block) {
	at := block.Range()
	start, end := e.wholeLines(at.Start.Byte, at.End.Byte)
	if blank := []byte(e.eol); bytes.HasSuffix(e.text[:start], append([]byte("\n"), blank...)) {
		start -= len(blank)
	}
	e.replace(start, end, "")
}

// setAttribute adds, changes or removes a setting. block finds the block anew, since each edit moves its parts.
func (e *editor) setAttribute(block func() *hclsyntax.Block, name string, value cty.Value) {
	b := block()
	switch attribute := b.Body.Attributes[name]; {
	case attribute == nil && value == cty.NilVal:
	case attribute == nil:
		if b.OpenBraceRange.Start.Line == b.CloseBraceRange.Start.Line {
			inner := bytes.TrimSpace(e.text[b.OpenBraceRange.End.Byte:b.CloseBraceRange.Start.Byte])
			e.replace(b.OpenBraceRange.End.Byte, b.CloseBraceRange.Start.Byte, "\n  "+string(inner)+"\n")
		}
		line := indent(name+" = "+hcldoc.Encode(value), "  ") + "\n"
		e.insertLines(e.lineStart(block().CloseBraceRange.Start.Byte), line)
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
	isEmpty := !value.IsNull() && value.CanIterateElements() && value.LengthInt() == 0
	return isEmpty || value.RawEquals(cty.False) || value.RawEquals(cty.StringVal(""))
}
