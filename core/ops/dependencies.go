package ops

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

// resolver finds one version of each kit that suits all who need it. It takes the
// highest, and does not try older versions of a kit in order to loosen that kit's own needs.
type resolver struct {
	*draft
	// staying holds the installed kits that do not come from their sources now.
	staying map[string]*kit.Kit
	// stale holds the kits to update once it is known what is asked of them.
	stale map[string]bool
	// tried holds each kit with the demands that it was fetched for, which ends any cycle.
	tried map[string]bool
}

// addDependencies installs what the incoming kits need, and what that needs in turn.
func (d *draft) addDependencies(stale map[string]bool) error {
	r := &resolver{draft: d, staying: map[string]*kit.Kit{}, stale: stale, tried: map[string]bool{}}
	for {
		demands, moved := r.demands(), false
		// A conflict may go away when another kit moves, so it counts only once nothing does.
		var conflicts diag.List
		for _, id := range slices.Sorted(maps.Keys(demands)) {
			var err error
			if moved, err = r.meet(id, demands[id]); moved {
				break
			} else if conflict, ok := errors.AsType[*conflictError](err); ok {
				conflicts.Add(conflict.Diagnostic)
			} else if err != nil {
				return err
			}
		}
		if moved {
			continue
		}
		if conflicts != nil || len(stale) == 0 {
			return conflicts.Err()
		}
		id := slices.Min(slices.Collect(maps.Keys(stale)))
		delete(stale, id)
		if err := d.refresh(*d.config.Kit(id)); err != nil {
			return err
		}
	}
}

func (r *resolver) kit(id string) *kit.Kit {
	if in := r.incoming[id]; in != nil {
		return in.kit
	}
	if _, looked := r.staying[id]; !looked && r.config.Kit(id) != nil {
		r.staying[id] = nil
		if installed, _ := r.loadInstalled(*r.config.Kit(id)); installed != nil {
			r.staying[id] = installed.Kit
		}
	}
	return r.staying[id]
}

// demands leaves out the kits that are about to be updated, and is empty if the command concerns no dependency.
func (r *resolver) demands() map[string][]demand {
	demands := map[string][]demand{}
	concerned := len(r.stale) > 0
	for id, in := range r.incoming {
		concerned = concerned || len(in.kit.Dependencies) > 0 || r.stored.Kit(id) != nil
	}
	for _, id := range r.config.IDs() {
		if !concerned || r.stale[id] || r.kit(id) == nil {
			continue
		}
		for _, dep := range r.kit(id).Dependencies {
			demands[dep.ID] = append(demands[dep.ID], demand{dep, r.kit(id)})
		}
	}
	return demands
}

// meet fetches a kit if its demands call for that, and reports whether it did.
func (r *resolver) meet(id string, demands []demand) (bool, error) {
	var ranges []string
	for _, demand := range demands {
		if demand.Version != "" {
			ranges = append(ranges, demand.Version)
		}
	}
	spec, have := r.config.Kit(id), r.kit(id)
	var pin *source.Origin
	var asker *arrival
	switch {
	case spec == nil:
		var err error
		if spec, pin, asker, err = r.place(id, demands); spec == nil {
			return false, err
		}
	case r.stale[id]:
		delete(r.stale, id)
	case have == nil || !slices.ContainsFunc(ranges, func(text string) bool { return !version.Satisfies(have.Version, text) }):
		return false, nil
	case !r.sources().IsGit(spec.Source):
		return false, nil // it has one version only, and the bundle's check names that
	case spec.Ref != "" || r.incoming[id] != nil && r.incoming[id].pinned || r.tried[fmt.Sprint(id, ranges)]:
		return false, r.conflict(spec, demands, fmt.Sprintf("The version at hand is %s.", cmp.Or(have.Version, "not given")))
	}
	in, err := r.open(*spec, pin, ranges...)
	if none, ok := errors.AsType[*source.NoVersionError](err); ok {
		return false, r.conflict(spec, demands, none.Offered())
	} else if err != nil {
		return false, err
	}
	r.tried[fmt.Sprint(id, ranges)] = true
	in.named = asker != nil && asker.named
	return true, r.add(in, *spec)
}

// place says where to get a kit that is not installed. The spec is nil if no incoming kit tells.
func (r *resolver) place(id string, demands []demand) (*state.Spec, *source.Origin, *arrival, error) {
	for _, demand := range demands {
		asker, from := r.incoming[demand.by.ID], demand.Source
		if r.sources().IsBuiltin(id) {
			from = id
		}
		if asker == nil || from == "" {
			continue
		}
		request, pin, err := r.sources().Dependency(id, from, asker.dir, r.config.Kit(demand.by.ID).Request, asker.pin.Origin)
		if err != nil {
			return nil, nil, nil, diag.Errorf("cannot get the dependency %q: %s", id, diag.From(err)[0].Summary).At(demand.At).
				WithFix("Correct its source, or install it first.")
		}
		request.At = demand.At
		return &state.Spec{Request: request}, pin, asker, nil
	}
	return nil, nil, nil, nil
}

type conflictError struct{ diag.Diagnostic }

func (r *resolver) conflict(spec *state.Spec, demands []demand, offered string) error {
	var lines []string
	for _, demand := range demands {
		if demand.Version != "" {
			lines = append(lines, fmt.Sprintf("%s needs %s (%s).", strings.TrimSpace(demand.by.ID+" "+demand.by.Version), demand.Version, demand.At))
		}
	}
	if asked := spec.Ref + spec.Version; asked != "" {
		lines = append(lines, fmt.Sprintf("%s asks for %s.", workspace.ConfigFile, asked))
	}
	return &conflictError{diag.Errorf("no version of kit %q suits all that is asked of it", spec.ID).
		WithDetail("%s", strings.Join(append(lines, offered), "\n")).
		WithFix("Take versions of these kits whose ranges overlap, with --version or --ref, or leave one of them out.")}
}
