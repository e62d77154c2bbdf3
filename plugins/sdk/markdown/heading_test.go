package markdown_test

import (
	"testing"

	"github.com/kit/kit/plugins/sdk/markdown"
)

func TestHasHeading(t *testing.T) {
	for text, want := range map[string]bool{
		"## Context\n":                true,
		"Text\r\n  ## Context ##\r\n": true,
		"```md\n## Context\n```\n":    false,
		"    ## Context\n":            false,
		"### Context\n":               false,
		"##Context\n":                 false,
		"## Context and more\n":       false,
	} {
		if got := markdown.HasHeading(text, "Context", 2); got != want {
			t.Errorf("%q gives %v", text, got)
		}
	}
}
