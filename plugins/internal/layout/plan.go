package layout

import (
	"math"
	"math/bits"
)

// Place is a file or folder that items of one kind can go to.
type Place struct {
	Path string
	// Writers can fill the place, and Serves need nothing else once it is filled.
	Writers, Serves Clients
	// Glimpsed also read the place, but not in all of their programs.
	Glimpsed Clients
	// Blocks means that the place is a text file which the user writes to as well.
	Blocks bool
	// Pointed means that Gemini reads the place only once a setting names it.
	Pointed bool
	// cost ranks layouts that have equally few duplicates.
	cost int
}

// Plan is the places that were chosen for one kind of item.
type Plan struct {
	Places []Place
	// Twice are the clients that no layout could keep from getting an item more than once.
	Twice Clients
}

// Writes reports whether it falls to this adapter to fill the place.
func (s Site) Writes(place Place) bool {
	writers := place.Writers & s.Clients
	return writers&-writers == s.Self
}

// Fill calls write for each place that this adapter has to fill. It reports
// whether there was none, so that the client gets the items from other adapters.
func (s Site) Fill(plan Plan, write func(Place)) (shared bool) {
	shared = true
	for _, place := range plan.Places {
		if s.Writes(place) {
			write(place)
			shared = false
		}
	}
	return shared
}

// choose tries every subset of places, of which there are few, for the one that serves
// all active clients with the fewest duplicates, then at least cost, then from the top
// of the table. The merging clients keep one copy of a name by themselves.
func (s Site) choose(merging Clients, table ...Place) Plan {
	var places []Place
	for _, place := range table {
		if place.Writers.Has(s.Clients) {
			places = append(places, place)
		}
	}
	var best Plan
	bestSubset, bestCost := 0, math.MaxInt
	for subset := range 1 << len(places) {
		var served, reached, twice Clients
		cost := 0
		for i, place := range places {
			if subset&(1<<i) == 0 {
				continue
			}
			readers := (place.Serves | place.Glimpsed) & s.Clients
			again := readers & reached &^ merging
			cost += 1000*bits.OnesCount8(uint8(again)) + 1 + place.cost
			served, reached, twice = served|place.Serves, reached|readers, twice|again
		}
		if served&s.Clients == s.Clients && cost < bestCost {
			bestSubset, bestCost, best.Twice = subset, cost, twice
		}
	}
	for i, place := range places {
		if bestSubset&(1<<i) != 0 {
			best.Places = append(best.Places, place)
		}
	}
	return best
}

// linked gives each place the readers of all that are the same file or folder.
func (s Site) linked(places []Place) []Place {
	for i, place := range places {
		for _, other := range places {
			if s.Same(place.Path, other.Path) {
				places[i].Serves |= other.Serves
				places[i].Glimpsed |= other.Glimpsed
			}
		}
	}
	return places
}

// among narrows the site to the clients that take part in a choice.
func (s Site) among(clients Clients) Site {
	s.Clients &= clients
	return s
}

// own is a place that one client fills, and that serves the guests too.
func own(path string, owner, guests Clients) Place {
	return Place{Path: path, Writers: owner, Serves: owner | guests}
}

// common is a place that any of its readers can fill.
func common(path string, readers Clients) Place {
	return Place{Path: path, Writers: readers, Serves: readers}
}
