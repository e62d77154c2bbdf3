package proc

import (
	"strings"

	"github.com/kit/kit/plugins/sdk"
)

// Line turns a value into a line for the shell. The shell itself expands each reference,
// which so stays one word and never becomes syntax, in whatever quotes its author put it.
func Line(value sdk.Value) string {
	var line strings.Builder
	var quote rune
	for _, piece := range value {
		// This form is quoted both inside and outside double quotes.
		reference := "${" + piece.Env + `+"$` + piece.Env + `"}`
		switch {
		case piece.Env == "":
			line.WriteString(piece.Text)
			quote = quoteAfter(quote, piece.Text)
		case !posixShell() && quote == '"':
			line.WriteString("%" + piece.Env + "%")
		case !posixShell():
			line.WriteString(`"%` + piece.Env + `%"`)
		case quote == '\'':
			line.WriteString("'" + reference + "'")
		default:
			line.WriteString(reference)
		}
	}
	return line.String()
}

// quoteAfter returns the quote that is open after text, given the one that was open before. A comment counts as one.
func quoteAfter(quote rune, text string) rune {
	escaped, previous := false, ' '
	for _, c := range text {
		switch {
		case escaped:
			escaped = false
		case quote == '#':
			if c == '\n' {
				quote = 0
			}
		case c == '\\' && quote != '\'':
			escaped = true
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\'' || c == '#' && strings.ContainsRune(" \t\n", previous)):
			quote = c
		}
		previous = c
	}
	return quote
}

// Words turns values into a program and its arguments, with each reference replaced by what getenv gives.
func Words(values []sdk.Value, getenv func(string) string) []string {
	words := make([]string, len(values))
	for i, value := range values {
		for _, piece := range value {
			if words[i] += piece.Text; piece.Env != "" {
				words[i] += getenv(piece.Env)
			}
		}
	}
	return words
}
