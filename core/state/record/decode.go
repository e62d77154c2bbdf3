package record

import (
	"path"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/linejson"
	"github.com/kit/kit/core/internal/splice"
)

// Decode reads the text of a record, which the user knows as file. Without text, the record is empty.
func Decode(file string, text []byte) (*Record, error) {
	r := &Record{}
	if text == nil {
		return r, nil
	}
	r.Sum = digest.Of(text)
	var err error
	if r.Conflicted, err = linejson.Decode(file, text, r, &r.Format, format); err != nil {
		return nil, err
	}
	for _, part := range r.Parts {
		if len(part.Key) == 0 {
			return nil, diag.Errorf("this file is damaged: its entry for %s is not complete", part.Path).
				In(file).WithFix(linejson.Restore)
		}
		// One branch took its last part out of the file, and with it the file's line. The other added a part.
		if !slices.ContainsFunc(r.Shared, func(s Shared) bool { return s.Path == part.Path }) {
			r.Shared = append(r.Shared, Shared{Path: part.Path, Format: likelyFormat(part)})
			r.Conflicted = true
		}
	}
	return r, nil
}

// likelyFormat serves where git does not have the branches' records, which state the format.
func likelyFormat(part Part) splice.Format {
	switch extension := path.Ext(part.Path); {
	case extension == ".toml":
		return splice.TOML
	case extension == ".json" || extension == ".jsonc" || len(part.Key) > 1 || part.Element != "":
		return splice.JSON
	}
	return splice.Text
}
