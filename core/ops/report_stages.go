package ops

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/activate/load"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/activate/project"
	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/audit"
	"github.com/kit/kit/core/kit/trim"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
)

// addProjection notes what the adapters have said.
func (r *Report) addProjection(projected *project.Result, b *bundle.Bundle, resolved *resolve.Result) {
	r.Diagnostics.Add(projected.Diagnostics...)
	if b != nil {
		r.Diagnostics.Add(shadowed(b)...)
	}
	for _, answer := range projected.Answers {
		r.Adapters = append(r.Adapters, AdapterState{
			Name: answer.Name, Client: answer.Description.Client, Usage: usage(answer, b, resolved.Requested),
			Failed: answer.Failure != nil,
		})
		r.Losses = append(r.Losses, groupLosses(answer)...)
		r.addSharing(answer)
	}
	if givesUpSharedSkills(projected) {
		r.Notes = append(r.Notes, noSharedSkills)
	}
	if len(projected.Answers) > 0 {
		r.Notes = append(r.Notes, projected.Answers[0].LayoutNotes...)
		r.Skipped = append(r.Skipped, b.Skipped...)
	}
}

func (r *Report) addSharing(answer *project.Answer) {
	for _, sharing := range cmp.Or(answer.Request.Layout, &sdk.Layout{}).Instructions {
		if sharing.Way == sdk.NoWay {
			continue
		}
		at := slices.IndexFunc(r.Instructions, func(f SharedFile) bool { return f.Path == sharing.Source })
		if at < 0 {
			at = len(r.Instructions)
			r.Instructions = append(r.Instructions, SharedFile{Path: sharing.Source})
		}
		r.Instructions[at].Adapters = slices.Compact(append(r.Instructions[at].Adapters, answer.Name))
	}
}

const noSharedSkills = "The skills are not in " + profile.SharedSkills + ", since the active clients get each once " +
	"without it. Tools that read only that folder, and have no active adapter, do not see them."

func givesUpSharedSkills(projected *project.Result) bool {
	return slices.ContainsFunc(projected.Answers, func(a *project.Answer) bool { return a.GivesUpSharedSkills })
}

// usage says what to type in a client, with a name that it now knows. It is "" if there is none.
// If the user has named kits, the name is one of theirs.
func usage(answer *project.Answer, all *bundle.Bundle, requested []string) string {
	b, withheld := answer.Request.Bundle, answer.Withheld()
	var items []sdk.Item
	for _, f := range b.Flows {
		items = append(items, sdk.Item{Kit: f.Kit, Name: f.Skill})
	}
	items = slices.Concat(items, sdk.ItemsOf(b.Commands), sdk.ItemsOf(b.Skills))
	for _, item := range items {
		// A client that reads the project's own command from a subfolder has a name of its own for it.
		m := all.InAnyLayer(item.Kit)
		if m != nil && m.Spec.InPlace && !strings.Contains(item.Source, "/"+item.Name) {
			continue
		}
		if !withheld[item.ID()] && (len(requested) == 0 || slices.Contains(requested, item.Kit)) {
			return strings.ReplaceAll(answer.Description.Usage, "NAME", item.Name)
		}
	}
	return ""
}

// addNotes notes what was skipped or changed in reading the kits that are new. If there are none, all was said before.
func (r *Report) addNotes(arrived []*kit.Kit, loaded *load.Result) {
	if len(arrived) == 0 {
		return
	}
	for _, k := range arrived {
		r.Reading.Add(k.Skipped...)
	}
	r.Reading.Add(loaded.Notes...)
	for _, k := range arrived {
		r.Reading.Add(changesOf(k)...)
	}
}

// isActivated reports whether the output was made of a kit just as it is now.
func isActivated(current *plan.Snapshot, m *bundle.Member) bool {
	hash, _ := m.Fingerprint() // The plan reports a file that cannot be read.
	return slices.Contains(current.Record.Kits, record.Kit{ID: m.ID, Hash: hash})
}

// changesOf returns those of a kit's notes that name nothing which it lacks.
func changesOf(k *kit.Kit) diag.List {
	skipped := make(map[diag.Diagnostic]bool, len(k.Skipped))
	for _, note := range k.Skipped {
		skipped[note] = true
	}
	return slices.DeleteFunc(slices.Clone(k.Notes), func(note diag.Diagnostic) bool { return skipped[note] })
}

// lackedParts returns an error for each part of a kit that is skipped or withheld, which --strict refuses.
func lackedParts(resolved *resolve.Result, b *bundle.Bundle) (faults diag.List) {
	if b == nil {
		return nil
	}
	skipped := slices.Clone(resolved.Skipped)
	for _, m := range b.Members {
		skipped.Add(m.Skipped...)
		for _, warning := range m.Warnings() {
			if strings.HasPrefix(warning.Summary, kit.LeftOutOfSkill) {
				skipped.Add(warning)
			}
		}
		if withheld := m.Spec.Withheld; len(withheld) > 0 {
			faults.Add(diag.Errorf("kit %q has hidden text in %s", m.ID, strings.Join(withheld, ", ")).
				WithFix("Leave it out with --exclude, accept it with --allow-hidden, or go without --strict."))
		}
	}
	for _, note := range skipped {
		note.Severity = diag.Error
		faults.Add(note.WithFix("To take the rest, go without --strict."))
	}
	return faults
}

func (r *Report) strictError() error {
	var faults diag.List
	for _, loss := range r.Losses {
		faults.Add(diag.Errorf("%s loses %s: %s", loss.Adapter, loss.What, loss.Why).
			WithDetail("This concerns %s.", loss.Concerns()).
			WithFix("Change or exclude these items, or activate without --strict."))
	}
	return faults
}

// addPlan notes what becomes of the kits and of the output.
func (r *Report) addPlan(current *plan.Snapshot, next plan.Next, made *plan.Plan, resolved *resolve.Result) {
	for _, k := range made.Kits {
		change := kitChange(current, next.Bundle, k)
		if arrival := resolved.Arrivals[change.ID]; arrival != nil {
			change.TrimmedFiles = arrival.TrimmedFiles
			if !k.New.Link {
				change.Large = trim.Large(arrival.Kit)
			}
		}
		r.Kits = append(r.Kits, change)
	}
	// A kit whose settings were changed by its id keeps its copy and its pin.
	for _, id := range resolved.Requested {
		if pin := current.Lock.Pin(id); pin != nil && resolved.Arrivals[id] == nil {
			changed := *pin
			changed.Withheld = next.Bundle.Member(id).Spec.Withheld
			r.Kits = append(r.Kits, kitChange(current, next.Bundle, plan.KitPlan{Old: pin, New: &changed}))
		}
	}
	if made.Outputs != nil {
		r.Files = made.Outputs
	}
	r.SetAside, r.PutBack = made.SetAside, made.PutBack
	r.edited = made.EditedCopy || made.HasEditedOriginal
	r.Changed = slices.ContainsFunc(made.Changes, changesContent)
}

// changesContent is false for a change that only repairs a file's mode or its line ends.
func changesContent(change apply.Change) bool {
	if change.New == nil {
		return true
	}
	sum, err := change.New.Sum()
	return err != nil || sum != change.Old
}

func kitChange(current *plan.Snapshot, b *bundle.Bundle, k plan.KitPlan) KitChange {
	if k.New == nil {
		return KitChange{ID: k.Old.ID, Version: k.Old.Version, Source: k.Old.Source, Action: Removed}
	}
	m := b.Member(k.New.ID)
	change := KitChange{
		ID: m.ID, Version: m.Version, Source: m.Spec.Source, Action: Updated, Ref: k.New.Ref, Commit: k.New.Commit,
		Items: m.Summary().Items, LeftOut: m.LeftOut, Findings: audit.Executed(m.Content),
		Executes: audit.MaskActions(m.Processes, m.ActionsNeedingConsent(k.New.Fetched())),
		InPlace:  m.Spec.InPlace, Context: contextOf(m), Withheld: m.Spec.Withheld,
		Environment: environmentOf(m.Content),
	}
	change.TestCommand, change.LacksTestCommand = testCommandOf(m)
	switch stored := current.Stored.Kit(m.ID); {
	case k.Old == nil:
		change.Action = Installed
	case k.Old.Hash != k.New.Hash || k.Old.Commit != k.New.Commit:
		change.Was = &Revision{Version: k.Old.Version, Ref: k.Old.Ref, Commit: k.Old.Commit}
	case k.CopyChanges:
		change.Action = Restored
	case stored != nil && stored.SameSettings(m.Spec) && slices.Equal(k.Old.Withheld, k.New.Withheld):
		change.Action = Unchanged
	}
	return change
}

// testCommandOf returns the command with which a kit's flows run the project's tests, or that they lack one.
func testCommandOf(m *bundle.Member) (command string, isLacking bool) {
	for _, f := range m.Flows {
		for _, e := range f.Expectations {
			if e.Run != nil && !e.IsOff && e.Late == nil && slices.Contains(e.Run.Variables, state.TestCommand) {
				return e.Run.String(), e.Run.Empty()
			}
		}
	}
	return "", false
}

// environmentOf lists the variables that a kit's servers refer to, and have no default for.
func environmentOf(c *kit.Content) (names []string) {
	for _, p := range c.Processes {
		values := slices.Concat(p.Command, slices.Collect(maps.Values(p.Env)), slices.Collect(maps.Values(p.Headers)))
		for _, piece := range slices.Concat(append(values, p.URL)...) {
			if p.Kind == sdk.KindServer && !piece.Optional {
				names = append(names, piece.Env)
			}
		}
		for _, settings := range p.Settings {
			for _, reference := range settingVariable().FindAllStringSubmatch(settings, -1) {
				names = append(names, reference[1])
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return slices.Contains([]string{"", "HOME", "PATH"}, name) || kit.IsSetByKit(name)
	})
}

// settingVariable matches a variable in the settings that go to one client as they are.
var settingVariable = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{(?:env:)?([A-Z][A-Z0-9_]*)\}`)
})
