package runtimefile

import (
	"bytes"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/schema"
)

// A generated file that git would commit is made only of documents that git would commit too.
// Otherwise a private note would leak through an index, and no other clone could make the same file.

// output is a generated file.
type output struct {
	schema.Output
	// ignored means that git ignores its path.
	ignored bool
}

// withoutIgnored returns a kit's files without those that git ignores. That is the set itself if there are none.
func (g *generation) withoutIgnored(set *schema.Set) (*schema.Set, error) {
	var names []string
	for i := range set.Schemas {
		documents, err := set.Documents(&set.Schemas[i], nil)
		if err != nil {
			return nil, err
		}
		for _, d := range documents {
			names = append(names, d.Path)
		}
	}
	ignored, err := g.w.Ignores(names)
	if err != nil || len(ignored) == 0 {
		return set, err
	}
	return set.Without(ignored), nil
}

// render returns a generator's files. One that git ignores is made of all documents, and any other of the shared ones.
func (g *generation) render(generator manifest.Generator, all, shared *schema.Set, run string) ([]output, error) {
	fromShared, malformed, err := shared.Generate(generator, ofRun(run))
	if err != nil {
		return nil, err
	}
	g.Diagnostics.Add(malformed...)
	fromAll := fromShared
	if all != shared && malformed == nil {
		fromAll, malformed, err = all.Generate(generator, ofRun(run))
		if err != nil {
			return nil, err
		}
	}
	names := []string{string(generator.Path)}
	for _, made := range slices.Concat(fromShared, fromAll) {
		names = append(names, made.Path)
	}
	ignored, err := g.w.Ignores(names)
	if err != nil {
		return nil, err
	}
	if ignored[string(generator.Path)] {
		g.Diagnostics.Add(malformed...)
	}
	var outputs []output
	committed := map[string][]byte{}
	for _, made := range fromShared {
		if !ignored[made.Path] {
			outputs = append(outputs, output{Output: made})
			committed[made.Path] = made.Data
		}
	}
	for _, made := range fromAll {
		if ignored[made.Path] {
			outputs = append(outputs, output{Output: made, ignored: true})
		} else if !bytes.Equal(made.Data, committed[made.Path]) {
			g.Diagnostics.Add(diag.Warnf("the documents that git ignores are left out of this file").In(made.Path).
				WithFix("To have them in it, let git take them, or let git ignore this file too."))
		}
	}
	return outputs, nil
}
