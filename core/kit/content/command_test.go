package content_test

import (
	"slices"
	"testing"

	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/plugins/sdk"
)

func TestOnlyProseRunsOrIncludes(t *testing.T) {
	for body, want := range map[string][]string{
		"~~~\n!`date` @a.md\n~~~\n!`pwd`":       {"pwd"},
		"````\n```\n!`date`\n```\n````\n@b.md":  {"b.md"},
		"- ~~~\n  !`date`\n- !`pwd`":            {"pwd"},
		"> ~~~\n> !`date`\n> ~~~":               nil,
		"```\n!`date`":                          nil,
		"`` !`date` `` and `see @a.md`":         nil,
		"A stray ` here\n!`date` !`pwd` @a.md":  {"date", "pwd", "a.md"},
		"Status:\n\n    !`git status`\n~~a~~ b": {"git status"},
	} {
		parts := content.ParseCommand(body)
		var got []string
		for _, part := range parts {
			if part.Kind != sdk.PartText {
				got = append(got, part.Text)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q has the placeholders %q, want %q", body, got, want)
		}
		if again := content.FormatCommand(parts); again != body {
			t.Errorf("%q is written back as %q", body, again)
		}
	}
}
