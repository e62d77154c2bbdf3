package layout

import (
	"slices"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// use is a chosen site as it concerns one client.
type use struct {
	*problem
	site *site
	// self is that client, and served all clients that the site serves.
	self, writer *reader
	served       []*reader
}

// placement returns one client's part of a solved problem. describe adds what is particular to the kind of item.
func (p *problem) placement(client int, describe func(use, *sdk.Place)) (placement sdk.Placement) {
	self := p.readers[client]
	sites := self.servedBy(nil)
	placement.Twice = self.copies(sites) > 1
	placement.Misread = p.misreadBy(client)
	for _, s := range sites {
		if s.filled {
			place := sdk.Place{Path: s.target, Filled: true, Unlisted: self.listed == s, Blocks: s.blocks}
			placement.Places = append(placement.Places, place)
			continue
		}
		u := use{problem: p, site: s, self: self}
		for _, r := range p.readers {
			var memory [8]*site
			sites := r.servedBy(memory[:])
			// A client that has the items already should have no say in how they are written.
			if slices.Contains(sites, s) && (r == self || !slices.ContainsFunc(sites, isFilled)) {
				u.served = append(u.served, r)
			}
		}
		writer := s.writer(slices.DeleteFunc(slices.Clone(u.served), (*reader).hasFilledSite))
		u.writer = writer.reader
		place := sdk.Place{Path: writer.path, Writes: writer.reader == self}
		if at := self.head(true); at >= 0 && self.chain[at].site == s {
			for _, l := range self.hidden() {
				place.Hides = append(place.Hides, l.name)
			}
		}
		describe(u, &place)
		placement.Places = append(placement.Places, place)
	}
	return placement
}

// writer picks the adapter that fills a site. Of several paths to it, the one that clients share is used.
func (s *site) writer(served []*reader) offer {
	isUnserved := func(o offer) bool { return !slices.Contains(served, o.reader) }
	offers := slices.DeleteFunc(slices.Clone(s.offers), isUnserved)
	if len(offers) == 0 {
		return s.offers[0]
	}
	return offers[max(0, slices.IndexFunc(offers, func(o offer) bool { return o.shared }))]
}

func needsMetadata(client *profile.Profile) bool {
	return client.Skills != nil && client.Skills.Metadata
}

// describeSkills asks for the metadata in every copy: some clients pick among copies at random, so none may differ.
func (c *Clients) describeSkills(u use, place *sdk.Place) {
	place.IgnoresManual = u.isFoundUnguarded(false)
	place.Metadata = slices.ContainsFunc(c.all, needsMetadata)
}

func describeCommands(u use, place *sdk.Place) {
	if u.writer.Commands.Form != profile.Skill {
		for _, r := range u.readers {
			finds := slices.Contains(u.served, r) || slices.Contains(slices.Concat(r.serves, r.sees), u.site)
			if finds && r != u.writer && r.Commands != nil {
				place.Triggers = append(place.Triggers, r.Commands.Triggers()...)
			}
		}
		return
	}
	place.IgnoresManual = u.isFoundUnguarded(true)
	place.AsSkills = len(u.served) > 1
	for _, r := range u.served {
		place.Metadata = place.Metadata || needsMetadata(r.Profile)
		if !place.AsSkills {
			continue
		}
		if r.Skills != nil && slices.Contains(r.Skills.Supports, profile.InlineShell) {
			place.Triggers = append(place.Triggers, "!`", "```!")
		}
		if r.Commands.Form != profile.Skill {
			continue
		}
		place.Triggers = append(place.Triggers, r.Commands.Triggers()...)
		for _, field := range r.Commands.Header {
			value := textcodec.PlainJSON(field.Value)
			place.HeaderKeys = append(place.HeaderKeys, field.Key+": "+string(value))
		}
	}
}

func describeRules(u use, place *sdk.Place) {
	place.Blocks = u.site.blocks
	if !place.Blocks {
		return
	}
	place.Size, place.NamesRules = len(u.facts[place.Path].Text), u.site.namesRules
	place.Unlisted, place.CanList = u.self.listed == u.site, u.self.keepsHidden
	u.describePersonal(place)
	for _, r := range u.served {
		place.Pointers = place.Pointers || r.Rules == nil
		if r.Instructions != nil {
			place.Triggers = append(place.Triggers, r.Instructions.Escape...)
		}
		if b := r.Instructions; b != nil && b.Budget > 0 && (place.Budget == 0 || b.Budget < place.Budget) {
			place.Budget, place.BudgetOf = b.Budget, r.ShortName
		}
	}
	if slices.Contains(u.self.serves, u.site) {
		return
	}
	for _, l := range u.self.chain {
		if l.site == u.site {
			return
		}
		if u.facts[l.path].Ignored {
			place.Personal = l.path
			return
		}
	}
}

func describeServers(u use, place *sdk.Place) {
	place.Plain = slices.ContainsFunc(u.served, func(r *reader) bool { return slices.Contains(r.misreads, u.site) })
	place.Shared = len(u.served) > 1
	place.NoDefaults = slices.ContainsFunc(u.served, func(r *reader) bool { return r.MCP.VariableDefault == "" })
}

// misreadBy lists the chosen sites that a client would misread if another adapter filled them.
func (p *problem) misreadBy(client int) (files []string) {
	r := p.readers[client]
	for _, s := range r.misreads {
		if s.chosen && !s.filled {
			files = append(files, s.offers[0].path)
		}
	}
	return files
}

// passesOverShared reports whether some client's first choice is a shared place, and that stays empty.
func (p *problem) passesOverShared() bool {
	return slices.ContainsFunc(p.readers, func(r *reader) bool {
		folders := r.SkillFolders()
		return len(folders) > 0 && profile.IsShared(folders[0]) && len(r.serves) > 0 &&
			r.serves[0].isShared() && !r.serves[0].chosen
	})
}
