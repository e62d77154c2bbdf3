package record

import (
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/digest"
	"github.com/kit/kit/core/linejson"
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
		if len(part.Key) == 0 || !slices.ContainsFunc(r.Shared, func(s Shared) bool { return s.Path == part.Path }) {
			return nil, diag.Errorf("this file is damaged: its entry for %s is not complete", part.Path).In(file).WithFix("Restore it from version control.")
		}
	}
	return r, nil
}
