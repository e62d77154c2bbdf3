package builtin_test

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kit/kit/plugins/builtin"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/layout"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/sdktest"
)

var adapters = sync.OnceValue(builtin.All)

func adapter(name string) sdk.Adapter { return adapters()[slices.Index(clients.Names(), name)] }

// answers returns the facts of a request that some queries ask for.
func answers(request *sdk.Request, queries []sdk.FactQuery) map[string]sdk.Fact {
	facts := map[string]sdk.Fact{}
	for _, query := range queries {
		fact := request.Facts[query.Path]
		if !query.Text {
			fact.Text = facts[query.Path].Text
		}
		if query.Scope == request.Scope {
			facts[query.Path] = fact
		}
	}
	return facts
}

func solve(request *sdk.Request, active ...string) *layout.Solution {
	var profiles []*profile.Profile
	for _, name := range slices.Compact(slices.Sorted(slices.Values(active))) {
		profiles = append(profiles, clients.Named(name))
	}
	all := layout.Of(request.Scope, request.Moved, profiles...)
	return all.Solve(answers(request, all.Queries()))
}

// project runs one of the active adapters as kit does: with its part of the layout, and the facts that it asks for.
func project(t testing.TB, name string, request *sdk.Request, active ...string) *sdk.Result {
	t.Helper()
	return projectIn(t, solve(request, append(slices.Clip(active), name)...), name, request)
}

func projectIn(t testing.TB, solution *layout.Solution, name string, request *sdk.Request) *sdk.Result {
	t.Helper()
	given, self := *request, adapter(name)
	isSelf := func(other string) bool { return other == name }
	given.Others = slices.DeleteFunc(slices.Sorted(maps.Keys(solution.For)), isSelf)
	given.Facts, given.Layout = answers(request, self.Describe().Facts), solution.For[name]
	return sdktest.Project(t, self, &given)
}

func tree(t *testing.T, name string, request *sdk.Request, active ...string) map[string]string {
	t.Helper()
	return sdktest.Tree(project(t, name, request, active...))
}

func sample() *sdk.Request { return sdktest.Sample(sdk.ScopeProject) }

func text(text string) sdk.Part { return sdk.Part{Kind: sdk.PartText, Text: text} }

func file(text string) sdk.Fact { return sdk.Fact{Exists: true, Text: text} }

// has checks that got contains each of the parts, or lacks it if it starts with "not ".
func has(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if unwanted, ok := strings.CutPrefix(part, "not "); ok && strings.Contains(got, unwanted) {
			t.Errorf("found %q in:\n%s", unwanted, got)
		} else if !ok && !strings.Contains(got, part) {
			t.Errorf("no %q in:\n%s", part, got)
		}
	}
}

func TestNamesMatchTheAdapters(t *testing.T) {
	var described []string
	for _, adapter := range builtin.All() {
		described = append(described, adapter.Describe().Name)
	}
	if !slices.Equal(described, clients.Names()) || !slices.IsSorted(described) {
		t.Errorf("the adapters are %v, and the names %v", described, clients.Names())
	}
}

func TestGoldenTrees(t *testing.T) {
	for _, name := range clients.Names() {
		t.Run(name, func(t *testing.T) {
			for _, scope := range []sdk.Scope{sdk.ScopeProject, sdk.ScopeUser} {
				if scope == sdk.ScopeUser && len(adapter(name).Describe().Roots) == 0 {
					continue
				}
				result := project(t, name, sdktest.Sample(scope))
				for i, file := range result.Files {
					// From here on, a plugin is a plain copy of its source.
					result.Files[i].Data, _, _ = bytes.Cut(file.Data, []byte("const timeoutMs"))
				}
				sdktest.Golden(t, "testdata/"+name+"/"+string(scope), result)
			}
		})
	}
}

func TestGoldenPermissions(t *testing.T) {
	for _, name := range clients.Names() {
		t.Run(name, func(t *testing.T) {
			request := &sdk.Request{Scope: sdk.ScopeProject, Bundle: sdk.Bundle{Kits: sample().Kits}}
			result := project(t, name, sdktest.WithPermissions(request))
			for i, file := range result.Files {
				// All else in a plugin is a plain copy of its source.
				_, rules, hasRules := bytes.Cut(file.Data, []byte("const rules = "))
				result.Files[i].Data, _, _ = bytes.Cut(file.Data, []byte("const timeoutMs"))
				if hasRules {
					rules, _, _ = bytes.Cut(rules, []byte("\n\n"))
					result.Files[i].Data = slices.Concat(result.Files[i].Data, rules)
				}
			}
			sdktest.Golden(t, "testdata/"+name+"/permissions", result)
		})
	}
}

func TestAnEmptyBundleLeavesNoTrace(t *testing.T) {
	for _, name := range clients.Names() {
		files := tree(t, name, &sdk.Request{Scope: sdk.ScopeProject}, clients.Names()...)
		delete(files, ".kit/projections/strands/index.json")
		if len(files) > 0 {
			t.Errorf("%s wrote %v", name, files)
		}
	}
}

func BenchmarkProject(b *testing.B) {
	request, one := &sdk.Request{Scope: sdk.ScopeProject}, sample()
	request.Kits = one.Kits
	body := strings.Repeat("Read the change with care, and say what could go wrong.\n", 30)
	for i := range 1000 {
		name := fmt.Sprintf("item-%04d", i)
		skill, command, agent, rule := one.Skills[1], one.Commands[0], one.Agents[0], one.Rules[i%2]
		skill.Name, command.Name, agent.Name, rule.Name = name, "do-"+name, name, name
		command.Body, agent.Body, rule.Body = append([]sdk.Part{text(body)}, command.Body...), body, body
		request.Skills = append(request.Skills, skill)
		if i < 500 {
			request.Commands = append(request.Commands, command)
			request.Agents = append(request.Agents, agent)
		}
		if i < 300 {
			request.Rules = append(request.Rules, rule)
		}
	}
	active := []string{"claude-code", "codex-local", "copilot", "cursor", "gemini"}
	for b.Loop() {
		for _, name := range active {
			project(b, name, request, active...)
		}
	}
}
