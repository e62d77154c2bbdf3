package manifest

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/hcldoc"
)

// Flow is a sequence of gated steps. Its expressions are evaluated once the variables are known.
type Flow struct {
	Name        string
	Description string
	// Exports names the expectations that other flows may borrow.
	Exports       []string
	Inputs        []Variable
	Steps         []Step
	At, ExportsAt diag.Position
}

// Step is a step as it is written. An expression that is not set is nil.
type Step struct {
	Name, Description  string
	Instructions       hcl.Expression
	Skill, Agent, Uses Mention
	Role               string
	Expects            []Expect
	RouteBack          map[string]string
	MaxAttempts        hcl.Expression
	When, ForEach      *Query
	Parallel           bool
	At, RoutesAt       diag.Position
}

// Mention is a name as it is written: "plan" in the same kit, "builder.plan" in another.
// It is zero if it is not set.
type Mention struct {
	flow.Ref
	At diag.Position
}

func (d *decoder) flow(block *hcl.Block) {
	var f Flow
	f.Name, f.At = d.name(block)
	body := d.Body(block.Body, []string{"description", "exports"}, hcldoc.Named("step"), hcldoc.Named("input"))
	body.Get("description", &f.Description)
	body.Get("exports", &f.Exports)
	f.ExportsAt = body.At("exports")
	var blocks hcl.Blocks
	for _, block := range d.Unique(body.Blocks) {
		if block.Type == "input" {
			f.Inputs = append(f.Inputs, d.decodeVariable(block))
		} else {
			blocks = append(blocks, block)
		}
	}
	if len(blocks) == 0 {
		d.Diags.Add(diag.Errorf("flow %q has no steps", f.Name).At(f.At).
			WithFix(`Add one: step "work" { instructions = "Do the work." }`))
		return
	}
	order := make(map[string]int, len(blocks))
	for i, block := range blocks {
		order[block.Labels[0]] = i
	}
	for _, block := range blocks {
		f.Steps = append(f.Steps, d.step(block, order))
	}
	d.m.Flows = append(d.m.Flows, f)
}

// stepAttributes are those of a step block.
const stepAttributes = "description instructions skill agent role uses_flow when for_each parallel"

func (d *decoder) step(block *hcl.Block, order map[string]int) Step {
	return d.stepOf(block, d.Body(block.Body, strings.Fields(stepAttributes), hcl.BlockHeaderSchema{Type: "gate"}),
		order)
}

// stepOf decodes a step's body. Without the order of the flow's steps, it does not check where routes lead.
func (d *decoder) stepOf(block *hcl.Block, body hcldoc.Body, order map[string]int) Step {
	var s Step
	s.Name, s.At = d.name(block)
	body.Get("description", &s.Description)
	s.Instructions = d.mayBeLate(body.Expr("instructions"))
	s.When, s.ForEach = d.query(body.Expr("when")), d.query(body.Expr("for_each"))
	if body.Get("parallel", &s.Parallel) && s.Parallel && s.ForEach == nil {
		d.Diags.Add(diag.Errorf("only the passes of a step with for_each can be parallel").At(body.At("parallel")).
			WithFix("Add for_each, or remove this line."))
	}
	if s.ForEach != nil && body.Expr("uses_flow") != nil {
		d.Diags.Add(diag.Errorf("a borrowed step takes no for_each").At(body.At("for_each")).
			WithFix("Write the step out here."))
	}
	s.Skill = d.mention(body, "skill")
	s.Agent = d.mention(body, "agent")
	s.Uses = d.mention(body, "uses_flow")
	if body.Get("role", &s.Role) {
		d.Diags.Add(CheckName("role", s.Role, body.At("role"))...)
	}
	for i, gate := range body.Blocks {
		switch at := diag.Range(gate.DefRange); {
		case body.Expr("uses_flow") != nil:
			d.Diags.Add(diag.Errorf("a borrowed step comes with its gate").At(at).
				WithFix("Move this gate to a step of its own, or remove uses_flow."))
		case i > 0:
			d.Diags.Add(diag.Errorf("a step has one gate").At(at).WithFix("Move these expectations to the first gate."))
		default:
			d.gate(gate, &s, order)
		}
	}
	return s
}

func (d *decoder) mention(body hcldoc.Body, attribute string) Mention {
	var written string
	if !body.Get(attribute, &written) {
		return Mention{}
	}
	m := Mention{flow.Ref{Name: written}, body.At(attribute)}
	if kit, name, qualified := strings.Cut(written, "."); qualified {
		m.Kit, m.Name = kit, name
	}
	if m.Name == "" {
		d.Diags.Add(diag.Errorf("%s names nothing", attribute).At(m.At).
			WithFix(`Write "NAME", or "KIT.NAME" for one of another kit.`))
	}
	return m
}

func (d *decoder) gate(block *hcl.Block, s *Step, order map[string]int) {
	body := d.Body(block.Body, []string{"route_back", "max_attempts"}, hcldoc.Named("expect"))
	s.MaxAttempts = body.Expr("max_attempts")
	body.Get("route_back", &s.RouteBack)
	s.RoutesAt = body.At("route_back")
	if order != nil {
		d.Diags.Add(s.CheckRoutes(order)...)
	}
	if len(body.Blocks)+len(body.Attributes) == 0 {
		d.Diags.Add(diag.Errorf("this gate expects nothing").At(diag.Range(block.DefRange)).
			WithFix("Add an expect block, or remove the gate."))
	}
	for _, block := range d.Unique(body.Blocks) {
		e, valid := d.expect(block)
		if valid {
			s.Expects = append(s.Expects, e)
		}
		if order != nil {
			d.checkOnFail(e, s.RouteBack)
		}
	}
}

// CheckRoutes reports each route that leads to no step or forward, given the place of each step.
func (s *Step) CheckRoutes(order map[string]int) (faults diag.List) {
	for _, reason := range slices.Sorted(maps.Keys(s.RouteBack)) {
		target, at := s.RouteBack[reason], s.RoutesAt
		if place, known := order[target]; !known {
			faults.Add(diag.Errorf("%s routes back to %q, which is not a step of this flow", reason, target).At(at).
				WithFix("Name this step or an earlier one.").Suggest(target, slices.Collect(maps.Keys(order))))
		} else if place > order[s.Name] {
			faults.Add(diag.Errorf("%s routes forward to %q, which would skip this gate", reason, target).At(at).
				WithFix("Name this step or an earlier one."))
		}
	}
	return faults
}

// checkOnFail reports a reason for failure that the gate has no route for.
func (d *decoder) checkOnFail(e Expect, routes map[string]string) {
	if e.OnFail == "" || e.OnFail == flow.DefaultReason || routes[e.OnFail] != "" {
		return
	}
	if meant := flow.IntendedReason(e.OnFail, routes); meant != "" {
		d.Diags.Add(diag.Errorf("route_back has no reason %q", e.OnFail).At(e.OnFailAt).
			WithFix("Did you mean %q? If not, add it to route_back.", meant))
	} else if routes[flow.DefaultReason] == "" {
		d.Diags.Add(diag.Warnf("route_back has neither %q nor a default, so a failure repeats this step", e.OnFail).
			At(e.OnFailAt).WithFix(`Add route_back = { %s = "STEP" } to the gate.`, e.OnFail))
	}
}

func (m *Manifest) declaredFlows() (declared []Declaration) {
	for _, f := range m.Flows {
		declared = append(declared, Declaration{Name: f.Name, Description: f.Description})
	}
	return declared
}
