package runtimefile

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/internal/conflict"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/kit/datafile"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/schema"
)

// removeOrphans removes what an installed generator has made, in any clone, and makes no more.
func (g *generation) removeOrphans(ctx context.Context, sets []*schema.Set) error {
	listed := maps.Clone(g.owned.entries)
	maps.Copy(listed, g.written.entries)
	names := slices.Sorted(maps.Keys(listed))
	spelling := apply.NewSpelling(g.w.FS, slices.Collect(maps.Keys(g.generators)))
	for _, set := range sets {
		for _, generator := range set.Generators {
			match := generator.Path.Matcher()
			for _, name := range names {
				if _, own := match(name); !own || g.generators[name] != "" {
					continue
				}
				// On a disk that ignores case, this may be the very file that is generated under another spelling.
				if now, err := spelling.Of(name); err != nil || g.generators[now] != "" {
					continue
				}
				if err := g.removeOrphan(ctx, name, set, generator); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// removeOrphan takes a file off both lists. One that was edited stays, and is then the user's in every clone.
func (g *generation) removeOrphan(
	ctx context.Context, name string, set *schema.Set, generator manifest.Generator,
) error {
	_, writtenHere := g.written.entries[name]
	if !writtenHere && !g.made(set.ID+"."+generator.Name, name) {
		return nil
	}
	// Anyone may have written the committed list, so it removes nothing where a generator could not write.
	place, refusal := target(g.folder, name)
	if refusal == nil && place.Path == name && place.Info != nil {
		old, err := datafile.Bytes(g.folder, name)
		if err != nil {
			return nil //nolint:nilerr // A file that cannot be read stays as it is.
		}
		sum := digest.Of(old)
		known := sum == g.written.entries[name].Hash
		edited := false
		if !known {
			edited, err = g.looksEdited(ctx, name, old, set, generator)
			if err != nil {
				return err
			}
		}
		if !edited {
			g.Removed = append(g.Removed, name)
			g.transaction.Changes = append(g.transaction.Changes, apply.Change{Path: name, Old: sum, Backup: !known})
		}
	}
	delete(g.written.entries, name)
	delete(g.owned.entries, name)
	return nil
}

// looksEdited judges a text that this clone did not generate. Another clone may have, so the answer
// rests on what git has, which is the same for all of them.
func (g *generation) looksEdited(
	ctx context.Context, name string, text []byte, set *schema.Set, generator manifest.Generator,
) (bool, error) {
	if _, shared := g.owned.entries[name]; !shared {
		return true, nil
	}
	if file := set.Files.File(generator.Template.Path); file != nil {
		template, err := file.Read()
		if err != nil {
			return false, err
		}
		if bytes.Contains(template, []byte(notice)) && !bytes.Contains(text, []byte(notice)) {
			return true, nil
		}
	}
	if g.w.Repository() == nil {
		_, writtenHere := g.written.entries[name]
		return writtenHere, nil
	}
	staged, err := git.Staged(ctx, g.w.Top, name)
	isText := func(version []byte) bool { return digest.Of(version) == digest.Of(text) }
	isConflict := len(staged) == 2 && conflict.Marked(text) && conflict.LinesOf(staged...).Covers(text)
	return !isConflict && !slices.ContainsFunc(staged, isText), err
}
