package layout

import (
	"math"
	"math/bits"
)

// Place is a file or folder that items of one kind can go to.
type Place struct {
	Path string
	// Writers are the clients whose adapters can fill the place.
	// Serves are the clients that need no other place once it is filled.
	Writers, Serves Clients
	// PartlyServes are the clients that read the place in only some of their programs, and so need another place too.
	PartlyServes Clients
	// Blocks means that the place is a text file which the user writes to as well.
	Blocks bool
	// NeedsSetting means that Gemini reads the place only once a setting names it.
	NeedsSetting bool
	// cost ranks layouts that have equally few duplicates.
	cost int
}

// Plan is the places that were chosen for one kind of item.
type Plan struct {
	Places []Place
	// Twice are the clients that no layout could keep from getting an item more than once.
	Twice Clients
}

// Writes reports whether this adapter has to fill the place, as the first of its active writers.
func (v View) Writes(place Place) bool {
	writers := place.Writers & v.Clients
	first := Clients(1) << bits.TrailingZeros8(uint8(writers))
	return first == v.Self
}

// Fill calls write for each place that this adapter has to fill. It reports
// whether there was none, so that the client gets the items from other adapters.
func (v View) Fill(plan Plan, write func(Place)) (shared bool) {
	shared = true
	for _, place := range plan.Places {
		if v.Writes(place) {
			write(place)
			shared = false
		}
	}
	return shared
}

// duplicateCost is the cost of one client getting an item twice. It outweighs all other costs together.
const duplicateCost = 1000

// choose returns the places that serve all active clients. There are few places, so it tries every subset.
// The fewest duplicates win, then the lowest cost, and then the places nearest the top of the table.
// The clients in merging keep only one item of each name, so a duplicate does them no harm.
func (v View) choose(merging Clients, table ...Place) Plan {
	var places []Place
	for _, place := range table {
		if place.Writers.Has(v.Clients) {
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
			readers := (place.Serves | place.PartlyServes) & v.Clients
			again := readers & reached &^ merging
			cost += duplicateCost*bits.OnesCount8(uint8(again)) + 1 + place.cost
			served |= place.Serves
			reached |= readers
			twice |= again
		}
		if served&v.Clients == v.Clients && cost < bestCost {
			bestSubset, bestCost = subset, cost
			best.Twice = twice
		}
	}
	for i, place := range places {
		if bestSubset&(1<<i) != 0 {
			best.Places = append(best.Places, place)
		}
	}
	return best
}

// linked adds to each place the readers of the other places that a link makes the same file or folder.
func (v View) linked(places []Place) []Place {
	for i, place := range places {
		for _, other := range places {
			if v.Same(place.Path, other.Path) {
				places[i].Serves |= other.Serves
				places[i].PartlyServes |= other.PartlyServes
			}
		}
	}
	return places
}

// among narrows the view to the clients that take part in a choice.
func (v View) among(clients Clients) View {
	v.Clients &= clients
	return v
}

// own is a place that one client fills, and that serves some other readers too.
func own(path string, owner, others Clients) Place {
	return Place{Path: path, Writers: owner, Serves: owner | others}
}

// common is a place that any of its readers can fill.
func common(path string, readers Clients) Place {
	return Place{Path: path, Writers: readers, Serves: readers}
}
