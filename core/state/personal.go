package state

import (
	"slices"

	"github.com/kit/kit/core/internal/linejson"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// LayerFile holds a personal layer's [Layer], in its state folder.
const LayerFile = "layer.json"

const layerFormat = 1

// Layer is how the personal layer stood after the last command, for what its record cannot say.
type Layer struct {
	Format int `json:"format"`
	// Deactivated means that the personal kits reach no client, not even the project's.
	Deactivated bool `json:"deactivated,omitempty"`
}

// ReadLayer reads the notes of a personal layer. They are empty if there are none.
func ReadLayer(w *workspace.Workspace) (Layer, error) {
	var layer Layer
	text, err := w.ReadState(LayerFile)
	if err != nil || text == nil {
		return layer, err
	}
	_, err = linejson.Decode(w.Path(LayerFile), text, &layer, &layer.Format, layerFormat)
	return layer, withRepairAdvice(w, err, "activate", "It holds nothing that kit cannot work out again.")
}

// Encode returns the text of the notes.
func (l Layer) Encode() ([]byte, error) {
	l.Format = layerFormat
	return textcodec.IndentedJSON(l)
}

// ReadRunningLock returns the lock that hooks and servers run from. In the personal layer,
// that lacks the kits which the project has too, and all kits while the layer is deactivated.
func ReadRunningLock(w *workspace.Workspace) (*Lock, error) {
	lock, err := ReadLock(w)
	if err != nil || !w.IsPersonal() {
		return lock, err
	}
	// Where either cannot be read, a guard that runs in vain is better than one that is off.
	layer, _ := ReadLayer(w)
	project, _ := ReadLock(w.Shared())
	lock.Kits = slices.DeleteFunc(lock.Kits, func(p Pin) bool { return layer.Deactivated || project.Pin(p.ID) != nil })
	return lock, nil
}

// ReadOwnedRecord is [ReadRecord], less what a personal layer has lost to git. A pull replaces an ignored
// file without a word, and what git tracks is the project's from then on.
func ReadOwnedRecord(w *workspace.Workspace) (*record.Record, error) {
	owned, err := ReadRecord(w)
	if err != nil || !w.IsPersonal() {
		return owned, err
	}
	tracked, err := w.Machine.GitFolder(w.Top).Tracks(owned.Paths()...)
	owned, _ = owned.Split(
		func(f record.File) bool { return tracked[f.Path] },
		func(p record.Part) bool { return tracked[p.Path] },
	)
	return owned, err
}
