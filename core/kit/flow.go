package kit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk"
)

// ResolveFlows applies the variables to the flows alone, and opens no item.
func (k *Kit) ResolveFlows(vars manifest.Values, root string) (*Content, diag.List) {
	c := &Content{Kit: k, Vars: vars, Root: root}
	return c, k.Files.Quote(c.resolveFlows())
}

func (c *Content) resolveFlows() diag.List {
	if len(c.Kit.Flows) == 0 {
		return nil
	}
	e := c.evaluator()
	listed := map[Action]bool{}
	for _, declared := range c.Kit.Flows {
		f := &flow.Definition{ID: c.ID + "." + declared.Name, Description: declared.Description}
		if len(f.SkillName()) > manifest.MaxName {
			const message = "the name of this flow's skill, %s, is longer than %d characters"
			e.Diags.Add(diag.Errorf(message, f.SkillName(), manifest.MaxName).
				At(declared.At).WithFix("Shorten the name of the flow."))
		}
		f.Inputs = inputsOf(declared.Inputs)
		e.Diags.Add(declared.CheckInputs(defaultsOf(declared.Inputs), e.ctx)...)
		for _, step := range declared.Steps {
			f.Steps = append(f.Steps, e.step(step, f.Inputs, false))
		}
		c.Flows = append(c.Flows, f)
		for _, expect := range f.Expectations {
			if expect.Run == nil || expect.Run.Empty() || expect.IsOff {
				continue
			}
			gate := NewAction("gate", manifest.Address(sdk.KindFlow, declared.Name), expect.Run.String())
			if !listed[gate] {
				listed[gate] = true
				c.Gates = append(c.Gates, gate)
			}
		}
	}
	return e.Diags
}

// ref completes a name that leaves out the kit's own id.
func (c *Content) ref(m manifest.Mention) flow.Ref {
	if m.Name == "" {
		return flow.Ref{}
	}
	return flow.Ref{Kit: cmp.Or(m.Kit, c.ID), Name: m.Name}
}

// step resolves a step of a flow with some inputs. hasPasses is for what a workspace adds to a step with for_each.
func (e *evaluator) step(declared manifest.Step, inputs []flow.Input, hasPasses bool) flow.Step {
	step := flow.Step{
		Name: declared.Name, Role: declared.Role, Skill: e.kit.ref(declared.Skill), Agent: e.kit.ref(declared.Agent),
		Description: declared.Description, Parallel: declared.Parallel, Gate: flow.Gate{RouteBack: declared.RouteBack},
	}
	e.names = unknownNames(inputs, false)
	step.When, step.Each = e.query(declared.When), e.query(declared.ForEach)
	e.checkConstants(declared)
	e.names = unknownNames(inputs, hasPasses || declared.ForEach != nil)
	if e.putOff(&step.Late, instructionsKey, declared.Instructions) {
		step.Instructions = written(step.Late[instructionsKey])
	} else {
		step.Instructions = e.prose(declared.Instructions)
	}
	if e.eval(declared.MaxAttempts, &step.Gate.MaxAttempts) && step.Gate.MaxAttempts < 1 {
		e.Diags.Add(diag.Errorf("max_attempts is out of range").At(diag.Range(declared.MaxAttempts.Range())).
			WithFix("Give a whole number from 1 on."))
	}
	for _, expect := range declared.Expects {
		step.Gate.Expects = append(step.Gate.Expects, e.expectation(expect))
	}
	return step
}

// prose evaluates text for a reader, in which kit.root is the folder itself.
func (e *evaluator) prose(expr hcl.Expression) (text string) {
	if !e.eval(expr, &text) {
		return ""
	}
	text = strings.NewReplacer(mark+RootEnv+mark, e.kit.Root, RootVariable, e.kit.Root, "\r\n", "\n").Replace(text)
	at := diag.Range(expr.Range())
	if strings.Contains(text, mark) {
		e.Diags.Add(diag.Errorf("env() works only in a command").At(at).WithFix("Use a variable."))
	}
	return strings.TrimSpace(text)
}

func (e *evaluator) expectation(declared manifest.Expect) flow.Expectation {
	expect := flow.Expectation{
		Name: declared.Name, Kind: declared.Kind, Description: declared.Description,
		Required: true, Lasting: declared.Lasting, CoversTree: declared.CoversTree,
	}
	values := map[string]hcl.Expression{
		whenKey: declared.When, "required": declared.Required, "timeout": declared.Timeout,
		"results": declared.Results, "min_files": declared.MinFiles, "max_files": declared.MaxFiles,
		"max_lines": declared.MaxLines,
	}
	switch declared.Kind {
	case flow.Command:
		expect.Run = &flow.Program{
			Kit: e.kit.ID, Root: e.kit.Root, Named: e.query(declared.Commands), Timeout: flow.DefaultTimeout,
			Watch: declared.Watch, Fails: declared.Fails, OnFail: declared.OnFail, Tests: declared.Tests,
		}
		if declared.Commands == nil {
			expect.Run.Variables, values[commandKey] = attributesIn(declared.Value, "var"), declared.Value
		}
	case flow.ChangedFiles:
		expect.Scope = &flow.Scope{Within: e.query(declared.Within), Except: declared.Except, OnFail: declared.OnFail}
	case flow.Artifact:
		expect.Schema.Ref = e.kit.ref(declared.Schema)
	default:
		values[textKey] = declared.Value
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		switch {
		case values[name] == nil:
		case !e.putOff(&expect.Late, name, values[name]):
			e.set(&expect, name, values[name])
		case name == commandKey:
			expect.Run.Shell = sdk.Value{{Text: written(expect.Late[name])}}
		case name == textKey:
			expect.Text = written(expect.Late[name])
		}
	}
	if values[textKey] != nil && expect.Text == "" && len(declared.Value.Variables()) == 0 {
		e.Diags.Add(diag.Errorf("the %s has no text", declared.Kind).At(declared.At).
			WithFix("Say in a sentence what is to be confirmed."))
	}
	return expect
}

// set evaluates one attribute of an expectation.
func (e *evaluator) set(expect *flow.Expectation, name string, expr hcl.Expression) {
	at, p := diag.Range(expr.Range()), expect.Run
	switch name {
	case whenKey:
		isOn := true
		e.eval(expr, &isOn)
		expect.IsOff = !isOn
	case "required":
		e.eval(expr, &expect.Required)
	case textKey:
		expect.Text = e.prose(expr)
	case "min_files":
		expect.Scope.MinFiles = e.count(expr)
	case "max_files":
		expect.Scope.MaxFiles = e.count(expr)
	case "max_lines":
		expect.Scope.MaxLines = e.count(expr)
	case "timeout":
		const day = 24 * 60 * 60
		if e.eval(expr, &p.Timeout) && (p.Timeout < 1 || p.Timeout > day) {
			e.Diags.Add(diag.Errorf("the timeout is out of range").At(at).
				WithFix("Give it in seconds, from 1 to %d.", day))
		}
	case "results":
		if e.eval(expr, &p.Results) && p.Results != "" {
			glob, faults := manifest.WorkspaceGlob(p.Results, at)
			e.Diags.Add(faults...)
			p.Results = glob
		}
	case commandKey:
		// A kit is valid while the variable for its command is empty. Its flow then refuses to start.
		if value, _ := expr.Value(e.ctx); len(p.Variables) == 0 || !blank(value) {
			var process Process
			e.command(expr, &process)
			p.Argv, p.Shell = process.Command, process.Shell
		}
	}
}

func (e *evaluator) count(expr hcl.Expression) (count int) {
	if e.eval(expr, &count) && count < 1 {
		e.Diags.Add(diag.Errorf("this number is out of range").At(diag.Range(expr.Range())).
			WithFix("Give a whole number from 1 on."))
	}
	return count
}

// query checks the names that an expression reads. Its value is known only at the gate.
func (e *evaluator) query(declared *manifest.Query) *flow.Query {
	if declared == nil {
		return nil
	}
	if e.checkEach(declared) {
		e.Diags.Add(e.kit.Runtime().With(e.names).CheckQuery(declared.Expression)...)
	}
	return &flow.Query{Kit: e.kit.ID, Text: declared.Text}
}

func blank(value cty.Value) bool {
	switch {
	case !value.IsWhollyKnown():
		return false
	case value.IsNull():
		return true
	case value.Type() == cty.String:
		return strings.TrimSpace(value.AsString()) == ""
	case value.CanIterateElements():
		return value.LengthInt() == 0 || blank(value.AsValueSlice()[0])
	}
	return false
}

// attributesIn lists what an expression reads of a name such as var.
func attributesIn(expr hcl.Expression, root string) (names []string) {
	for _, traversal := range expr.Variables() {
		if len(traversal) < 2 || traversal.RootName() != root {
			continue
		}
		if attribute, ok := traversal[1].(hcl.TraverseAttr); ok && !slices.Contains(names, attribute.Name) {
			names = append(names, attribute.Name)
		}
	}
	return names
}
