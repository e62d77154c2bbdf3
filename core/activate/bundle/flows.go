package bundle

import (
	"cmp"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/shell"
)

// FlowHook is the name of the hooks by which kit itself watches over runs.
const FlowHook = "flows"

// Flow is a flow that the workspace has chosen.
type Flow struct {
	ID string
	// Definition names skills and agents as the clients know them.
	// It is nil if the flow cannot run, and Faults says why.
	Definition *flow.Definition
	Faults     diag.List
}

// Flows returns the chosen flows of the kits, which are sorted by id. It opens no item.
func Flows(kits []*installed.Kit) (flows []Flow) {
	b := &Bundle{}
	for _, k := range kits {
		m := &Member{Spec: k.Spec}
		m.Content, m.diags = k.ResolveFlows(k.Vars, k.Root)
		b.Members = append(b.Members, m)
	}
	for _, m := range b.Members {
		// A misspelt name must not leave a flow running without the gates that were meant for it.
		if !m.diags.HasErrors() {
			m.diags.Add(b.checkExtensions(m)...)
		}
		for _, f := range m.chosenFlows() {
			linked := Flow{ID: f.ID, Faults: m.diags}
			if !m.diags.HasErrors() {
				linked.Definition, linked.Faults = b.link(m, f.Name())
			}
			flows = append(flows, linked)
		}
	}
	return flows
}

func flowAddress(name string) string { return manifest.Address(sdk.KindFlow, name) }

func (m *Member) chosenFlows() []*flow.Definition {
	chosen := slices.DeleteFunc(slices.Clone(m.Flows), func(f *flow.Definition) bool {
		return !m.Chosen(flowAddress(f.Name()))
	})
	slices.SortFunc(chosen, func(a, b *flow.Definition) int { return cmp.Compare(a.ID, b.ID) })
	return chosen
}

// chooseGates drops the commands that can never run: those of flows that are left out and lend nothing.
func (m *Member) chooseGates() {
	for _, f := range m.Kit.Flows {
		if address := flowAddress(f.Name); !m.Chosen(address) && len(f.Exports) == 0 {
			m.Gates = slices.DeleteFunc(m.Gates, func(gate kit.Action) bool { return gate.Name == address })
		}
	}
}

func (b *Bundle) lender(id string) *kit.Content {
	if m := b.Member(id); m != nil && !m.diags.HasErrors() {
		return m.Content
	}
	return nil
}

// link completes a flow for the workspace. Its faults are errors if it cannot run, and otherwise warnings.
func (b *Bundle) link(m *Member, name string) (*flow.Definition, diag.List) {
	f, diags := m.Link(name, b.lender)
	if f == nil {
		return nil, diags
	}
	for _, x := range m.Spec.Extensions {
		if x.Flow == f.ID {
			diags.Add(m.Extend(f, x, b.lender)...)
		}
	}
	if diags.HasErrors() {
		return nil, diags
	}
	for _, e := range f.Expectations {
		if e.Run == nil {
			continue
		}
		if spec := b.Member(e.Run.Kit).Spec; spec.NoExec {
			const message = "flow %s is switched off: it runs a command of kit %q, which may execute nothing"
			return nil, diag.List{diag.Errorf(message, f.ID, spec.ID).
				At(spec.At).WithFix("To use the flow, run `kit install %s --allow-exec`.", shell.Quote(spec.Source))}
		}
	}
	rename := func(step string, kind sdk.Kind, ref *flow.Ref) {
		switch owner := b.Member(ref.Kit); {
		case owner == nil:
		case owner.Chosen(manifest.Address(kind, ref.Name)):
			ref.Name = owner.NameOf(kind, ref.Name)
		default:
			const message = "step %q of flow %s does without the %s %q, which is left out"
			diags.Add(diag.Warnf(message, step, f.ID, kind, ref.Name).
				At(owner.Spec.At).WithFix("Install %s.%s too, or leave out %s.", kind, ref.Name, flowAddress(name)))
			*ref = flow.Ref{}
		}
	}
	for i := range f.Steps {
		rename(f.Steps[i].Name, sdk.KindSkill, &f.Steps[i].Skill)
		rename(f.Steps[i].Name, sdk.KindAgent, &f.Steps[i].Agent)
	}
	return f, diags
}

// checkExtensions reports the faults in what the workspace adds to a kit's flows.
func (b *Bundle) checkExtensions(m *Member) (faults diag.List) {
	var ids []string
	for _, f := range m.Flows {
		ids = append(ids, f.ID)
	}
	for _, x := range m.Spec.Extensions {
		if at := slices.Index(ids, x.Flow); at < 0 {
			faults.Add(diag.Errorf("there is no flow %s to extend", x.Flow).At(x.At).
				WithFix("Name a flow that `kit flow list` shows, or remove this block.").Suggest(x.Flow, ids))
		} else if f, _ := m.Link(m.Flows[at].Name(), b.lender); f != nil {
			faults.Add(m.Extend(f, x, b.lender)...)
		}
	}
	return faults
}

// addFlows comes after all items, since a flow may borrow from any kit.
func (b *builder) addFlows() {
	for _, m := range b.Members {
		if len(m.Flows)+len(m.Spec.Extensions) == 0 || m.diags.HasErrors() {
			continue
		}
		b.diags.Add(m.CheckFlows(b.lender)...)
		b.diags.Add(b.checkExtensions(m)...)
		for _, chosen := range m.chosenFlows() {
			// A flow without a definition needs no message here. It is switched off, or has
			// the faults added above, or lacks a dependency, which CheckDependencies reports.
			f, warnings := b.link(m, chosen.Name())
			if f != nil {
				b.diags.Add(warnings...)
				b.addFlow(m, f)
			}
		}
	}
	if len(b.Flows) == 0 {
		return
	}
	for _, event := range []sdk.Event{sdk.SessionStart, sdk.Prompt, sdk.PreTool, sdk.Stop} {
		hook := sdk.Item{Kit: b.Flows[0].Kit, Kind: sdk.KindHook, Name: FlowHook}
		b.Hooks = append(b.Hooks, sdk.Hook{Item: hook, Event: event})
	}
	order := func(x, y sdk.Item) int { return cmp.Or(cmp.Compare(x.Kit, y.Kit), cmp.Compare(x.Name, y.Name)) }
	slices.SortStableFunc(b.Hooks, func(x, y sdk.Hook) int { return order(x.Item, y.Item) })
	slices.SortStableFunc(b.Skills, func(x, y sdk.Skill) int { return order(x.Item, y.Item) })
}

func (b *builder) addFlow(m *Member, f *flow.Definition) {
	address := flowAddress(f.Name())
	skillName := cmp.Or(m.Spec.Rename[address], f.SkillName())
	skill := sdk.Item{Kit: m.ID, Kind: sdk.KindSkill, Name: skillName, Description: f.SkillDescription()}
	b.claim(m, skill, address)
	body := f.SkillBody()
	doc := &content.Document{File: address, Body: body}
	doc.Set("description", skill.Description)
	b.addSkill(m, &kit.Item{Item: manifest.Item{Kind: sdk.KindSkill}, Doc: doc}, skill)
	definition, _ := digest.IndentedJSON(f) // strings, numbers and lists always encode
	m.inputs = append(m.inputs, tree.NewFile(address, append([]byte(body), definition...), false))
	b.Flows = append(b.Flows, sdk.Flow{
		Item:       sdk.Item{Kit: m.ID, Kind: sdk.KindFlow, Name: f.Name(), Description: f.Description},
		Skill:      skill.Name,
		Definition: string(definition),
	})
}
