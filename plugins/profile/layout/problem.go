package layout

import (
	"cmp"
	"path"
	"slices"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
)

// problem is the choice of places for one kind of item.
type problem struct {
	*Clients
	facts map[string]sdk.Fact
	sites []*site
	// readers has an element for each client, in the same order.
	readers []*reader
}

// site is one file or folder, whichever links lead to it.
type site struct {
	target string
	// paths lists the ways in which the clients know it.
	paths  []string
	exists bool
	// blocks means that it is a file of instructions.
	blocks bool
	// offers lists the adapters that may fill it, in the order of priority.
	offers []offer
	// chosen means that it is filled, and undecided that the search has not come to it yet.
	chosen, undecided bool
	// filled means that it has the items without kit's writing them.
	filled bool
	// namesRules means that it would get only the names of some rules, which is the last resort for a client.
	namesRules bool
	// extra adds to the cost of filling it.
	extra int
}

// offer is an adapter that may fill a site, with the path that it knows the site by.
type offer struct {
	reader *reader
	path   string
	shared bool
}

// reader is how one client takes one kind of item.
type reader struct {
	*profile.Profile
	// serves holds the sites that are enough for the client, in its order of preference.
	// sees holds those that are not, and from which it gets an item all the same.
	serves, sees []*site
	// chain holds the sites of which it reads only the first that exists.
	chain []link
	// listable holds the sites that it can be made to read with a setting, in its order of preference.
	listable []*site
	// misreads holds the sites whose references to variables it takes for text.
	misreads []*site
	// needed is false for a client that has no such items, and optional for one that may go without.
	needed, optional bool
	merges           bool
	// keepsHidden means that a setting can keep the client reading a file that a new one hides.
	keepsHidden bool

	// private holds the sites that matter to this client alone, and listed the one that its settings must name.
	private []*site
	listed  *site
	// personal is its own file of instructions in the personal layer, or nil.
	personal *site
}

// link is one element of a chain.
type link struct {
	*site
	// name is as the profile or the setting spells it, and path as adapters do.
	name, path string
	// named means that a setting of the user's names it, so it may exist without kit having looked.
	named bool
}

func (c *Clients) newProblem(facts map[string]sdk.Fact) *problem {
	p := &problem{Clients: c, facts: facts}
	for _, client := range c.all {
		p.readers = append(p.readers, &reader{Profile: client})
	}
	return p
}

// site returns the site at a path of a client's profile, or nil if the path leads nowhere that matters.
func (p *problem) site(r *reader, name string) *site {
	located := p.locate(r.Profile, name)
	if located == "" {
		return nil
	}
	fact := p.facts[located]
	target := cmp.Or(fact.Link, located)
	at := slices.IndexFunc(p.sites, func(s *site) bool { return s.target == target })
	if at < 0 {
		at = len(p.sites)
		p.sites = append(p.sites, &site{target: target})
	}
	if !slices.Contains(p.sites[at].paths, located) {
		p.sites[at].paths = append(p.sites[at].paths, located)
	}
	p.sites[at].exists = p.sites[at].exists || fact.Exists || fact.Link != ""
	return p.sites[at]
}

// add appends the sites at some paths to a list, unless it has them.
func (p *problem) add(list []*site, r *reader, names ...string) []*site {
	for _, name := range names {
		if s := p.site(r, name); s != nil && !slices.Contains(list, s) {
			list = append(list, s)
		}
	}
	return list
}

// read notes all that a block of a profile says its client reads.
func (p *problem) read(r *reader, reading profile.Reading) {
	r.needed = true
	r.serves = p.add(r.serves, r, reading.Reads...)
	r.sees = p.add(r.sees, r, reading.AlsoSees...)
	for _, name := range reading.ReadsFirst {
		located := p.locate(r.Profile, name)
		// A chain is of files, and a folder with the name of one does not count.
		if located != "" && !p.facts[located].Folder {
			r.chain = append(r.chain, link{site: p.site(r, name), name: name, path: located})
		}
	}
}

// offer notes that a client's adapter may fill the site at a path.
func (p *problem) offer(r *reader, name string) *site {
	s := p.site(r, name)
	s.offers = append(s.offers, offer{reader: r, path: p.locate(r.Profile, name), shared: profile.IsShared(name)})
	return s
}

func (s *site) isShared() bool {
	return slices.ContainsFunc(s.offers, func(o offer) bool { return o.shared })
}

// head returns the index of the first link that exists or, with output, that will. It is -1 if there is none.
func (r *reader) head(withOutput bool) int {
	return slices.IndexFunc(r.chain, func(l link) bool { return l.exists || withOutput && l.chosen })
}

// servedBy lists the chosen sites that are enough for the client. It reuses the memory of list.
func (r *reader) servedBy(list []*site) []*site {
	list = list[:0]
	take := func(s *site) {
		if s != nil && s.chosen && !slices.Contains(list, s) {
			list = append(list, s)
		}
	}
	for _, s := range r.serves {
		take(s)
	}
	if at := r.head(true); at >= 0 {
		take(r.chain[at].site)
	}
	if at := r.head(false); at >= 0 && r.keepsHidden {
		take(r.chain[at].site)
	}
	take(r.listed)
	if slices.ContainsFunc(list, hasText) {
		return slices.DeleteFunc(list, namesRules)
	}
	return list
}

// copies counts how often the client gets an item, given the sites that serve it.
func (r *reader) copies(served []*site) int {
	count := len(served)
	for _, s := range r.sees {
		if s.chosen && !s.namesRules && !slices.Contains(served, s) {
			count++
		}
	}
	if r.merges {
		return min(count, 1)
	}
	return count
}

// hidden lists the links that the client would read if kit did not create one before them.
func (r *reader) hidden() (links []link) {
	at := r.head(true)
	if at < 0 || r.chain[at].exists {
		return nil
	}
	for _, l := range r.chain[at+1:] {
		if l.site != r.chain[at].site && (l.exists || l.named) && !slices.Contains(r.serves, l.site) {
			links = append(links, l)
		}
		if l.exists && !l.named {
			break
		}
	}
	return links
}

// losesFile reports whether a new file takes one of the user's from the client, or keeps it from ever reading
// AGENTS.md.
func (r *reader) losesFile() bool {
	at := r.head(true)
	if at < 0 || r.chain[at].exists || r.chain[at].site == r.personal {
		return false
	}
	for _, l := range r.chain[at+1:] {
		switch {
		case l.exists:
			return !r.keepsHidden && !slices.Contains(r.serves, l.site)
		case path.Base(l.name) == profile.AgentsFile:
			return true
		}
	}
	return false
}
