package shape

import (
	"cmp"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/datafile"
	"github.com/kit/kit/plugins/sdk/wording"
)

func (s *Shape) members(p *part, node *datafile.Node) (found []violation) {
	if !node.IsObject() {
		return nil
	}
	require := func(names []string, reason string) {
		for _, name := range names {
			if node.Child(name) == nil {
				fault := s.missing(p.Properties[name], name, reason)
				found = append(found, violation{node: node, missing: []string{name}, Diagnostic: fault})
			}
		}
	}
	require(p.Required, "")
	var evaluated map[string]bool
	if p.UnevaluatedProperties != nil {
		evaluated = map[string]bool{}
		s.evaluated(p, node, evaluated)
	}
	for _, member := range node.Children {
		if isEnough(found) {
			return found
		}
		require(p.DependentRequired[member.Key], ", and "+member.Key+" needs it")
		found = append(found, s.explain(p.DependentSchemas[member.Key], node)...)
		for _, v := range s.explain(p.PropertyNames, &datafile.Node{Value: member.Key}) {
			v.node = member
			v.Summary = "the name " + v.Summary
			found = append(found, v)
		}
		schemas := p.schemasOf(member.Key)
		if len(schemas) == 0 && evaluated != nil && !evaluated[member.Key] {
			schemas = append(schemas, p.UnevaluatedProperties)
		}
		for _, schema := range schemas {
			if isFalse(schema) && (schema == p.AdditionalProperties || schema == p.UnevaluatedProperties) {
				fault := diag.Errorf("is not a known field").WithFix("Remove it.").
					Suggest(datafile.Brief(member.Key), slices.Collect(maps.Keys(p.Properties)))
				found = append(found, faultAt(member, fault))
			} else {
				found = append(found, s.explain(schema, member)...)
			}
		}
	}
	return found
}

func (s *Shape) missing(schema *jsonschema.Schema, name, reason string) diag.Diagnostic {
	fault := diag.Errorf("is missing%s", reason).WithFix("Add %s.", name)
	if schema == nil {
		return fault
	}
	if wanted := wanted(s.follow(schema)); wanted != "" {
		fault = fault.WithFix("Add %s: %s.", name, wanted)
	}
	return fault.WithDetail("%s", cmp.Or(schema.Description, s.follow(schema).Description))
}

// schemasOf lists the schemas that apply to a member by its name.
func (p *part) schemasOf(name string) (schemas []*jsonschema.Schema) {
	if schema := p.Properties[name]; schema != nil {
		schemas = append(schemas, schema)
	}
	for _, pattern := range slices.Sorted(maps.Keys(p.patterns)) {
		if p.patterns[pattern].MatchString(name) {
			schemas = append(schemas, p.PatternProperties[pattern])
		}
	}
	if schemas == nil && p.AdditionalProperties != nil {
		schemas = append(schemas, p.AdditionalProperties)
	}
	return schemas
}

// evaluated notes the members that any schema applied to the node knows. It counts those of a
// schema that fails too, so that one wrong value does not make its neighbours unknown.
func (s *Shape) evaluated(p *part, node *datafile.Node, known map[string]bool) {
	inPlace := slices.Concat(p.AllOf, []*jsonschema.Schema{p.target})
	for _, form := range slices.Concat(p.AnyOf, p.OneOf) {
		if s.verdict(form, node.Value) == nil {
			inPlace = append(inPlace, form)
		}
	}
	if p.If != nil && s.verdict(p.If, node.Value) == nil {
		inPlace = append(inPlace, p.If, p.Then)
	} else if p.If != nil {
		inPlace = append(inPlace, p.Else)
	}
	for _, member := range node.Children {
		known[member.Key] = known[member.Key] || p.schemasOf(member.Key) != nil
		inPlace = append(inPlace, p.DependentSchemas[member.Key])
	}
	for _, schema := range inPlace {
		if schema == nil {
			continue
		}
		s.evaluated(s.parts[schema], node, known)
		for _, member := range node.Children {
			known[member.Key] = known[member.Key] || schema.UnevaluatedProperties != nil
		}
	}
}

func (s *Shape) elements(p *part, node *datafile.Node) (found []violation) {
	if _, isList := node.Value.([]any); !isList {
		return nil
	}
	contained := 0
	first := map[string]*datafile.Node{}
	for i, element := range node.Children {
		if isEnough(found) {
			return found
		}
		schema := p.Items
		if i < len(p.PrefixItems) {
			schema = p.PrefixItems[i]
		}
		found = append(found, s.explain(schema, element)...)
		if p.Contains != nil && s.verdict(p.Contains, element.Value) == nil {
			contained++
		}
		if !p.UniqueItems {
			continue
		}
		if key := encode(element.Value); first[key] == nil {
			first[key] = element
		} else {
			fault := diag.Errorf("repeats %s", first[key].Field()).WithFix("Remove one of them.")
			found = append(found, faultAt(element, fault))
		}
	}
	if p.Contains == nil {
		return found
	}
	count := func(bound string, n int, fix string) {
		has := wording.Count(contained, "element")
		condition := cmp.Or(s.summary(p.Contains), `the schema under "contains" fits`)
		fault := diag.Errorf("has %s where %s, and must have %s %d", has, condition, bound, n).
			WithDetail("%s", p.Contains.Description).WithFix("%s", fix)
		found = append(found, faultAt(node, fault))
	}
	if least := *cmp.Or(p.MinContains, new(1)); contained < least {
		count("at least", least, "Add such an element.")
	}
	if p.MaxContains != nil && contained > *p.MaxContains {
		count("at most", *p.MaxContains, "Remove such an element.")
	}
	return found
}
