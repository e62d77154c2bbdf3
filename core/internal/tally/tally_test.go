package tally

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/kit/kit/e2e/platforms/system"
	"go.yaml.in/yaml/v4"
)

func TestJSON(t *testing.T) {
	for text, want := range map[string]int{
		`1`:                                   1,
		`[ ]`:                                 1,
		`{"a": [1, 2], "b": {}}`:              5,
		`["a, \"[b\\", "c"]`:                  3,
		"// \" [,\n[/* , \" */ 1, [[2]]] //,": 5,
	} {
		if values, tooDeep := JSON(text); values != want || tooDeep {
			t.Errorf("%s: %d values, want %d; too deep: %t", text, values, want, tooDeep)
		}
	}
	if _, tooDeep := JSON("// comment\n" + strings.Repeat("[", 65)); !tooDeep {
		t.Error("65 levels pass")
	}
}

func TestProseCountsForNothing(t *testing.T) {
	const prose, plain = "    - one, two: [three] - {four}, it's # five\n", "    one, two - [three], it's - four:five\n"
	lines := strings.Repeat(prose, 1000)
	for _, text := range []string{
		"a: |\n" + lines + "b: 1\n",
		"- a: &x !!str >-\n\n" + lines,
		"%YAML 1.1\n---\na: |2 # note\n" + lines,
		"a: \"\n" + lines + "  \"\n",
		"a: '\n" + strings.ReplaceAll(lines, "'", "''") + "  '\n",
		"a:\n" + strings.Repeat(plain, 1000),
		"{\"a\":\"\n" + lines + "  \"}",
	} {
		if nodes, count := nodesIn(text), YAML(text); nodes == 0 || count > 10 {
			t.Errorf("%.30q: counted %d, and the library makes %d nodes", text, count, nodes)
		}
	}
}

func TestFieldsAndElementsCountOnce(t *testing.T) {
	for text, want := range map[string]int{
		strings.Repeat("key: value\n", 1000):     1000,
		strings.Repeat("- a: 1\n  b:\n", 1000):   3000,
		"[" + strings.Repeat("1, ", 666) + "1]":  1000,
		strings.Repeat("# comment\n", 1000):      1000,
		strings.Repeat("---\n", 1000):            1000,
		"{" + strings.Repeat("a: 1,", 333) + "}": 1000,
	} {
		if got := YAML(text); got < want-want/5 || got > want+2 {
			t.Errorf("%.30q: counted %d, want %d", text, got, want)
		}
	}
}

// nodesIn counts the nodes that the library makes of a text, up to a document with a fault.
func nodesIn(text string) (nodes int) {
	var add func(*yaml.Node)
	add = func(node *yaml.Node) {
		nodes++
		for _, child := range node.Content {
			add(child)
		}
	}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var root yaml.Node
		if err := decoder.Decode(&root); err != nil {
			return nodes
		}
		add(&root)
	}
}

// checkNothingHides puts many values after a text, in each way that they could go on from it.
func checkNothingHides(t *testing.T, start string) {
	const many = 60
	list := strings.Repeat("1,", many)
	ends := []string{"[" + list + "]", list + "]", list + "}", list + "]]", list + "]}"}
	for _, indent := range []string{"\n", "\n ", "\n  ", "\n   ", "\n    "} {
		ends = append(ends, strings.Repeat(indent+"- a", many), strings.Repeat(indent+"k: v", many))
	}
	for _, end := range ends {
		// Most texts are counted high enough, which spares asking the library.
		if count := YAML(start + end); count < many/2 && nodesIn(start+end) > many+3*count {
			t.Fatalf("%q: counted only %d", start+end, count)
		}
	}
}

func TestNoValuesHideFromTheCount(t *testing.T) {
	pieces := []string{
		"a", "b: ", "c:", ":", ": ", "- ", "-", "? ", "?", " ", "  ", "\t", "\n", "\n", "\n ", "\n  ", "\r", "\u0085",
		"[", "]", "{", "}", ",", "'", "\"", "\\", "#", " #", "|", ">", "|1", "|-", "&x", "&x ", "*x", "!t ", "!", "---",
		"--- ", "...", "%", "é", "\ufeff", "''", `""`, "|\n",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 / system.Stride() {
		var start strings.Builder
		for range 1 + random.IntN(9) {
			start.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkNothingHides(t, start.String())
	}
}

func FuzzYAML(f *testing.F) {
	for _, seed := range []string{"a: |\n  b\nc: ", "- a: 'b'\n  c: >1\n", "? a\n: - \"b\"\n", "{\"a\":[b, &c d, "} {
		f.Add(seed)
	}
	f.Fuzz(checkNothingHides)
}
