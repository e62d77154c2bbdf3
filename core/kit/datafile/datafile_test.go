package datafile

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/kit/kit/core/internal/limit"
)

func TestValues(t *testing.T) {
	for _, c := range []struct{ name, text, doc, meta string }{
		{"a.yaml", "date: 2026-01-31\nno: no\nn: 010\nhex: 0x10\nf: 1.5\nnan: .nan\ns: '1'\nnil: ~\n1: True\n",
			`{"1":true,"date":"2026-01-31","f":1.5,"hex":16,"n":10,"nan":".nan","nil":null,"no":"no","s":"1"}`, "{}"},
		{"a.yml", "---\nv: 1\n---\n- x\n---\n", `["x"]`, `{"v":1}`},
		{"a.yaml", "a: &a {x: 1, y: 1}\nb:\n  y: 2\n  <<: *a\n", `{"a":{"x":1,"y":1},"b":{"x":1,"y":2}}`, "{}"},
		{"a.yaml", "text: |\n  one\n  two\n", `{"text":"one\ntwo\n"}`, "{}"},
		{"a.json", "// note\n{\"a\": [1, 2.5, \"\\u00e9\", null,],} // end", `{"a":[1,2.5,"é",null]}`, "{}"},
		{"a.md", "---\nsubject: Use when: x\ndate: 2026-01-31\n---\ntext\n",
			`{"date":"2026-01-31","subject":"Use when: x"}`, "{}"},
		{"a.md", "", "{}", "{}"},
	} {
		for _, text := range []string{c.text, "\ufeff" + strings.ReplaceAll(c.text, "\n", "\r\n")} {
			f, err := Parse(c.name, []byte(text))
			if err != nil {
				t.Fatalf("%q: %v", text, err)
			}
			doc, _ := json.Marshal(f.Doc.Value)
			meta, _ := json.Marshal(f.Meta.Value)
			if string(doc) != c.doc || string(meta) != c.meta {
				t.Errorf("%q: got %s and %s", text, doc, meta)
			}
		}
	}
}

func TestFaults(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 20; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for _, c := range []struct{ name, text, want string }{
		{"a.yaml", "", "a.yaml:1: the file is empty"},
		{"a.yaml", "\ufeff# only this\n---\n", "the file is empty"},
		{"a.json", " \n", "the file is empty"},
		{"a.yaml", "a:\n  b: 1\n  b: 2\n", `a.yaml:3: the key "b" is set twice, here and on line 2`},
		{"a.json", "{\"b\": 1,\n\"\\u0062\": 2}", `a.json:2: the key "b" is set twice`},
		{"a.md", "---\nb: 1\nb: 2\n---\n", `a.md:3: the key "b" is set twice`},
		{"a.md", "\n---\na:\n  b: 1\n  b: 2\n---\n", `a.md:5: the key "b" is set twice`},
		{"a.yaml", bomb, "the aliases stand for too much"},
		{"a.md", "---\n" + bomb + "---\n", "Aliases count"},
		{"a.yaml", "a: &a " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*a,", 1000) + "]",
			"a.yaml:2: the aliases"},
		{"a.yaml", "a: &a [*a]\n", "a.yaml:1: "},
		{"a.yaml", nested(limit.Nesting + 1), "nested too deeply"},
		{"a.yaml", nested(1 << 20), "nested too deeply"},
		{"a.json", nested(1 << 20), "nested too deeply"},
		{"a.yaml", strings.Repeat(" ", int(limit.RuntimeFile.Bytes)+1), "the limit for a runtime file is 16 MiB"},
		{"a.yaml", "a: 1\nb: c: d\n", "a.yaml:2: this is not valid YAML"},
		{"a.yaml", "a:\u00a01\nb: 2\n", "Line 1 has a no-break space"},
		{"a.yaml", "a: {{ name }}\n", "a key must be text"},
		{"a.yaml", "a: 1\n---\nb: 1\n---\nc: 1\n", "a third YAML document"},
		{"a.yaml", "<<: 1\n", "can merge only mappings"},
		{"a.json", "{\n\"a\" 1}", "a.json:2: "},
		{"a.json", "[1e999]", "too large"},
		{"a.yaml", "a: 1\nb: \xe9\n", "a.yaml:2: this is not UTF-8"},
	} {
		if _, err := Parse(c.name, []byte(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %q", c.text, err, c.want)
		}
	}
	for _, name := range []string{"a.yaml", "a.json"} {
		if _, err := Parse(name, []byte(nested(limit.Nesting))); err != nil {
			t.Error(err)
		}
	}
}

func TestPlaces(t *testing.T) {
	for name, text := range map[string]string{
		"a.yaml":   "h: 1\n---\nlist:\n  - 1\n  - a.b: 2\n",
		"a.json":   "{\n\"list\": [\n1,\n{\n\"a.b\":\n2}]}",
		"a.md":     "\n---\nlist:\n  - 1\n  - a.b: 2\n---\n",
		"loose.md": "---\nx: a: b\nlist:\n  - 1\n  - a.b: 2\n---\n",
	} {
		f, err := Parse(name, []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		node, missing := f.Doc.Descend("list", "1", "a.b", "c")
		if node.Line != 5 || node.Field(missing...) != `list[1]["a.b"].c` {
			t.Errorf("%s: got line %d of %s", name, node.Line, node.Field(missing...))
		}
	}
}

func TestHeadings(t *testing.T) {
	const text = "---\n---\n# Top\n## C# ##\none\n````\n```\n# code\n````\n### Deep\n#tag\n" +
		"<!--\n# hidden\n-->\n\nUnder\n---\n- item\n---\n"
	f, err := Parse("a.md", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, h := range f.Headings {
		lines := strings.Split(h.Text, "\n")
		got = append(got, fmt.Sprint(h.Line, " ", h.Level, " ", h.Title, ": ", lines[0], "…", lines[len(lines)-1]))
	}
	want := "3 1 Top: ## C# ##…---|4 2 C#: one…-->|10 3 Deep: #tag…-->|16 2 Under: - item…---"
	if strings.Join(got, "|") != want {
		t.Errorf("got %q", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add("a: &a {b: [1]}\nc: {<<: *a}\n")
	f.Add("---\na: [\n---\n# T\nx\n==\n```\n")
	f.Add(`{"a": [1, {"b": null}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.yaml", "a.json", "a.md"} {
			if file, err := Parse(name, []byte(text)); err == nil {
				if _, err := json.Marshal(file.Doc.Value); err != nil {
					t.Errorf("%s gives no JSON value: %v", name, err)
				}
			}
		}
	})
}
