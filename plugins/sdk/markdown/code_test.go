package markdown_test

import (
	"strings"
	"testing"

	"github.com/kit/kit/plugins/sdk/markdown"
)

// marked puts brackets around each piece of code.
func marked(text string, code markdown.Ranges) string {
	var out strings.Builder
	done := 0
	for _, r := range code {
		out.WriteString(text[done:r.Start] + "[" + text[r.Start:r.End] + "]")
		done = r.End
	}
	return out.String() + text[done:]
}

var examples = []string{
	"a\n[~~~\nb\n~~~\n]c", "[```go\r\nb\r\n```\r\n]c", "[````\n```\nb\n```\n````\n]c", "[~~~\n```\n~~~~ \n]c",
	"[~~~ `x`\nb\n~~~ not yet\n    ~~~\n~~~\n]c", "a\n[```\nnever closed\n\nb]", "~~a~~ ~~\nb",
	"[- ~~~\n  a\n\n  ~~~\n]b", "1. a\n   - b\n[     ```\n     c\n     ```\n]   d", "-\ta\n[\t~~~\n\tb\n\t~~~\n]c",
	"- a\n[  ~~~\n  b\n]c", "- a\nlazy\n[  ~~~\n]c", "[> ~~~\n> a\n>\n> ~~~\n]> b", "[> - ```\n>   a\n]\nb",
	"a\n\n[    ```\n    b\n    ```\n]    c", "[    ```\n]a", "    a", "<!--\n~~~\n-->\na", "<x>\n[~~~\na\n~~~\n]</x>",
	"[`a`] [``b`c``] ` d", "[```a```] b", "[`a\nb`]", "`a\n\nb`", "- `a\n- b`", "# `a\nb`", "\\`a [`b\\`] c",
	"`` [`a`]",
}

func TestCode(t *testing.T) {
	for _, want := range examples {
		text := strings.NewReplacer("[", "", "]", "").Replace(want)
		if got := marked(text, markdown.Code(text)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCodeByLine(t *testing.T) {
	const text = "a ` b\n`c`"
	if got := marked(text, markdown.CodeByLine(text)); got != "a ` b\n[`c`]" {
		t.Errorf("got %q", got)
	}
}

// FuzzCode checks that the ranges are in order, and that each is found by its offsets.
func FuzzCode(f *testing.F) {
	for _, text := range examples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		code, done := markdown.Code(text), 0
		for _, r := range code {
			first, _ := code.At(r.Start)
			last, _ := code.At(r.End - 1)
			_, inGap := code.At(done)
			if r.Start < done || r.End > len(text) || first != r || last != r || inGap != (done == r.Start) {
				t.Fatalf("%q has the code %v", text, code)
			}
			done = r.End
		}
	})
}

func BenchmarkHostile(b *testing.B) {
	const size = 4 << 20
	for name, text := range map[string]string{
		"quotes": strings.Repeat("> ", size/2),
		"items":  strings.Repeat("- ", size/2),
		"blanks": strings.Repeat("- ", 100) + "a" + strings.Repeat("\n", size),
		"indent": strings.Repeat("- ", 100) + "a\n" + strings.Repeat(" ", size),
		"spans":  strings.Repeat("`a` ", size/4),
		"fences": strings.Repeat("~~~\n", size/4),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				markdown.Code(text + "`")
			}
		})
	}
}
