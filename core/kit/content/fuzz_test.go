package content_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/core/kit/content"
)

// FuzzParse checks that what is read loosely is written strictly, with the same meaning.
func FuzzParse(f *testing.F) {
	for _, header := range []string{
		"name: a\ndescription: Use when: x # y\nuser: hello",
		"argument-hint: [file] [line]\npaths:\n  - \"*.go\"\nglobs: **/*.ts",
		"a: &a {b: 1.10}\nc: *a\ndescription: >\n  Two\n  lines",
		"tools: Read, Bash(git add, git log)\n\tmodel: 'it''s'",
		"a: !!binary /w==\nb: !%C3%A9 x\nc: !<tag> [!!null , {d: }]\n? [e]\n: f\n<<: {g: h}",
		"description: |2+\n    x\n  ---\n\ntools: >-\n  \tx\n\n   y\npaths: \"\\xff\\0\\u2028\"",
	} {
		f.Add("\ufeff---\r\n" + header + "\n---\nBody $1 @a.md\n")
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := content.Parse("a.md", []byte(text))
		if err != nil {
			t.Skip("the property is about valid input")
		}
		doc.Set("name", "renamed")
		written, err := doc.Bytes()
		if err != nil {
			t.Fatalf("%q is read, and cannot be written: %v", text, err)
		}
		again, err := content.Parse("a.md", written)
		if err != nil || again.Loose {
			t.Fatalf("%q is not strict: %v", written, err)
		}
		for _, key := range []string{"name", "description", "argument-hint", "tools", "paths"} {
			if doc.String(key) != again.String(key) || !slices.Equal(doc.List(key, ","), again.List(key, ",")) {
				t.Errorf("%s changes from %q to %q in %q", key, doc.String(key), again.String(key), written)
			}
		}
		if strings.Join(strings.Fields(doc.Body), " ") != strings.Join(strings.Fields(again.Body), " ") {
			t.Errorf("the body changes from %q to %q", doc.Body, again.Body)
		}
	})
}

// FuzzParseCommand checks that a command keeps its words, whatever becomes of the signs between them.
func FuzzParseCommand(f *testing.F) {
	f.Add("Fix $1 in @src/a.go for $5.00, not \\$2.\n!`git diff`\n```\n$ARGUMENTS[0]\n```")
	f.Fuzz(func(t *testing.T, body string) {
		var kept strings.Builder
		for _, part := range content.ParseCommand(body) {
			kept.WriteString(part.Text)
		}
		letters := func(text string) string {
			return strings.Map(func(r rune) rune {
				if r < 'a' || r > 'z' {
					return -1
				}
				return r
			}, text)
		}
		if letters(kept.String()) != letters(body) {
			t.Errorf("%q keeps only %q", body, kept.String())
		}
	})
}
