package packaging

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// HasManifest reports whether a manifest at the top of some files, kit's or another tool's, makes one kit of them.
func HasManifest(files *tree.Tree) bool {
	return firstFile(files, append(clientManifests(), manifest.FileName)...) != "" || isFlowKit(files) ||
		isAPMPackage(files)
}

// KitFolders lists the outermost folders below the top that have a manifest, and are meant for others to install.
func KitFolders(files *tree.Tree) (folders []string) {
	manifests := append(clientManifests(), manifest.FileName, flowKitManifest, apmManifest)
	offersNothing := func(folder string) bool { return !mayOfferSkills(folder) }
	found := map[string]bool{}
	for _, f := range files.Files {
		for _, name := range manifests {
			dir, isManifest := strings.CutSuffix(f.Path, "/"+name)
			if isManifest && !slices.ContainsFunc(strings.Split(dir, "/"), offersNothing) &&
				HasManifest(files.Sub(dir)) {
				found[dir] = true
			}
		}
	}
	for dir := range found {
		above := path.Dir(dir)
		for above != "." && !found[above] {
			above = path.Dir(above)
		}
		if above == "." {
			folders = append(folders, dir)
		}
	}
	slices.Sort(folders)
	return folders
}

// Keywords returns the words under which its marketplace files the plugin.
func (p *Plugin) Keywords() []string { return p.keywords }

// keywordsOf takes what it can, since these keys mean nothing to an install.
func keywordsOf(entry object) (words []string) {
	for _, key := range []string{"category", "keywords", "tags"} {
		more, _ := textcodec.As[list](entry[key])
		words = append(words, more...)
	}
	return words
}
