package kit

import (
	"math/big"

	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/kit/schema"
)

// TemplateData is what a template sees.
type TemplateData struct {
	Vars map[string]any
	Kit  TemplateKit
}

// TemplateKit is .Kit in a template.
type TemplateKit struct{ ID, Name, Version, Description, Root string }

// TemplateData returns the data for the kit's templates.
func (c *Content) TemplateData() TemplateData {
	data := TemplateData{
		Vars: map[string]any{},
		Kit:  TemplateKit{ID: c.ID, Name: c.Name, Version: c.Version, Description: c.Description, Root: c.Root},
	}
	for name, value := range c.Vars {
		data.Vars[name] = Plain(value)
	}
	return data
}

// Runtime returns what the kit's runtime schemas work with.
func (c *Content) Runtime() schema.Kit {
	data := c.TemplateData()
	return schema.Kit{
		Manifest: c.Manifest, Files: c.Files, IsTemplate: c.IsTemplate,
		Context: c.Context(c.Vars, c.Root), Vars: data.Vars, About: data.Kit,
	}
}

// Plain turns an HCL value into Go's own types. Null is empty text, and an unknown value is a sample of its type.
func Plain(value cty.Value) any {
	kind := value.Type()
	if !value.IsKnown() {
		value = sample(kind)
		kind = value.Type()
	}
	switch {
	case value.IsNull():
		return ""
	case kind == cty.String:
		return value.AsString()
	case kind == cty.Bool:
		return value.True()
	case kind == cty.Number:
		if whole, accuracy := value.AsBigFloat().Int64(); accuracy == big.Exact {
			return int(whole)
		}
		number, _ := value.AsBigFloat().Float64()
		return number
	case kind.IsMapType() || kind.IsObjectType():
		object := map[string]any{}
		for key, element := range value.AsValueMap() {
			object[key] = Plain(element)
		}
		return object
	}
	list := []any{}
	for _, element := range value.AsValueSlice() {
		list = append(list, Plain(element))
	}
	return list
}

func sample(kind cty.Type) cty.Value {
	switch {
	case kind == cty.Bool:
		return cty.True
	case kind == cty.Number:
		return cty.NumberIntVal(1)
	case kind.IsObjectType():
		attributes := map[string]cty.Value{}
		for name, attribute := range kind.AttributeTypes() {
			attributes[name] = cty.UnknownVal(attribute)
		}
		return cty.ObjectVal(attributes)
	case kind.IsMapType():
		return cty.EmptyObjectVal
	case kind.IsCollectionType():
		return cty.TupleVal([]cty.Value{cty.UnknownVal(kind.ElementType())})
	case kind.IsTupleType():
		return cty.EmptyTupleVal
	}
	return cty.StringVal("value")
}
