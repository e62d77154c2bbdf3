package project

import (
	"context"
	"errors"
	"path"
	"slices"
	"sync"

	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/host"
	"github.com/kit/kit/core/internal/splice"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/plugins/profile/agents"
	"github.com/kit/kit/plugins/sdk"
)

// Answer is one adapter's part in an activation.
type Answer struct {
	Name        string
	Description Described
	// Request is what the adapter was asked.
	Request sdk.Request
	Losses  []sdk.Loss
	// GivesUpSharedSkills means that the layout has put no skills into .agents/skills, though a client reads it.
	GivesUpSharedSkills bool
	// LayoutNotes is the same in all answers. See [layout.Solution].
	LayoutNotes []string
	// Failure is the adapter's fault. Its recorded output then stays as it is.
	Failure error

	roots roots
}

// Withheld returns the ids of the items that the client does not get at all.
func (a *Answer) Withheld() map[string]bool {
	items := map[string]bool{}
	for _, loss := range a.Losses {
		if loss.What == sdk.WholeItem {
			items[loss.Item] = true
		}
	}
	return items
}

// askAll asks all active adapters at once, for one setup.
func (in Input) askAll(ctx context.Context, served setup) ([]*Answer, plan.Want, error) {
	answers, err := in.prepare(ctx, served)
	if err != nil {
		return nil, plan.Want{}, err
	}
	wants := make([]plan.Want, len(answers))
	var calls sync.WaitGroup
	for i, answer := range answers {
		if answer.Failure == nil {
			calls.Go(func() { wants[i], answer.Failure = in.ask(ctx, answer) })
		}
	}
	calls.Wait()
	if in.Current.IsPersonal() {
		if err := in.keepPersonal(answers, wants); err != nil {
			return nil, plan.Want{}, err
		}
	}
	var all plan.Want
	var files [][]plan.File
	for i, want := range wants {
		files = append(files, want.Files)
		all.Parts = append(all.Parts, want.Parts...)
		all.Roots = append(all.Roots, answers[i].roots.folders()...)
	}
	all.Files = slices.Concat(files...)
	return answers, all, nil
}

// prepare makes each active adapter's request for one setup.
func (in Input) prepare(ctx context.Context, served setup) ([]*Answer, error) {
	var answers []*Answer
	for _, name := range in.Active {
		answer := &Answer{Name: name}
		answer.Description, answer.Failure = in.Adapters.Describe(ctx, name)
		if errors.Is(answer.Failure, host.ErrSandboxed) {
			return nil, answer.Failure
		}
		answers = append(answers, answer)
	}
	all, moved, err := in.placeRoots(answers, served)
	if err != nil {
		return nil, err
	}
	view := in.Current
	for _, answer := range answers {
		view = view.WithRoots(answer.roots.folders())
	}
	var facts []map[string]sdk.Fact
	for i, answer := range answers {
		answer.Request = sdk.Request{
			Scope: view.Scope, Others: slices.Concat(in.Active[:i], in.Active[i+1:]), Moved: moved,
			Facts: map[string]sdk.Fact{}, Bundle: in.Bundle.Bundle,
		}
		if err := in.complete(answer, view, all); err != nil {
			return nil, err
		}
		answer.Request.Bundle = in.Bundle.WithoutNative(answer.Request.Bundle, answer.Name)
		facts = append(facts, answer.Request.Facts)
	}
	if view.IsPersonal() {
		return answers, in.arrangePersonal(answers)
	}
	arranged := newArrangement(view, moved, answers)
	arranged.clients.Hold(in.Bundle.Held)
	if err := arranged.ask(view, all, !in.Config.KeepsInstructionsApart); err != nil {
		return nil, err
	}
	if err := in.hideIgnored(append(facts, arranged.facts)...); err != nil {
		return nil, err
	}
	arranged.share()
	arranged.solve(answers)
	return answers, nil
}

// complete adds to a request what the adapter's description asks for: the skills' text, and facts about files.
func (in Input) complete(answer *Answer, view *plan.Snapshot, all roots) error {
	if answer.Description.SkillText {
		answer.Request.Bundle = in.Bundle.WithSkillText()
	}
	for _, query := range answer.Description.Facts {
		if query.Scope != view.Scope {
			continue
		}
		fact, err := answer.roots.fact(view, all, query)
		if err != nil {
			return err
		}
		answer.Request.Facts[query.Path] = fact
	}
	return nil
}

// ask returns what one adapter wants, with the workspace's paths, and notes its losses.
func (in Input) ask(ctx context.Context, answer *Answer) (plan.Want, error) {
	var withheld []sdk.Loss
	answer.Request.Agents, withheld = agents.WithoutManual(answer.Name, answer.Request.Agents)
	unfit := fitServers(answer)
	result, err := in.Adapters.Project(ctx, answer.Name, &answer.Request)
	if err != nil {
		return plan.Want{}, err
	}
	files, err := in.filesOf(answer, result)
	if err != nil {
		return plan.Want{}, err
	}
	answer.Losses = slices.Concat(answer.Losses, withheld, unfit, result.Losses, undeclared(answer, result))
	answer.Losses = append(answer.Losses, othersKeys(answer, in.Bundle.OwnKeys)...)
	return plan.Want{Files: files, Parts: partsOf(answer, result)}, nil
}

func (in Input) filesOf(answer *Answer, result *sdk.Result) ([]plan.File, error) {
	adapters := []string{answer.Name}
	var files []plan.File
	for _, f := range result.Files {
		name := answer.roots.place(f.Path)
		written := tree.NewFile(name, f.Data, f.Executable)
		files = append(files, plan.File{Path: name, Content: written, Origin: origin(adapters, f.Items)})
	}
	for _, c := range result.Copies {
		placed, known := in.Bundle.Sources[c.Source]
		if !known {
			return nil, diag.Errorf("the adapter %q asks for a copy of %q, which no kit has", answer.Name, c.Source).
				WithFix("Tell the adapter's author.")
		}
		dir, from := answer.roots.place(c.Path), origin(adapters, c.Items)
		for _, f := range placed {
			if (len(c.Replace) > 0 || c.Notes != "") && f.Path == manifest.SkillFile {
				data, err := f.File.Read()
				if err != nil {
					return nil, err
				}
				f.File = f.File.WithContent([]byte(c.Edit(string(data))))
			}
			files = append(files, plan.File{Path: path.Join(dir, f.Path), Content: f.File, Origin: from})
		}
	}
	return files, nil
}

func partsOf(answer *Answer, result *sdk.Result) (parts []plan.Part) {
	adapters := []string{answer.Name}
	for _, block := range result.Blocks {
		part := record.Part{
			Path: answer.roots.place(block.Path), Key: []string{block.Name}, Origin: origin(adapters, block.Items),
			Local: block.Local && answer.Request.Facts[block.Path].Ignored,
		}
		format := splice.Text
		if block.Lines {
			format = splice.Lines
		}
		parts = append(parts, plan.Part{Part: part, Format: format, Value: []byte(block.Text)})
	}
	for _, e := range result.Entries {
		part := record.Part{
			Path: answer.roots.place(e.Path), Key: e.Key, Element: e.Element, ElementKey: e.ElementKey,
			Default: e.Default, Header: e.Header, Origin: origin(adapters, e.Items),
		}
		parts = append(parts, plan.Part{Part: part, Format: splice.Format(e.Format), Value: e.Value})
	}
	return parts
}

func origin(adapters, items []string) record.Origin {
	if len(items) > 1 {
		items = slices.Compact(slices.Sorted(slices.Values(items)))
	}
	return record.Origin{Adapters: adapters, Items: items}
}

// takeFaults adds the failure and the losses of the same adapter in another setup, so that each is reported once.
func (a *Answer) takeFaults(other *Answer) {
	if a.Failure == nil {
		a.Failure = other.Failure
	}
	known := make(map[sdk.Loss]bool, len(a.Losses))
	for _, loss := range a.Losses {
		known[loss] = true
	}
	for _, loss := range other.Losses {
		if !known[loss] {
			a.Losses = append(a.Losses, loss)
		}
	}
}
