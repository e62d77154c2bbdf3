package schema

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/kit/datafile"
	"github.com/kit/kit/core/kit/internal/shape"
)

// All the files that are in memory at once share the limit of a single file. It grows a little with each file.
const (
	keptBytes     = 32 << 20
	bytesPerFile  = 32 << 10
	valuesPerFile = 250
	// bytesOfValue is how much text a check reads in the time that it takes for one value.
	bytesOfValue = 128
)

// largeFile is the size from which files are read one after another, and are kept only if they are shared.
const largeFile = 64 << 10

// room counts the values and bytes of the loaded documents, to hold them to the limit.
type room struct {
	files, faults int64
	values, bytes atomic.Int64
	// read is the size of all files so far, in values. Text counts too.
	read atomic.Int64
}

func (r *room) valuesLeft() int64 { return limit.Values + valuesPerFile*r.files - r.values.Load() }

func (r *room) isOverfull() bool {
	return r.valuesLeft() < 0 || r.bytes.Load() > keptBytes+bytesPerFile*r.files
}

func (s *Set) noRoom() error {
	return diag.Errorf("the runtime files of kit %q are too large together", s.ID).
		WithDetail("The limit is %d values and %d MiB, and %d values and %d KiB more for each file.",
			limit.Values, keptBytes>>20, valuesPerFile, bytesPerFile>>10).
		WithFix("Shorten the largest files, or move those that are finished out of the schemas' paths.")
}

// load reads documents of one schema, and checks their shape.
func (s *Set) load(documents []*Document) error {
	if err := s.loadSmall(documents); err != nil {
		return err
	}
	for _, d := range documents {
		if err := s.loadOne(d); err != nil {
			return err
		}
	}
	return nil
}

// loadSmall reads the small files in parallel. The large ones are left to be read in order,
// so that timing never decides which of them fit in memory.
func (s *Set) loadSmall(documents []*Document) error {
	if len(documents) == 0 {
		return nil
	}
	compiled, diags := s.compile(documents[0].Schema)
	if diags.HasErrors() {
		return diags
	}
	for _, d := range documents {
		if !d.seen {
			d.seen = true
			s.room.files++
		}
	}
	const batchSize = 512
	for batch := range slices.Chunk(documents, batchSize) {
		batch = slices.DeleteFunc(slices.Clone(batch), func(d *Document) bool { return d.loaded })
		err := parallel.Each(batch, func(d *Document) error {
			data, err := datafile.BytesUpTo(s.folder, d.Path, largeFile)
			if errors.Is(err, datafile.ErrNoRoom) {
				return nil
			}
			return s.keep(d, compiled, data, err, limit.Values)
		})
		if err != nil {
			return err
		}
		for _, d := range batch {
			s.room.trimFaults(d)
		}
	}
	return nil
}

// trimFaults frees faults that will not be shown. It leaves two, so that [limit.Shown] says that there are more.
func (r *room) trimFaults(d *Document) {
	if r.faults >= limit.AllFaults && len(d.faults) > 2 {
		d.faults = slices.Clone(d.faults[:2])
	}
	r.faults += int64(len(d.faults))
}

// loadOne reads a document that loadSmall has left out.
func (s *Set) loadOne(d *Document) error {
	if d.loaded {
		return nil
	}
	compiled, _ := s.compile(d.Schema) // loadSmall has reported its faults
	data, err := datafile.Bytes(s.folder, d.Path)
	return s.keep(d, compiled, data, err, int(s.room.valuesLeft()))
}

// keep parses a document, unless reading it has failed with err.
func (s *Set) keep(d *Document, compiled *shape.Shape, data []byte, err error, room int) error {
	var file *datafile.File
	if err == nil {
		file, err = datafile.ParseWithin(d.Path, data, room)
	}
	if errors.Is(err, datafile.ErrNoRoom) {
		return s.noRoom()
	}
	d.faults, err = faultsOf(compiled, file, err)
	if err != nil {
		return err
	}
	d.loaded = true
	if d.faults == nil {
		d.file = file
		s.room.values.Add(int64(file.Values))
		s.room.bytes.Add(int64(file.Size()))
		s.room.read.Add(int64(file.Values + file.Size()/bytesOfValue))
	}
	if s.room.isOverfull() {
		return s.noRoom()
	}
	return nil
}

// release frees a large document that has been checked, unless it is shared.
func (s *Set) release(d *Document) {
	if d.shared || d.file == nil || d.file.Size() <= largeFile {
		return
	}
	s.room.values.Add(-int64(d.file.Values))
	s.room.bytes.Add(-int64(d.file.Size()))
	d.loaded = false
	d.file, d.value = nil, cty.NilVal
}
