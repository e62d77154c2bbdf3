package ops

import (
	"github.com/kit/kit/core/author/pack"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/profile/packing"
)

// PackRequest is what `kit pack` is asked.
type PackRequest struct {
	pack.Request
	// Check writes nothing, and Strict fails on a loss.
	Check, Strict bool
}

// Packed is what `kit pack` did or, with --check, would do.
type Packed struct {
	// Name is the name of the plugin, and of its marketplace.
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Out     string `json:"out"`
	// Clients names those that can install the plugin.
	Clients []string `json:"clients"`
	// Checked means that nothing was written, and Changed that the folder was out of date.
	Checked bool        `json:"checked"`
	Changed bool        `json:"changed"`
	Files   []pack.File `json:"files"`
	Losses  []Loss      `json:"losses"`

	Warnings diag.List `json:"-"`
}

// Refused reports whether a check has found the folder out of date.
func (p *Packed) Refused() bool { return p.Checked && p.Changed }

// Pack writes a kit as a native plugin.
func Pack(m workspace.Machine, request PackRequest, packer packing.Packer) (*Packed, error) {
	plan, err := pack.Make(m, request.Request, packer)
	if err != nil {
		return nil, err
	}
	packed := &Packed{
		Name: plan.Name, Version: plan.Version, Out: request.Out, Checked: request.Check, Changed: plan.Changed(),
		Files: plan.Files, Losses: []Loss{}, Warnings: plan.Warnings,
	}
	for _, answer := range plan.Answers {
		packed.Clients = append(packed.Clients, answer.Description.Client)
		packed.Losses = append(packed.Losses, groupLosses(answer)...)
	}
	if request.Strict && len(packed.Losses) > 0 {
		var faults diag.List
		for _, loss := range JoinLosses(packed.Losses) {
			faults.Add(diag.Errorf("in %s, the plugin loses %s: %s", loss.Adapter, loss.What, loss.Why).
				WithDetail("This concerns %s.", loss.Concerns()).
				WithFix("Change these items, or pack without --strict."))
		}
		return nil, faults
	}
	if request.Check {
		return packed, nil
	}
	if err := plan.Write(); err != nil {
		return nil, err
	}
	return packed, nil
}
