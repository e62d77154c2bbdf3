package layout

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
)

// cheapest tries every choice of the sites that concern several clients, and returns the lowest cost.
func cheapest(p *problem, common []*site) int {
	lowest := p.cost(nil)
	for subset := range 1 << len(common) {
		var sites []*site
		for i, s := range common {
			if subset&(1<<i) != 0 {
				sites = append(sites, s)
			}
		}
		lowest = min(lowest, p.cost(sites))
	}
	return lowest
}

func TestTheSearchFindsTheBestLayoutForBuiltInClients(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 150 {
		share := random.Float64()
		isLeftOut := func(*profile.Profile) bool { return round > 9 && random.Float64() > share }
		active := slices.DeleteFunc(clients.All(), isLeftOut)
		c := Of([]sdk.Scope{sdk.ScopeProject, sdk.ScopeProject, sdk.ScopeUser}[round%3], nil, active...)
		facts := map[string]sdk.Fact{}
		for _, query := range c.Queries() {
			facts[query.Path] = sdk.Fact{Exists: random.IntN(4) == 0}
		}
		for _, p := range []*problem{c.skills(facts), c.commands(facts), c.rules(facts), c.servers(facts)} {
			common := p.solve().sortSites()
			chosen := slices.DeleteFunc(slices.Clone(common), func(s *site) bool { return !s.chosen })
			mark(p.sites, false)
			for _, r := range p.readers {
				r.listed = nil
			}
			got, want := p.cost(chosen), cheapest(p, common)
			if got != want || got >= costUnserved {
				t.Errorf("round %d: among %d sites the layout costs %d, and the best %d", round, len(common), got, want)
			}
		}
	}
}

// ring returns clients of which each reads the skills of the next two, so that every folder concerns several.
func ring(count int) (profiles []*profile.Profile) {
	for i := range count {
		text := fmt.Sprintf(`adapter "c%d" {
		  skills { reads = [".c%d/skills", ".c%d/skills", ".c%d/skills"] }
		}`, i, i, (i+1)%count, (i+2)%count)
		profiles = append(profiles, profile.MustParse("ring.hcl", text))
	}
	return profiles
}

// To try every choice among sixty folders would never end.
func TestManyClientsThatReadEachOtherAreAllServed(t *testing.T) {
	for name, layout := range Of(sdk.ScopeProject, nil, ring(60)...).Solve(nil).For {
		if len(layout.Skills.Places) != 1 {
			t.Errorf("%s gets its skills from %d folders", name, len(layout.Skills.Places))
		}
	}
}

func solveFor(facts map[string]sdk.Fact, names string) *Solution {
	var profiles []*profile.Profile
	for name := range strings.FieldsSeq(names) {
		profiles = append(profiles, clients.Named(name))
	}
	return Of(sdk.ScopeProject, nil, profiles...).Solve(facts)
}

func TestGivingUpTheSharedSkillsIsNoted(t *testing.T) {
	for names, want := range map[string]bool{
		"codex-local": false, "claude-code": false, "claude-code codex-local": false,
		"claude-code codex-local opencode": true, "claude-code copilot": true, "claude-code opencode qwen": true,
	} {
		if got := solveFor(nil, names).WithoutSharedSkills; got != want {
			t.Errorf("with %s, it is noted: %t", names, got)
		}
	}
}

func TestZedGetsRulesInTheFileThatItReads(t *testing.T) {
	const instructions = ".github/copilot-instructions.md"
	for want, facts := range map[string]map[string]sdk.Fact{
		"AGENTS.md":  {".clinerules": {Exists: true, Folder: true}},
		"CLAUDE.md":  {"CLAUDE.md": {Exists: true}},
		instructions: {instructions: {Exists: true}, "AGENTS.md": {Exists: true}},
	} {
		if places := solveFor(facts, "zed").For["zed"].Rules.Places; len(places) != 1 || places[0].Path != want {
			t.Errorf("with %v, the rules go to %+v", facts, places)
		}
	}
}

func BenchmarkSolve(b *testing.B) {
	for name, profiles := range map[string][]*profile.Profile{
		"built-in": clients.All(), "ring-25": ring(25), "ring-50": ring(50), "ring-100": ring(100),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Of(sdk.ScopeProject, nil, profiles...).Solve(nil)
			}
		})
	}
}
