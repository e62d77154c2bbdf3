package shape

import (
	"strings"
	"testing"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/datafile"
)

func checkWithin(t *testing.T, steps int, schema, document string) (diag.List, error) {
	t.Helper()
	shape, diags := compile(schema)
	file, err := datafile.Parse("f.json", []byte(document))
	if shape == nil || err != nil {
		t.Fatal(schema, diags, err)
	}
	return shape.newChecker(steps).check(file)
}

func TestRecursiveSchemasTakeFewSteps(t *testing.T) {
	const depth, steps = 60, 200_000
	objects := func(leaf string) string {
		return strings.Repeat(`{"c": `, depth) + leaf + strings.Repeat(`, "k": "a"}`, depth)
	}
	lists := func(leaf string) string { return strings.Repeat("[", depth) + leaf + strings.Repeat("]", depth) }
	const child = `{"type": "object", "properties": {"c": {"$ref": "#"}}}`
	for _, c := range []struct{ schema, valid, invalid string }{
		{
			`{"oneOf": [{"properties": {"c": {"$ref": "#"}, "k": {"const": "a"}}},
				{"properties": {"c": {"$ref": "#"}, "k": {"const": "b"}}}]}`,
			objects(`{"k": "b"}`), objects(`{"k": "z"}`),
		},
		{
			`{"anyOf": [{"type": "string"}, {"type": "array", "items": {"$ref": "#"}},
				{"type": "array", "minItems": 1, "items": {"$ref": "#"}}]}`,
			lists(`"a"`), lists("1"),
		},
		{`{"allOf": [` + child + `,` + child + `]}`, objects("{}"), objects("1")},
		{`{"if": ` + child + `, "then": ` + child + `, "else": ` + child + `}`, objects("{}"), objects("1")},
		{
			`{"anyOf": [` + child + `,` + child + `], "properties": {"k": {}}, "unevaluatedProperties": false}`,
			objects("{}"), objects(`{"z": 1}`),
		},
	} {
		if found, err := checkWithin(t, steps, c.schema, c.valid); found != nil || err != nil {
			t.Errorf("%s on a valid document: %v %v", c.schema, found, err)
		}
		if found, err := checkWithin(t, steps, c.schema, c.invalid); found == nil || err != nil {
			t.Errorf("%s on an invalid document: %v %v", c.schema, found, err)
		}
	}
}

func TestSchemaPastItsLimitNeverPasses(t *testing.T) {
	const steps, costly = 100_000, `"(\\w+\\s*){500}TODO"`
	text := `"` + strings.Repeat("lorem ipsum ", 2000) + `"`
	for _, c := range []struct{ schema, document, want string }{
		{`{"pattern": ` + costly + `}`, text, "Simplify the pattern at k/s/main.json:1"},
		{`{"not": {"pattern": ` + costly + `}}`, text, "A regular expression passed it"},
		{`{"patternProperties": {` + costly + `: {}}}`, "{" + text + ": 1}", "A regular expression passed it"},
		{`{"propertyNames": {"pattern": ` + costly + `}}`, "{" + text + ": 1}", "A regular expression passed it"},
		{
			`{"items": {"allOf": [` + strings.Repeat("{},", 500) + `{}]}}`, "[" + strings.Repeat("1,", 500) + "1]",
			"the JSON Schema k/s/main.json does too much work: The limit for one file is 100000 steps.",
		},
	} {
		_, err := checkWithin(t, steps, c.schema, c.document)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60s: got %v, want %q", c.schema, err, c.want)
		}
	}
	if found, err := checkWithin(t, steps, `{"pattern": "^(\\w+\\s*)+$"}`, text); found != nil || err != nil {
		t.Errorf("an ordinary pattern: %v %v", found, err)
	}
}
