// Package linejson stores JSON with one entry a line, so that git can merge it,
// and reads it back even where git has left conflict markers.
package linejson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/kit/kit/core/conflict"
	"github.com/kit/kit/core/content"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/version"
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
	encoder := json.NewEncoder(&w.out)
	encoder.SetEscapeHTML(false)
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

// Decode reads a file into target, whose format version it then finds at *format.
// Where the file has conflict markers, the lists hold the entries of both sides.
func Decode(file string, data []byte, target any, format *int, known int) (conflicted bool, err error) {
	if data, err = content.Text(file, data); err != nil {
		return false, err
	}
	if sides := conflict.Split(data); sides != nil {
		data, conflicted = bothSides(sides), true
	}
	err = json.Unmarshal(data, target)
	if newer := version.CheckFormat(file, *format, known); newer != nil {
		return conflicted, newer
	}
	if err == nil && *format < 1 {
		err = errors.New("it has no format version")
	}
	if err != nil {
		d := diag.Errorf("this file is damaged: %v", err).In(file).WithFix("Restore it from version control.")
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && !conflicted {
			d = d.At(diag.Offset(file, data, int(syntax.Offset)))
		}
		return conflicted, d
	}
	return conflicted, nil
}

// bothSides gathers the entries of either side under the list that they stand in.
// It goes by lines, as a side need not have its commas where JSON wants them.
func bothSides(sides *conflict.Sides) []byte {
	lists := map[string][]json.RawMessage{}
	seen := map[[2]string]bool{}
	object := map[string]any{"format": 0}
	var list string
	for line := range bytes.Lines(slices.Concat(sides.Ours, sides.Theirs)) {
		line = bytes.TrimSuffix(bytes.TrimSpace(line), []byte(","))
		key, value, _ := bytes.Cut(line, []byte(": "))
		switch key = bytes.Trim(key, `"`); {
		case len(line) > 1 && line[0] == '{':
			if entry := [2]string{list, string(line)}; !seen[entry] {
				seen[entry], lists[list] = true, append(lists[list], line)
			}
		case string(value) == "[":
			list = string(key)
		case string(key) == "format":
			format, _ := strconv.Atoi(string(value))
			object["format"] = max(format, object["format"].(int))
		}
	}
	for list, entries := range lists {
		object[list] = entries
	}
	repaired, _ := json.Marshal(object) // nothing, if an entry is damaged, which the caller then reports
	return repaired
}
