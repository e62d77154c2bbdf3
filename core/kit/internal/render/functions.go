package render

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
)

// sprigNames are the functions of sprig that give the same result everywhere and change nothing.
const sprigNames = `
	abbrev camelcase cat contains hasPrefix hasSuffix indent kebabcase lower nindent nospace plural quote
	repeat replace snakecase squote substr title trim trimAll trimPrefix trimSuffix trunc untitle upper wrap
	join sortAlpha splitList toString toStrings regexQuoteMeta
	add add1 ceil div floor float64 int int64 max min mod mul round sub until
	all any coalesce default empty fail ternary kindIs kindOf deepEqual
	append compact concat first has initial last list prepend rest reverse uniq without
	dict dig get hasKey omit pick pluck
	b64dec b64enc sha256sum base clean dir ext semverCompare`

// strictNames are offered under sprig's usual names, in the variants that report errors.
var strictNames = [][2]string{
	{"fromJson", "mustFromJson"}, {"toJson", "mustToRawJson"}, {"toPrettyJson", "mustToPrettyJson"},
	{"regexMatch", "mustRegexMatch"}, {"regexFind", "mustRegexFind"}, {"regexReplaceAll", "mustRegexReplaceAll"},
}

var allowed = sync.OnceValue(func() template.FuncMap {
	all := sprig.TxtFuncMap()
	functions := template.FuncMap{
		// The built-in functions that make text are listed so that they are metered too.
		"print": fmt.Sprint, "printf": fmt.Sprintf, "println": fmt.Sprintln,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
		"keys":   sortedKeys,
		"values": sortedValues,
	}
	for name := range strings.FieldsSeq(sprigNames) {
		functions[name] = all[name]
	}
	for _, names := range strictNames {
		functions[names[0]] = all[names[1]]
	}
	return functions
})

// Functions lists the functions that templates have besides text/template's own logic.
func Functions() []string { return slices.Sorted(maps.Keys(allowed())) }

func sortedKeys(m map[string]any) []string { return slices.Sorted(maps.Keys(m)) }

func sortedValues(m map[string]any) []any {
	var values []any
	for _, key := range sortedKeys(m) {
		values = append(values, m[key])
	}
	return values
}
