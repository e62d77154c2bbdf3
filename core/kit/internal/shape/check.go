package shape

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/kit/datafile"
	"github.com/kit/kit/plugins/sdk/wording"
)

// violation is a fault of a node, or of a member that it lacks.
type violation struct {
	node    *datafile.Node
	missing []string
	diag.Diagnostic
}

func (v violation) field() string { return v.node.Field(v.missing...) }

// Check reports the ways in which a file's document breaks the schema, up to the limit for one file.
func (s *Shape) Check(file *datafile.File) diag.List {
	var faults limit.Faults
	seen := map[diag.Diagnostic]bool{}
	for _, v := range s.explain(s.root, file.Doc) {
		if fault := file.Place(v.Diagnostic, v.node.Line, v.field()); !seen[fault] {
			seen[fault] = true
			faults.Add(fault)
		}
	}
	return faults.List.Sorted()
}

// isEnough reports whether more violations are found than will be told.
func isEnough(found []violation) bool { return len(found) > limit.FileFaults }

// verdict is the library's own.
func (s *Shape) verdict(schema *jsonschema.Schema, value any) error {
	resolved, err := s.parts[schema].resolved()
	if err != nil {
		return err
	}
	return resolved.Validate(value)
}

func (s *Shape) explain(schema *jsonschema.Schema, node *datafile.Node) []violation {
	if schema == nil {
		return nil
	}
	err := s.verdict(schema, node.Value)
	if err == nil {
		return nil
	}
	if found := s.walk(s.parts[schema], node); len(found) > 0 {
		return found
	}
	return []violation{{node, nil, diag.Errorf("does not fit the schema").WithDetail("%.300s", err).WithFix("Compare it with the kit's JSON Schema.")}}
}

func (s *Shape) walk(p *part, node *datafile.Node) (found []violation) {
	if isFalse(p.Schema) {
		return []violation{{node, nil, diag.Errorf("is not allowed here").WithFix("Remove it.")}}
	}
	for _, k := range p.keywords() {
		if k.resolved.Validate(node.Value) != nil {
			found = append(found, violation{node, nil, k.word(node.Value).WithDetail("%s", p.Description)})
			if k.decisive {
				return found
			}
		}
	}
	return slices.Concat(found, s.logic(p, node), s.members(p, node), s.elements(p, node))
}

func (s *Shape) logic(p *part, node *datafile.Node) []violation {
	found := s.explain(p.target, node)
	for _, schema := range p.AllOf {
		if isEnough(found) {
			return found
		}
		found = append(found, s.explain(schema, node)...)
	}
	found = append(found, s.choice(p.AnyOf, false, node)...)
	found = append(found, s.choice(p.OneOf, true, node)...)
	if p.Not != nil && s.verdict(p.Not, node.Value) == nil {
		found = append(found, s.forbidden(p, node))
	}
	if p.If == nil {
		return found
	}
	branch, reason := p.Then, "This applies because %s."
	if s.verdict(p.If, node.Value) != nil {
		branch, reason = p.Else, "This applies unless %s."
	}
	for _, v := range s.explain(branch, node) {
		if words := s.summary(p.If); words != "" {
			v.Detail = strings.TrimSpace(v.Detail + " " + fmt.Sprintf(reason, words))
		}
		found = append(found, v)
	}
	return found
}

func (s *Shape) forbidden(p *part, node *datafile.Node) violation {
	if names := p.Not.Required; len(names) == 1 && node.Child(names[0]) != nil && len(p.Not.Properties) == 0 {
		return violation{node.Child(names[0]), nil, diag.Errorf("is not allowed here").WithDetail("%s", p.Description).WithFix("Remove it.")}
	}
	return violation{node, nil, diag.Errorf("is %s, and it must not be that %s", describe(node.Value), cmp.Or(s.summary(p.Not), "it fits the schema under \"not\"")).
		WithDetail("%s", cmp.Or(p.Description, p.Not.Description)).WithFix("Change it.")}
}

// choice explains anyOf and oneOf. If only one form is of the value's kind, the faults are that form's.
func (s *Shape) choice(forms []*jsonschema.Schema, exactlyOne bool, node *datafile.Node) []violation {
	var near [][]violation
	var ways []string
	fitting := 0
	for _, form := range forms {
		faults := s.explain(form, node)
		if len(faults) == 0 {
			fitting++
			continue
		}
		if !slices.ContainsFunc(faults, func(v violation) bool { return s.otherKind(form, node, v) }) {
			near = append(near, faults)
		}
		way := faults[0].Summary
		if field := faults[0].field(); field != node.Field() {
			way = field + " " + way
		}
		ways = append(ways, fmt.Sprintf("%d. %.200s", len(ways)+1, way))
	}
	switch {
	case fitting > 1 && exactlyOne:
		return []violation{{node, nil, diag.Errorf("fits %d of the allowed forms, and must fit exactly one", fitting).WithFix("Keep the fields of one form only.")}}
	case fitting > 0 || forms == nil:
		return nil
	case len(near) == 1:
		return near[0]
	}
	return []violation{{node, nil, diag.Errorf("fits none of the allowed forms").WithDetail("%s", strings.Join(ways, "\n")).WithFix("Put one of these right.")}}
}

// otherKind reports whether a fault shows that a form was not meant: it is for another type, or has another constant as its tag.
func (s *Shape) otherKind(form *jsonschema.Schema, node *datafile.Node, v violation) bool {
	form = s.follow(form)
	if tag := form.Properties[v.node.Key]; tag != nil && node.Child(v.node.Key) == v.node {
		return tag.Const != nil
	}
	keywords := s.parts[form].keywords()
	return len(types(form)) > 0 && keywords[0].resolved.Validate(node.Value) != nil
}

func (s *Shape) follow(schema *jsonschema.Schema) *jsonschema.Schema {
	for s.parts[schema].target != nil {
		schema = s.parts[schema].target
	}
	return schema
}

func (s *Shape) members(p *part, node *datafile.Node) (found []violation) {
	if !node.IsObject() {
		return nil
	}
	require := func(names []string, reason string) {
		for _, name := range names {
			if node.Child(name) == nil {
				found = append(found, violation{node, []string{name}, s.missing(p.Properties[name], name, reason)})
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
			v.node, v.Summary = member, "the name "+v.Summary
			found = append(found, v)
		}
		schemas := p.schemasOf(member.Key)
		if len(schemas) == 0 && evaluated != nil && !evaluated[member.Key] {
			schemas = append(schemas, p.UnevaluatedProperties)
		}
		for _, schema := range schemas {
			if isFalse(schema) && (schema == p.AdditionalProperties || schema == p.UnevaluatedProperties) {
				found = append(found, violation{member, nil, diag.Errorf("is not a known field").
					WithFix("Remove it.").Suggest(datafile.Brief(member.Key), slices.Collect(maps.Keys(p.Properties)))})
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
	contained, first := 0, map[string]*datafile.Node{}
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
			found = append(found, violation{element, nil, diag.Errorf("repeats %s", first[key].Field()).WithFix("Remove one of them.")})
		}
	}
	if p.Contains == nil {
		return found
	}
	count := func(bound string, n int, fix string) {
		found = append(found, violation{node, nil, diag.Errorf("has %s where %s, and must have %s %d", wording.Count(contained, "element"),
			cmp.Or(s.summary(p.Contains), "the schema under \"contains\" fits"), bound, n).WithDetail("%s", p.Contains.Description).WithFix("%s", fix)})
	}
	if least := *cmp.Or(p.MinContains, new(1)); contained < least {
		count("at least", least, "Add such an element.")
	}
	if p.MaxContains != nil && contained > *p.MaxContains {
		count("at most", *p.MaxContains, "Remove such an element.")
	}
	return found
}

// isFalse spots the schema false, which the library reads as {"not": {}}.
func isFalse(s *jsonschema.Schema) bool {
	return s != nil && s.Not != nil && reflect.ValueOf(*s.Not).IsZero()
}
