package markdown_test

import (
	"slices"
	"testing"

	"github.com/kit/kit/plugins/sdk/markdown"
)

func TestShellCommands(t *testing.T) {
	got := markdown.ShellCommands("```!\nmake\n```\n!`date` !` ` !`open")
	if want := []string{"date", "make"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBreakingShellSpans(t *testing.T) {
	for _, test := range []struct{ text, atStart, inside string }{
		{"!`a` and\n!`b`", "! `a` and\n! `b`", "!`a` and\n!`b`"},
		{"`#REF!` or !`!`", "`#REF!` or ! `!`", "`#REF! ` or !`! `"},
		{"a\u00a0!`b`", "a\u00a0! `b`", "a\u00a0!`b`"},
	} {
		if got := markdown.BreakShellAtWordStart(test.text); got != test.atStart {
			t.Errorf("at the start of words, %q became %q", test.text, got)
		}
		if got := markdown.BreakShellInsideWords(test.text); got != test.inside {
			t.Errorf("inside words, %q became %q", test.text, got)
		}
	}
}

func TestDisableShell(t *testing.T) {
	if got := markdown.DisableShell("!`a`\n```!\nb\n```", "sh"); got != "! `a`\n```sh\nb\n```" {
		t.Errorf("got %q", got)
	}
	// Marks can overlap, so try every short text that is made of their characters.
	texts := []string{""}
	for range 10 {
		var longer []string
		for _, text := range texts {
			longer = append(longer, text+"!", text+"`")
		}
		texts = longer
		for _, text := range texts {
			for _, label := range []string{"", "sh"} {
				if got := markdown.DisableShell(text, label); markdown.MayHaveShell(got) {
					t.Fatalf("%q became %q", text, got)
				}
			}
		}
	}
}
