package linejson

import (
	"bytes"
	"encoding/json"

	"github.com/kit/kit/core/internal/conflict"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// repair returns valid JSON with the entries of both sides of a merge. It fails for damage that no merge does.
func repair(data []byte) (repaired []byte, ok bool) {
	texts := [][]byte{conflict.WithoutMarkers(data)}
	if sides := conflict.Split(data); sides != nil {
		texts = [][]byte{sides.Ours, sides.Theirs}
	}
	g := gathered{lists: map[string][]json.RawMessage{}, seen: map[[2]string]bool{}}
	for _, text := range texts {
		if !g.read(bytes.TrimSpace(text)) {
			return nil, false
		}
	}
	object := map[string]any{"format": g.format}
	for name, entries := range g.lists {
		object[name] = entries
	}
	repaired, err := textcodec.JSON(object)
	return repaired, err == nil && g.format > 0
}

// gathered is the newest format version of the sides, and their entries by the name of the list.
type gathered struct {
	format int
	lists  map[string][]json.RawMessage
	seen   map[[2]string]bool
}

// read takes the entries of one side. It passes over commas and the brackets of lists, which a merge may misplace.
func (g *gathered) read(text []byte) (ok bool) {
	if len(text) == 0 {
		return true
	}
	text, opened := bytes.CutPrefix(text, []byte("{"))
	text, closed := bytes.CutSuffix(text, []byte("}"))
	if !opened || !closed {
		return false
	}
	var key string
	for {
		text = bytes.TrimLeft(text, ",:[] \t\r\n")
		if len(text) == 0 {
			return true
		}
		var value json.RawMessage
		if err := json.NewDecoder(bytes.NewReader(text)).Decode(&value); err != nil {
			return false
		}
		text = text[len(value):]
		format, isNumber := textcodec.As[int](value)
		switch {
		case value[0] == '{':
			g.add(key, value)
		case key == "format" && isNumber:
			g.format = max(g.format, format)
		default:
			if err := json.Unmarshal(value, &key); err != nil {
				return false
			}
		}
	}
}

func (g *gathered) add(list string, entry json.RawMessage) {
	if id := [2]string{list, string(entry)}; !g.seen[id] {
		g.seen[id] = true
		g.lists[list] = append(g.lists[list], entry)
	}
}
