package ops

import (
	"bytes"
	"slices"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// planUserRecord is the record's part in a transaction of the user's scope, where it also says
// where the home is and which setups are served.
func (d *draft) planUserRecord(next *record.Record) error {
	stored := *d.site.Record
	switch {
	case len(d.config.Adapters) == 0 && next.Empty():
		return d.planState(workspace.RecordFile, nil)
	case len(d.config.Adapters) == 0:
	case d.setups == nil:
		next.Setups, next.Existing = stored.Setups, stored.Existing
	default:
		next.Existing = d.setups.existing
		for _, one := range d.setups.all {
			next.Setups = append(next.Setups, record.Setup{Variables: one})
		}
	}
	next.Homes = []workspace.Home{d.Workspace.Home()}
	// The stored record serves under any path of the home, so a move alone is no reason to write it.
	if len(stored.Homes) > 0 {
		stored.Homes = next.Homes
	}
	// A check is about the output, and not about what kit notes for itself.
	if d.readOnly() {
		stored.Homes, stored.Setups, stored.Existing = next.Homes, next.Setups, next.Existing
	}
	text, err := next.Encode()
	if err != nil {
		return err
	}
	before, err := stored.Encode()
	if err != nil || bytes.Equal(before, text) && !stored.Conflicted {
		return err
	}
	return d.planState(workspace.RecordFile, text)
}

// planHomeSources notes which sources lie in the home, while it is known where that is.
func (d *draft) planHomeSources() error {
	if d.Workspace.Scope != sdk.ScopeUser || d.readOnly() || d.config.Text == nil {
		return nil
	}
	text, err := state.EncodeHomeSources(d.Workspace, d.config.Kits)
	if err != nil {
		return err
	}
	return d.planState(workspace.SourcesFile, text)
}

// namesFormerRoot reports whether some output still names the folder that a kit had before the home moved.
func (d *draft) namesFormerRoot(m *bundle.Member) bool {
	w, move := d.Workspace, d.site.Move
	if !move.Happened() {
		return false
	}
	root, err := w.Rel(w.Folder(m.Root))
	if err != nil {
		return false
	}
	former := workspace.Move{From: []workspace.Home{move.To}, To: move.From[0]}.Path(root)
	return former != root && slices.ContainsFunc(d.site.Record.Paths(), func(name string) bool {
		text, _, _ := d.site.Read(name) // the survey of the output reports any fault
		return bytes.Contains(text, []byte(w.Show(former)))
	})
}
