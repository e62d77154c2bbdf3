package flowrun

import (
	"context"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/workspace"
)

// verifyEnv names the workspace to the commands that [Verify] runs in it.
const verifyEnv = "KIT_VERIFY"

// Verification is the result of [Verify].
type Verification struct {
	Checks []VerifiedCommand `json:"checks"`
	// Review is nil without a base.
	Review *Review `json:"change,omitempty"`
}

// VerifiedCommand is one expectation of one flow.
type VerifiedCommand struct {
	Flow string `json:"flow"`
	flow.Check
}

// Refused reports whether a command failed, or something in the change needs a person.
func (v *Verification) Refused() bool {
	for _, c := range v.Checks {
		if c.Standing != flow.StandingVerified {
			return true
		}
	}
	return v.Review != nil && v.Review.refused()
}

// verifiable is a command that [Verify] runs, with its place.
type verifiable struct {
	flow   *flow.Definition
	step   *flow.Step
	expect *flow.Expectation
}

// Verify runs the required, lasting commands of a flow, or with no name of all the project's flows.
// It trusts no record, and runs a command that several expect once. With a base, it also reviews the change since.
func Verify(ctx context.Context, w *workspace.Workspace, name, base string, progress Progress) (*Verification, error) {
	if w.Machine.Getenv(verifyEnv) == w.Top {
		return nil, diag.Errorf("a command that `kit flow verify` runs has called it again, which would never end").
			WithFix("Take `kit flow verify` out of that command, or give its expectation `lasting = false`.")
	}
	commands, err := verifiables(w, name)
	if err != nil {
		return nil, err
	}
	if err := apply.MakeLocalDir(w); err != nil {
		return nil, err
	}
	r, err := newReviewer(newBench(ctx, newRunner(w, "", progress)), base, commands)
	if err != nil {
		return nil, err
	}
	v := &Verification{Review: r.review}
	found := map[string]flow.Evidence{}
	for _, c := range commands {
		evidence, ran := found[c.expect.Run.Key()]
		if !ran {
			evidence, err = r.run(c)
			if err != nil {
				return nil, err
			}
			found[c.expect.Run.Key()] = evidence
		}
		check := flow.NewCheck(c.step, c.expect, &evidence)
		if !evidence.Met && !ran {
			check.Tail = tail(w, evidence.Output)
		}
		v.Checks = append(v.Checks, VerifiedCommand{Flow: c.flow.ID, Check: check})
	}
	return v, nil
}

func verifiables(w *workspace.Workspace, name string) (commands []verifiable, err error) {
	var faults diag.List
	add := func(c *Catalog, f *flow.Definition) {
		for step, e := range f.Expectations {
			// Only a run can tell whether, and with which words, the others are to run.
			isCertain := !step.MayBeSkipped() && e.Late == nil
			if e.Kind != flow.Command || !e.Required || !e.Lasting || e.Run.Named != nil || !isCertain {
				continue
			}
			commands = append(commands, verifiable{flow: f, step: step, expect: e})
			if e.Run.Empty() {
				c.reportEmptyCommand(&faults, f, step, e)
			}
		}
	}
	if name != "" {
		f, c, err := Find(w, name)
		if err != nil {
			return nil, err
		}
		add(c, f)
	} else {
		c, err := read(w, w)
		if err != nil {
			return nil, err
		}
		for _, f := range c.Flows {
			faults.Add(f.Faults.Only(diag.Error)...)
			if f.Definition != nil {
				add(c, f.Definition)
			}
		}
	}
	if faults == nil && commands == nil {
		faults.Add(diag.Errorf("there is nothing to verify: no flow here has a required, lasting command").
			WithFix("Install a kit whose flow has one, or take this check out."))
		if name != "" {
			faults[0].Summary = "there is nothing to verify: flow " + name + " has no required, lasting command"
		}
	}
	return commands, faults.Err()
}
