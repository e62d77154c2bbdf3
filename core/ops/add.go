package ops

import (
	"context"

	"github.com/kit/kit/core/activate/load"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/activate/project"
	"github.com/kit/kit/core/activate/resolve"
	"github.com/kit/kit/core/author/addition"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/state/consent"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// Add puts one item into the workspace's own kit, and activates it.
func (m *Manager) Add(ctx context.Context, item addition.Addition, options Options) (*Report, error) {
	c := m.newCommand(ctx, options)
	defer c.close()
	return c.apply(func(w *workspace.Workspace) (*planned, error) {
		var file string
		p, err := c.planner(stages{
			resolve: func(current *plan.Snapshot) (resolved *resolve.Result, err error) {
				resolved, file, err = c.addToOwnKit(current, item)
				return resolved, err
			},
			load:    load.Kits,
			project: project.OutputWithNewFolders,
		})(w)
		p.report.Added, p.report.Kits = file, []KitChange{}
		return p, err
	})
}

// addToOwnKit also returns the file that has the item.
func (c *command) addToOwnKit(current *plan.Snapshot, item addition.Addition) (*resolve.Result, string, error) {
	if err := checkNameIsFree(current, item.Item()); err != nil {
		return nil, "", err
	}
	own := resolve.OwnKitOf(current.Workspace)
	old, err := own.Files(current.Workspace)
	if err != nil {
		return nil, "", err
	}
	start := &tree.Tree{}
	if old.File(manifest.FileName) == nil {
		start = start.With(addition.Manifest(own.ID, own.Description))
	}
	added, err := item.Changes(old.With(start.Files...))
	if err != nil {
		return nil, "", err
	}
	isAccepted := len(old.Files) == 0
	if current.Config.Kit(own.ID) != nil {
		kits, accepted, _, err := consent.Review(current.Workspace, own.ID)
		isAccepted = err == nil && len(accepted.Lacking(kits...)) == 0
	}
	resolved, err := resolve.ChangeOwnKit(current, c.sources, old, start.With(added...).Files, isAccepted)
	return resolved, old.Show(added[0].Path), err
}

// checkNameIsFree refuses a name that is no name, or that a client could not tell from another item's.
func checkNameIsFree(current *plan.Snapshot, item sdk.Item) error {
	if item.Kind == "" {
		return nil
	}
	if faults := manifest.CheckName(manifest.KindOf(item.Kind).Noun, item.Name, diag.Position{}); faults != nil {
		return faults
	}
	b, key := load.UsableKits(current).Bundle, manifest.KindOf(item.Kind).NameKey(item.Name)
	for _, other := range b.Items() {
		if kind := manifest.KindOf(other.Kind); kind.Namespace != "" && kind.NameKey(other.Name) == key {
			return diag.Errorf("kit %q has the %s %q already", other.Kit, other.Kind, other.Name).
				In(b.Source(other.ID())).
				WithFix("Edit that, or choose another name.")
		}
	}
	return nil
}
