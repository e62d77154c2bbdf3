package project

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/sdk"
)

// setupOfOutput works out the setup of a record that does not name it: the one in which
// the adapters want the most of the recorded files. In doubt, that is this shell's.
func (in Input) setupOfOutput(ctx context.Context, here setup, movable []sdk.Root) setup {
	best := maps.Clone(here)
	strays := in.strayOutput(ctx, best)
	for _, root := range movable {
		for _, value := range valuesFor(root, strays) {
			trial := maps.Clone(best)
			trial[root.Env] = value
			if left := in.strayOutput(ctx, trial); len(left) < len(strays) {
				best, strays = trial, left
			}
		}
	}
	return best
}

// strayOutput lists the recorded files of adapters that no adapter wants in a setup.
func (in Input) strayOutput(ctx context.Context, served setup) []string {
	stored := in.Current.Record
	strays := map[string]bool{}
	for _, f := range stored.Files {
		if len(f.Adapters) > 0 {
			strays[f.Path] = true
		}
	}
	for _, f := range stored.Shared {
		strays[f.Path] = true
	}
	_, want, _ := in.askAll(ctx, served) // A setup that fails wants nothing.
	view := in.Current.WithRoots(want.Roots)
	wanted := func(name string) {
		if place, err := view.Resolve(name); err == nil {
			delete(strays, place.Path)
		}
	}
	for _, f := range want.Files {
		wanted(f.Path)
	}
	for _, part := range want.Parts {
		wanted(part.Path)
	}
	return slices.Sorted(maps.Keys(strays))
}

// valuesFor lists the values of a root's variable that could account for some of these files.
func valuesFor(root sdk.Root, files []string) []string {
	if len(files) == 0 {
		return nil
	}
	holds := map[string]int{}
	for _, name := range files {
		for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
			holds[dir]++
		}
	}
	// A client's folder holds more files than any in it. Each trial asks all adapters, so their number is bounded.
	const trials = 32
	dirs := slices.SortedFunc(maps.Keys(holds), func(a, b string) int {
		return cmp.Or(cmp.Compare(holds[b], holds[a]), cmp.Compare(b, a))
	})
	values := []string{""}
	for _, dir := range dirs[:min(len(dirs), trials)] {
		if value, ok := strings.CutSuffix(dir, strings.TrimSuffix(path.Join("/", root.EnvDir), "/")); ok {
			values = append(values, value)
		}
	}
	return values
}
