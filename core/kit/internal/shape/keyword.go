package shape

import (
	"math"
	"math/big"
	"slices"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kit/kit/core/diag"
)

// keyword is one assertion of a schema that needs no other schema.
type keyword struct {
	holds func(value any) bool
	// steps is the cost of holds, beside that of reading a text if readsText is set.
	steps     int
	readsText bool
	// fault describes a value that breaks the assertion.
	fault func(value any) diag.Diagnostic
	// decisive means that other faults of the value would only follow from this one.
	decisive bool
}

// keywords takes a schema's own assertions apart, except for its pattern. The type comes first.
func keywords(s *jsonschema.Schema) (list []keyword) {
	if allowed := types(s); allowed != nil {
		list = append(list, keyword{
			holds: func(value any) bool { return hasType(value, allowed) },
			fault: func(value any) diag.Diagnostic { return wrongType(s, value) },
			steps: 1, decisive: true,
		})
	}
	if s.Enum != nil {
		listed := oneOfValues(s.Enum)
		listed.fault = func(value any) diag.Diagnostic { return notListed(s, value) }
		listed.decisive = true
		list = append(list, listed)
	}
	if s.Const != nil {
		constant := oneOfValues([]any{*s.Const})
		constant.fault = func(value any) diag.Diagnostic {
			return diag.Errorf("is %s, and must be %s", describe(value), encode(*s.Const)).
				WithFix("Set it to %s.", encode(*s.Const))
		}
		list = append(list, constant)
	}
	return slices.Concat(list, numberKeywords(s), sizeKeywords(s))
}

func hasType(value any, allowed []string) bool {
	name := typeOf(value)
	return slices.Contains(allowed, name) || name == "integer" && slices.Contains(allowed, "number")
}

func typeOf(value any) string {
	switch value := value.(type) {
	case bool:
		return "boolean"
	case int64:
		return "integer"
	case float64:
		if value == math.Trunc(value) {
			return "integer"
		}
		return "number"
	case string:
		return "string"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "null"
}

// oneOfValues asserts that a value is among the choices. Texts are looked up, since an enum may have thousands.
func oneOfValues(choices []any) keyword {
	texts := map[string]bool{}
	var others []any
	steps := 1
	for _, choice := range choices {
		if text, isText := choice.(string); isText {
			texts[text] = true
		} else {
			others = append(others, choice)
			steps += librarySteps + len(encode(choice))
		}
	}
	holds := func(value any) bool {
		if text, isText := value.(string); isText {
			return texts[text]
		}
		return slices.ContainsFunc(others, func(choice any) bool { return jsonschema.Equal(choice, value) })
	}
	return keyword{holds: holds, steps: steps, readsText: true}
}

// numberOf returns nil for a value that is no number. A float64 would round a large whole number.
func numberOf(value any) *big.Float {
	switch value := value.(type) {
	case int64:
		return new(big.Float).SetInt64(value)
	case float64:
		return big.NewFloat(value)
	}
	return nil
}

func numberKeywords(s *jsonschema.Schema) (list []keyword) {
	const numberSteps = 4
	add := func(bound *float64, relation string, test func(number, bound *big.Float) bool) {
		if bound == nil {
			return
		}
		exact := big.NewFloat(*bound)
		holds := func(value any) bool {
			number := numberOf(value)
			return number == nil || test(number, exact)
		}
		fault := func(value any) diag.Diagnostic {
			return diag.Errorf("is %s, and must be %s %v", encode(value), relation, *bound).
				WithFix("Change the number.")
		}
		list = append(list, keyword{holds: holds, steps: numberSteps, fault: fault})
	}
	add(s.Minimum, "at least", func(number, bound *big.Float) bool { return number.Cmp(bound) >= 0 })
	add(s.Maximum, "at most", func(number, bound *big.Float) bool { return number.Cmp(bound) <= 0 })
	add(s.ExclusiveMinimum, "more than", func(number, bound *big.Float) bool { return number.Cmp(bound) > 0 })
	add(s.ExclusiveMaximum, "less than", func(number, bound *big.Float) bool { return number.Cmp(bound) < 0 })
	add(s.MultipleOf, "a multiple of", func(number, _ *big.Float) bool {
		rounded, _ := number.Float64()
		_, fraction := math.Modf(rounded / *s.MultipleOf)
		return fraction == 0
	})
	return list
}

func sizeKeywords(s *jsonschema.Schema) (list []keyword) {
	const atLeast, atMost = "at least", "at most"
	add := func(bound *int, ofType, relation, fix string) {
		if bound == nil {
			return
		}
		holds := func(value any) bool {
			switch {
			case typeOf(value) != ofType:
				return true
			case relation == atLeast:
				return lengthOf(value) >= *bound
			}
			return lengthOf(value) <= *bound
		}
		fault := func(value any) diag.Diagnostic {
			return diag.Errorf("has %s, and must have %s %d", sizeOf(value), relation, *bound).WithFix("%s", fix)
		}
		list = append(list, keyword{holds: holds, steps: 1, readsText: true, fault: fault})
	}
	add(s.MinLength, "string", atLeast, "Fill it in.")
	add(s.MaxLength, "string", atMost, "Shorten it.")
	add(s.MinItems, "array", atLeast, "Add to the list.")
	add(s.MaxItems, "array", atMost, "Shorten the list.")
	add(s.MinProperties, "object", atLeast, "Add fields.")
	add(s.MaxProperties, "object", atMost, "Remove fields.")
	return list
}

func lengthOf(value any) int {
	switch value := value.(type) {
	case []any:
		return len(value)
	case map[string]any:
		return len(value)
	case string:
		return utf8.RuneCountInString(value)
	}
	return 0
}
