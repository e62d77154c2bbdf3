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
// It gives an error if that takes too much work.
func (s *Shape) Check(file *datafile.File) (diag.List, error) {
	return s.newChecker(mostSteps).check(file)
}

func (c *checker) check(file *datafile.File) (diag.List, error) {
	found := c.explain(c.root, file.Doc)
	if c.refusal != nil {
		return nil, c.refusal.In(file.Name)
	}
	var faults limit.Faults
	seen := map[diag.Diagnostic]bool{}
	for _, v := range found {
		if fault := file.Place(v.Diagnostic, v.node.Line, v.field()); !seen[fault] {
			seen[fault] = true
			faults.Add(fault)
		}
	}
	return faults.List.Sorted(), nil
}

// isEnough reports whether more violations have been found than will be shown.
func isEnough(found []violation) bool { return len(found) > limit.FileFaults }

// explain lists the faults of a node. Callers must not change the list, which is remembered.
func (c *checker) explain(schema *jsonschema.Schema, node *datafile.Node) []violation {
	if c.fits(schema, node) || c.refusal != nil {
		return nil
	}
	key := pair{schema, node}
	if known, ok := c.explained[key]; ok {
		c.spend(len(known) * violationSteps)
		return known
	}
	p := c.parts[schema]
	found := distinct(c.walk(p, node))
	if len(found) == 0 {
		fault := diag.Errorf("does not fit the schema").WithFix("Compare it with the kit's JSON Schema.")
		found = []violation{faultAt(node, fault)}
	}
	c.spend(len(found)*violationSteps + len(p.Enum)*librarySteps)
	if c.explained == nil {
		c.explained = map[pair][]violation{}
	}
	c.explained[key] = found
	return found
}

// distinct drops the violations that several schemas found alike, and those that will not be shown.
func distinct(all []violation) (found []violation) {
	type identity struct {
		node *datafile.Node
		diag.Diagnostic
	}
	seen := map[identity]bool{}
	for _, v := range all {
		// The fix of a missing member has its name, so the diagnostic tells those apart too.
		if id := (identity{v.node, v.Diagnostic}); !seen[id] && !isEnough(found) {
			seen[id] = true
			found = append(found, v)
		}
	}
	return slices.Clip(found)
}

func (c *checker) walk(p *part, node *datafile.Node) (found []violation) {
	if isFalse(p.Schema) {
		return []violation{faultAt(node, diag.Errorf("is not allowed here").WithFix("Remove it."))}
	}
	for _, k := range p.keywords() {
		if !c.holds(k, node) {
			found = append(found, faultAt(node, k.fault(node.Value).WithDetail("%s", p.Description)))
			if k.decisive {
				return found
			}
		}
	}
	if !c.fitsPattern(p, node) {
		found = append(found, faultAt(node, unmatched(p.Schema, node.Value).WithDetail("%s", p.Description)))
	}
	return slices.Concat(found, c.logic(p, node), c.members(p, node), c.elements(p, node))
}

func (c *checker) logic(p *part, node *datafile.Node) []violation {
	found := c.explain(p.target, node)
	for _, schema := range p.AllOf {
		if isEnough(found) {
			return found
		}
		found = append(found, c.explain(schema, node)...)
	}
	found = append(found, c.choice(p.AnyOf, atLeastOne, node)...)
	found = append(found, c.choice(p.OneOf, exactlyOne, node)...)
	if p.Not != nil && c.fits(p.Not, node) {
		found = append(found, c.forbidden(p, node))
	}
	if p.If == nil {
		return found
	}
	branch, reason := p.Then, "This applies because %s."
	if !c.fits(p.If, node) {
		branch, reason = p.Else, "This applies unless %s."
	}
	for _, v := range c.explain(branch, node) {
		if words := c.summary(p.If); words != "" {
			v.Detail = strings.TrimSpace(v.Detail + " " + fmt.Sprintf(reason, words))
		}
		found = append(found, v)
	}
	return found
}

func (c *checker) forbidden(p *part, node *datafile.Node) violation {
	if names := p.Not.Required; len(names) == 1 && node.Child(names[0]) != nil && len(p.Not.Properties) == 0 {
		fault := diag.Errorf("is not allowed here").WithDetail("%s", p.Description).WithFix("Remove it.")
		return faultAt(node.Child(names[0]), fault)
	}
	condition := cmp.Or(c.summary(p.Not), `it fits the schema under "not"`)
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
func (c *checker) choice(forms []*jsonschema.Schema, needed mustFit, node *datafile.Node) []violation {
	fitting := c.countFitting(forms, node)
	if fitting > 1 && needed == exactlyOne {
		fault := diag.Errorf("fits %d of the allowed forms, and must fit exactly one", fitting).
			WithFix("Keep the fields of one form only.")
		return []violation{faultAt(node, fault)}
	}
	if fitting > 0 || forms == nil {
		return nil
	}
	var near [][]violation
	var ways []string
	for _, form := range forms {
		faults := c.explain(form, node)
		if c.refusal != nil {
			return nil
		}
		if !slices.ContainsFunc(faults, func(v violation) bool { return c.otherKind(form, node, v) }) {
			near = append(near, faults)
		}
		way := faults[0].Summary
		if field := faults[0].field(); field != node.Field() {
			way = field + " " + way
		}
		ways = append(ways, fmt.Sprintf("%d. %.200s", len(ways)+1, way))
	}
	if len(near) == 1 {
		return near[0]
	}
	fault := diag.Errorf("fits none of the allowed forms").
		WithDetail("%s", strings.Join(ways, "\n")).WithFix("Put one of these right.")
	return []violation{faultAt(node, fault)}
}

// otherKind reports whether a fault shows that the author did not mean a form:
// the form is for another type, or has another constant in the field that tells the forms apart.
func (c *checker) otherKind(form *jsonschema.Schema, node *datafile.Node, v violation) bool {
	form = c.follow(form)
	if tag := form.Properties[v.node.Key]; tag != nil && node.Child(v.node.Key) == v.node {
		return tag.Const != nil
	}
	keywords := c.parts[form].keywords()
	return len(types(form)) > 0 && !keywords[0].holds(node.Value)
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
