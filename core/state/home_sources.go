package state

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/linejson"
	"github.com/kit/kit/core/workspace"
)

const sourcesFormat = 1

// HomeSources is sources.json: which folder sources of the user's scope lie in the home. The workspace
// file, the lock and consent keep naming each as it was installed, whatever path the home has by then.
type HomeSources struct {
	Format  int          `json:"format"`
	Sources []HomeSource `json:"sources"`
}

// HomeSource is one source, and its path from the home.
type HomeSource struct {
	Source string `json:"source"`
	InHome string `json:"in_home"`
}

// homeSources reads sources.json. Without that file, it goes by the home that the record was written in.
func homeSources(w *workspace.Workspace) ([]HomeSource, error) {
	text, err := w.ReadState(workspace.SourcesFile)
	if err != nil {
		return nil, err
	}
	if text != nil {
		var file HomeSources
		_, err := linejson.Decode(w.Show(w.Path(workspace.SourcesFile)), text, &file, &file.Format, sourcesFormat)
		return file.Sources, err
	}
	config, err := ReadConfig(w)
	if err != nil {
		return nil, err
	}
	stored, err := ReadRecord(w)
	if err != nil {
		return nil, err
	}
	return sourcesIn(w, MoveSince(w, stored).From[0].Path, config.Kits), nil
}

// sourcesIn lists the sources of specs that lie in a home.
func sourcesIn(w *workspace.Workspace, home string, specs []Spec) (sources []HomeSource) {
	for _, spec := range specs {
		if rest, ok := strings.CutPrefix(path.Clean(spec.Source)+"/", w.Show(home)+"/"); ok {
			sources = append(sources, HomeSource{Source: spec.Source, InHome: path.Clean(rest)})
		}
	}
	return sources
}

// EncodeHomeSources returns the text of sources.json for these kits.
func EncodeHomeSources(w *workspace.Workspace, specs []Spec) ([]byte, error) {
	known, err := homeSources(w)
	if err != nil {
		return nil, err
	}
	known = slices.DeleteFunc(known, func(s HomeSource) bool {
		return !slices.ContainsFunc(specs, func(spec Spec) bool { return spec.Source == s.Source })
	})
	all := slices.Concat(known, sourcesIn(w, w.UserHome, specs))
	slices.SortStableFunc(all, func(a, b HomeSource) int { return strings.Compare(a.Source, b.Source) })
	out := linejson.NewWriter(sourcesFormat)
	linejson.List(out, "sources", slices.CompactFunc(all, func(a, b HomeSource) bool { return a.Source == b.Source }))
	return out.Bytes()
}
