package layout

import (
	"slices"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
)

// The personal layer is laid out on top of the project's layout, which must stay as it is.

// costHiddenShared is for a personal file with a name that teams commit, such as AGENTS.md. Git would hide it from
// someone who went on to write the project's instructions there. It is less than an item that comes twice.
const costHiddenShared = 20_000

// Layer is what the project's own output has settled.
type Layer struct {
	// Project names the project's adapters. The other clients are personal.
	Project []string
	// Skills, Commands, Rules and Servers list the places that the project has filled with each kind of item.
	Skills, Commands, Rules, Servers []string
	// Committed reports whether git would commit a change to a file.
	Committed func(path string) bool
}

// OnTopOf makes the layout that of the personal layer.
func (c *Clients) OnTopOf(layer Layer) { c.layer = layer }

func (l Layer) isPersonal() bool { return l.Committed != nil }

// given takes the filled places as chosen. Only a personal client may then add a place, for itself.
func (p *problem) given(filled []string) *problem {
	if !p.layer.isPersonal() {
		return p
	}
	isFilled := func(o offer) bool { return slices.Contains(filled, o.path) }
	isProjects := func(o offer) bool { return slices.Contains(p.layer.Project, o.reader.Name) }
	for _, s := range p.sites {
		s.chosen = slices.ContainsFunc(s.offers, isFilled)
		if !s.chosen && len(filled) > 0 {
			s.offers = slices.DeleteFunc(s.offers, isProjects)
		}
	}
	return p
}

// givenRules is [problem.given] for rules, which may go into no committed file.
func (p *problem) givenRules() *problem {
	if !p.layer.isPersonal() {
		return p
	}
	for _, r := range p.readers {
		p.offerPersonalFile(r)
	}
	p.given(p.layer.Rules)
	for _, s := range p.sites {
		if s.chosen || !s.blocks {
			continue
		}
		// A client's own folder of rules is always the safer place.
		s.offers = slices.DeleteFunc(s.offers, func(o offer) bool {
			return o.reader.Rules != nil || p.layer.Committed(s.target)
		})
		if s.isShared() && !s.exists {
			s.extra = costHiddenShared
		}
	}
	for _, r := range p.readers {
		if r.Instructions != nil && !p.canList(r) {
			r.listable = nil
		}
		// A client that finds the project's rules in another's folder must not get them in its own as well.
		for _, s := range r.sees {
			if s.chosen && !s.blocks && !slices.Contains(p.layer.Project, r.Name) {
				r.serves = append(r.serves, s)
			}
		}
	}
	return p
}

// canList reports whether the layer can name a file in a client's settings.
func (p *problem) canList(r *reader) bool {
	list := r.Instructions.List
	return list != nil && r.keepsHidden && (r.PersonalFiles.Text(list.File) != "" || !p.layer.Committed(list.File))
}

func (p *problem) offerPersonalFile(r *reader) {
	b := r.Instructions
	if b == nil || b.Personal == "" || !slices.Contains(b.ReadsFirst, b.Personal) && !p.canList(r) {
		return
	}
	r.personal = p.offer(r, b.Personal)
	r.personal.blocks = true
	if !slices.Contains(b.ReadsFirst, b.Personal) {
		r.serves = append(r.serves, r.personal)
		r.personal.extra = costListing
	}
}

// describePersonal says how a client comes to read its personal file. Where that hides
// a file of the project's, kit repeats that file's text, so the adapter need not point to it.
func (u use) describePersonal(place *sdk.Place) {
	if u.site != u.self.personal {
		return
	}
	place.Unlisted = !slices.Contains(u.self.Instructions.ReadsFirst, place.Path)
	place.Hides = nil
}

// HiddenByPersonalFile lists the files of which a client would read the first that exists, but for its personal file.
func HiddenByPersonalFile(p *profile.Profile) []string {
	if p.Instructions == nil {
		return nil
	}
	at := slices.Index(p.Instructions.ReadsFirst, p.Instructions.Personal)
	if at < 0 {
		return nil
	}
	return p.Instructions.ReadsFirst[at+1:]
}
