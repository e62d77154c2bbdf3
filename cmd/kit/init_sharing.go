package main

import (
	"context"
	"slices"
	"strings"

	"github.com/kit/kit/cmd/kit/internal/ask"
	"github.com/kit/kit/cmd/kit/internal/term"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/ops"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/plugins/sdk/wording"
)

// The setups that init offers.
const (
	sharingOnly       = "share"
	sharingAndBuilder = "both"
	builderOnly       = "builder"
)

// chooseSetup says what a project has, and lets a person choose whether to share it.
func (a *app) chooseSetup(ctx context.Context, m *ops.Manager, isBare bool, asker ask.Asker) (string, error) {
	switch {
	case isBare && a.global:
		return "", usageError{diag.Errorf("--bare shares a project's files, so it does not go with --global")}
	case isBare && !asker.Asks():
		return sharingOnly, nil
	case a.global:
		return builderOnly, nil
	}
	config, err := state.ReadConfig(m.Workspace)
	if err != nil {
		return "", err
	}
	found, err := m.Existing(ctx)
	if err != nil {
		return "", err
	}
	isShared := slices.ContainsFunc(config.Kits, func(spec state.Spec) bool { return spec.InPlace })
	p := term.New(a.stderr)
	if !asker.Asks() {
		if len(found.Items) > 0 && !isShared && a.format != "json" {
			p.Linef("This project has %s for some of its tools. `kit init --bare` shares them with all.",
				countItems(found.Items))
		}
		return builderOnly, nil
	}
	p.Text("kit gives all your AI coding tools the same setup.")
	p.Text("`kit deactivate` takes out all that it writes for them.")
	has := slices.Clone(found.Instructions)
	if len(found.Items) > 0 {
		has = append(has, countItems(found.Items))
	}
	if has != nil {
		p.Linef("This project has %s.", strings.Join(has, ", "))
	}
	if isBare {
		return sharingOnly, nil
	}
	if has == nil || isShared {
		p.Text("It will install builder: flows for features and fixes, gated by your tests.")
		return builderOnly, nil
	}
	return asker.One(ctx, "What should kit set up?", []ask.Option{
		{Name: sharingOnly, Label: "Share these", Detail: "every tool gets them, and they stay where they are"},
		{Name: sharingAndBuilder, Label: "Share, and add builder", Detail: "flows whose gates run your tests"},
		{Name: builderOnly, Label: "Only builder", Detail: "of these, only the instructions are shared"},
	})
}

func showInPlace(p *term.Printer, k ops.KitChange) {
	if len(k.Items) == 0 {
		p.Text("What you put into one tool's folders reaches the others at each `kit activate`.")
		return
	}
	p.Linef("Shared from where they are, as kit %s: %s.", term.Bold.Of(k.ID), countItems(k.Items))
}

// showSharing says which tools get the project's instructions through kit, when that is new.
func showSharing(p *term.Printer, r *ops.Report) {
	if len(r.Instructions) == 0 || r.Count(plan.Create) == 0 || isOwnChange(r) {
		return
	}
	var files, adapters []string
	for _, f := range r.Instructions {
		files, adapters = append(files, f.Path), append(adapters, f.Adapters...)
	}
	slices.Sort(adapters)
	p.Linef("Instructions: kit passes %s on to %s.", wording.Some(files, namesInLine),
		strings.Join(slices.Compact(adapters), ", "))
}
