package splice

import (
	"fmt"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// scope is the keys that a TOML table has so far. It finds what is wrong beyond
// syntax. The library's decoder does too, in time that grows with the square of
// the number of keys.
type scope struct {
	origin origin
	keys   map[string]*scope
}

// origin is what defined a key.
type origin int

const (
	implied origin = iota // a header below it
	byHeader
	byListHeader
	byDottedKey
	byValue
)

func (s *scope) child(key string, ifNew origin) (child *scope, isNew bool) {
	child = s.keys[key]
	if child != nil {
		return child, false
	}
	if s.keys == nil {
		s.keys = map[string]*scope{}
	}
	s.keys[key] = &scope{origin: ifNew}
	return s.keys[key], true
}

func definedTwice(key []string) error { return fmt.Errorf("%s is defined twice", dotted(key)) }

// defineTable returns the scope that a header opens.
func (s *scope) defineTable(path []string, list bool) (*scope, error) {
	var isNew bool
	for i, key := range path {
		s, isNew = s.child(key, implied)
		if s.origin == byValue {
			return nil, definedTwice(path[:i+1])
		}
	}
	switch {
	case list && (isNew || s.origin == byListHeader):
		*s = scope{origin: byListHeader}
	case !list && s.origin == implied:
		s.origin = byHeader
	default:
		return nil, definedTwice(path)
	}
	return s, nil
}

func (s *scope) definePair(pair *unstable.Node) error {
	key, _, _ := readKey(pair)
	last := len(key) - 1
	for i, part := range key[:last] {
		s, _ = s.child(part, byDottedKey)
		if s.origin != byDottedKey && s.origin != implied {
			return definedTwice(key[:i+1])
		}
	}
	if _, isNew := s.child(key[last], byValue); !isNew {
		return definedTwice(key)
	}
	return checkValue(pair.Value())
}

func checkValue(value *unstable.Node) error {
	switch value.Kind {
	case unstable.String, unstable.Bool, unstable.Comment:
		return nil
	case unstable.Array, unstable.InlineTable:
		var inner scope
		var err error
		for child := value.Child(); child.Valid() && err == nil; child = child.Next() {
			if child.Kind == unstable.KeyValue {
				err = inner.definePair(child)
			} else {
				err = checkValue(child)
			}
		}
		return err
	}
	// Only the decoder knows whether a number or a date is in range.
	return toml.Unmarshal(append([]byte("v="), value.Data...), new(any))
}
