package layout

import (
	"slices"

	"github.com/kit/kit/plugins/profile/userfile"
	"github.com/kit/kit/plugins/sdk"
)

// A personal layer may put its rules into no file that git would commit.

// costHiddenShared is for a personal file with a name that teams commit, such as AGENTS.md. Git would hide it from
// someone who went on to write the project's instructions there. It is less than an item that comes twice.
const costHiddenShared = 20_000

// KeepOutOf makes the layout that of a personal layer, which leaves alone the files that a function picks.
func (c *Clients) KeepOutOf(isCommitted func(path string) bool) { c.isCommitted = isCommitted }

// keepRulesPersonal takes the committed files from the places for rules, and adds each client's personal one.
func (p *problem) keepRulesPersonal() {
	if p.isCommitted == nil {
		return
	}
	for _, r := range p.readers {
		p.offerPersonalFile(r)
		if !p.mayList(r) {
			r.listable = nil
		}
	}
	for _, s := range p.sites {
		if !s.blocks {
			continue
		}
		// A client's own folder of rules is always the safer place.
		s.offers = slices.DeleteFunc(s.offers, func(o offer) bool {
			return o.reader.Rules != nil || p.isCommitted(s.target)
		})
		if s.isShared() && !s.exists {
			s.extra = costHiddenShared
		}
	}
}

// mayList reports whether kit may name a file in a client's settings.
func (p *problem) mayList(r *reader) bool {
	if r.Instructions == nil || r.Instructions.List == nil {
		return false
	}
	file := r.Instructions.List.File
	return p.isCommitted == nil || r.keepsHidden && (r.PersonalFiles.Text(file) != "" || !p.isCommitted(file))
}

func (p *problem) offerPersonalFile(r *reader) {
	b := r.Instructions
	if b == nil || b.Personal == "" {
		return
	}
	if !slices.Contains(b.ReadsFirst, b.Personal) && !p.mayList(r) && p.personalImporter(r) == "" {
		return
	}
	r.personal = p.offer(r, b.Personal)
	r.personal.blocks = true
	if !slices.Contains(b.ReadsFirst, b.Personal) {
		r.serves = append(r.serves, r.personal)
		r.personal.extra = costListing
	}
}

// personalImporter returns a file that the client reads, that git does not have and that can bring in another, or "".
func (p *problem) personalImporter(r *reader) string {
	b := r.Instructions
	if !b.Imports || len(b.Reads) == 0 || p.isCommitted(b.Reads[0]) {
		return ""
	}
	return b.Reads[0]
}

// describePersonal says how a client comes to read its personal file, and what that file hides from it.
func (u use) describePersonal(place *sdk.Place) {
	if u.site != u.self.personal {
		return
	}
	switch {
	case slices.Contains(u.self.Instructions.ReadsFirst, place.Path):
	case u.mayList(u.self):
		place.Unlisted = true
	default:
		place.ImportedBy = u.personalImporter(u.self)
	}
	if at := slices.IndexFunc(place.Hides, func(name string) bool { return u.facts[name].Exists }); at >= 0 {
		place.Hides = place.Hides[at : at+1]
		place.Repeats = userfile.AsClientsRead(u.facts[place.Hides[0]].Text)
		place.Size += len(place.Repeats)
	}
}
