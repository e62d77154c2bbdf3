package shape

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/datafile"
	"github.com/kit/kit/e2e/platforms/system"
)

func TestMain(m *testing.M) {
	err := errors.Join(
		flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "1500"), flag.Set("rapid.nofailfile", "true"))
	if err != nil {
		panic(err)
	}
	m.Run()
}

func compile(schema string) (*Shape, diag.List) {
	const common = `{"$id": "https://example.com/c", "$defs": {"a/b c": {"$anchor": "id", "pattern": "^T"}}}`
	files := tree.New("k",
		tree.NewFile("s/main.json", []byte(schema), false), tree.NewFile("common.json", []byte(common), false))
	return Compile(files, "s/main.json", diag.Position{})
}

func check(t rapid.TB, schema, document string) diag.List {
	shape, diags := compile(schema)
	file, err := datafile.Parse("f.yaml", []byte(document))
	if shape == nil || err != nil {
		t.Fatal(schema, diags, err)
	}
	found, err := shape.Check(file)
	if err != nil {
		t.Fatal(schema, err)
	}
	return found
}

func TestMessages(t *testing.T) {
	for _, c := range []struct{ schema, document, want string }{
		{`{"type": "object"}`, "[]", "1: document: is a list, and must be a mapping"},
		{
			`{"items": {"minimum": 2, "multipleOf": 2}}`,
			"- 2\n- 1",
			"2: [1]: is 1, and must be at least 2|2: [1]: is 1, and must be a multiple of 2",
		},
		{
			`{"properties": {"a": {"$ref": "../common.json#id"}, "b": {"$ref": "../common.json#/$defs/a~1b%20c"}}}`,
			"a: x\nb: y",
			`1: a: is "x", and must match the pattern ^T|2: b: is "y", and must match the pattern ^T`,
		},
		{
			`{"required": ["id"], "properties": {"kids": {"items": {"$ref": "#"}}}}`,
			"id: 1\nkids:\n- {}",
			"3: kids[0].id: is missing",
		},
		{
			`{"if": {"properties": {"s": {"const": "done"}}}, "then": {"required": ["by"]}}`,
			"s: done",
			`1: by: is missing (This applies because s is "done".)`,
		},
		{
			`{"uniqueItems": true, "contains": {"const": 3}}`,
			"- 1\n- 1.0",
			`1: document: has 0 elements where it is 3, and must have at least 1|2: [1]: repeats [0]`,
		},
		{
			`{"anyOf": [{"type": "null"}, {"type": "object", "required": ["a", "b"]}]}`,
			"{}",
			"1: a: is missing|1: b: is missing",
		},
		{
			`{"oneOf": [{"properties": {"k": {"const": 1}}}, {"properties": {"k": {"const": 2}}, "required": ["x"]}]}`,
			"k: 2",
			"1: x: is missing",
		},
		{
			`{"anyOf": [{"required": ["a"]}, {"required": ["b"]}]}`,
			"{}",
			"1: document: fits none of the allowed forms (1. a is missing\n2. b is missing)",
		},
		{
			`{"not": {"required": ["a"]}, "propertyNames": {"maxLength": 1}}`,
			"bb: 1\na: 1",
			"1: bb: the name has 2 characters, and must have at most 1|2: a: is not allowed here",
		},
		{
			`{"allOf": [{"properties": {"a": {"type": "array"}}}], "unevaluatedProperties": false}`,
			"a:\nz: 1",
			"1: a: is empty, and must be a list|2: z: is not a known field",
		},
		{`{"prefixItems": [{}], "unevaluatedItems": false}`, "- 1\n- 2", "2: [1]: is not allowed here"},
		{`{"dependentRequired": {"a": ["b"]}}`, "a: 1", "1: b: is missing, and a needs it"},
	} {
		var got []string
		for _, d := range check(t, c.schema, c.document) {
			got = append(got, strings.TrimSuffix(fmt.Sprintf("%d: %s (%s)", d.Line, d.Summary, d.Detail), " ()"))
			if d.Fix == "" {
				t.Errorf("%v has no fix", d)
			}
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.schema, strings.Join(got, "|"), c.want)
		}
	}
}

func TestFaultySchemas(t *testing.T) {
	for schema, want := range map[string]string{
		`{"$ref": "https://example.com/s.json"}`:         "leaves the kit",
		`{"$ref": "../../s.json"}`:                       "leaves the kit",
		`{"$ref": "/s.json"}`:                            "leaves the kit",
		`{"$ref": "none.json"}`:                          "k/s/main.json:1: k/s/none.json does not exist",
		`{"$ref": "#/$defs/tsk", "$defs": {"task": {}}}`: `Did you mean "/$defs/task"`,
		`{"allOf": [{"$ref": "#"}]}`:                     "leads to a loop",

		"{\"properties\": {\"a\": {\n\"required\": true}}}": "main.json:2: properties.a.required: " +
			"JSON Schema does not take true",
		"{\n\"type\": \"strng\"}":     `main.json:2: there is no type "strng"`,
		`{"requird": []}`:             `Did you mean "required"`,
		`{"pattern": "(?!x)"}`:        "RE2",
		`{"properties": {"a": null}}`: "null is not a schema",
		`{"items": [{}]}`:             "prefixItems",
		`{"$schema": "http://json-schema.org/draft-07/schema#"}`:  "reads JSON Schema 2020-12",
		`{"properties": {"a": {"$id": "https://example.com/a"}}}`: "does not take $id",
	} {
		if _, diags := compile(schema); !strings.Contains(diags.Error(), want) {
			t.Errorf("%s: got %q, want %q", schema, diags.Error(), want)
		}
	}
}

func drawValue(t *rapid.T, depth int) any {
	element := rapid.Custom(func(t *rapid.T) any { return drawValue(t, depth-1) })
	switch kind := rapid.IntRange(0, 2).Draw(t, "kind"); {
	case depth == 0 || kind == 0:
		return rapid.SampledFrom([]any{nil, true, 0, 1, 2.5, "", "a", "ab"}).Draw(t, "scalar")
	case kind == 1:
		return rapid.SliceOfN(element, 0, 3).Draw(t, "list")
	}
	return rapid.MapOfN(rapid.SampledFrom([]string{"a", "b", "ab"}), element, 0, 3).Draw(t, "object")
}

func drawSchema(t *rapid.T, depth int, mayRefer bool) any {
	if rapid.IntRange(0, 9).Draw(t, "plain") == 9 {
		return rapid.Bool().Draw(t, "allows")
	}
	sub := func() any { return drawSchema(t, depth-1, mayRefer) }
	name := rapid.SampledFrom([]string{"a", "b", "ab"})
	names := strings.Fields(`type enum const pattern required dependentRequired uniqueItems minimum maximum
		exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems minProperties maxProperties
		minContains maxContains multipleOf`)
	if mayRefer {
		names = append(names, "$ref")
	}
	if depth > 0 {
		names = append(strings.Fields(`properties items allOf anyOf oneOf if not contains additionalProperties
			patternProperties prefixItems propertyNames dependentSchemas unevaluatedProperties
			unevaluatedItems`), names...)
	}
	schema := map[string]any{}
	for _, keyword := range rapid.SliceOfN(rapid.SampledFrom(names), 1, 4).Draw(t, "keywords") {
		switch keyword {
		case "type":
			choices := []any{"object", "array", "string", "integer", []string{"null", "number"}}
			schema[keyword] = rapid.SampledFrom(choices).Draw(t, "type")
		case "enum":
			schema[keyword] = []any{drawValue(t, 1), drawValue(t, 0)}
		case "const":
			schema[keyword] = drawValue(t, 1)
		case "pattern":
			schema[keyword] = "b$"
		case "required":
			schema[keyword] = []string{name.Draw(t, "name")}
		case "dependentRequired":
			schema[keyword] = map[string][]string{"a": {"b"}}
		case "uniqueItems":
			schema[keyword] = true
		case "$ref":
			schema[keyword] = "#/$defs/shared"
		case "properties", "patternProperties", "dependentSchemas":
			schema[keyword] = map[string]any{"a": sub(), name.Draw(t, "name"): sub()}
		case "allOf", "anyOf", "oneOf", "prefixItems":
			schema[keyword] = []any{sub(), sub()}
		case "if":
			schema["if"], schema["then"], schema["else"] = sub(), sub(), sub()
		case "items", "not", "contains", "additionalProperties", "propertyNames",
			"unevaluatedProperties", "unevaluatedItems":
			schema[keyword] = sub()
		default:
			schema[keyword] = rapid.IntRange(1, 2).Draw(t, "bound")
		}
	}
	return schema
}

// The walk is tried by itself too, since Check would hide a fault that it made up in a valid document.
func TestAgreesWithTheLibrary(t *testing.T) {
	verdicts := map[bool]int{}
	rapid.Check(t, func(t *rapid.T) {
		text := encode(map[string]any{
			"allOf": []any{drawSchema(t, 2, true)},
			"$defs": map[string]any{"shared": drawSchema(t, 1, false)},
		})
		var whole jsonschema.Schema
		if err := json.Unmarshal([]byte(text), &whole); err != nil {
			t.Fatal(err)
		}
		library, err := whole.Resolve(nil)
		shape, diags := compile(text)
		if err != nil || diags != nil {
			t.Fatal(text, err, diags)
		}
		for range 5 {
			document := encode(drawValue(t, 2))
			var value any
			file, err := datafile.Parse("f.json", []byte(document))
			if err := errors.Join(err, json.Unmarshal([]byte(document), &value)); err != nil {
				t.Fatal(err)
			}
			valid := library.Validate(value) == nil
			found, err := shape.Check(file)
			if err != nil {
				t.Fatal(err)
			}
			verdicts[valid]++
			walked := shape.newChecker(mostSteps).walk(shape.parts[shape.root.AllOf[0]], file.Doc)
			unexplained := slices.ContainsFunc(found, func(d diag.Diagnostic) bool {
				return strings.Contains(d.Summary, "does not fit the schema")
			})
			disagrees := valid != (found == nil) || valid && walked != nil
			if disagrees || unexplained {
				t.Fatalf("%s\non %s: valid is %t, but found %v and walked %v", text, document, valid, found, walked)
			}
		}
	})
	if min(verdicts[true], verdicts[false]) < 1000/system.Stride() {
		t.Errorf("the verdicts are one-sided: %v", verdicts)
	}
}
