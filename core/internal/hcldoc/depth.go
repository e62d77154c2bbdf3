package hcldoc

import (
	"bytes"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
)

// maxOperators bounds the operators of one expression, each of which is a level to the parser.
const maxOperators = 2048

// checkDepth runs before the parser, which recurses without a bound.
func checkDepth(file string, data []byte) error {
	if isShallow(data) {
		return nil
	}
	tokens, _ := hclsyntax.LexConfig(data, file, hcl.InitialPos)
	// outer holds, for each open bracket, the operators that came before it.
	var outer []int
	operators := 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateControl:
			operators++
			fallthrough
		case hclsyntax.TokenOBrace, hclsyntax.TokenTemplateInterp:
			outer = append(outer, operators)
			if len(outer) > limit.Nesting {
				return limit.TooDeep(diag.Range(token.Range))
			}
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			if n := len(outer); n > 0 {
				operators = outer[n-1]
				outer = outer[:n-1]
			}
		case hclsyntax.TokenComma, hclsyntax.TokenEqual:
			operators = 0
			if len(outer) > 0 {
				operators = outer[len(outer)-1]
			}
		case hclsyntax.TokenBang, hclsyntax.TokenQuestion, hclsyntax.TokenAnd, hclsyntax.TokenOr,
			hclsyntax.TokenMinus, hclsyntax.TokenPlus, hclsyntax.TokenStar, hclsyntax.TokenSlash,
			hclsyntax.TokenPercent, hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual,
			hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq,
			hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
			operators++
		default:
		}
		if operators > maxOperators {
			return diag.Errorf("this expression is too long: the limit is %d operators", maxOperators).
				At(diag.Range(token.Range)).WithFix("Shorten it.")
		}
	}
	return nil
}

// isShallow spares nearly every file a second lexing. Brackets in strings can
// mislead it, but only in a file that has too few to trouble the parser.
func isShallow(data []byte) bool {
	depth, signs := 0, bytes.Count(data, []byte("=="))
	for _, c := range data {
		switch c {
		case '{', '[', '(':
			signs++
			depth++
			if depth > limit.Nesting {
				return false
			}
		case '}', ']', ')':
			depth = max(0, depth-1)
		case '!', '?', '-', '+', '*', '/', '%', '&', '|', '<', '>':
			signs++
		}
	}
	return signs <= maxOperators
}
