package project

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/splice"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/hooks"
	"github.com/kit/kit/plugins/profile/layout"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/secret"
)

// In a personal layer, the project's adapters get only the personal items, and the user's own adapters get all.
// Nothing may be written into a file that git would commit.

// arrangePersonal solves the layout around the project's output.
func (in Input) arrangePersonal(answers []*Answer) error {
	view, project := in.Current, in.Current.Project
	a := newArrangement(view, nil, answers)
	var committed map[string]bool
	a.clients.KeepOutOf(func(name string) bool { return committed[name] })
	a.clients.Hold(in.heldByProject())
	if err := a.ask(view, nil, !project.Config.KeepsInstructionsApart); err != nil {
		return err
	}
	committed, err := in.committed(slices.Collect(maps.Keys(a.facts)))
	if err != nil {
		return err
	}
	// The project's blocks are none of its instructions, but they are in the files that clients read.
	withBlocks := map[string]sdk.Fact{}
	for _, file := range project.Record.Shared {
		if fact, isAsked := a.facts[file.Path]; isAsked && file.Format.HasBlocks() {
			withBlocks[file.Path] = fact
			a.facts[file.Path], err = project.Fact(file.Path, true)
			if err != nil {
				return err
			}
		}
	}
	a.share()
	maps.Copy(a.facts, withBlocks)
	a.solve(answers)
	for _, answer := range answers {
		in.fitToLayer(answer, withBlocks)
	}
	return nil
}

// fitToLayer takes out of a request what the client has from the project.
func (in Input) fitToLayer(answer *Answer, withBlocks map[string]sdk.Fact) {
	request, p := &answer.Request, answer.Description.Profile
	isProjects := slices.Contains(in.Current.Project.Config.Adapters, answer.Name)
	var beneath sdk.Bundle
	if isProjects {
		beneath, request.Bundle = in.Bundle.ByLayer(request.Bundle)
	}
	if request.Layout == nil || p == nil {
		return
	}
	request.Layout.Personal = true
	if isProjects {
		request.Layout.Instructions = nil
	}
	for _, hook := range hooks.Needed(p.In(sdk.ScopeProject), beneath) {
		request.Layout.ServedEvents = append(request.Layout.ServedEvents, hook.Event)
	}
	for _, sharing := range request.Layout.Instructions {
		hides := func(name string) bool { return withBlocks[name].Exists }
		if sharing.Way == sdk.ByFallbackList && slices.ContainsFunc(p.Instructions.ReadsFirst, hides) {
			answer.Losses = append(answer.Losses, sdk.Loss{
				Item: sharing.Item().ID(), What: sdk.WholeItem,
				Why: "the client reads the file with the project's rules in its place, unless the project activates it",
			})
		}
	}
}

// heldByProject lists the project's items with the files that have them, its own and its output.
func (in Input) heldByProject() []layout.Held {
	holders := map[string][]profile.Holder{}
	for _, h := range in.Bundle.Held {
		holders[h.ID()] = slices.Clone(h.Files)
	}
	hold := func(name string, origin record.Origin) {
		for _, item := range origin.Items {
			for _, adapter := range origin.Adapters {
				holders[item] = append(holders[item], profile.Holder{Path: name, Reader: adapter})
			}
		}
	}
	for _, f := range in.Current.Project.Record.Files {
		hold(f.Path, f.Origin)
	}
	for _, part := range in.Current.Project.Record.Parts {
		hold(part.Path, part.Origin)
	}
	isForPaths := map[string]bool{}
	for _, rule := range in.Bundle.Rules {
		isForPaths[rule.ID()] = len(rule.Paths) > 0
	}
	var held []layout.Held
	for _, item := range in.Bundle.Items() {
		if files := holders[item.ID()]; files != nil {
			held = append(held, layout.Held{Item: item, IsForPaths: isForPaths[item.ID()], Files: files})
			delete(holders, item.ID())
		}
	}
	return held
}

// committed picks the files that git has, or would take with the next commit.
func (in Input) committed(names []string) (map[string]bool, error) {
	view := in.Current
	committed := map[string]bool{}
	for _, f := range view.Project.Record.Files {
		committed[f.Path] = true
	}
	for _, part := range view.Project.Record.Parts {
		committed[part.Path] = committed[part.Path] || !part.Local
	}
	var present []string
	for _, name := range names {
		place, err := view.Resolve(name)
		// A link may lead to a committed file, and the plan reports a path that cannot be followed.
		committed[name] = committed[name] || err == nil && place.Path != name
		if place.Info != nil && !committed[name] {
			present = append(present, name)
		}
	}
	// Git still has a file that was just deleted, and would commit whatever takes its place.
	tracked, trackedErr := view.Machine.GitFolder(view.Top).Tracks(names...)
	for _, name := range names {
		committed[name] = committed[name] || tracked[name]
	}
	ignored, ignoredErr := view.Ignores(present)
	for _, name := range present {
		fact, err := view.Fact(name, false)
		if err != nil {
			return nil, err
		}
		// If the layer has made a file and someone has written to it, git ignores it only because of the layer.
		isIgnored := ignored[name] && !view.Record.HasCreated(name)
		committed[name] = committed[name] || fact.Exists && !isIgnored && !secret.IsPersonalFile(name)
	}
	return committed, errors.Join(trackedErr, ignoredErr)
}

// keepPersonal moves each adapter's output to its client's personal files.
// What would still change a committed file is dropped, as a loss.
func (in Input) keepPersonal(answers []*Answer, wants []plan.Want) error {
	var names, wholeFiles []string
	hashes := hashesOf(in.Current.Project.Record)
	for i, answer := range answers {
		if err := moveToPersonalFiles(answer, &wants[i], hashes); err != nil {
			return err
		}
		for _, part := range wants[i].Parts {
			names = append(names, part.Path)
		}
		for _, f := range wants[i].Files {
			place, _ := in.Current.Resolve(f.Path) // The plan reports a path that cannot be followed.
			wholeFiles = append(wholeFiles, cmp.Or(place.Path, f.Path))
		}
	}
	slices.Sort(names)
	committed, err := in.committed(slices.Compact(names))
	if err != nil {
		return err
	}
	tracked, err := in.Current.Machine.GitFolder(in.Current.Top).Tracks(wholeFiles...)
	if err != nil {
		return err
	}
	isProjectsFile, isProjectsPart := in.Current.Project.Record.Owns()
	for i, answer := range answers {
		wants[i].Files = slices.DeleteFunc(wants[i].Files, func(f plan.File) bool {
			place, _ := in.Current.Resolve(f.Path)
			isTaken := tracked[place.Path] || isProjectsFile(record.File{Path: place.Path})
			if isTaken {
				answer.loseToProject(f.Path, f.Items)
			}
			return isTaken
		})
		wants[i].Parts = slices.DeleteFunc(wants[i].Parts, func(part plan.Part) bool {
			isTaken := committed[part.Path] || isProjectsPart(part.Part)
			if isTaken {
				answer.loseToProject(part.Path, part.Items)
			}
			return isTaken
		})
	}
	return nil
}

// hashesOf holds the hash of each file and each part of a record, by its place.
func hashesOf(owned *record.Record) map[string]string {
	hashes := map[string]string{}
	for _, f := range owned.Files {
		hashes[f.Path] = f.Hash
	}
	for _, part := range owned.Parts {
		hashes[part.Place()] = part.Hash
	}
	return hashes
}

// moveToPersonalFiles also drops what the project's output has just so, since the client needs that only once.
func moveToPersonalFiles(answer *Answer, want *plan.Want, hashes map[string]string) error {
	var own profile.Object
	if p := answer.Description.Profile; p != nil {
		own = p.PersonalFiles
	}
	var moved plan.Want
	for _, f := range want.Files {
		if hashes[f.Path] != "" {
			if sum, err := f.Content.Sum(); err != nil {
				return err
			} else if sum == hashes[f.Path] {
				continue
			}
		}
		f.Path = cmp.Or(own.Text(f.Path), f.Path)
		moved.Files = append(moved.Files, f)
	}
	for _, part := range want.Parts {
		canonical, _ := splice.Canonical(part.Format, part.Value) // The plan reports a value that cannot be written.
		// A file of its own needs its header again.
		if hashes[part.Place()] == digest.Of(canonical) && (!part.Header || own.Text(part.Path) == "") {
			continue
		}
		part.Path, part.Local = cmp.Or(own.Text(part.Path), part.Path), false
		moved.Parts = append(moved.Parts, part)
	}
	*want = moved
	return nil
}

// loseToProject notes that some items cannot be written to a file.
func (a *Answer) loseToProject(name string, items []string) {
	for _, item := range items {
		loss := sdk.Loss{
			Item: item, What: "what goes into " + name,
			Why: "that file is the project's, and the client reads no personal one beside it",
		}
		if !slices.Contains(a.Losses, loss) {
			a.Losses = append(a.Losses, loss)
		}
	}
}
