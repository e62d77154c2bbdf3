package hcldoc

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Encode spells a value as an expression in which no text has become syntax.
func Encode(value cty.Value) string {
	tokens := hclwrite.TokensForValue(value)
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenIdent && string(token.Bytes) == "for" {
			token.Bytes = []byte(`"for"`) // as a bare key it would start a loop
		}
	}
	return string(tokens.Bytes())
}
