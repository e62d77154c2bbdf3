package datafile

import (
	"errors"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
)

// Read parses a file of a folder.
func Read(folder *paths.Resolver, name string) (*File, error) {
	data, err := Bytes(folder, name)
	if err != nil {
		return nil, err
	}
	return Parse(name, data)
}

// Bytes reads a file of a folder. One past the limit is refused unread.
func Bytes(folder *paths.Resolver, name string) ([]byte, error) {
	return BytesUpTo(folder, name, limit.RuntimeFile.Bytes)
}

// BytesUpTo is [Bytes], but returns [ErrNoRoom] for a file that is within the limit and larger than room.
func BytesUpTo(folder *paths.Resolver, name string, room int64) (data []byte, err error) {
	place, err := folder.Resolve(name)
	switch {
	case err != nil:
	case place.Info == nil:
		err = errors.New("nothing is there")
	case !place.Info.Mode().IsRegular():
		err = errors.New("it is not a plain file")
	default:
		if err := limit.RuntimeFile.Check(name, place.Info.Size()); err != nil {
			return nil, err
		}
		if place.Info.Size() > room {
			return nil, ErrNoRoom
		}
		data, err = tree.ReadFile(folder.FS, place.Path, place.Info.Size())
	}
	if err != nil {
		return nil, diag.Errorf("cannot read this: %v", err).In(name).
			WithFix("Make it a readable file inside the workspace, or remove it.")
	}
	return data, nil
}
