package shape

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/plugins/sdk/textcodec"
	"github.com/kit/kit/plugins/sdk/wording"
)

func unmatched(s *jsonschema.Schema, value any) diag.Diagnostic {
	fault := diag.Errorf("is %s, and must match the pattern %s", describe(value), s.Pattern)
	if len(s.Examples) > 0 {
		return fault.WithFix("Write it like %s.", encode(s.Examples[0]))
	}
	return fault.WithFix("Write it in that form.")
}

func wrongType(s *jsonschema.Schema, value any) diag.Diagnostic {
	fault := diag.Errorf("is %s, and must be %s", describe(value), wanted(s))
	switch value.(type) {
	case bool, int64, float64:
		if slices.Contains(types(s), "string") && s.Enum == nil {
			return fault.WithFix("Put quotes around it.")
		}
	case nil:
		if slices.Contains(types(s), "array") {
			return fault.WithFix("List its elements, or write [] for none.")
		}
	}
	return fault.WithFix("Give it such a value.")
}

func notListed(s *jsonschema.Schema, value any) diag.Diagnostic {
	fault := diag.Errorf("is %s, and must be %s", describe(value), wanted(s)).WithFix("Use one of those.")
	var names []string
	for _, choice := range s.Enum {
		if name, ok := choice.(string); ok {
			names = append(names, name)
		}
	}
	if text, _ := value.(string); text != "" && len(text) < 200 && diag.Nearest(text, names) != "" {
		return fault.Suggest(text, names)
	}
	return fault
}

// wanted describes the values that a schema takes, or is "" if that is not simple.
func wanted(s *jsonschema.Schema) string {
	var words []string
	switch {
	case s.Const != nil:
		return encode(*s.Const)
	case s.Enum != nil:
		for _, choice := range s.Enum {
			words = append(words, encode(choice))
		}
		return "one of " + strings.Join(words, ", ")
	}
	for _, name := range types(s) {
		words = append(words, map[string]string{
			"null": "null", "boolean": "true or false", "integer": "a whole number", "number": "a number",
			"string": "text", "array": "a list", "object": "a mapping",
		}[name])
	}
	return strings.Join(words, " or ")
}

// summary describes a simple condition, as in: status is "done" and owner is set. It is "" for any other.
func (s *Shape) summary(schema *jsonschema.Schema) string {
	schema = s.follow(schema)
	var words []string
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		wanted := wanted(s.follow(schema.Properties[name]))
		if wanted == "" {
			return ""
		}
		words = append(words, name+" is "+wanted)
	}
	for _, name := range schema.Required {
		if schema.Properties[name] == nil {
			words = append(words, name+" is set")
		}
	}
	switch {
	case schema.Pattern != "":
		words = append(words, "it matches "+schema.Pattern)
	case words == nil && wanted(schema) != "":
		words = append(words, "it is "+wanted(schema))
	}
	return strings.Join(words, " and ")
}

func describe(value any) string {
	const most = 60
	switch value := value.(type) {
	case nil:
		return "empty"
	case []any:
		return "a list"
	case map[string]any:
		return "a mapping"
	case int64, float64:
		return "the number " + encode(value)
	case string:
		if utf8.RuneCountInString(value) > most {
			return encode(fmt.Sprintf("%.*s…", most, value))
		}
	}
	return encode(value)
}

func sizeOf(value any) string {
	switch value := value.(type) {
	case []any:
		return wording.Count(len(value), "element")
	case map[string]any:
		return wording.Count(len(value), "field")
	default:
		return wording.Count(utf8.RuneCountInString(fmt.Sprint(value)), "character")
	}
}

func encode(value any) string {
	text, _ := textcodec.JSON(value) // A document holds nothing that JSON lacks.
	return string(text)
}
