package ops

import (
	"cmp"
	"context"
	"time"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/source/catalog"
	"github.com/kit/kit/plugins/sdk"
)

// Query is one search.
type Query struct {
	Words []string
	// In names the catalogs or sources to search. Without it, all that are listed are.
	In        []string
	Freshness catalog.Freshness
	// Limit is the most hits to give, or zero for all.
	Limit int
}

// Found is the result of a search.
type Found struct {
	// Hits has the best first, and Total counts also those past the limit.
	Hits  []Hit `json:"hits"`
	Total int   `json:"total"`
	// Catalogs has those that could be searched.
	Catalogs []SearchedCatalog `json:"catalogs"`

	Diagnostics diag.List `json:"-"`
}

// Hit is a kit, a plugin or an item that a search has found.
type Hit struct {
	Kind        sdk.Kind `json:"kind"`
	Name        string   `json:"name"`
	Description string   `json:"description,omitempty"`
	// Kit is the kit or plugin that an item is in.
	Kit string `json:"kit,omitempty"`
	// Catalog is the catalog's name, or its source if it is not listed.
	Catalog string `json:"catalog"`
	// Install is the command that installs it. It is empty if there is a Problem.
	Install string `json:"install,omitempty"`
	Problem string `json:"problem,omitempty"`
	// Variables lists those that the command must be given with --var.
	Variables []string `json:"variables,omitempty"`
}

// SearchedCatalog is one catalog of a search.
type SearchedCatalog struct {
	Name    string    `json:"name,omitempty"`
	Source  string    `json:"source"`
	Ref     string    `json:"ref,omitempty"`
	Commit  string    `json:"commit,omitempty"`
	Entries int       `json:"entries"`
	Checked time.Time `json:"checked"`
	// Stale means that the source could not be asked, so that the entries are those of the time in Checked.
	Stale bool `json:"stale"`
}

// Search looks through catalogs. It writes nothing but the cache. If some catalog cannot be read, or cannot be
// refreshed though the query asks for that, it returns an error together with the hits of the others.
func (m *Manager) Search(ctx context.Context, query Query) (*Found, error) {
	c := m.newCommand(ctx, Options{})
	defer c.close()
	places, warnings, err := m.catalogsToSearch(query.In)
	if err != nil {
		return nil, append(warnings, diag.From(err)...)
	}
	found := &Found{Hits: []Hit{}, Catalogs: []SearchedCatalog{}, Diagnostics: warnings}
	var faults diag.List
	var indexes []*catalog.Index
	var searched []shownCatalog
	for _, place := range places {
		shown := c.show(place)
		loaded, stale, err := c.loadCatalog(shown, query.Freshness)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			faults.Add(diag.From(err)...)
			continue
		}
		if stale != nil && query.Freshness == catalog.Current {
			stale[0].Severity = diag.Error
			faults.Add(stale...)
		} else {
			found.Diagnostics.Add(stale...)
		}
		indexes, searched = append(indexes, loaded.Index), append(searched, shown)
		found.Catalogs = append(found.Catalogs, SearchedCatalog{
			Name: place.Name, Source: shown.source, Ref: loaded.Ref, Commit: loaded.Origin().Commit,
			Entries: len(loaded.Entries), Checked: loaded.Checked.UTC().Truncate(time.Second), Stale: stale != nil,
		})
	}
	matches := catalog.Search(indexes, query.Words)
	found.Total = len(matches)
	if query.Limit > 0 {
		matches = matches[:min(len(matches), query.Limit)]
	}
	for _, match := range matches {
		found.Hits = append(found.Hits, m.hitOf(match.Entry, searched[match.Catalog]))
	}
	return found, faults.Err()
}

func (m *Manager) catalogsToSearch(named []string) ([]catalog.Place, diag.List, error) {
	listed, warnings, err := m.catalogs()
	if err == nil && len(listed)+len(named) == 0 {
		err = diag.Errorf("there is no catalog to search").
			WithFix("Name one with --in SOURCE. To keep it, add "+howToAddCatalog, "acme")
	}
	if len(named) == 0 {
		return listed, warnings, err
	}
	var places []catalog.Place
	for _, text := range named {
		places = append(places, m.placeNamed(text, listed))
	}
	return places, warnings, err
}

func (m *Manager) hitOf(e *catalog.Entry, from shownCatalog) Hit {
	hit := Hit{
		Kind: e.Kind, Name: e.Name, Description: e.Description, Kit: e.Kit, Catalog: cmp.Or(from.Name, from.source),
		Problem: e.Problem, Variables: e.Variables,
	}
	if e.Problem != "" {
		return hit
	}
	hit.Install = "kit install " + from.arguments(e.Key)
	if m.Workspace.Scope == sdk.ScopeUser {
		hit.Install += " --global"
	}
	return hit
}
