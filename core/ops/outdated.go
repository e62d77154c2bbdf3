package ops

import (
	"context"
	"slices"
	"sync"

	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/workspace"
)

// ListingViews are the parts of a listing that are worked out only when they are asked for.
type ListingViews struct {
	Outdated []OutdatedKit `json:"outdated,omitzero"`
	Context  *ContextCosts `json:"context,omitempty"`
}

// Refused reports whether some kit is outdated.
func (v ListingViews) Refused() bool { return len(v.Outdated) > 0 }

// OutdatedKit is a kit whose source has something newer.
type OutdatedKit struct {
	ID        string   `json:"id"`
	Source    string   `json:"source"`
	Installed Revision `json:"installed"`
	// Range and Ref are what the workspace file asks for.
	Range string `json:"range,omitempty"`
	Ref   string `json:"ref,omitempty"`
	// Update is what `kit update` moves to, if that is anything else.
	Update *Revision `json:"update,omitempty"`
	// Moved means that Update is no newer tag, but a later state of the branch or the folder.
	Moved bool `json:"moved,omitempty"`
	// Latest is the newest release, if that is beyond what `kit update` may take.
	Latest *Revision `json:"latest,omitempty"`
	// HeldBy lists the kits whose dependency on this one does not allow Latest.
	HeldBy []string `json:"held_by,omitempty"`
}

// Outdated asks the source of each kit that is not linked. It writes nothing but git's cache.
// If a source cannot be asked, it returns an error together with what the others have said.
func (m *Manager) Outdated(ctx context.Context) ([]OutdatedKit, error) {
	c := m.newCommand(ctx, Options{})
	defer c.close()
	var current *plan.Snapshot
	var demands map[string][]demand
	err := m.look(ctx, func(snapshot *plan.Snapshot) error {
		current, demands = snapshot, demandsIn(snapshot)
		return nil
	})
	if err != nil {
		return nil, err
	}
	outdated := []OutdatedKit{}
	var faults diag.List
	for _, spec := range current.Config.Kits {
		k, err := c.compareWithSource(spec, current.Lock.Pin(spec.ID), demands[spec.ID])
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			fault := diag.From(err).Only(diag.Error)[0]
			fault.Summary = `cannot tell whether kit "` + spec.ID + `" is outdated: ` + fault.Summary
			faults.Add(fault)
		case k.Update != nil || k.Latest != nil:
			outdated = append(outdated, k)
		}
	}
	return outdated, faults.Err()
}

// demand is the range in which one kit needs another.
type demand struct{ by, within string }

// demandsIn returns them by the id of the kit that is needed. A kit that does not load asks for nothing.
func demandsIn(current *plan.Snapshot) map[string][]demand {
	demands := map[string][]demand{}
	for _, spec := range current.Config.Kits {
		k, _ := current.LoadInstalled(spec)
		if k == nil {
			continue
		}
		for _, dependency := range k.Dependencies {
			if dependency.Version != "" {
				demands[dependency.ID] = append(demands[dependency.ID], demand{k.ID, dependency.Version})
			}
		}
	}
	return demands
}

func (c *command) compareWithSource(spec state.Spec, pin *state.Pin, demands []demand) (OutdatedKit, error) {
	if spec.Link {
		return OutdatedKit{}, nil
	}
	if pin == nil || !pin.Fits(spec) {
		return OutdatedKit{}, diag.Errorf("it is not installed as %s asks", workspace.ConfigFile).At(spec.At).
			WithFix("Run `kit install`.")
	}
	k := outdatedKit(spec, Revision{Version: pin.Version, Ref: pin.Ref, Commit: pin.Commit})
	if pin.Commit == "" {
		return k, c.compareFiles(&k, spec, pin, nil)
	}
	// As in an update, a kit that came by a tag stays with releases, and a plugin's tags are its marketplace's.
	var ranges []string
	if pin.Ref != "" && spec.Version == "" {
		ranges = append(ranges, ">= 0")
	}
	if spec.Plugin != "" || pin.Ref == "" {
		demands = nil
	}
	for _, d := range demands {
		ranges = append(ranges, d.within)
	}
	newest := git.Revision{Commit: pin.Commit}
	// A short hash would have to be looked up in the whole history, and no commit moves.
	if namesCommit := spec.Ref != "" && pin.Ref == ""; !namesCommit {
		var err error
		newest, err = c.sources.Newest(spec.Request, ranges...)
		if err != nil {
			return k, err
		}
	}
	if newest.Commit != pin.Commit {
		k.Update, k.Moved = revisionOf(newest), newest.Ref == pin.Ref
	} else if pin.PluginSource != "" {
		if err := c.compareFiles(&k, spec, pin, &source.Origin{Ref: pin.Ref, Commit: pin.Commit}); err != nil {
			return k, err
		}
	}
	return k, c.addLatest(&k, spec, newest.Ref, demands)
}

func outdatedKit(spec state.Spec, installed Revision) OutdatedKit {
	return OutdatedKit{ID: spec.ID, Source: spec.Source, Range: spec.Version, Ref: spec.Ref, Installed: installed}
}

func revisionOf(r git.Revision) *Revision {
	return &Revision{Version: git.VersionOf(r.Ref), Ref: r.Ref, Commit: r.Commit}
}

// compareFiles is for a kit that no commit of its source stands for: a folder, a built-in kit, or a plugin
// that lies in another place than its marketplace.
func (c *command) compareFiles(k *OutdatedKit, spec state.Spec, pin *state.Pin, origin *source.Origin) error {
	opened, err := c.sources.Open(spec.Request, origin)
	if err != nil {
		return err
	}
	sum, err := opened.Files.Sum()
	if err != nil || sum == pin.Hash {
		return err
	}
	k.Update, k.Moved = &Revision{Commit: opened.Origin.PluginCommit}, true
	if loaded, _ := opened.Load(); loaded != nil {
		k.Update.Version = loaded.Version
	}
	return nil
}

// addLatest notes the newest release, if the kit is taken at a tag and that release is newer than the tag.
func (c *command) addLatest(k *OutdatedKit, spec state.Spec, tag string, demands []demand) error {
	if git.VersionOf(tag) == "" {
		return nil
	}
	tags, err := c.sources.Versions(spec.Request)
	taken := slices.IndexFunc(tags, func(t git.Tag) bool { return t.Ref == tag })
	latest := slices.IndexFunc(tags, func(t git.Tag) bool { return t.Version.Prerelease() == "" })
	if taken < 0 || latest < 0 || !tags[latest].Version.GreaterThan(tags[taken].Version) {
		return err
	}
	k.Latest = revisionOf(tags[latest].Revision)
	for _, d := range demands {
		if !tags[latest].In(d.within) {
			k.HeldBy = append(k.HeldBy, d.by)
		}
	}
	return nil
}

// notingNewer makes an update's report name the releases that it may not take.
// The repositories have been asked by then.
func (c *command) notingNewer(ids []string, update planner) planner {
	return func(w *workspace.Workspace) (*planned, error) {
		p, err := update(w)
		if err != nil {
			return p, err
		}
		demands := sync.OnceValue(func() map[string][]demand { return demandsIn(p.current) })
		for _, change := range p.report.Kits {
			spec := p.current.Config.Kit(change.ID)
			if spec == nil || git.VersionOf(change.Ref) == "" || len(ids) > 0 && !slices.Contains(ids, change.ID) {
				continue
			}
			k := outdatedKit(*spec, Revision{Version: change.Version, Ref: change.Ref, Commit: change.Commit})
			if err := c.addLatest(&k, *spec, change.Ref, demands()[k.ID]); err != nil {
				return p, err
			}
			if k.Latest != nil {
				p.report.Newer = append(p.report.Newer, k)
			}
		}
		return p, nil
	}
}
