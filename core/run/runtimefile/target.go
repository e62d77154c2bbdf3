package runtimefile

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/workspace"
)

// target returns where a runtime file is written. Neither a capture nor a link may lead it into kit's own
// files, or into a client's: there a file could start programs that nobody has consented to.
func target(folder *paths.Resolver, name string) (paths.Place, error) {
	place, err := folder.Resolve(name)
	folded := strings.ToLower(place.Path)
	if err == nil && paths.Within(folded, workspace.StateDir) && !strings.HasPrefix(folded, manifest.WorkDir) {
		err = fmt.Errorf("it leads to %s, which is kit's own", place.Path)
	}
	if err == nil && (packaging.ConfiguresClient(name) || packaging.ConfiguresClient(place.Path)) {
		return place, diag.Errorf("a client takes its configuration from here, so a kit's template may not write it").
			In(name).
			WithFix("If a value of yours is in the path, choose another. " +
				"Otherwise the kit's author can declare a rule, a hook or a server instead.")
	}
	if err == nil && place.Info != nil && !place.Info.Mode().IsRegular() {
		err = errors.New("something that is not a file is there")
	}
	for dir := path.Dir(place.Path); err == nil && dir != "."; dir = path.Dir(dir) {
		if parent, _ := folder.Dir(dir); parent.Info != nil && !parent.Info.IsDir() {
			err = fmt.Errorf("%s is not a folder", dir)
		}
	}
	if err != nil {
		return place, diag.Errorf("cannot write this file: %v", err).In(name).
			WithFix("Move what is in the way, or choose another name.")
	}
	return place, nil
}
