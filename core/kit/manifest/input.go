package manifest

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/hcldoc"
)

// BindInputs checks the inputs that were typed for a run, and adds the defaults. ctx has the kit's variables.
func (f *Flow) BindInputs(typed map[string]string, ctx *hcl.EvalContext) (Values, diag.List) {
	var d hcldoc.Decoder
	values := Values{}
	var names []string
	for _, input := range f.Inputs {
		names = append(names, input.Name)
		value, err := input.Default, error(nil)
		if text, isGiven := typed[input.Name]; isGiven {
			value, err = input.Parse(text)
		} else if input.Required() {
			err = diag.Errorf("flow %q needs the input %q", f.Name, input.Name).
				WithDetail("%s", input.Description).WithFix("Add --input %s=VALUE.", input.Name)
		}
		if err != nil {
			d.Diags.Add(diag.From(err)...)
			continue
		}
		values[input.Name], err = input.convert(value)
		if err != nil {
			d.Diags.Add(diag.Errorf("the input %q does not fit its type: %v", input.Name, err).
				WithFix("Give a %s.", typeexpr.TypeString(input.Type)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(typed)) {
		if !slices.Contains(names, name) {
			d.Diags.Add(diag.Errorf("flow %q has no input %q", f.Name, name).
				WithFix("Leave it out. `kit flow show` lists a flow's inputs.").Suggest(name, names))
		}
	}
	if !d.Diags.HasErrors() {
		d.Diags.Add(f.CheckInputs(values, ctx)...)
	}
	return values, d.Diags
}

// CheckInputs applies the validation blocks of the flow's inputs. A value that is unknown passes.
func (f *Flow) CheckInputs(values Values, ctx *hcl.EvalContext) diag.List {
	var d hcldoc.Decoder
	ctx = ctx.NewChild()
	ctx.Variables = map[string]cty.Value{InputName: cty.ObjectVal(values)}
	for _, input := range f.Inputs {
		for _, rule := range input.validations {
			rule.check(&d, &input, ctx, "Add --input "+input.Name+"=VALUE, with a valid value.")
		}
	}
	return d.Diags
}

// Kind returns the type of the variable's values: the one that it declares, or else that of its default.
func (v *Variable) Kind() cty.Type {
	if v.Type == cty.DynamicPseudoType && !v.Required() {
		return v.Default.Type()
	}
	return v.Type
}
