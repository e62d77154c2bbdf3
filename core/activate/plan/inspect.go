package plan

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/plugins/sdk"
)

// Fact describes a path as it would be without kit, so that an adapter's answer
// does not depend on its own earlier output. Link is a path of the workspace.
func (s *Snapshot) Fact(name string, withText bool) (sdk.Fact, error) {
	if s.personal != nil {
		return s.withPersonalAsOwn().Fact(name, withText)
	}
	place, err := s.links.Resolve(name)
	if _, isLink := errors.AsType[*paths.LinkError](err); isLink || err == nil && !s.inRoots(place.Path) {
		// kit does not follow this link, which is no fault unless an adapter then writes to it.
		return sdk.Fact{Exists: true}, nil
	} else if err != nil {
		return sdk.Fact{}, diag.Errorf("cannot look at this: %v", err).In(s.Show(name))
	}
	var fact sdk.Fact
	if place.Path != name {
		fact.Link = place.Path
	}
	if place.Info == nil || s.aside[place.Path] ||
		slices.ContainsFunc(s.Record.Files, func(f record.File) bool { return f.Path == place.Path }) ||
		slices.Contains(s.Record.Folders, record.Folder{Path: place.Path}) {
		return fact, nil
	}
	files, err := s.recordedShared()
	if err != nil {
		return fact, err
	}
	var text []byte
	if f := files[place.Path]; f != nil && !place.Info.IsDir() {
		text, err = s.usersText(f)
		if err != nil || text == nil {
			return fact, err
		}
	} else if withText {
		text, err = s.read(place)
	}
	fact.Exists, fact.Folder = true, place.Info.IsDir()
	if withText {
		fact.Text = string(text)
	}
	return fact, err
}

// usersText returns nil if the file would not exist without kit.
func (s *Snapshot) usersText(f *sharedFile) ([]byte, error) {
	text, err := s.readShared(f)
	if err != nil {
		return nil, err
	}
	return f.UsersText(s.Show(f.Path), text, f.recordedParts(), record.EditsAreKits)
}

// State is how an output compares with what kit wrote.
type State string

// The states.
const (
	Intact  State = "intact"
	Changed State = "edited"
	Missing State = "missing"
)

// Owned is one file, block or entry of kit's.
type Owned struct {
	Path string `json:"path"`
	// Part names the block or entry. It is empty for a whole file.
	Part  string `json:"part,omitempty"`
	State State  `json:"state"`
	record.Origin
}

func stateOf(found, recorded string) State {
	switch found {
	case recorded:
		return Intact
	case "":
		return Missing
	}
	return Changed
}

// Survey compares with the record all that kit owns in the files that pick chooses. It needs no adapter.
func (s *Snapshot) Survey(pick func(path string) bool) ([]Owned, error) {
	picked := slices.DeleteFunc(slices.Clone(s.Record.Files), func(f record.File) bool { return !pick(f.Path) })
	owned, err := parallel.Map(picked, func(f record.File) (Owned, error) {
		found, _, err := s.Sum(f.Path)
		return Owned{Path: s.Show(f.Path), State: stateOf(found, f.Hash), Origin: f.Origin}, err
	})
	if err != nil {
		return nil, err
	}
	owned = onceEach(owned)
	files, err := s.recordedShared()
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		f := files[name]
		if !pick(name) {
			continue
		}
		if err := s.open(f); err != nil {
			return nil, err
		}
		for _, slot := range f.sorted() {
			part := slot.recorded[0]
			found, err := f.sum(part.Address())
			if err != nil {
				return nil, err
			}
			if state := stateOf(found, part.Hash); state != Changed || !part.Default && !part.Header {
				owned = append(owned, Owned{s.Show(name), describe(f.Format, &part), state, part.Origin})
			}
		}
	}
	return owned, nil
}

// onceEach joins the elements for a file that is recorded with several digests. It is intact if it has any of them.
func onceEach(files []Owned) (distinct []Owned) {
	index := make(map[string]int, len(files))
	for _, f := range files {
		at, isSeen := index[f.Path]
		if !isSeen {
			index[f.Path] = len(distinct)
			distinct = append(distinct, f)
		} else if f.State == Intact {
			distinct[at] = f
		}
	}
	return distinct
}

// inputOf notes a file of the project that output is made from, as the record notes a kit.
func (s *Snapshot) inputOf(name string) (record.Kit, error) {
	fact, err := s.Fact(name, true)
	return record.Kit{ID: "./" + name, Hash: digest.Of([]byte(fact.Text))}, err
}

// ChangedInputs lists the files of [Want.Inputs] that have changed since the last activation.
func (s *Snapshot) ChangedInputs() (changed []string, err error) {
	for _, recorded := range s.Record.Kits {
		name, isFile := strings.CutPrefix(recorded.ID, "./")
		if !isFile {
			continue
		}
		now, err := s.inputOf(name)
		if err != nil {
			return nil, err
		}
		if now != recorded {
			changed = append(changed, name)
		}
	}
	return changed, nil
}
