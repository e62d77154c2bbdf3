package schema

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/manifest"
)

// group is the documents of a schema that have the same values for some captures.
type group struct {
	documents []*Document
	loaded    bool
	faults    diag.List
	// docs and all are the values that checks see, made on first use.
	docs, all cty.Value
}

func keyOf(params map[string]string, captures []string) string {
	values := make([]string, len(captures))
	for i, name := range captures {
		values[i] = params[name]
	}
	return strings.Join(values, "/")
}

// group returns the loaded documents of a schema whose shared captures equal params.
func (s *Set) group(schema *manifest.Schema, params map[string]string) (*group, error) {
	shared := slices.DeleteFunc(schema.Path.Captures(), func(name string) bool { return params[name] == "" })
	index := [2]string{schema.Name, strings.Join(shared, "/")}
	if s.groups[index] == nil {
		documents, err := s.Documents(schema, nil)
		if err != nil {
			return nil, err
		}
		s.groups[index] = map[string]*group{}
		for _, d := range documents {
			g := ensure(s.groups[index], keyOf(d.Params, shared))
			g.documents = append(g.documents, d)
		}
	}
	g := ensure(s.groups[index], keyOf(params, shared))
	if !g.loaded {
		if err := s.load(g.documents); err != nil {
			return nil, err
		}
		for _, d := range g.documents {
			d.shared = true
			g.faults.Add(d.faults...)
		}
		g.loaded = true
	}
	return g, nil
}

func ensure(groups map[string]*group, key string) *group {
	if groups[key] == nil {
		groups[key] = &group{}
	}
	return groups[key]
}
