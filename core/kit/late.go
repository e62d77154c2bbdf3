package kit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// An attribute of a step is late if it reads what only a run knows. A flow keeps its text, and a run fills it in.

// The names of the late attributes that need care of their own. textKey is a question or a claim.
const (
	instructionsKey = "instructions"
	addedKey        = "added"
	commandKey      = "command"
	textKey         = "text"
	whenKey         = "when"
)

// RunNames holds input, run and, in a pass, each.
type RunNames map[string]cty.Value

// NamesOf returns what a run's expressions can read. each may be nil.
func NamesOf(id string, inputs flow.Inputs, routes []string, each *flow.Element) (RunNames, error) {
	run := struct {
		ID     string   `json:"id"`
		Routes []string `json:"routes"`
	}{id, append([]string{}, routes...)}
	values := map[string]any{manifest.InputName: map[string]json.RawMessage{}, manifest.RunName: run}
	if inputs != nil {
		values[manifest.InputName] = inputs
	}
	if each != nil {
		values[manifest.EachName] = each
	}
	text, err := textcodec.JSON(values)
	if err != nil {
		return nil, err
	}
	// That character marks references to the environment, and no program can be given it.
	if bytes.Contains(bytes.ReplaceAll(text, []byte(`\\`), nil), []byte(`\u0000`)) {
		return nil, diag.Errorf("a value holds the character NUL")
	}
	var decoded ctyjson.SimpleJSONValue
	if err := decoded.UnmarshalJSON(text); err != nil {
		return nil, err
	}
	return decoded.AsValueMap(), nil
}

// Encode returns a value as a run's log keeps it.
func Encode(value cty.Value) (json.RawMessage, error) {
	return ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
}

func unknownNames(inputs []flow.Input, hasEach bool) RunNames {
	given := map[string]cty.Value{}
	for _, input := range inputs {
		given[input.Name] = cty.DynamicVal
	}
	names := RunNames{
		manifest.InputName: cty.ObjectVal(given),
		manifest.RunName: cty.ObjectVal(map[string]cty.Value{
			"id": cty.UnknownVal(cty.String), "routes": cty.UnknownVal(cty.List(cty.String)),
		}),
	}
	if hasEach {
		names[manifest.EachName] = cty.ObjectVal(map[string]cty.Value{"key": cty.DynamicVal, "value": cty.DynamicVal})
	}
	return names
}

func inputsOf(declared []manifest.Variable) (inputs []flow.Input) {
	for _, v := range declared {
		input := flow.Input{Name: v.Name, Description: v.Description, Type: typeexpr.TypeString(v.Type)}
		if v.Kind().IsPrimitiveType() {
			input.Type = typeexpr.TypeString(v.Kind())
		}
		if !v.Required() {
			input.Default, _ = Encode(v.Default) // A default with a fault has been reported.
		}
		inputs = append(inputs, input)
	}
	return inputs
}

func defaultsOf(declared []manifest.Variable) manifest.Values {
	values := manifest.Values{}
	for _, v := range declared {
		values[v.Name] = v.Default
		if v.Required() {
			values[v.Name] = cty.DynamicVal
		}
	}
	return values
}

// checkEach reports an expression that reads an element where there is none.
func (e *evaluator) checkEach(expr hcl.Expression) (isValid bool) {
	if _, hasEach := e.names[manifest.EachName]; hasEach || !manifest.Reads(expr, manifest.EachName) {
		return true
	}
	e.Diags.Add(diag.Errorf("each has no value here").At(diag.Range(expr.Range())).
		WithFix("Read each only in the instructions and the gate of a step with for_each."))
	return false
}

// MostPasses bounds the elements of one step.
const MostPasses = 200

// checkConstants reports a step's condition or list if that is of the wrong kind whatever the run.
func (e *evaluator) checkConstants(step manifest.Step) {
	constant := func(q *manifest.Query) (cty.Value, bool) {
		if q == nil {
			return cty.NilVal, false
		}
		value, diags := q.Value(e.ctx)
		return value, !diags.HasErrors() && value.IsWhollyKnown()
	}
	if value, isConstant := constant(step.When); isConstant {
		if holds, err := convert.Convert(value, cty.Bool); err != nil || holds.IsNull() {
			e.Diags.Add(diag.Errorf("this condition is neither true nor false").At(diag.Range(step.When.Range())).
				WithFix("Write the comparison without quotes around it."))
		}
	}
	if value, isConstant := constant(step.ForEach); isConstant &&
		(value.IsNull() || !value.CanIterateElements() || value.LengthInt() > MostPasses) {
		e.Diags.Add(diag.Errorf("for_each takes a list or a map of up to %d elements", MostPasses).
			At(diag.Range(step.ForEach.Range())).WithFix("Give it one."))
	}
}

// putOff keeps the text of an attribute if that is late, and checks it as far as it can without a run.
func (e *evaluator) putOff(late *flow.Late, name string, expr hcl.Expression) (isLate bool) {
	if expr != nil && name != whenKey && manifest.Reads(expr, "docs", "all") {
		e.Diags.Add(diag.Errorf("runtime files cannot be read here").At(diag.Range(expr.Range())).
			WithFix("Read them in when, for_each, within or commands. See docs/flow-language.md."))
		return true
	}
	query, isLate := expr.(*manifest.Query)
	if !isLate {
		return false
	}
	if name == whenKey {
		e.query(query)
	} else if e.checkEach(query) {
		ctx := e.ctx.NewChild()
		ctx.Variables = e.names
		_, diags := query.Value(ctx)
		e.Add(diags)
	}
	if *late == nil {
		*late = flow.Late{}
	}
	(*late)[name] = flow.Query{Kit: e.kit.ID, Text: query.Text}
	return true
}

// written returns a late attribute for a reader: a string without its quotes, and any other expression as in one.
func written(q flow.Query) string {
	if heredoc := regexp.MustCompile(`(?s)^<<-?\w+\n(.*)\n\s*\w+\s*$`).FindStringSubmatch(q.Text); heredoc != nil {
		return strings.TrimSpace(regexp.MustCompile(`(?m)^[ \t]+`).ReplaceAllString(heredoc[1], ""))
	}
	if text, isString := strings.CutPrefix(q.Text, `"`); isString && strings.HasSuffix(text, `"`) {
		return strings.TrimSuffix(text, `"`)
	}
	return "${" + q.String() + "}"
}

// ParseQuery returns the expression that a flow has kept as text.
func ParseQuery(q *flow.Query) (hclsyntax.Expression, error) {
	expr, diags := hclsyntax.ParseExpression([]byte(q.Text+"\n"), "the flow", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, diags
	}
	return expr, nil
}

// Filler fills in the late attributes of a run's steps.
type Filler struct {
	// KitOf returns a kit with its variables.
	KitOf func(id string) (*Content, error)
	Names RunNames
	// Keeps decides the condition of an expectation.
	Keeps func(e *flow.Expectation, when *flow.Query) (bool, error)
}

// Fill returns a step, or one pass of it, with a value for each late attribute.
func (f Filler) Fill(step flow.Step) (flow.Step, error) {
	filled := step
	filled.When, filled.Each, filled.Late, filled.Gate.Expects = nil, nil, nil, nil
	// The instructions may be joined from the flow's own and the workspace's.
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(step.Late)) {
		err := f.with(step.Late[name], func(e *evaluator, expr hclsyntax.Expression) {
			pairs = append(pairs, written(step.Late[name]), e.prose(expr))
		})
		if err != nil {
			return step, err
		}
	}
	filled.Instructions = strings.TrimSpace(strings.NewReplacer(pairs...).Replace(step.Instructions))
	for _, expect := range step.Gate.Expects {
		isKept, err := f.fill(&expect)
		if err != nil {
			return step, err
		}
		if isKept {
			filled.Gate.Expects = append(filled.Gate.Expects, expect)
		}
	}
	return filled, nil
}

func (f Filler) fill(expect *flow.Expectation) (isKept bool, err error) {
	late := maps.Clone(expect.Late)
	expect.Late = nil
	if when, isSet := late[whenKey]; isSet {
		delete(late, whenKey)
		if isKept, err := f.Keeps(expect, &when); !isKept || err != nil {
			return false, err
		}
	}
	if expect.Run != nil {
		expect.Run = new(*expect.Run)
	}
	if expect.Scope != nil {
		expect.Scope = new(*expect.Scope)
	}
	for _, name := range slices.Sorted(maps.Keys(late)) {
		err = cmp.Or(err, f.with(late[name], func(e *evaluator, expr hclsyntax.Expression) {
			if name == commandKey {
				expect.Run.IsFilledIn, expect.Run.Shell = true, nil
				expr = e.protectWords(expr, expect.Run, true)
			}
			e.set(expect, name, expr)
		}))
	}
	if err == nil && expect.Run != nil && expect.Run.IsFilledIn && expect.Run.Empty() {
		err = diag.Errorf("the command of %q is empty", expect.Name)
	}
	return true, err
}

// with evaluates one late attribute.
func (f Filler) with(q flow.Query, evaluate func(*evaluator, hclsyntax.Expression)) error {
	c, err := f.KitOf(q.Kit)
	if err != nil {
		return err
	}
	expr, err := ParseQuery(&q)
	if err != nil {
		return err
	}
	e := c.evaluator()
	e.ctx.Variables = f.Names
	evaluate(e, expr)
	if faults := e.Diags.Only(diag.Error); len(faults) > 0 {
		return diag.Errorf("cannot evaluate `%.200s`: %s", q.String(), cmp.Or(faults[0].Detail, faults[0].Summary))
	}
	return nil
}

// protectWords returns a command's expression in which the run's texts are references to p's words, so that a shell
// takes each for one word. Only an element that is the whole command is a line for the shell.
func (e *evaluator) protectWords(expr hclsyntax.Expression, p *flow.Program, isWhole bool) hclsyntax.Expression {
	if !manifest.Reads(expr, manifest.InputName, manifest.EachName, manifest.RunName) {
		return expr
	}
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return e.protectWords(expr.Expression, p, isWhole)
	case *hclsyntax.TemplateWrapExpr:
		return e.protectWords(expr.Wrapped, p, isWhole)
	case *hclsyntax.ConditionalExpr:
		var holds bool
		if e.eval(expr.Condition, &holds) && holds {
			return e.protectWords(expr.TrueResult, p, isWhole)
		}
		return e.protectWords(expr.FalseResult, p, isWhole)
	case *hclsyntax.TemplateExpr:
		template := &hclsyntax.TemplateExpr{SrcRange: expr.SrcRange}
		for _, part := range expr.Parts {
			template.Parts = append(template.Parts, e.protectWords(part, p, false))
		}
		return template
	}
	// In a list, each element is one word anyway.
	if value, _ := expr.Value(e.ctx); isWhole &&
		(value.Type() != cty.String || !manifest.Reads(expr, manifest.InputName)) {
		return expr
	}
	var word string
	e.eval(expr, &word)
	if p.Words == nil {
		p.Words = map[string]string{}
	}
	name := fmt.Sprint("KIT_WORD_", len(p.Words)+1)
	p.Words[name] = word
	return &hclsyntax.LiteralValueExpr{Val: cty.StringVal(mark + name + mark), SrcRange: expr.Range()}
}
