package kit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk"
)

// Finder returns the kit with an id, its flows resolved, or nil if that kit is not available.
type Finder func(id string) *Content

// noOtherKits is the [Finder] for a kit that is checked by itself.
func noOtherKits(string) *Content { return nil }

// Link returns one of the kit's flows with its borrowed steps in place. It returns
// no flow if there is any fault, or if a kit that the flow needs is not available.
func (c *Content) Link(name string, find Finder) (*flow.Definition, diag.List) {
	l := &linker{top: c, find: find, needsAllKits: true}
	f := l.flow(slices.IndexFunc(c.Kit.Flows, func(f manifest.Flow) bool { return f.Name == name }))
	if l.diags.HasErrors() {
		return nil, c.Files.Quote(l.diags).Sorted()
	}
	return f, nil
}

// CheckFlows checks all that the flows name, in this kit and in the others that are available.
func (c *Content) CheckFlows(find Finder) diag.List {
	l := &linker{top: c, find: find}
	for i := range c.Flows {
		l.flow(i)
	}
	return c.Files.Quote(l.diags).Sorted()
}

// linker puts borrowed steps into the flows of one kit, top.
type linker struct {
	top  *Content
	find Finder
	// needsAllKits makes it an error to name a kit that is not available.
	needsAllKits bool
	diags        diag.List
	// steps holds the place of each step by flow id, so that borrowing takes no search.
	steps map[string]map[string]int
}

func (l *linker) flow(index int) *flow.Definition {
	declared := l.top.Kit.Flows[index]
	f := *l.top.Flows[index]
	f.Steps = make([]flow.Step, len(f.Steps))
	earlier, expectations := map[string]bool{}, map[string]bool{}
	allFound := true
	for i := range f.Steps {
		step, found := l.step(l.top, index, i, nil)
		earlier[step.Name] = true
		allFound = allFound && found
		if step.From != "" {
			step.Gate.RouteBack = routesWithin(step, earlier)
		}
		for _, e := range step.Gate.Expects {
			expectations[e.Name] = true
		}
		step.Gate.Expects = slices.DeleteFunc(step.Gate.Expects, isOff)
		f.Steps[i] = step
	}
	for _, name := range declared.Exports {
		if allFound && !expectations[name] {
			l.diags.Add(diag.Errorf("flow %q exports %q, which it does not expect", declared.Name, name).
				At(declared.ExportsAt).
				WithFix("Remove it from exports.").Suggest(name, slices.Collect(maps.Keys(expectations))))
		}
	}
	return &f
}

func isOff(e flow.Expectation) bool { return e.IsOff }

// routesWithin keeps a borrowed gate's routes to the borrower's steps. Any other reason counts as unmapped.
func routesWithin(step flow.Step, steps map[string]bool) map[string]string {
	routes := maps.Clone(step.Gate.RouteBack)
	maps.DeleteFunc(routes, func(_, target string) bool { return !steps[target] })
	return routes
}

// step returns a step of a kit's flow, and whether all that it borrows was found. chain has the flows that borrow it.
func (l *linker) step(c *Content, flowIndex, stepIndex int, chain []string) (flow.Step, bool) {
	declared, own := c.Kit.Flows[flowIndex].Steps[stepIndex], c.Flows[flowIndex].Steps[stepIndex]
	l.mentions(c, declared, &own)
	if declared.Uses.Name == "" {
		return own, true
	}
	step, found := l.borrow(c, declared, append(chain, c.Flows[flowIndex].ID))
	if !found {
		return own, false
	}
	step.From = c.ref(declared.Uses).String()
	l.checkInputs(c.Flows[flowIndex], declared, step)
	if own.Instructions != "" {
		step.Instructions, step.Late = own.Instructions, own.Late
	}
	if own.When != nil {
		step.When, step.Description = own.When, own.Description
	}
	step.Role = cmp.Or(own.Role, step.Role)
	step.Skill = cmp.Or(own.Skill, step.Skill)
	step.Agent = cmp.Or(own.Agent, step.Agent)
	return step, true
}

// mentions checks the skill, the agent and the schemas that a step names, and completes the latter.
func (l *linker) mentions(c *Content, declared manifest.Step, step *flow.Step) {
	l.checkItem(c, declared.Skill, sdk.KindSkill)
	l.checkItem(c, declared.Agent, sdk.KindAgent)
	step.Gate.Expects = slices.Clone(step.Gate.Expects)
	for i, e := range declared.Expects {
		l.schema(c, e.Schema, &step.Gate.Expects[i].Schema)
	}
}

// checkInputs reports each input that a borrowed step reads, and that the borrower does not take.
func (l *linker) checkInputs(borrower *flow.Definition, declared manifest.Step, step flow.Step) {
	if declared.When != nil {
		step.When = nil
	}
	var missing []string
	for _, q := range step.Queries() {
		expr, _ := ParseQuery(q) // The text is that of an expression which has been parsed.
		for _, name := range attributesIn(expr, manifest.InputName) {
			isTaken := slices.ContainsFunc(borrower.Inputs, func(in flow.Input) bool { return in.Name == name })
			if !isTaken && !slices.Contains(missing, name) {
				missing = append(missing, name)
				l.diags.Add(diag.Errorf("the borrowed step reads the input %q, which this flow lacks", name).
					At(declared.Uses.At).WithFix("Add input %q {} to this flow.", name))
			}
		}
	}
}

func (l *linker) borrow(c *Content, declared manifest.Step, chain []string) (flow.Step, bool) {
	uses, id := declared.Uses, c.ref(declared.Uses).String()
	lender := l.owner(c, uses)
	if lender == nil {
		return flow.Step{}, false
	}
	index := slices.IndexFunc(lender.Flows, func(f *flow.Definition) bool { return f.ID == id })
	if index < 0 {
		var names []string
		for _, f := range lender.Flows {
			names = append(names, f.Name())
		}
		l.unknown(lender, "flow", uses, names)
		return flow.Step{}, false
	}
	if slices.Contains(chain, id) {
		circle := strings.Join(append(chain, id), " -> ")
		l.diags.Add(diag.Errorf("step %q is borrowed in a circle: %s", declared.Name, circle).At(uses.At).
			WithFix("Write the step out in one of these flows."))
		return flow.Step{}, false
	}
	place, known := l.places(lender.Flows[index])[declared.Name]
	if !known {
		l.diags.Add(diag.Errorf("flow %s has no step %q to lend", id, declared.Name).At(declared.At).
			WithFix("Give this step the name of the one that it borrows.").
			Suggest(declared.Name, lender.Flows[index].StepNames()))
		return flow.Step{}, false
	}
	step, found := l.step(lender, index, place, chain)
	for _, e := range step.Gate.Expects {
		if !slices.Contains(lender.Kit.Flows[index].Exports, e.Name) {
			l.diags.Add(diag.Errorf("flow %s does not export %q, which its step %q expects", id, e.Name, step.Name).
				At(uses.At).
				WithFix("Add %q to the exports of that flow, or write the step out here.", e.Name))
		}
	}
	return step, found
}

func (l *linker) places(f *flow.Definition) map[string]int {
	if l.steps == nil {
		l.steps = map[string]map[string]int{}
	}
	if l.steps[f.ID] == nil {
		l.steps[f.ID] = map[string]int{}
		for i, name := range f.StepNames() {
			l.steps[f.ID][name] = i
		}
	}
	return l.steps[f.ID]
}

// owner returns the kit that holds what c mentions, or nil.
func (l *linker) owner(c *Content, m manifest.Mention) *Content {
	id := c.ref(m).Kit
	switch {
	case m.Name == "":
		return nil
	case id == c.ID:
		return c
	case !slices.ContainsFunc(c.Dependencies, func(dep manifest.Dependency) bool { return dep.ID == id }):
		l.diags.Add(diag.Errorf("%s is of the kit %q, which is not a dependency", m.Ref, id).At(m.At).
			WithFix(`Add dependency %q {} to the manifest.`, id))
		return nil
	case id == l.top.ID:
		return l.top
	}
	owner := l.find(id)
	if owner == nil && l.needsAllKits {
		l.diags.Add(diag.Errorf("%s is of the kit %q, which is not installed", m.Ref, id).At(m.At).
			WithFix("Install that kit with `kit install`."))
	}
	return owner
}

// checkItem reports a mention of a skill or an agent that does not exist.
func (l *linker) checkItem(c *Content, m manifest.Mention, kind sdk.Kind) {
	owner := l.owner(c, m)
	isMentioned := func(item manifest.Item) bool { return item.Kind == kind && item.Name == m.Name }
	if owner == nil || slices.ContainsFunc(owner.Kit.Items, isMentioned) {
		return
	}
	var names []string
	for _, item := range owner.Kit.Items {
		if item.Kind == kind {
			names = append(names, item.Name)
		}
	}
	l.unknown(owner, string(kind), m, names)
}

func (l *linker) schema(c *Content, m manifest.Mention, linked *flow.Schema) {
	owner := l.owner(c, m)
	if owner == nil {
		return
	}
	if schema := owner.Schema(m.Name); schema == nil {
		l.unknown(owner, "schema", m, owner.SchemaNames())
	} else {
		linked.Path = schema.Path
		linked.Template = schema.Template.Path != ""
	}
}

func (l *linker) unknown(owner *Content, kind string, m manifest.Mention, known []string) {
	l.diags.Add(diag.Errorf("kit %q has no %s %q", owner.ID, kind, m.Name).At(m.At).
		WithFix(`Declare it, or write "KIT.%s" for one of a dependency.`, m.Name).Suggest(m.Name, known))
}
