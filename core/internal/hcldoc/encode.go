package hcldoc

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/text/unicode/norm"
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

// Quote spells text as a string that [Body.Get] reads back byte for byte. HCL's own values compose
// accents, and a file whose name is stored decomposed is not found by the composed name.
func Quote(text string) string {
	if norm.NFC.IsNormalString(text) {
		return Encode(cty.StringVal(text))
	}
	// Escapes also survive an editor that composes what it saves.
	var quoted strings.Builder
	for text != "" {
		end := strings.IndexFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
		if end == 0 {
			r, size := utf8.DecodeRuneInString(text)
			quoted.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
			text = text[size:]
			continue
		}
		if end < 0 {
			end = len(text)
		}
		plain := Encode(cty.StringVal(text[:end]))
		quoted.WriteString(plain[1 : len(plain)-1])
		text = text[end:]
	}
	return `"` + quoted.String() + `"`
}

// literalText returns a plain string as its file spells it, with its accents not composed.
func literalText(expr hcl.Expression, file []byte) (string, bool) {
	written := expr.Range().SliceBytes(file)
	isASCII := !bytes.ContainsFunc(written, func(r rune) bool { return r >= utf8.RuneSelf || r == '\\' })
	if isASCII {
		return "", false
	}
	tokens, _ := hclsyntax.LexExpression(written, "", hcl.InitialPos) // It has been parsed already.
	var text strings.Builder
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOQuote, hclsyntax.TokenCQuote, hclsyntax.TokenEOF:
		case hclsyntax.TokenQuotedLit:
			piece, _ := hclsyntax.ParseStringLiteralToken(token)
			text.WriteString(piece)
		default:
			return "", false
		}
	}
	return text.String(), true
}
