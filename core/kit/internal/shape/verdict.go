package shape

import (
	"cmp"
	"slices"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kit/kit/core/kit/datafile"
)

// fits reports whether a node fits a schema. Anything fits a schema that is nil.
func (c *checker) fits(schema *jsonschema.Schema, node *datafile.Node) bool {
	if schema == nil {
		return true
	}
	if !c.spend(1) {
		return false
	}
	key := pair{schema, node}
	if verdict, known := c.verdicts[key]; known {
		return verdict
	}
	before := c.steps
	p := c.parts[schema]
	verdict := c.fitsKeywords(p, node) && c.fitsMembers(p, node) && c.fitsElements(p, node) &&
		c.fitsLogic(p, node) && c.fitsRest(p, node)
	// A verdict that is quickly found again is not worth its memory.
	const worthKeeping = 8 * memorySteps
	if c.steps-before > worthKeeping && c.spend(memorySteps) {
		if c.verdicts == nil {
			c.verdicts = map[pair]bool{}
		}
		c.verdicts[key] = verdict
	}
	return verdict
}

func (c *checker) fitsKeywords(p *part, node *datafile.Node) bool {
	for _, k := range p.keywords() {
		if !c.holds(k, node) {
			return false
		}
	}
	return c.fitsPattern(p, node)
}

func (c *checker) fitsPattern(p *part, node *datafile.Node) bool {
	text, isText := node.Value.(string)
	return !isText || p.Pattern == "" || c.matches(p, p.textPattern, text)
}

func (c *checker) fitsLogic(p *part, node *datafile.Node) bool {
	fits := func(schema *jsonschema.Schema) bool { return c.fits(schema, node) }
	breaks := func(schema *jsonschema.Schema) bool { return !c.fits(schema, node) }
	switch {
	case breaks(p.target), slices.ContainsFunc(p.AllOf, breaks):
		return false
	case p.AnyOf != nil && !slices.ContainsFunc(p.AnyOf, fits):
		return false
	case p.OneOf != nil && c.countFitting(p.OneOf, node) != 1:
		return false
	case p.Not != nil && fits(p.Not):
		return false
	case fits(p.If):
		return p.If == nil || fits(p.Then)
	}
	return fits(p.Else)
}

func (c *checker) countFitting(forms []*jsonschema.Schema, node *datafile.Node) (count int) {
	for _, form := range forms {
		if c.fits(form, node) {
			count++
		}
	}
	return count
}

func (c *checker) fitsMembers(p *part, node *datafile.Node) bool {
	if !node.IsObject() {
		return true
	}
	if !c.hasAll(node, p.Required) {
		return false
	}
	for _, member := range node.Children {
		if !c.spend(1+len(member.Key)/bytesPerStep) || !c.hasAll(node, p.DependentRequired[member.Key]) ||
			!c.fits(p.DependentSchemas[member.Key], node) {
			return false
		}
		if p.PropertyNames != nil && !c.fits(p.PropertyNames, &datafile.Node{Value: member.Key}) {
			return false
		}
		for _, schema := range c.schemasOf(p, member.Key) {
			if !c.fits(schema, member) {
				return false
			}
		}
	}
	return true
}

func (c *checker) hasAll(node *datafile.Node, names []string) bool {
	return c.spend(len(names)) && !slices.ContainsFunc(names, func(name string) bool { return node.Child(name) == nil })
}

var uniqueItems = sync.OnceValues(func() (*jsonschema.Resolved, error) {
	return (&jsonschema.Schema{UniqueItems: true}).Resolve(nil)
})

func (c *checker) isUnique(list *datafile.Node) bool {
	schema, err := uniqueItems()
	return err == nil && c.spend(librarySteps*weight(list)) && schema.Validate(list.Value) == nil
}

func (c *checker) fitsElements(p *part, node *datafile.Node) bool {
	if _, isList := node.Value.([]any); !isList {
		return true
	}
	contained := 0
	for i, element := range node.Children {
		if !c.spend(1) || !c.fits(p.schemaAt(i), element) {
			return false
		}
		if p.Contains != nil && c.fits(p.Contains, element) {
			contained++
		}
	}
	if p.Contains != nil {
		tooMany := p.MaxContains != nil && contained > *p.MaxContains
		if tooMany || contained < *cmp.Or(p.MinContains, new(1)) {
			return false
		}
	}
	return !p.UniqueItems || c.isUnique(node)
}

// fitsRest applies unevaluatedProperties and unevaluatedItems, once the node is known to fit all else.
func (c *checker) fitsRest(p *part, node *datafile.Node) bool {
	for _, child := range c.unevaluated(p, node) {
		if !c.fits(schemaOfRest(p.Schema, node), child) {
			return false
		}
	}
	return true
}
