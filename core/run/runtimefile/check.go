package runtimefile

import (
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/schema"
	"github.com/kit/kit/core/workspace"
)

// Checked is the result of [Check].
type Checked struct {
	Files []CheckedFile `json:"files"`
	// Violations has errors, and a warning for each final check that is not met yet.
	Violations diag.List `json:"-"`
}

// CheckedFile is a file and a schema that it was checked against.
type CheckedFile struct {
	Path   string `json:"path"`
	Schema string `json:"schema"`
	Valid  bool   `json:"valid"`
}

// Refused reports whether a file is invalid.
func (c *Checked) Refused() bool { return c.Violations.HasErrors() }

// Check checks the files and folders that the user named, or else all runtime files.
// If run is not "", only the files of that run count.
func Check(w *workspace.Workspace, named []string, run string) (*Checked, error) {
	sets, err := openAll(w)
	if err != nil {
		return nil, err
	}
	choice, err := choose(w, named)
	if err != nil {
		return nil, err
	}
	checked := &Checked{Files: []CheckedFile{}}
	for _, set := range sets {
		for i, declared := range set.Schemas {
			documents, err := set.Documents(&set.Schemas[i], ofRun(run))
			if err != nil {
				return nil, err
			}
			documents = slices.DeleteFunc(documents, func(d *schema.Document) bool { return !choice.takes(d.Path) })
			violations, err := set.Check(documents)
			if err != nil {
				return nil, err
			}
			invalid := map[string]bool{}
			for _, v := range violations.Only(diag.Error) {
				invalid[v.File] = true
			}
			for _, d := range documents {
				file := CheckedFile{Path: d.Path, Schema: set.ID + "." + declared.Name, Valid: !invalid[d.Path]}
				checked.Files = append(checked.Files, file)
			}
			checked.Violations.Add(violations...)
		}
	}
	checked.Violations = schema.Unique(checked.Violations)
	return checked, choice.unmatched(sets)
}
