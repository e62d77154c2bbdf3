package manifest

import (
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/hcldoc"
)

// Extension is what a workspace adds to an installed flow.
type Extension struct {
	// Flow is "KIT.NAME".
	Flow  string
	Steps []AddedStep
	At    diag.Position
}

// AddedStep adds to the step of its name or, if After is set, is a new step.
type AddedStep struct {
	Step
	After   string
	AfterAt diag.Position
}

// Kit returns the id of the flow's kit.
func (x *Extension) Kit() string {
	id, _, _ := strings.Cut(x.Flow, ".")
	return id
}

// DecodeExtension decodes an extend block of a file that a decoder has parsed.
func DecodeExtension(parsed *hcldoc.Decoder, block *hcl.Block) (x Extension) {
	d := &decoder{Decoder: *parsed}
	defer func() { *parsed = d.Decoder }()
	x.Flow, x.At = hcldoc.Label(block)
	if !strings.Contains(x.Flow, ".") {
		d.Diags.Add(diag.Errorf("%q does not name a flow with its kit", x.Flow).At(x.At).
			WithFix(`Write "KIT.NAME", as in "builder.fix".`))
	}
	attributes := strings.Fields(strings.Replace(stepAttributes, "uses_flow", "after", 1))
	for _, block := range d.Unique(d.Body(block.Body, nil, hcldoc.Named("step")).Blocks) {
		body := d.Body(block.Body, attributes, hcl.BlockHeaderSchema{Type: "gate"})
		step := AddedStep{Step: d.stepOf(block, body, nil), AfterAt: body.At("after")}
		if !body.Get("after", &step.After) {
			d.refuseReplacing(body, step.Step)
		}
		x.Steps = append(x.Steps, step)
	}
	return x
}

// refuseReplacing reports all that would take something from a step which the flow has.
func (d *decoder) refuseReplacing(body hcldoc.Body, step Step) {
	refuse := func(name string, expr hcl.Expression) {
		d.Diags.Add(diag.Errorf("extend adds to a step, and cannot change its %s", name).At(diag.Range(expr.Range())).
			WithFix("Remove this line. For a new step, say where it goes with after = \"STEP\"."))
	}
	for _, name := range body.Names() {
		if name != "instructions" {
			refuse(name, body.Expr(name))
		}
	}
	if step.MaxAttempts != nil {
		refuse("max_attempts", step.MaxAttempts)
	}
}
