package proc

import (
	"cmp"
	"strings"

	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/shell"
)

// Line turns a value into a line for the shell. The shell itself expands each reference, so that its value
// stays one word and never becomes syntax, in whatever quotes the kit's author put it.
func Line(value sdk.Value) string {
	var line strings.Builder
	for _, piece := range value {
		if piece.Env == "" {
			line.WriteString(piece.Text)
		} else {
			line.WriteString(reference(piece.Env, shell.OpenQuote(line.String())))
		}
	}
	return line.String()
}

// reference spells a variable for a place where the given quote is open.
func reference(name string, quote rune) string {
	// This form is quoted both inside and outside double quotes.
	posix := "${" + name + `+"$` + name + `"}`
	if quote == '\'' {
		return "'" + posix + "'"
	}
	return posix
}

// Words turns values into a program and its arguments, with each reference replaced by what getenv gives.
func Words(values []sdk.Value, getenv func(string) string) []string {
	words := make([]string, len(values))
	for i, value := range values {
		for _, piece := range value {
			words[i] += piece.Text
			if piece.Env != "" {
				words[i] += cmp.Or(getenv(piece.Env), piece.Default)
			}
		}
	}
	return words
}
