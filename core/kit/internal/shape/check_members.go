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

func (c *checker) members(p *part, node *datafile.Node) (found []violation) {
	if !node.IsObject() {
		return nil
	}
	require := func(names []string, reason string) {
		for _, name := range names {
			if node.Child(name) == nil {
				fault := c.missing(p.Properties[name], name, reason)
				found = append(found, violation{node: node, missing: []string{name}, Diagnostic: fault})
			}
		}
	}
	require(p.Required, "")
	var evaluated map[string]bool
	if p.UnevaluatedProperties != nil {
		evaluated = map[string]bool{}
		c.evaluated(p, node, evaluated)
	}
	for _, member := range node.Children {
		if isEnough(found) || !c.spend(1) {
			return found
		}
		require(p.DependentRequired[member.Key], ", and "+member.Key+" needs it")
		found = append(found, c.explain(p.DependentSchemas[member.Key], node)...)
		for _, v := range c.explain(p.PropertyNames, &datafile.Node{Value: member.Key}) {
			v.node = member
			v.Summary = "the name " + v.Summary
			found = append(found, v)
		}
		schemas := c.schemasOf(p, member.Key)
		if len(schemas) == 0 && evaluated != nil && !evaluated[member.Key] {
			schemas = append(schemas, p.UnevaluatedProperties)
		}
		for _, schema := range schemas {
			if isFalse(schema) && (schema == p.AdditionalProperties || schema == p.UnevaluatedProperties) {
				c.spend(len(p.Properties) * librarySteps)
				fault := diag.Errorf("is not a known field").WithFix("Remove it.").
					Suggest(datafile.Brief(member.Key), slices.Collect(maps.Keys(p.Properties)))
				found = append(found, faultAt(member, fault))
			} else {
				found = append(found, c.explain(schema, member)...)
			}
		}
	}
	return found
}

func (c *checker) missing(schema *jsonschema.Schema, name, reason string) diag.Diagnostic {
	fault := diag.Errorf("is missing%s", reason).WithFix("Add %s.", name)
	if schema == nil {
		return fault
	}
	if wanted := wanted(c.follow(schema)); wanted != "" {
		fault = fault.WithFix("Add %s: %s.", name, wanted)
	}
	return fault.WithDetail("%s", cmp.Or(schema.Description, c.follow(schema).Description))
}

// schemasOf lists the schemas that apply to a member by its name.
func (c *checker) schemasOf(p *part, name string) (schemas []*jsonschema.Schema) {
	if schema := p.Properties[name]; schema != nil {
		schemas = append(schemas, schema)
	}
	for _, pattern := range p.namePatterns {
		if c.matches(p, pattern, name) {
			schemas = append(schemas, p.PatternProperties[pattern.source])
		}
	}
	if schemas == nil && p.AdditionalProperties != nil {
		schemas = append(schemas, p.AdditionalProperties)
	}
	return schemas
}

// evaluated notes the members or elements that any schema applied to the node knows. It counts those of a
// schema that fails too, so that one wrong value does not make its neighbours unknown.
func (c *checker) evaluated(p *part, node *datafile.Node, known map[string]bool) {
	if !c.spend(1 + librarySteps*len(node.Children)) {
		return
	}
	inPlace := slices.Concat(p.AllOf, []*jsonschema.Schema{p.target})
	for _, form := range slices.Concat(p.AnyOf, p.OneOf) {
		if c.fits(form, node) {
			inPlace = append(inPlace, form)
		}
	}
	if p.If != nil && c.fits(p.If, node) {
		inPlace = append(inPlace, p.If, p.Then)
	} else if p.If != nil {
		inPlace = append(inPlace, p.Else)
	}
	for i, child := range node.Children {
		if node.IsObject() {
			known[child.Key] = known[child.Key] || c.schemasOf(p, child.Key) != nil
			inPlace = append(inPlace, p.DependentSchemas[child.Key])
		} else if p.schemaAt(i) != nil || p.Contains != nil && c.fits(p.Contains, child) {
			known[child.Key] = true
		}
	}
	for _, schema := range inPlace {
		if schema == nil {
			continue
		}
		if schemaOfRest(schema, node) == nil {
			c.evaluated(c.parts[schema], node, known)
			continue
		}
		for _, child := range node.Children {
			known[child.Key] = true
		}
		return
	}
}

// schemaOfRest returns the schema for the members or elements of a node that no other schema knows, or nil.
func schemaOfRest(schema *jsonschema.Schema, node *datafile.Node) *jsonschema.Schema {
	if node.IsObject() {
		return schema.UnevaluatedProperties
	}
	return schema.UnevaluatedItems
}

// unevaluated lists the members or elements to which the schema of the rest applies.
func (c *checker) unevaluated(p *part, node *datafile.Node) []*datafile.Node {
	if schemaOfRest(p.Schema, node) == nil || len(node.Children) == 0 {
		return nil
	}
	known := map[string]bool{}
	c.evaluated(p, node, known)
	return slices.DeleteFunc(slices.Clone(node.Children), func(child *datafile.Node) bool { return known[child.Key] })
}

// schemaAt returns the schema that applies to an element by its place, or nil.
func (p *part) schemaAt(index int) *jsonschema.Schema {
	if index < len(p.PrefixItems) {
		return p.PrefixItems[index]
	}
	return p.Items
}

func (c *checker) elements(p *part, node *datafile.Node) (found []violation) {
	if _, isList := node.Value.([]any); !isList {
		return nil
	}
	contained := 0
	first := map[string]*datafile.Node{}
	for i, element := range node.Children {
		if isEnough(found) || !c.spend(1) {
			return found
		}
		found = append(found, c.explain(p.schemaAt(i), element)...)
		if p.Contains != nil && c.fits(p.Contains, element) {
			contained++
		}
		if !p.UniqueItems || !c.spend(librarySteps*weight(element)) {
			continue
		}
		if key := encode(element.Value); first[key] == nil {
			first[key] = element
		} else {
			fault := diag.Errorf("repeats %s", first[key].Field()).WithFix("Remove one of them.")
			found = append(found, faultAt(element, fault))
		}
	}
	for _, element := range c.unevaluated(p, node) {
		if isEnough(found) {
			return found
		}
		found = append(found, c.explain(p.UnevaluatedItems, element)...)
	}
	if p.Contains == nil {
		return found
	}
	count := func(bound string, n int, fix string) {
		has := wording.Count(contained, "element")
		condition := cmp.Or(c.summary(p.Contains), `the schema under "contains" fits`)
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
