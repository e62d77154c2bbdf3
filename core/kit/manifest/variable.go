package manifest

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/hcldoc"
)

// Variable is a setting that a workspace gives a kit.
type Variable struct {
	Name        string
	Description string
	Type        cty.Type
	// Default is cty.NilVal if the user must set the variable.
	Default cty.Value
	At      diag.Position

	defaults    *typeexpr.Defaults
	validations []validation
}

type validation struct{ condition, message hcl.Expression }

// Required reports whether the variable has no default.
func (v *Variable) Required() bool { return v.Default == cty.NilVal }

// Values are variables by name.
type Values map[string]cty.Value

func (d *decoder) variable(block *hcl.Block) {
	d.m.Variables = append(d.m.Variables, d.decodeVariable(block))
}

func (d *decoder) decodeVariable(block *hcl.Block) Variable {
	v := Variable{Type: cty.DynamicPseudoType}
	v.Name, v.At = hcldoc.Label(block)
	if !hclsyntax.ValidIdentifier(v.Name) {
		d.Diags.Add(diag.Errorf("%q is not a valid name for this %s", v.Name, block.Type).At(v.At).
			WithFix("Use letters, digits and underscores, and start with a letter."))
	}
	body := d.Body(block.Body, []string{"description", "default", "type"}, hcl.BlockHeaderSchema{Type: "validation"})
	body.Get("description", &v.Description)
	if expr := body.Expr("type"); expr != nil {
		declared, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
		if d.Add(diags) {
			v.Type, v.defaults = declared, defaults
		}
	}
	for _, block := range body.Blocks {
		rule := d.Body(block.Body, []string{"condition!", "error_message!"})
		if len(rule.Attributes) == 2 {
			v.validations = append(v.validations, validation{rule.Expr("condition"), rule.Expr("error_message")})
		}
	}
	if expr := body.Expr("default"); expr != nil {
		v.Default = d.defaultValue(&v, expr, body.At("default"))
	}
	return v
}

// defaultValue is unknown if the default has a fault, so that the variable does not also count as required.
func (d *decoder) defaultValue(v *Variable, expr hcl.Expression, at diag.Position) cty.Value {
	value, diags := expr.Value(nil)
	if !d.Add(diags) {
		return cty.DynamicVal
	}
	converted, err := v.convert(value)
	if err != nil {
		d.Diags.Add(diag.Errorf("the default of %q does not fit its type: %v", v.Name, err).At(at).
			WithFix("Change the default or the type."))
		return cty.DynamicVal
	}
	return converted
}

func (v *Variable) convert(value cty.Value) (cty.Value, error) {
	if v.defaults != nil && !value.IsNull() {
		value = v.defaults.Apply(value)
	}
	return convert.Convert(value, v.Type)
}

// Variable returns the variable of that name, or nil.
func (m *Manifest) Variable(name string) *Variable {
	if i := slices.IndexFunc(m.Variables, func(v Variable) bool { return v.Name == name }); i >= 0 {
		return &m.Variables[i]
	}
	return nil
}

// Parse reads a value as typed on a command line: as text, unless the variable's
// type, or else its default, is of another kind.
func (v *Variable) Parse(text string) (cty.Value, error) {
	kind := v.Kind()
	if kind == cty.String || kind == cty.DynamicPseudoType {
		return cty.StringVal(text), nil
	}
	expr, diags := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	var value cty.Value
	if !diags.HasErrors() {
		value, diags = expr.Value(nil)
	}
	if diags.HasErrors() {
		return value, diag.Errorf("%q is not a value for %s, which is a %s", text, v.Name, kind.FriendlyName()).
			WithFix(`Write it as in HCL: 3, true, ["a", "b"] or { a = 1 }.`)
	}
	return value, nil
}

// Placeholders gives each required variable an unknown value, so that a kit can be checked before anyone sets them.
func (m *Manifest) Placeholders() Values {
	values := Values{}
	for _, v := range m.Variables {
		if v.Required() {
			values[v.Name] = cty.UnknownVal(v.Type.WithoutOptionalAttributesDeep())
		}
	}
	return values
}

// Bind checks the values that a user gave at the given place, and adds the defaults.
// A variable with a fault is unknown in the result.
func (m *Manifest) Bind(given Values, at diag.Position) (Values, diag.List) {
	var d hcldoc.Decoder
	values := Values{}
	for _, v := range m.Variables {
		value, set := given[v.Name]
		if !set {
			value = v.Default
		}
		values[v.Name] = cty.DynamicVal
		if value == cty.NilVal {
			d.Diags.Add(diag.Errorf("kit %q needs a value for the variable %q", m.ID, v.Name).At(v.At).
				WithDetail("%s", v.Description).
				WithFix("Install the kit with --var %s=VALUE.", v.Name))
		} else if converted, err := v.convert(value); err != nil {
			d.Diags.Add(diag.Errorf("the value of %q does not fit its type: %v", v.Name, err).At(at).
				WithFix("Give a %s.", typeexpr.TypeString(v.Type)))
		} else {
			values[v.Name] = converted
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if m.Variable(name) == nil {
			d.Diags.Add(m.UnknownVariable(name).At(at))
		}
	}
	for _, v := range m.Variables {
		for _, rule := range v.validations {
			rule.check(&d, &v, m.Context(values, ""), "Install the kit with --var "+v.Name+"=VALUE.")
		}
	}
	return values, d.Diags
}

// UnknownVariable is the error for a name that the kit does not declare.
func (m *Manifest) UnknownVariable(name string) diag.Diagnostic {
	var names []string
	for _, v := range m.Variables {
		names = append(names, v.Name)
	}
	return diag.Errorf("kit %q has no variable %q", m.ID, name).
		WithFix("Leave it out: the kit takes no such setting.").Suggest(name, names)
}

func (rule validation) check(d *hcldoc.Decoder, v *Variable, ctx *hcl.EvalContext, fix string) {
	result, diags := rule.condition.Value(ctx)
	if !d.Add(diags) || !result.IsWhollyKnown() {
		return
	}
	var holds bool
	evaluated := d.Eval(rule.condition, ctx, &holds)
	if !evaluated || holds {
		return
	}
	var message string
	d.Eval(rule.message, ctx, &message)
	d.Diags.Add(diag.Errorf("the value of %q is not valid", v.Name).At(diag.Range(rule.condition.Range())).
		WithDetail("%s", message).WithFix("%s", fix))
}
