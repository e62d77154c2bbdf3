package resolve

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/version"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
)

// demand is one kit's need of another.
type demand struct {
	manifest.Dependency
	by *kit.Kit
}

// solver finds one version of each kit that suits all who need it. It takes the
// highest, and does not try older versions of a kit in order to loosen that kit's own needs.
type solver struct {
	*resolver
	// staying holds the installed kits that do not come from their sources now.
	staying map[string]*kit.Kit
	// waiting holds the kits to update once it is known what is asked of them.
	waiting map[string]bool
	// tried holds each kit with the demands that it was fetched for, which ends any cycle.
	tried map[string]bool
}

// addDependencies adds what the arriving kits need, and what that needs in turn. It updates the waiting kits too.
func (r *resolver) addDependencies(waiting map[string]bool) error {
	s := &solver{resolver: r, staying: map[string]*kit.Kit{}, waiting: waiting, tried: map[string]bool{}}
	for {
		fetched, err := s.meetOne()
		if err != nil {
			return err
		}
		if fetched {
			continue
		}
		if len(waiting) == 0 {
			return nil
		}
		// No other kit asks anything of those that still wait.
		id := slices.Min(slices.Collect(maps.Keys(waiting)))
		delete(waiting, id)
		if err := r.update(*r.Config.Kit(id)); err != nil {
			return err
		}
	}
}

// meetOne fetches the first kit whose demands call for that, and reports whether there was one.
func (s *solver) meetOne() (bool, error) {
	demands := s.demands()
	// A conflict may go away when another kit moves, so it counts only once nothing does.
	var conflicts diag.List
	for _, id := range slices.Sorted(maps.Keys(demands)) {
		fetched, err := s.meet(id, demands[id])
		if conflict, ok := errors.AsType[*versionClashError](err); ok {
			conflicts.Add(conflict.Diagnostic)
		} else if fetched || err != nil {
			return fetched, err
		}
	}
	return false, conflicts.Err()
}

// kit returns a kit of the next workspace file, or nil if there is none or it does not load.
func (s *solver) kit(id string) *kit.Kit {
	if arrival := s.Arrivals[id]; arrival != nil {
		return arrival.Kit
	}
	if _, looked := s.staying[id]; !looked && s.Config.Kit(id) != nil {
		s.staying[id] = nil
		if loaded, _ := s.current.LoadInstalled(*s.Config.Kit(id)); loaded != nil {
			s.staying[id] = loaded.Kit
		}
	}
	return s.staying[id]
}

// demands leaves out the kits that are about to be updated, and is empty if the command concerns no dependency.
func (s *solver) demands() map[string][]demand {
	demands := map[string][]demand{}
	concerned := len(s.waiting) > 0
	for id, arrival := range s.Arrivals {
		concerned = concerned || len(arrival.Kit.Dependencies) > 0 || s.current.Stored.Kit(id) != nil
	}
	for _, id := range s.Config.IDs() {
		if !concerned || s.waiting[id] || s.kit(id) == nil {
			continue
		}
		for _, dependency := range s.kit(id).Dependencies {
			// A personal kit takes what the project has.
			if project := s.current.Project; project == nil || project.Config.Kit(dependency.ID) == nil {
				demands[dependency.ID] = append(demands[dependency.ID], demand{dependency, s.kit(id)})
			}
		}
	}
	return demands
}

// meet fetches a kit if its demands call for that, and reports whether it did.
func (s *solver) meet(id string, demands []demand) (bool, error) {
	var ranges []string
	for _, demand := range demands {
		if demand.Version != "" {
			ranges = append(ranges, demand.Version)
		}
	}
	spec, have := s.Config.Kit(id), s.kit(id)
	isUnmet := func(wanted string) bool { return !version.Satisfies(have.Version, wanted) }
	var where place
	switch {
	case spec == nil:
		found, err := s.findPlace(id, demands)
		if found == nil {
			return false, err
		}
		where, spec = *found, &found.spec
	case s.waiting[id]:
		delete(s.waiting, id)
	case have == nil || !slices.ContainsFunc(ranges, isUnmet):
		return false, nil
	case !s.sources.IsGit(spec.Source) || spec.Plugin != "":
		return false, nil // It has one version only, and the next stage names that.
	case spec.Ref != "" || s.Arrivals[id] != nil && s.Arrivals[id].Pinned || s.tried[fmt.Sprint(id, ranges)]:
		return false, versionClash(spec, demands, "The version at hand is "+cmp.Or(have.Version, "not given")+".")
	}
	if spec.Plugin != "" {
		ranges = nil // A plugin has the version that its marketplace gives it, and the tags are the marketplace's.
	}
	arrival, err := s.open(*spec, where.origin, ranges...)
	if none, ok := errors.AsType[*source.NoVersionError](err); ok {
		return false, versionClash(spec, demands, none.Offered())
	}
	if err != nil {
		return false, err
	}
	s.tried[fmt.Sprint(id, ranges)] = true
	arrival.Named = where.named
	return true, s.add(arrival, *spec)
}

// place is where to get a kit that is not installed.
type place struct {
	spec state.Spec
	// origin is set if the commit is settled already.
	origin *source.Origin
	// named means that the user named the kit that asks for it.
	named bool
}

// findPlace returns nil if no arriving kit says where its dependency is.
func (s *solver) findPlace(id string, demands []demand) (*place, error) {
	for _, demand := range demands {
		asker, from := s.Arrivals[demand.by.ID], demand.Source
		if s.sources.IsBuiltin(id) {
			from = id
		}
		if asker == nil {
			continue
		}
		askers := s.Config.Kit(demand.by.ID).Request
		if plugin := asker.market.PluginWithID(id); plugin != "" && demand.Source == "" {
			askers.ID, askers.Plugin, askers.At = id, plugin, demand.At
			origin := &source.Origin{Ref: asker.Origin.Ref, Commit: asker.Origin.Commit}
			return &place{spec: state.Spec{Request: askers}, origin: origin, named: asker.Named}, nil
		}
		if from == "" {
			continue
		}
		request, origin, err := s.sources.Dependency(id, from, asker.dir, askers, asker.Origin)
		if err != nil {
			return nil, diag.Errorf("cannot get the dependency %q: %s", id, diag.From(err)[0].Summary).At(demand.At).
				WithFix("Correct its source, or install it first.")
		}
		request.At = demand.At
		return &place{spec: state.Spec{Request: request}, origin: origin, named: asker.Named}, nil
	}
	return nil, nil
}

type versionClashError struct{ diag.Diagnostic }

func versionClash(spec *state.Spec, demands []demand, offered string) error {
	var lines []string
	for _, demand := range demands {
		if demand.Version != "" {
			asker := strings.TrimSpace(demand.by.ID + " " + demand.by.Version)
			lines = append(lines, fmt.Sprintf("%s needs %s (%s).", asker, demand.Version, demand.At))
		}
	}
	if asked := spec.Ref + spec.Version; asked != "" {
		lines = append(lines, fmt.Sprintf("%s asks for %s.", workspace.ConfigFile, asked))
	}
	return &versionClashError{diag.Errorf("no version of kit %q suits all that is asked of it", spec.ID).
		WithDetail("%s", strings.Join(append(lines, offered), "\n")).
		WithFix("Take versions of these kits whose ranges overlap, with --version or --ref, or leave one of them out.")}
}
