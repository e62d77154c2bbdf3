package plan

import (
	"context"
	"errors"
	"path"

	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
)

// A personal layer is a workspace of its own, whose output lies among the project's. The project comes first:
// it is planned as if there were no such layer, and takes over any place that it needs.

// readOtherLayer completes the snapshot of a personal layer, or of a project that has one.
func (s *Snapshot) readOtherLayer(ctx context.Context) (err error) {
	if s.HasPersonal() {
		// The personal layer's own commands report a record that cannot be read.
		if personal, err := state.ReadOwnedRecord(s.Personal()); err == nil {
			s.personal, _ = personal.Split(s.Record.Owns())
		}
		return nil
	}
	if !s.IsPersonal() {
		return nil
	}
	s.Project, err = Read(ctx, s.Shared())
	if err != nil {
		return err
	}
	// A pull can bring the project's output to a place that was personal.
	s.Record, _ = s.Record.Split(s.Project.Record.Owns())
	s.Layer, err = state.ReadLayer(s.Workspace)
	return err
}

// Active names the adapters that get the kits.
func (s *Snapshot) Active() []string { return s.ActiveWith(s.Config, s.Layer) }

// ActiveWith is [Snapshot.Active] with other settings. A personal layer has the project's adapters too.
func (s *Snapshot) ActiveWith(config *state.Config, layer state.Layer) []string {
	switch {
	case s.Project == nil:
		return config.Adapters
	case layer.Deactivated:
		return nil
	}
	return union(config.Adapters, s.Project.Config.Adapters)
}

// withPersonalAsOwn returns a view of a project in which its personal output counts as kit's too.
func (s *Snapshot) withPersonalAsOwn() *Snapshot {
	both := *s
	both.Record, both.personal = s.Record.With(s.personal), nil
	return &both
}

// meetOtherLayer takes over what the other layer has in the places that are wanted, or has made around them.
func (b *builder) meetOtherLayer() error {
	if b.Project == nil && b.personal == nil {
		return nil
	}
	wanted := &record.Record{}
	isCommitted := map[string]bool{}
	for _, f := range b.next.Want.Files {
		wanted.Files = append(wanted.Files, record.File{Path: f.Path})
	}
	for _, part := range b.next.Want.Parts {
		wanted.Parts = append(wanted.Parts, part.Part)
		wanted.Shared = append(wanted.Shared, record.Shared{Path: part.Path})
		isCommitted[part.Path] = isCommitted[part.Path] || !part.Local
	}
	view := *b.Snapshot
	b.Snapshot = &view
	if b.Project != nil {
		view.Record = b.Record.Inheriting(b.Project.Record, wanted)
		return nil
	}
	isFileWanted, isPartWanted := wanted.Owns()
	rest, taken := b.personal.Split(isFileWanted, func(part record.Part) bool {
		return isCommitted[part.Path] || isPartWanted(part)
	})
	taken.Folders = nil
	view.Record = b.Record.Inheriting(b.personal, wanted).With(taken)
	if taken.Empty() {
		return nil
	}
	rest.Folders = b.personal.Folders
	text, err := rest.Encode()
	if err != nil {
		return err
	}
	return b.note(path.Join(workspace.PersonalDir, workspace.RecordFile), text)
}

// personalFiles plans what only a personal layer has in its state folder.
func (b *builder) personalFiles() error {
	if b.Project == nil || b.next.Config.Text == nil {
		return nil
	}
	var notes []byte
	var err error
	if b.next.Layer.Deactivated {
		notes, err = b.next.Layer.Encode()
	}
	return errors.Join(err, b.stateFile(state.LayerFile, notes), b.note(".gitignore", []byte("*\n")))
}
