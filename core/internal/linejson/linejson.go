// Package linejson stores JSON with one entry a line, so that git can merge it,
// and reads it back even where git has left conflict markers.
package linejson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/textfile"
	"github.com/kit/kit/core/internal/version"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Writer builds an object of a format version and some lists.
type Writer struct {
	out bytes.Buffer
	err error
}

// NewWriter starts a file of the given format version.
func NewWriter(format int) *Writer {
	w := &Writer{}
	fmt.Fprintf(&w.out, "{\n  \"format\": %d", format)
	return w
}

// Grow makes room for about so many more bytes.
func (w *Writer) Grow(size int) { w.out.Grow(size) }

// List adds a list whose entries are objects.
func List[T any](w *Writer, key string, entries []T) {
	fmt.Fprintf(&w.out, ",\n  %q: [", key)
	encoder := textcodec.NewJSONEncoder(&w.out)
	for i := range entries {
		if i > 0 {
			w.out.WriteByte(',')
		}
		w.out.WriteString("\n    ")
		w.err = errors.Join(w.err, encoder.Encode(&entries[i]))
		w.out.Truncate(w.out.Len() - 1)
	}
	w.out.WriteString("\n  ]")
}

// Bytes ends the file.
func (w *Writer) Bytes() ([]byte, error) {
	w.out.WriteString("\n}\n")
	return w.out.Bytes(), w.err
}

// Restore is the fix of the error for a damaged file. A caller who knows another way out can replace it.
const Restore = "Restore it from version control."

// Decode reads a file into target, whose format version it then finds at *format. A file is conflicted if
// a merge has left markers in it, or commas too many or too few. Its lists then hold the entries of both sides.
func Decode(file string, data []byte, target any, format *int, known int) (conflicted bool, err error) {
	data, err = textfile.Decode(file, data)
	if err != nil {
		return false, err
	}
	err = json.Unmarshal(data, target)
	syntax, malformed := errors.AsType[*json.SyntaxError](err)
	if malformed {
		if repaired, ok := repair(data); ok {
			conflicted = true
			err = json.Unmarshal(repaired, target)
		}
	}
	if newer := version.CheckFormat(file, *format, known); newer != nil {
		return conflicted, newer
	}
	if err == nil && *format < 1 {
		err = errors.New("it has no format version")
	}
	if err != nil {
		d := diag.Errorf("this file is damaged: %v", err).In(file).WithFix(Restore)
		if malformed && !conflicted {
			d = d.At(diag.Offset(file, data, int(syntax.Offset)))
		}
		return conflicted, d
	}
	return conflicted, nil
}
