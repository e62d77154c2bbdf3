package kit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/kit/manifest"
)

// Extend adds what a workspace asks for to one of the kit's flows, which [Content.Link] has returned.
// The additions see the kit's variables, schemas, skills and agents.
func (c *Content) Extend(f *flow.Definition, x manifest.Extension, find Finder) diag.List {
	e, l := c.evaluator(), &linker{top: c, find: find, needsAllKits: true}
	isNew := map[string]bool{}
	for _, added := range x.Steps {
		at := slices.Index(f.StepNames(), added.Name)
		step := e.step(added.Step, f.Inputs, at >= 0 && f.Steps[at].Each != nil)
		l.mentions(c, added.Step, &step)
		after := slices.Index(f.StepNames(), added.After)
		switch {
		case added.After == "" && at < 0:
			e.Diags.Add(diag.Errorf("flow %s has no step %q", f.ID, added.Name).At(added.At).
				WithFix(`For a new step, say where it goes with after = "STEP".`).Suggest(added.Name, f.StepNames()))
		case added.After == "":
			e.addTo(&f.Steps[at], step, added.Step)
		case at >= 0:
			e.Diags.Add(diag.Errorf("flow %s has a step %q already", f.ID, added.Name).At(added.AfterAt).
				WithFix("Remove after to add to that step, or give the new one another name."))
		case after < 0:
			e.Diags.Add(diag.Errorf("flow %s has no step %q", f.ID, added.After).At(added.AfterAt).
				WithFix("Name one of: %s.", strings.Join(f.StepNames(), ", ")).Suggest(added.After, f.StepNames()))
		default:
			step.Gate.Expects = slices.DeleteFunc(step.Gate.Expects, isOff)
			// New steps at one place keep the order in which they are written.
			for after+1 < len(f.Steps) && isNew[f.Steps[after+1].Name] {
				after++
			}
			f.Steps, isNew[step.Name] = slices.Insert(f.Steps, after+1, step), true
		}
	}
	if e.Diags.HasErrors() {
		return append(e.Diags, l.diags...)
	}
	for _, added := range x.Steps {
		e.Diags.Add(added.CheckRoutes(l.places(f))...)
	}
	return append(e.Diags, l.diags...)
}

// addTo gives a step the instructions, the expectations and the routes of another.
func (e *evaluator) addTo(step *flow.Step, added flow.Step, declared manifest.Step) {
	step.Instructions = strings.TrimSpace(step.Instructions + "\n" + added.Instructions)
	if query, isLate := added.Late[instructionsKey]; isLate {
		late := flow.Late{fmt.Sprint(addedKey, len(step.Late)): query}
		maps.Copy(late, step.Late)
		step.Late = late
	}
	for i, expect := range added.Gate.Expects {
		if step.Expectation(expect.Name) != nil {
			e.Diags.Add(diag.Errorf("the step %q expects %q already", step.Name, expect.Name).
				At(declared.Expects[i].At).WithFix("Choose another name: extend adds, and never replaces."))
		}
	}
	step.Gate.Expects = slices.DeleteFunc(slices.Concat(step.Gate.Expects, added.Gate.Expects), isOff)
	for _, reason := range slices.Sorted(maps.Keys(added.Gate.RouteBack)) {
		if step.Gate.RouteBack[reason] != "" {
			e.Diags.Add(diag.Errorf("the step %q has a route for %q already", step.Name, reason).
				At(declared.RoutesAt).WithFix("Choose another reason: extend adds, and never replaces."))
		}
	}
	if added.Gate.RouteBack != nil {
		routes := maps.Clone(added.Gate.RouteBack)
		maps.Copy(routes, step.Gate.RouteBack)
		step.Gate.RouteBack = routes
	}
}
