// Package trim cuts content that has no manifest down to what its items need, so that an installed
// copy does not hold the application that lies around a plugin. Where in doubt, it keeps a file.
package trim

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/mention"
	"github.com/kit/kit/core/kit/packaging"
)

// Kit returns the same kit as it reads from fewer files, or whole itself if there is little to leave out.
func Kit(whole *kit.Kit) *kit.Kit {
	source := whole.Source
	if source.File(manifest.FileName) != nil {
		return whole
	}
	n := newNeeds(whole)
	n.follow()
	whole.KeptFor = n.mainAsker()
	if n.isNearlyAll() {
		return whole
	}
	isSpare := func(f *tree.File) bool { return !n.kept[f.Path] }
	// If the reader has looked at some file that nothing names, that is Markdown or data.
	isSpareForReader := func(f *tree.File) bool {
		return isSpare(f) && path.Ext(f.Path) != ".md" && !packaging.IsData(f.Path)
	}
	for _, drop := range []func(*tree.File) bool{isSpare, isSpareForReader} {
		files := source.Without(drop)
		if len(files.Files) == len(source.Files) {
			break
		}
		if trimmed, faults := kit.Load(files); !faults.HasErrors() && readsTheSame(whole, trimmed) {
			trimmed.KeptFor = whole.KeptFor
			return trimmed
		}
	}
	return whole
}

// A copy past one of these is large.
const (
	manyFiles = 500
	manyBytes = 10 << 20
)

// Size is that of a large copy.
type Size struct {
	Files int   `json:"files"`
	Bytes int64 `json:"bytes"`
	// KeptFor is [kit.Kit.KeptFor].
	KeptFor string `json:"kept_for,omitempty"`
}

// Large returns the size of a kit's copy, or nil if that is not worth a word.
func Large(k *kit.Kit) *Size {
	size := &Size{Files: len(k.Source.Files), KeptFor: k.KeptFor}
	for _, f := range k.Source.Files {
		size.Bytes += f.Size
	}
	if size.Files <= manyFiles && size.Bytes <= manyBytes {
		return nil
	}
	return size
}

// mainAsker returns the file that has added most to the copy, or "" if none has added a fifth.
func (n *needs) mainAsker() (asker string) {
	most := n.weight / 5
	for _, name := range slices.Sorted(maps.Keys(n.keptFor)) {
		if n.keptFor[name] > most {
			asker, most = name, n.keptFor[name]
		}
	}
	if manifest.IsFile(asker) {
		// The source has no such file. Converting has made it.
		return "a hook or a server"
	}
	return asker
}

// Missing lists what a part lacks of the whole in few names. A folder that it lacks wholly is one, with a final slash.
func Missing(whole, part *tree.Tree) (places []string) {
	for _, f := range whole.Files {
		if part.File(f.Path) != nil {
			continue
		}
		place := f.Path
		for dir := path.Dir(f.Path); dir != "." && len(part.Under(dir)) == 0; dir = path.Dir(dir) {
			place = dir + "/"
		}
		places = append(places, place)
	}
	return slices.Compact(places)
}

// Without returns the files less the places that [Missing] has listed.
func Without(whole *tree.Tree, places []string) *tree.Tree {
	missing := map[*tree.File]bool{}
	for _, place := range places {
		for _, f := range mention.Files(whole, strings.TrimSuffix(place, "/")) {
			missing[f] = true
		}
	}
	return whole.Without(func(f *tree.File) bool { return missing[f] })
}

// readsTheSame reports whether two kits differ in nothing but the files that were left out.
func readsTheSame(whole, trimmed *kit.Kit) bool {
	left := whole.Files.Without(func(f *tree.File) bool {
		return whole.Source.File(f.Path) == f && trimmed.Source.File(f.Path) == nil
	})
	return slices.Equal(whole.Notes, trimmed.Notes) && slices.Equal(whole.Skipped, trimmed.Skipped) &&
		slices.EqualFunc(left.Files, trimmed.Files.Files, sameFile)
}

func sameFile(a, b *tree.File) bool {
	if a == b {
		return true
	}
	first, firstErr := a.Read()
	second, secondErr := b.Read()
	return a.Path == b.Path && firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}
