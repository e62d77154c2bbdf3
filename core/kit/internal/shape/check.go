package shape

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/kit/datafile"
)

// violation is a fault of a node, or of a member that it lacks.
type violation struct {
	node    *datafile.Node
	missing []string
	diag.Diagnostic
}

func faultAt(node *datafile.Node, fault diag.Diagnostic) violation {
	return violation{node: node, Diagnostic: fault}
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

// isEnough reports whether more violations have been found than will be shown.
func isEnough(found []violation) bool { return len(found) > limit.FileFaults }

// verdict asks the library whether a value fits a schema.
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
	fault := diag.Errorf("does not fit the schema").
		WithDetail("%.300s", err).WithFix("Compare it with the kit's JSON Schema.")
	return []violation{faultAt(node, fault)}
}

func (s *Shape) walk(p *part, node *datafile.Node) (found []violation) {
	if isFalse(p.Schema) {
		return []violation{faultAt(node, diag.Errorf("is not allowed here").WithFix("Remove it."))}
	}
	for _, k := range p.keywords() {
		if k.resolved.Validate(node.Value) != nil {
			found = append(found, faultAt(node, k.fault(node.Value).WithDetail("%s", p.Description)))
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
	found = append(found, s.choice(p.AnyOf, atLeastOne, node)...)
	found = append(found, s.choice(p.OneOf, exactlyOne, node)...)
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
		fault := diag.Errorf("is not allowed here").WithDetail("%s", p.Description).WithFix("Remove it.")
		return faultAt(node.Child(names[0]), fault)
	}
	condition := cmp.Or(s.summary(p.Not), `it fits the schema under "not"`)
	fault := diag.Errorf("is %s, and it must not be that %s", describe(node.Value), condition).
		WithDetail("%s", cmp.Or(p.Description, p.Not.Description)).WithFix("Change it.")
	return faultAt(node, fault)
}

// mustFit says how many of a list of forms a value must fit.
type mustFit int

const (
	atLeastOne mustFit = iota // anyOf
	exactlyOne                // oneOf
)

// choice explains anyOf and oneOf. If only one form is of the value's kind, the faults are that form's.
func (s *Shape) choice(forms []*jsonschema.Schema, needed mustFit, node *datafile.Node) []violation {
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
	case fitting > 1 && needed == exactlyOne:
		fault := diag.Errorf("fits %d of the allowed forms, and must fit exactly one", fitting).
			WithFix("Keep the fields of one form only.")
		return []violation{faultAt(node, fault)}
	case fitting > 0 || forms == nil:
		return nil
	case len(near) == 1:
		return near[0]
	}
	fault := diag.Errorf("fits none of the allowed forms").
		WithDetail("%s", strings.Join(ways, "\n")).WithFix("Put one of these right.")
	return []violation{faultAt(node, fault)}
}

// otherKind reports whether a fault shows that the author did not mean a form:
// the form is for another type, or has another constant in the field that tells the forms apart.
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

// isFalse spots the schema false, which the library reads as {"not": {}}.
func isFalse(s *jsonschema.Schema) bool {
	return s != nil && s.Not != nil && reflect.ValueOf(*s.Not).IsZero()
}
