package runtimefile

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/schema"
	"github.com/kit/kit/core/workspace"
)

// Request says what [New] is to scaffold.
type Request struct {
	// Names holds KIT.SCHEMA, or KIT for each of its schemas whose captures are set and that does not belong to a run.
	Names  []string
	Params map[string]string
	// CurrentRun gives {run} unless Params does. It is called only if a path needs it.
	CurrentRun func() (string, error)
	// Today is the date that templates see.
	Today string
}

// Scaffolded is the result of [New].
type Scaffolded struct {
	Created []string `json:"created"`
	// Kept lists the files that were there already.
	Kept []string `json:"kept"`
	// Skipped lists the schemas of a whole kit that lack a capture.
	Skipped  []Skipped `json:"skipped"`
	Warnings diag.List `json:"-"`
}

// Skipped is a schema, and the captures that it lacks.
type Skipped struct {
	Schema string   `json:"schema"`
	Needs  []string `json:"needs"`
}

// wanted is a schema to scaffold. named is false if only its kit was named.
type wanted struct {
	set *schema.Set
	*manifest.Schema
	named bool
}

// New writes templates in one transaction. It never replaces a file.
func New(ctx context.Context, w *workspace.Workspace, notify func(string), request Request) (*Scaffolded, error) {
	sets, err := openAll(w)
	if err != nil {
		return nil, err
	}
	list, err := resolve(sets, request.Names)
	if err == nil {
		err = checkParams(list, request.Params)
	}
	if err != nil {
		return nil, err
	}
	params, err := withRun(list, request)
	if err != nil {
		return nil, err
	}
	var result *Scaffolded
	outcome, err := apply.Run(ctx, w, notify, func() (t *apply.Transaction, err error) {
		result, t, err = planNew(w, list, params, request.Today)
		return t, err
	})
	if err != nil {
		return nil, err
	}
	result.Warnings = outcome.Warnings
	return result, nil
}

func resolve(sets []*schema.Set, names []string) (list []wanted, err error) {
	var ids []string
	for _, set := range sets {
		ids = append(ids, set.ID)
	}
	for _, name := range names {
		id, schemaName, named := strings.Cut(name, ".")
		i := slices.Index(ids, id)
		if i < 0 {
			return nil, unknownKit(sets, ids, name)
		}
		set := sets[i]
		before := len(list)
		if _, err := set.Lookup(schemaName); named && err != nil {
			return nil, err
		}
		for j, declared := range set.Schemas {
			if declared.Template.Path != "" && (declared.Name == schemaName || !named && !belongsToRun(&declared)) {
				list = append(list, wanted{set: set, Schema: &set.Schemas[j], named: named})
			}
		}
		if len(list) == before && !named && len(set.Schemas) > 0 {
			return nil, diag.Errorf("%s has no files to start all at once", name).
				WithFix("Name one as %s.SCHEMA. Its schemas are %s.", id, strings.Join(set.SchemaNames(), ", "))
		}
		if len(list) == before {
			return nil, diag.Errorf("%s has no template", name).
				WithFix("Write the file yourself; `kit runtime check FILE` says what it lacks.")
		}
	}
	return list, nil
}

func unknownKit(sets []*schema.Set, ids []string, name string) error {
	id, _, _ := strings.Cut(name, ".")
	fault := diag.Errorf("no kit %q is installed", id).WithFix("Name a schema as KIT.SCHEMA.")
	for _, set := range sets {
		if set.Schema(name) != nil {
			return fault.WithFix("Did you mean %q?", set.ID+"."+name)
		}
	}
	return fault.Suggest(id, ids)
}

func checkParams(list []wanted, params map[string]string) error {
	known := map[string]bool{}
	for _, s := range list {
		for _, name := range slices.AppendSeq(s.Path.Captures(), maps.Keys(s.Defaults)) {
			known[name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if !known[name] && name != manifest.RunCapture {
			return diag.Errorf("no path or template here takes %q", name).
				WithFix("Leave it out.").Suggest(name, slices.Collect(maps.Keys(known)))
		}
	}
	return nil
}

// withRun adds the current run to the parameters, if a path needs it.
func withRun(list []wanted, request Request) (params map[string]string, err error) {
	params = map[string]string{}
	maps.Copy(params, request.Params)
	_, isGiven := params[manifest.RunCapture]
	if !isGiven && slices.ContainsFunc(list, func(s wanted) bool { return belongsToRun(s.Schema) }) {
		params[manifest.RunCapture], err = request.CurrentRun()
	}
	return params, err
}

// belongsToRun reports whether a schema's path has {run}. A step of a flow starts such a file, so
// naming the whole kit does not.
func belongsToRun(s *manifest.Schema) bool {
	return slices.Contains(s.Path.Captures(), manifest.RunCapture)
}

func planNew(
	w *workspace.Workspace, list []wanted, given map[string]string, today string,
) (*Scaffolded, *apply.Transaction, error) {
	result := &Scaffolded{Created: []string{}, Kept: []string{}, Skipped: []Skipped{}}
	t := &apply.Transaction{}
	folder := folderOf(w)
	seen := map[string]bool{}
	var lacking error
	for _, s := range list {
		params := map[string]string{}
		maps.Copy(params, s.Defaults)
		maps.Copy(params, given)
		name, err := s.set.PathOf(s.Schema, params)
		needs := slices.DeleteFunc(s.Path.Captures(), func(capture string) bool {
			_, isSet := params[capture]
			return isSet
		})
		if len(needs) > 0 && !s.named {
			result.Skipped = append(result.Skipped, Skipped{Schema: s.set.ID + "." + s.Name, Needs: needs})
			lacking = err
			continue
		}
		if err != nil {
			return nil, nil, err
		}
		place, err := target(folder, name)
		switch {
		case err != nil:
			return nil, nil, err
		case seen[place.Path]:
		case place.Info != nil:
			result.Kept = append(result.Kept, name)
		default:
			data, err := s.set.Scaffold(s.Schema, params, today)
			if err != nil {
				return nil, nil, err
			}
			result.Created = append(result.Created, name)
			file := tree.NewFile(place.Path, data, false)
			t.Changes = append(t.Changes, apply.Change{Path: place.Path, New: file, HoldsUserText: true})
		}
		seen[place.Path] = true
	}
	if len(seen) == 0 {
		return nil, nil, lacking
	}
	return result, t, nil
}
