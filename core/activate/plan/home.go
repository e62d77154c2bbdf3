package plan

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
)

// userRecord plans the record of the user's scope, which also says where the home is and which setups are served.
func (b *builder) userRecord(next *record.Record) error {
	stored, want := *b.Record, b.next.Want
	switch {
	case len(b.next.Config.Adapters) == 0 && next.Empty():
		return b.stateFile(workspace.RecordFile, nil)
	case len(b.next.Config.Adapters) == 0:
	case want.Setups == nil:
		next.Setups, next.Existing = stored.Setups, stored.Existing
	default:
		next.Setups, next.Existing = want.Setups, want.Existing
	}
	next.Homes = []workspace.Home{b.Home()}
	// The stored record serves under any path of the home, so a move alone is no reason to write it.
	if len(stored.Homes) > 0 {
		stored.Homes = next.Homes
	}
	same, err := sameText(&stored, next)
	if err != nil || same && !stored.Conflicted {
		return err
	}
	stored.Homes, stored.Setups, stored.Existing = next.Homes, next.Setups, next.Existing
	onlyNotes, err := sameText(&stored, next)
	if err != nil {
		return err
	}
	text, err := next.Encode()
	if err != nil {
		return err
	}
	if onlyNotes && !stored.Conflicted {
		return b.note(workspace.RecordFile, text)
	}
	return b.stateFile(workspace.RecordFile, text)
}

func sameText(a, b *record.Record) (bool, error) {
	first, firstErr := a.Encode()
	second, secondErr := b.Encode()
	return bytes.Equal(first, second), cmp.Or(firstErr, secondErr)
}

// homeSources notes which sources lie in the home, while it is known where that is.
func (b *builder) homeSources() error {
	if b.Scope != sdk.ScopeUser || b.next.Config.Text == nil {
		return nil
	}
	text, err := state.EncodeHomeSources(b.Workspace, b.next.Config.Kits)
	if err != nil {
		return err
	}
	return b.note(workspace.SourcesFile, text)
}

// NamesFormerRoot reports whether some output still names the folder that a kit had before the home moved.
func (s *Snapshot) NamesFormerRoot(m *bundle.Member) bool {
	w, move := s.Workspace, s.Move
	if !move.Happened() {
		return false
	}
	root, err := w.Rel(w.Folder(m.Root))
	if err != nil {
		return false
	}
	former := workspace.Move{From: []workspace.Home{move.To}, To: move.From[0]}.Path(root)
	return former != root && slices.ContainsFunc(s.Record.Paths(), func(name string) bool {
		text, _, _ := s.Read(name) // The survey of the output reports any fault.
		return bytes.Contains(text, []byte(w.Show(former)))
	})
}
