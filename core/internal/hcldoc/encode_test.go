package hcldoc

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

func TestEncodedTextStaysText(t *testing.T) {
	var try func(text string)
	try = func(text string) {
		want := cty.ObjectVal(map[string]cty.Value{"for": cty.StringVal(text), text: cty.StringVal(text)})
		expr, diags := hclsyntax.ParseExpression([]byte(Encode(want)), "", hcl.InitialPos)
		if got, _ := expr.Value(nil); diags.HasErrors() || !got.RawEquals(want) {
			t.Fatalf("%q is written as %s, and read as %#v: %v", text, Encode(want), got, diags)
		}
		for _, next := range `$%{a\` {
			if len(text) < 5 {
				try(text + string(next))
			}
		}
	}
	try("")
}
