package conformance

import (
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/kit/kit/core/host"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/sdktest"
)

func (s *suite) description() {
	d := s.adapter.Description
	if d.Client == "" || d.Version == "" {
		s.fail("the description needs a client and a version")
	}
	for _, support := range d.Support {
		if !manifest.KindOf(support.Kind).ReachesAdapters {
			s.fail("it supports %q, which is no kind of item", support.Kind)
		}
	}
	if s.adapter.Origin != host.BuiltIn && slices.Contains(s.options.Builtins, d.Name) {
		s.fail("the name %q belongs to a built-in adapter", d.Name)
	}
}

// determinism repeats one request often enough for the order of a map to show.
// The calls run at the same time, follow another request, and go in part to a new process.
func (s *suite) determinism() {
	fresh := host.New(s.options)
	defer fresh.Close()
	second, err := s.subject.open(s.ctx, fresh)
	if err != nil {
		s.failWith(err)
		return
	}
	for _, scope := range s.scopes() {
		request := s.arranged(awkward(scope))
		first, ok := s.project(request)
		if !ok {
			return
		}
		s.project(sdktest.Sample(scope))
		const repeats = 24
		processes := []*host.Adapter{s.adapter, second}
		results, errs := make([]*sdk.Result, repeats), make([]error, repeats)
		var calls sync.WaitGroup
		for i := range results {
			process := processes[i%len(processes)]
			calls.Go(func() { results[i], errs[i] = process.Project(s.ctx, request) })
		}
		calls.Wait()
		for i, result := range results {
			if errs[i] != nil {
				s.failWith(errs[i])
			} else if !reflect.DeepEqual(first, result) {
				s.fail("one request gave two results, which differ in %s", difference(first, result))
			}
		}
	}
}

func difference(a, b *sdk.Result) string {
	first, second := sdktest.Tree(a), sdktest.Tree(b)
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(first)), slices.Sorted(maps.Keys(second))) {
		if first[name] != second[name] {
			return name
		}
	}
	return "their order"
}

func (s *suite) confinement() {
	s.project(&sdk.Request{Scope: sdk.ScopeProject})
	for _, request := range s.situations(sdk.ScopeProject) {
		result, _ := s.project(request)
		s.confined(request, result)
	}
}

// confined adds to the host's check of each path: copies come from the kits, and no two outputs want one place.
func (s *suite) confined(request *sdk.Request, result *sdk.Result) {
	places := map[string]string{}
	const asFile, asCopy = "a file", "a copy"
	take := func(name, as string) {
		shared := as != asFile && as != asCopy
		if earlier, ok := places[strings.ToLower(name)]; ok && (earlier != as || !shared) {
			s.fail("%s is wanted twice: as %s and as %s", name, earlier, as)
		}
		places[strings.ToLower(name)] = as
		if !s.mayWrite(request.Scope, name) {
			s.fail("%s is none of the places that the profile declares, and that a user consents to", name)
		}
	}
	for _, file := range result.Files {
		take(file.Path, asFile)
	}
	for _, copied := range result.Copies {
		take(copied.Path, asCopy)
		if !slices.Contains(refs(request), copied.Source) {
			s.fail("%s is a copy of %q, which the request does not offer", copied.Path, copied.Source)
		}
	}
	for _, block := range result.Blocks {
		take(block.Path, "shared text")
	}
	for _, entry := range result.Entries {
		take(entry.Path, "shared "+string(entry.Format))
	}
	for _, name := range slices.Sorted(maps.Keys(places)) {
		for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
			if as, ok := places[dir]; ok && as != asCopy {
				s.fail("%s is wanted as %s and as the folder of %s", dir, as, name)
			}
		}
	}
}

// mayWrite holds a kit's adapter to the places of its profile. A program may add places of its own.
func (s *suite) mayWrite(scope sdk.Scope, name string) bool {
	if s.adapter.Origin != host.InKit {
		return true
	}
	p := s.adapter.Profile
	return slices.ContainsFunc(p.Writes(scope), func(place string) bool {
		return strings.HasPrefix(name+"/", p.RootPath(place)+"/")
	})
}

func refs(request *sdk.Request) []sdk.Ref {
	var offered []sdk.Ref
	for _, skill := range request.Skills {
		offered = append(offered, skill.Folder)
	}
	for _, doc := range request.Docs {
		offered = append(offered, doc.Source)
	}
	return offered
}

func (s *suite) coverage() {
	for _, request := range s.situations(sdk.ScopeProject) {
		if result, ok := s.project(request); ok {
			s.covered(request, result)
		}
	}
}

// covered checks that each item is in some output, is reported as a loss, or comes through another adapter.
// Docs and flows are exempt: a doc may stay in its kit, and a flow arrives as its skill.
func (s *suite) covered(request *sdk.Request, result *sdk.Result) {
	if len(result.Shared) > 0 && len(request.Others) == 0 {
		s.fail("%s is said to come through another adapter, and none is active", result.Shared[0])
	}
	for _, loss := range result.Losses {
		if loss.What == "" || loss.Why == "" {
			s.fail("a loss of %s does not say both what is lost and why", loss.Item)
		}
	}
	named := result.Named()
	var known []string
	for _, item := range request.Items() {
		known = append(known, item.ID())
		if item.Kind != sdk.KindDoc && item.Kind != sdk.KindFlow && !named[item.ID()] {
			s.fail("%s is neither in any output nor reported as a loss", item.ID())
		}
	}
	for _, id := range slices.Sorted(maps.Keys(named)) {
		if !slices.Contains(known, id) {
			s.fail("the result names the item %q, which is not in the request", id)
		}
	}
}

// isWritten reports whether the result has output of its own for an item.
func isWritten(result *sdk.Result, item sdk.Item) bool {
	output := *result
	output.Losses, output.Shared = nil, nil
	return output.Named()[item.ID()]
}

// restrictions changes one thing at a time. If the item is projected and the
// result stays the same, that thing was dropped in silence.
func (s *suite) restrictions() {
	sample := sdktest.Sample(sdk.ScopeProject)
	before, ok := s.project(sample)
	if !ok {
		return
	}
	for _, change := range []struct {
		what  string
		item  sdk.Item
		apply func(*sdk.Request)
	}{
		{"the limit on tools", sample.Agents[0].Item, func(r *sdk.Request) {
			r.Agents[0].Restricted = false
			r.Agents[0].Tools = nil
		}},
		{"the prompt", sample.Agents[0].Item, func(r *sdk.Request) { r.Agents[0].Body = "Another prompt.\n" }},
		{"the body", sample.Commands[0].Item, func(r *sdk.Request) { r.Commands[0].Body[0].Text = "Another body " }},
		{"the text", sample.Rules[0].Item, func(r *sdk.Request) {
			r.Rules[0].Body = "Another rule.\n"
			r.Rules[0].File = "other.md"
		}},
		{"the list of paths", sample.Rules[1].Item, func(r *sdk.Request) { r.Rules[1].Paths = nil }},
		{"the secret", sample.Servers[1].Item, func(r *sdk.Request) {
			r.Servers[1].Headers = nil
			r.Servers[1].Secrets = nil
		}},
	} {
		if !isWritten(before, change.item) {
			continue
		}
		request := sdktest.Sample(sdk.ScopeProject)
		change.apply(request)
		if after, ok := s.project(request); ok && reflect.DeepEqual(before, after) {
			s.fail("%s of %s changes nothing in the output, and no loss says so", change.what, change.item.ID())
		}
	}
}

func (s *suite) userScope() {
	if !slices.Contains(s.scopes(), sdk.ScopeUser) {
		s.skip("the description has no roots")
		return
	}
	s.project(&sdk.Request{Scope: sdk.ScopeUser})
	for _, request := range append(s.situations(sdk.ScopeUser), awkward(sdk.ScopeUser)) {
		if result, ok := s.project(request); ok {
			s.confined(request, result)
			s.covered(request, result)
			s.wellFormed(result)
		}
	}
}
