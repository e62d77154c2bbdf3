// Package trim cuts content that has no manifest down to what its items need, so that an installed
// copy does not hold the application that lies around a plugin. Where in doubt, it keeps a file.
//
// The hash in a lock covers the result. A change to what is kept therefore needs a new form of copy in package source.
package trim

import (
	"bytes"
	"path"
	"slices"

	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
)

// Kit returns the same kit as it reads from fewer files, or whole itself if there is little to leave out.
func Kit(whole *kit.Kit) *kit.Kit {
	source := whole.Source
	if source.File(manifest.FileName) != nil {
		return whole
	}
	n := newNeeds(whole)
	// To leave out under a tenth is not worth reading every file twice, unless each client would get those files.
	spare := len(source.Files) - len(n.kept)
	if spare == 0 || spare*10 < len(source.Files) && !n.isTopSkill {
		return whole
	}
	n.follow()
	isSpare := func(f *tree.File) bool { return !n.kept[f.Path] }
	// If the reader has looked at some file that nothing names, that is Markdown or data.
	isSpareForReader := func(f *tree.File) bool { return isSpare(f) && path.Ext(f.Path) != ".md" && !isData(f.Path) }
	for _, drop := range []func(*tree.File) bool{isSpare, isSpareForReader} {
		files := source.Without(drop)
		if n.needsAll || len(files.Files) == len(source.Files) {
			break
		}
		if trimmed, faults := kit.Load(files); !faults.HasErrors() && readsTheSame(whole, trimmed) {
			return trimmed
		}
	}
	return whole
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

func isData(name string) bool {
	return slices.Contains([]string{".json", ".jsonc", ".toml", ".yaml", ".yml"}, path.Ext(name))
}
