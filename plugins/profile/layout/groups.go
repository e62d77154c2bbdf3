package layout

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
)

// An item may lie in some client's place already: it is the project's own, or a personal layer finds it as the
// project's output. That place serves all who read it, and the item goes only where the other clients need it.

// Held is an item, with the files that have it now.
type Held struct {
	sdk.Item
	// IsForPaths means that it is a rule for some paths.
	IsForPaths bool
	Files      []profile.Holder
	// Text is what an always-on rule says.
	Text string
}

// Hold tells the layout of the items that lie in some place already.
func (c *Clients) Hold(items []Held) { c.held = items }

func (c *Clients) holdsOriginalRules() bool {
	return slices.ContainsFunc(c.held, func(h Held) bool {
		return h.Kind == sdk.KindRule && !h.IsForPaths && h.Files[0].IsOriginal
	})
}

// group is the items of one kind that lie in the same places.
type group struct {
	name  string
	items []string
	// first stands for all of them. Its files have the paths of those places.
	first Held
}

// addGroups gives the items that are held their own places.
func (c *Clients) addGroups(solution *Solution, facts map[string]sdk.Fact) {
	for _, kind := range []struct {
		name     sdk.Kind
		problem  func(map[string]sdk.Fact) *problem
		describe func(use, *sdk.Place)
		in       func(*sdk.Layout) *sdk.Placement
	}{
		{sdk.KindSkill, c.skills, c.describeSkills, func(l *sdk.Layout) *sdk.Placement { return &l.Skills }},
		{sdk.KindCommand, c.commands, describeCommands, func(l *sdk.Layout) *sdk.Placement { return &l.Commands }},
		{sdk.KindRule, c.rules, describeRules, func(l *sdk.Layout) *sdk.Placement { return &l.Rules }},
		{sdk.KindServer, c.servers, describeServers, func(l *sdk.Layout) *sdk.Placement { return &l.Servers }},
	} {
		if !slices.ContainsFunc(c.held, func(h Held) bool { return h.Kind == kind.name }) {
			continue
		}
		for _, g := range kind.problem(facts).groups(kind.name) {
			solved := kind.problem(facts).fill(g.first).solve()
			if guests := solved.guestsOfLists(); guests != nil {
				g.first.Files = slices.Concat(g.first.Files, guests)
				solved = kind.problem(facts).fill(g.first).solve()
			}
			for i, client := range c.all {
				own, placement := solved.placement(i, kind.describe), kind.in(solution.For[client.Name])
				placement.Groups = append(placement.Groups,
					sdk.Group{Name: g.name, Items: g.items, Places: own.Places, Misread: own.Misread})
			}
		}
	}
}

// groups sorts the held items of a kind by their places.
func (p *problem) groups(kind sdk.Kind) (groups []*group) {
	byName := map[string]*group{}
	for _, h := range p.held {
		if h.Kind != kind {
			continue
		}
		h.Files = p.placesOf(slices.Concat(h.Files, p.throughInstructions(h)))
		name := groupName(h)
		if byName[name] == nil {
			byName[name] = &group{name: name, first: h}
			groups = append(groups, byName[name])
		}
		byName[name].items = append(byName[name].items, h.ID())
	}
	return groups
}

// placesOf returns one holder for each place that some files lie in. A place that no profile has goes by its reader.
func (p *problem) placesOf(files []profile.Holder) (places []profile.Holder) {
	for _, file := range files {
		holds := func(place string) bool { return file.Path == place || strings.HasPrefix(file.Path, place+"/") }
		var targets []string
		for _, s := range p.sites {
			if holds(s.target) || slices.ContainsFunc(s.paths, holds) {
				targets = append(targets, s.target)
			}
		}
		if targets == nil {
			targets = []string{cmp.Or(file.Reader, "other")}
		}
		for _, target := range targets {
			place := profile.Holder{Path: target, Reader: file.Reader, IsOriginal: file.IsOriginal}
			if !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
	}
	return places
}

func groupName(h Held) string {
	var names []string
	for _, place := range h.Files {
		isSign := func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }
		names = append(names, strings.FieldsFunc(place.Path, isSign)...)
	}
	if h.IsForPaths {
		names = append(names, "by", "path")
	}
	return strings.ToLower(strings.Join(names, "-"))
}

// fill takes the places of a group as chosen.
func (p *problem) fill(h Held) *problem {
	for _, place := range h.Files {
		at := slices.IndexFunc(p.sites, func(s *site) bool { return s.target == place.Path })
		if at < 0 {
			at = len(p.sites)
			p.sites = append(p.sites, &site{target: place.Path})
		}
		s := p.sites[at]
		// A file of instructions holds only a pointer to a rule for some paths.
		if s.blocks && h.IsForPaths {
			continue
		}
		s.chosen, s.filled, s.offers = true, true, nil
		for _, r := range p.readers {
			// What a client only sees, it would get twice if it had a copy too.
			sees := slices.Contains(r.sees, s) && (h.Kind == sdk.KindSkill || h.Kind == sdk.KindRule)
			switch {
			case r.Name == place.Reader || sees && place.IsOriginal:
				r.serves = append(r.serves, s)
			case h.Kind == sdk.KindRule && !h.IsForPaths && place.IsOriginal && r.keepsHidden && p.mayList(r):
				r.listable = append(r.listable, s)
			}
		}
	}
	if h.Kind == sdk.KindRule && !h.IsForPaths && h.Files[0].IsOriginal {
		p.avoidCopies()
	}
	return p
}

// avoidCopies keeps the text of the project's own rules out of the instructions that people have written, and out of
// any file from which a client would get it a second time.
func (p *problem) avoidCopies() {
	for _, s := range p.sites {
		wouldRepeat := func(r *reader) bool { return r.hasFilledSite() && r.looksAt(s) }
		s.namesRules = s.blocks && !s.filled &&
			(s.exists && !p.isMadeBySharing(s.target) || slices.ContainsFunc(p.readers, wouldRepeat))
	}
	isHidden := func(s *site) bool {
		return !s.blocks && len(s.offers) == 1 && s.offers[0].reader.Rules.CanHide
	}
	for _, r := range p.readers {
		r.sees = slices.DeleteFunc(r.sees, isHidden)
	}
}

func (r *reader) looksAt(s *site) bool {
	isLink := func(l link) bool { return l.site == s }
	return slices.Contains(r.serves, s) || slices.Contains(r.sees, s) || slices.ContainsFunc(r.chain, isLink)
}

func isFilled(s *site) bool   { return s.filled }
func namesRules(s *site) bool { return s.namesRules }
func hasText(s *site) bool    { return !s.namesRules }

func (r *reader) hasFilledSite() bool { return slices.ContainsFunc(r.servedBy(nil), isFilled) }
