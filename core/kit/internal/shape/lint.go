package shape

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/search"
)

const knownKeywords = `$ref $defs $anchor $comment title description default examples format type enum const
	multipleOf minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength pattern
	prefixItems items minItems maxItems uniqueItems contains minContains maxContains unevaluatedItems
	minProperties maxProperties required dependentRequired properties patternProperties additionalProperties
	propertyNames unevaluatedProperties allOf anyOf oneOf not if then else dependentSchemas`

type child struct {
	schema *jsonschema.Schema
	keys   []string
	// inPlace means that it applies to the same value as its parent.
	inPlace bool
}

func children(s *jsonschema.Schema) (list []child) {
	one := func(key string, schema *jsonschema.Schema) {
		if schema != nil {
			list = append(list, child{schema: schema, keys: []string{key}})
		}
	}
	many := func(key string, schemas []*jsonschema.Schema) {
		for i, schema := range schemas {
			list = append(list, child{schema: schema, keys: []string{key, strconv.Itoa(i)}})
		}
	}
	named := func(key string, schemas map[string]*jsonschema.Schema) {
		for _, name := range slices.Sorted(maps.Keys(schemas)) {
			list = append(list, child{schema: schemas[name], keys: []string{key, name}})
		}
	}
	many("allOf", s.AllOf)
	many("anyOf", s.AnyOf)
	many("oneOf", s.OneOf)
	one("not", s.Not)
	one("if", s.If)
	one("then", s.Then)
	one("else", s.Else)
	named("dependentSchemas", s.DependentSchemas)
	// The keywords so far apply to the value itself. The rest apply to its parts, or to nothing.
	for i := range list {
		list[i].inPlace = true
	}
	named("$defs", s.Defs)
	named("definitions", s.Definitions)
	named("properties", s.Properties)
	named("patternProperties", s.PatternProperties)
	one("additionalProperties", s.AdditionalProperties)
	one("propertyNames", s.PropertyNames)
	one("unevaluatedProperties", s.UnevaluatedProperties)
	many("prefixItems", s.PrefixItems)
	one("items", s.Items)
	one("contains", s.Contains)
	one("unevaluatedItems", s.UnevaluatedItems)
	return list
}

// checkKeywords reports what the library would pass over in silence, which would leave a rule unchecked.
func (c *compiler) checkKeywords(p *part, isRoot bool) {
	if p.Schema.Schema != "" && strings.TrimSuffix(p.Schema.Schema, "#") != draft {
		c.diags.Add(p.fault("$schema", diag.Errorf("kit reads JSON Schema 2020-12, not %s", p.Schema.Schema)).
			WithFix("Set $schema to %q.", draft))
	}
	refuse := func(used bool, keyword, fix string) {
		if used {
			c.diags.Add(p.fault(keyword, diag.Errorf("kit does not take %s here", keyword)).WithFix("%s", fix))
		}
	}
	refuse(p.ID != "" && !isRoot, "$id", "Refer to this part by $anchor, or by its place under $defs.")
	refuse(p.DynamicRef != "", "$dynamicRef", "Use $ref.")
	refuse(p.ItemsArray != nil, "items", "List the schemas of single elements under prefixItems.")
	refuse(p.AdditionalItems != nil, "additionalItems", "Use items, beside prefixItems.")
	hasDependencies := len(p.DependencySchemas)+len(p.DependencyStrings) > 0
	refuse(hasDependencies, "dependencies", "Use dependentRequired or dependentSchemas.")
	// References are resolved by file name, so the library must not see another base.
	p.ID, p.Schema.Schema, p.Anchor, p.Vocabulary = "", "", "", nil

	for name := range p.Extra {
		if !strings.HasPrefix(name, "x-") {
			c.diags.Add(p.fault(name, diag.Warnf("%q is not a keyword of JSON Schema, so it checks nothing", name)).
				WithFix("Remove it, or start its name with x-.").Suggest(name, strings.Fields(knownKeywords)))
		}
	}
	for _, name := range types(p.Schema) {
		if known := strings.Fields("null boolean integer number string array object"); !slices.Contains(known, name) {
			c.diags.Add(p.fault("type", diag.Errorf("there is no type %q", name)).Suggest(name, known))
		}
	}
	compile := func(keyword, source string) pattern {
		compiled, err := search.Compile(source)
		if err != nil {
			c.diags.Add(p.fault(keyword, diag.Errorf("%v", err)).
				WithFix("Write it in RE2 syntax, which has no lookahead: use not, or a check."))
		}
		return pattern{Pattern: compiled, keyword: keyword, source: source}
	}
	if p.Pattern != "" {
		p.textPattern = compile("pattern", p.Pattern)
	}
	for _, source := range slices.Sorted(maps.Keys(p.PatternProperties)) {
		p.namePatterns = append(p.namePatterns, compile("patternProperties", source))
	}
}

func types(s *jsonschema.Schema) []string {
	if s.Type != "" {
		return []string{s.Type}
	}
	return s.Types
}

// checkLoops refuses references that apply to one value without end, or nearly so.
func (c *compiler) checkLoops() {
	const most = 10_000
	sizes := map[*part]int{}
	var size func(p *part) int
	size = func(p *part) int {
		if known, ok := sizes[p]; ok {
			return known
		}
		sizes[p] = most // A loop that comes back to this part then reaches the limit.
		total := 1
		if p.target != nil {
			total += size(c.parts[p.target])
		}
		for _, child := range children(p.Schema) {
			if child.inPlace {
				total += size(c.parts[child.schema])
			}
		}
		sizes[p] = min(total, most)
		return sizes[p]
	}
	for _, key := range slices.Sorted(maps.Keys(c.targets)) {
		if p := c.targets[key]; size(p) == most && p.target != nil {
			fault := diag.Errorf("this $ref leads to a loop, or to more than %d schemas for one value", most).
				WithFix("Let a schema refer to itself only under properties or items.")
			c.diags.Add(p.fault("$ref", fault))
			return
		}
	}
}
