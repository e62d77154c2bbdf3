package workspace

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/linejson"
	"github.com/kit/kit/core/paths"
	"github.com/kit/kit/plugins/sdk"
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
func (w *Workspace) homeSources() ([]HomeSource, error) {
	text, err := w.ReadState(SourcesFile)
	if err != nil {
		return nil, err
	}
	if text != nil {
		var file HomeSources
		_, err := linejson.Decode(w.Show(w.Path(SourcesFile)), text, &file, &file.Format, sourcesFormat)
		return file.Sources, err
	}
	config, err := w.Config()
	if err != nil {
		return nil, err
	}
	stored, err := w.Record()
	if err != nil {
		return nil, err
	}
	return w.sourcesIn(w.MoveSince(stored).From[0].Path, config.Kits), nil
}

func (w *Workspace) sourcesIn(home string, specs []Spec) (sources []HomeSource) {
	for _, spec := range specs {
		if rest, ok := strings.CutPrefix(path.Clean(spec.Source)+"/", w.Show(home)+"/"); ok {
			sources = append(sources, HomeSource{spec.Source, path.Clean(rest)})
		}
	}
	return sources
}

// EncodeHomeSources returns the text of sources.json for these kits.
func (w *Workspace) EncodeHomeSources(specs []Spec) ([]byte, error) {
	known, err := w.homeSources()
	if err != nil {
		return nil, err
	}
	known = slices.DeleteFunc(known, func(s HomeSource) bool {
		return !slices.ContainsFunc(specs, func(spec Spec) bool { return spec.Source == s.Source })
	})
	all := slices.Concat(known, w.sourcesIn(w.UserHome, specs))
	slices.SortStableFunc(all, func(a, b HomeSource) int { return strings.Compare(a.Source, b.Source) })
	out := linejson.NewWriter(sourcesFormat)
	linejson.List(out, "sources", slices.CompactFunc(all, func(a, b HomeSource) bool { return a.Source == b.Source }))
	return out.Bytes()
}

// followHome returns where a folder source is now, if it has moved with the home. Any other name stays as it is.
func (w *Workspace) followHome(source string) string {
	if w.Scope != sdk.ScopeUser || !filepath.IsAbs(filepath.FromSlash(source)) ||
		paths.Within(filepath.ToSlash(source), w.Show(w.Path(KitsDir))) {
		return source
	}
	known, _ := w.homeSources() // each command that writes reports a fault in these files
	for _, s := range known {
		if now := path.Join(w.UserHome, s.InHome); s.Source == source && w.has(now) {
			return w.Show(now)
		}
	}
	return source
}
