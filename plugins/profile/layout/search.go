package layout

import (
	"cmp"
	"slices"
)

// The costs of a layout. Each outweighs any likely sum of those below it.
const (
	costUnserved  = 1_000_000_000
	costLostFile  = 10_000_000
	costDuplicate = 100_000
	// costNamesOnly is for a client that is told to read a rule, and does not get its text.
	costNamesOnly = 30_000
	// costGoingWithout is for a client that could get commands only where others would get them a second time.
	costGoingWithout = 10_000
	// costListing is for naming a file in a client's settings. Such a setting often replaces the user's own.
	// Each later choice of file costs costLaterListing more.
	costListing      = 2_000
	costLaterListing = 5_000
	// costBlocks makes a client's own folder better than a file that the user writes to as well.
	costBlocks = 1_000
	costPlace  = 100
)

// beamWidth is how many layouts the search keeps after each step. The search is exact for up to seven sites that
// concern several clients. Past that, its time grows only with the number of sites times the number of clients.
const beamWidth = 128

type candidate struct {
	sites []*site
	cost  int
}

// solve marks the sites of the cheapest layout as chosen. It searches among the sites that concern several
// clients. Each client then adds the best of its private ones, which is no matter to the others.
func (p *problem) solve() *problem {
	common := p.sortSites()
	for _, s := range common {
		s.undecided = true
	}
	beam := []candidate{{}}
	for _, s := range common {
		s.undecided = false
		for _, without := range beam {
			beam = append(beam, candidate{sites: append(slices.Clip(without.sites), s)})
		}
		for i := range beam {
			beam[i].cost = p.cost(beam[i].sites)
		}
		slices.SortStableFunc(beam, func(a, b candidate) int { return cmp.Compare(a.cost, b.cost) })
		beam = beam[:min(len(beam), beamWidth)]
	}
	mark(beam[0].sites, true)
	for _, r := range p.readers {
		best := r.bestAddition()
		r.listed = best.listed
		if best.private != nil {
			best.private.chosen = true
		}
	}
	return p
}

// sortSites gives each client its private sites. It returns the others that can be filled, the most widely read first.
func (p *problem) sortSites() (common []*site) {
	concerns := map[*site]int{}
	known := make([][]*site, len(p.readers))
	for i, r := range p.readers {
		all := slices.Clone(r.serves)
		for _, l := range r.chain {
			all = append(all, l.site)
		}
		for _, s := range slices.Concat(all, r.sees, r.listable) {
			if len(s.offers) > 0 && !slices.Contains(known[i], s) {
				known[i] = append(known[i], s)
				concerns[s]++
			}
		}
	}
	for i, r := range p.readers {
		r.private = slices.DeleteFunc(known[i], func(s *site) bool { return concerns[s] > 1 })
	}
	common = slices.DeleteFunc(slices.Clone(p.sites), func(s *site) bool { return concerns[s] < 2 })
	slices.SortStableFunc(common, func(a, b *site) int { return cmp.Compare(concerns[b], concerns[a]) })
	return common
}

func mark(sites []*site, chosen bool) {
	for _, s := range sites {
		s.chosen = chosen
	}
}

// cost is that of the best layout in which, of the sites that concern several clients, just these are filled.
func (p *problem) cost(sites []*site) (cost int) {
	mark(sites, true)
	defer mark(sites, false)
	for _, s := range sites {
		cost += s.cost()
		// Of two layouts that are otherwise as good, the one with a place that all clients share wins.
		if !s.isShared() {
			cost++
		}
	}
	for _, r := range p.readers {
		cost += r.bestAddition().cost
	}
	return cost
}

func (s *site) cost() int {
	if s.blocks {
		return costPlace + costBlocks + s.extra
	}
	return costPlace
}

// addition is what one client adds to the sites that are chosen: a private site, a name in its settings, or nothing.
type addition struct {
	private, listed *site
	// cost covers the addition, and all that is wrong for the client.
	cost int
}

func (r *reader) bestAddition() addition {
	best := addition{cost: r.cost()}
	if best.cost == 0 {
		return best
	}
	consider := func(a addition) {
		if a.cost < best.cost {
			best = a
		}
	}
	for preference, s := range r.private {
		s.chosen = true
		consider(addition{private: s, cost: r.cost() + s.cost() + 1 + preference})
		s.chosen = false
	}
	for preference, s := range r.listable {
		r.listed = s
		consider(addition{listed: s, cost: r.cost() + costListing + preference*costLaterListing})
		r.listed = nil
	}
	return best
}

// cost is for all that is wrong for one client with the sites that are chosen now.
func (r *reader) cost() (cost int) {
	var memory [8]*site
	served := r.servedBy(memory[:])
	copies := r.copies(served)
	switch {
	case !r.needed:
		// It has no such items, so any that it sees is one too many.
		return copies * costDuplicate
	case len(served) > 0 && served[0].namesRules:
		cost += costNamesOnly
	case len(served) > 0 || r.mayYetBeServed():
	case r.optional:
		cost += costGoingWithout
	default:
		cost += costUnserved
	}
	if r.losesFile() {
		cost += costLostFile
	}
	return cost + max(0, copies-1)*costDuplicate
}

// mayYetBeServed keeps the search from taking an early site only because it has not come to a better one.
func (r *reader) mayYetBeServed() bool {
	isUndecided := func(s *site) bool { return s.undecided }
	isUndecidedLink := func(l link) bool { return l.undecided }
	return slices.ContainsFunc(r.serves, isUndecided) || slices.ContainsFunc(r.chain, isUndecidedLink)
}
