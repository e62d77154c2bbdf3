// Package mermaid keeps text from being read as the syntax of a Mermaid diagram.
package mermaid

import (
	"strings"
	"sync"
)

var escaper = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(
		"#", "#35;", `"`, "#quot;", "<", "#lt;", ">", "#gt;", "`", "#96;", "%", "#37;", "&", "#amp;",
		"\r", " ", "\n", " ",
	)
})

// Label returns text that is safe between the double quotes of a label.
func Label(text string) string { return escaper().Replace(text) }
