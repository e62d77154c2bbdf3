package flowrun

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/schema"
	"github.com/kit/kit/core/run/runtimefile"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
)

// This file evaluates what a flow leaves to its runs: conditions, lists of elements and late attributes.

// settler has all that those expressions can read.
type settler struct {
	workspace *workspace.Workspace
	run       string
	inputs    flow.Inputs
	kitOf     func(id string) (*installed.Kit, error)
}

func (w *world) settler() settler {
	return settler{workspace: w.workspace, run: w.id, inputs: w.Inputs, kitOf: w.kit}
}

// Settle implements [flow.World].
func (w *world) Settle(step *flow.Step, routes []string, isWanted bool) (flow.Reached, error) {
	return w.settler().settle(step, routes, isWanted)
}

// query returns all texts in the value of a gate's expression.
func (w *world) query(q *flow.Query) ([]string, error) {
	value, err := w.settler().value(q, w.Reasons(), q.Each)
	if err != nil {
		return nil, err
	}
	return schema.Texts(value), nil
}

func (s settler) value(q *flow.Query, routes []string, each *flow.Element) (cty.Value, error) {
	owner, err := s.kitOf(q.Kit)
	if err != nil {
		return cty.NilVal, err
	}
	names, err := kit.NamesOf(s.run, s.inputs, routes, each)
	if err != nil {
		return cty.NilVal, err
	}
	return runtimefile.Gate{Workspace: s.workspace, Kit: owner, Run: s.run}.Query(q, names)
}

func (s settler) holds(when *flow.Query, routes []string, each *flow.Element) (bool, error) {
	value, err := s.value(when, routes, each)
	if err != nil {
		return false, fmt.Errorf("cannot evaluate `%.200s`: %w", when, err)
	}
	value, err = convert.Convert(value, cty.Bool)
	if err != nil || value.IsNull() {
		return false, fmt.Errorf("`%.200s` is neither true nor false", when)
	}
	return value.True(), nil
}

func (s settler) settle(step *flow.Step, routes []string, isWanted bool) (flow.Reached, error) {
	reached, err := s.reach(step, routes, isWanted)
	if err != nil {
		return reached, diag.Errorf("cannot go on to the step %q", step.Name).WithDetail("%v", err).
			WithFix("Correct the run's file or the input that it reads. If those are right, the flow is at fault.")
	}
	return reached, nil
}

func (s settler) reach(step *flow.Step, routes []string, isWanted bool) (flow.Reached, error) {
	reached := flow.Reached{Step: step.Name}
	if step.When != nil && !isWanted {
		if holds, err := s.holds(step.When, routes, nil); !holds || err != nil {
			reached.Skipped = cmp.Or(doesNotApply(step), "`"+step.When.String()+"` is false")
			return reached, err
		}
	}
	passes := []flow.Step{*step}
	if step.Each != nil {
		var err error
		passes, err = s.passesOf(step, routes)
		if err != nil {
			return reached, err
		}
	}
	if len(passes) == 0 {
		reached.Skipped = cmp.Or(doesNotApply(step), "its list has no element")
	}
	for _, pass := range passes {
		filled, err := s.fill(pass, routes, func(_ *flow.Expectation, when *flow.Query) (bool, error) {
			return s.holds(when, routes, pass.Element)
		})
		if err != nil {
			return flow.Reached{}, fmt.Errorf("in %s: %w", pass.Name, err)
		}
		reached.Passes = append(reached.Passes, filled)
	}
	return reached, nil
}

func doesNotApply(step *flow.Step) string {
	if step.Description == "" {
		return ""
	}
	return "it does not apply (" + strings.TrimSuffix(step.Description, ".") + ")"
}

// passesOf returns a copy of a step for each of its elements.
func (s settler) passesOf(step *flow.Step, routes []string) (passes []flow.Step, err error) {
	list, err := s.value(step.Each, routes, nil)
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot evaluate `%.200s`: %w", step.Each, err)
	case list.IsNull() || !list.CanIterateElements():
		return nil, fmt.Errorf("`%.200s` is not a list or a map", step.Each)
	case list.LengthInt() > kit.MostPasses:
		return nil, fmt.Errorf("`%.200s` has %d elements, and the limit is %d",
			step.Each, list.LengthInt(), kit.MostPasses)
	}
	labels := labelsOf(list)
	for key, value := range list.Elements() {
		pass := *step
		pass.Name, pass.Element = step.Name+flow.PassSign+labels[len(passes)], &flow.Element{}
		var unencoded error
		pass.Element.Key, unencoded = kit.Encode(key)
		pass.Element.Value, err = kit.Encode(value)
		if err := cmp.Or(unencoded, err); err != nil {
			return nil, err
		}
		passes = append(passes, pass)
	}
	return passes, nil
}

// labelsOf names a list's elements by their keys, their ids or their texts. Those go into the names of files and
// branches, so other characters become hyphens. If two are then alike but for their case, the elements are numbered.
func labelsOf(list cty.Value) (labels []string) {
	unfit := regexp.MustCompile(`[^\w-]+`)
	var folded []string
	for key, value := range list.Elements() {
		switch {
		case key.Type() == cty.String:
			value = key
		case value.Type().IsObjectType() && !value.IsNull() && value.Type().HasAttribute("id"):
			value = value.GetAttr("id")
		}
		text, err := convert.Convert(value, cty.String)
		if err != nil || text.IsNull() {
			break
		}
		if label := fmt.Sprintf("%.40s", strings.Trim(unfit.ReplaceAllString(text.AsString(), "-"), "-")); label != "" {
			labels, folded = append(labels, label), append(folded, strings.ToLower(label))
		}
	}
	slices.Sort(folded)
	if len(slices.Compact(folded)) == list.LengthInt() {
		return labels
	}
	labels = nil
	for i := range list.LengthInt() {
		labels = append(labels, fmt.Sprint(i+1))
	}
	return labels
}

// fill gives a step, or a pass, the values of its late attributes. keeps decides the conditions of its expectations.
func (s settler) fill(
	step flow.Step, routes []string, keeps func(*flow.Expectation, *flow.Query) (bool, error),
) (flow.Step, error) {
	names, err := kit.NamesOf(s.run, s.inputs, routes, step.Element)
	if err != nil {
		return step, err
	}
	kitOf := func(id string) (*kit.Content, error) {
		k, err := s.kitOf(id)
		if err != nil {
			return nil, err
		}
		return k.Unresolved(), nil
	}
	filled, err := kit.Filler{KitOf: kitOf, Names: names, Keeps: keeps}.Fill(step)
	if err == nil && step.Element != nil {
		filled.Digest = s.digestOf(step)
		s.bindToElement(&filled)
	}
	return filled, err
}

// ofElementAlone returns the value of an expression, if that follows from a pass's element and from no file.
func (s settler) ofElementAlone(q *flow.Query, element *flow.Element) (_ cty.Value, isKnown bool) {
	expr, err := kit.ParseQuery(q)
	if err != nil || !manifest.Reads(expr, manifest.EachName) || manifest.Reads(expr, "docs", "all", manifest.RunName) {
		return cty.NilVal, false
	}
	value, err := s.value(q, nil, element)
	return value, err == nil
}

// digestOf leaves out the fields of an element that the pass does not read, such as a mark of its progress.
func (s settler) digestOf(pass flow.Step) string {
	pass.When, pass.Each = nil, nil
	var taken []string
	for _, q := range pass.Queries() {
		if value, isKnown := s.ofElementAlone(q, pass.Element); isKnown {
			taken = append(append(taken, q.Text), schema.Texts(value)...)
		} else if strings.Contains(q.Text, manifest.EachName) {
			taken = append(taken, string(pass.Element.Value))
		}
	}
	return flow.ConcernID(taken...)
}

// bindToElement makes a pass's gate one of its own.
func (s settler) bindToElement(pass *flow.Step) {
	withElement := func(q *flow.Query) *flow.Query {
		if q == nil {
			return nil
		}
		bound := &flow.Query{Kit: q.Kit, Text: q.Text, Each: pass.Element}
		if value, isKnown := s.ofElementAlone(q, pass.Element); isKnown {
			bound.Known = schema.Texts(value)
		}
		return bound
	}
	for i := range pass.Gate.Expects {
		switch e := &pass.Gate.Expects[i]; {
		case e.Run != nil:
			e.Run.Named = withElement(e.Run.Named)
		case e.Scope != nil:
			// Later steps change other files, so these bounds hold only at the pass's gate.
			e.Scope.Within, e.Lasting = withElement(e.Scope.Within), false
		}
	}
	pass.Gate.RouteBack = maps.Clone(pass.Gate.RouteBack)
	for reason, target := range pass.Gate.RouteBack {
		if target == flow.Declared(pass.Name) {
			pass.Gate.RouteBack[reason] = pass.Name
		}
	}
}

// foreseen returns a flow with the commands that it is likely to run filled in, so that its tests get their baseline.
func (s settler) foreseen(f *flow.Definition) *flow.Definition {
	foreseen := &flow.Definition{ID: f.ID}
	for _, step := range f.Steps {
		// The step reports its faults when the run gets there.
		filled, err := s.fill(step, nil, func(*flow.Expectation, *flow.Query) (bool, error) { return true, nil })
		if err != nil {
			filled.Gate.Expects = slices.DeleteFunc(slices.Clone(step.Gate.Expects), func(e flow.Expectation) bool {
				return e.HasLateCommand()
			})
		}
		foreseen.Steps = append(foreseen.Steps, filled)
	}
	return foreseen
}

// settleAgain replaces the steps in a saved run's events with those of this clone's own flow, for the same elements.
func (s settler) settleAgain(f *flow.Definition, events []flow.Event) error {
	var routes []string
	for _, event := range events {
		if event.Type == flow.EventRouted {
			routes = append(routes, event.Route.Reason)
		}
		for _, reached := range event.Reached {
			for i, saved := range reached.Passes {
				own := f.Steps[slices.Index(f.StepNames(), reached.Step)]
				own.Name, own.Element = saved.Name, saved.Element
				var err error
				reached.Passes[i], err = s.fill(own, routes, func(e *flow.Expectation, _ *flow.Query) (bool, error) {
					return saved.Expectation(e.Name) != nil, nil
				})
				if err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// bindInputs checks the inputs that were typed for a flow, and adds the defaults.
func bindInputs(owner *installed.Kit, f *flow.Definition, typed map[string]string) (flow.Inputs, error) {
	at := slices.IndexFunc(owner.Flows, func(declared manifest.Flow) bool { return declared.Name == f.Name() })
	values, faults := owner.Flows[at].BindInputs(typed, owner.Context(owner.Vars, owner.Root))
	if faults.HasErrors() || len(values) == 0 {
		return nil, owner.Files.Quote(faults).Err()
	}
	inputs := flow.Inputs{}
	for name, value := range values {
		var err error
		inputs[name], err = kit.Encode(value)
		if err != nil {
			return nil, diag.Errorf("cannot keep the input %q: %v", name, err).WithFix("Give it a plain value.")
		}
	}
	return inputs, nil
}
