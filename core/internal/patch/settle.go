package patch

import (
	"errors"
	"maps"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/conflict"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/tree"
)

// ReadSettling is [Read] for patches that a merge may have left in conflict. It joins the two sides of each such
// file, given the files that they change. stored lacks those patches, since their files must be written anew.
func ReadSettling(files, changed *tree.Tree) (all, stored Set, err error) {
	joined := Set{}
	var faults diag.List
	others := files.Without(func(f *tree.File) bool {
		data, _ := files.Read(f.Path, limit.File) // Read reports a file that cannot be read.
		sides := conflict.Split(data)
		if sides != nil {
			faults.Add(diag.From(joined.addBoth(files.Show(f.Path), sides.Ours, sides.Theirs, changed))...)
		}
		return sides != nil
	})
	stored, err = Read(others)
	maps.Copy(joined, stored)
	return joined, stored, append(faults, diag.From(err)...).Err()
}

// addBoth adds one patch for each file that makes the changes of two.
func (s Set) addBoth(file string, ourText, theirText []byte, changed *tree.Tree) error {
	const fix = "Take one side, as with `git checkout --ours`, and run `kit install`. " +
		"Then make the other side's edit again, and run `kit adopt`."
	unsettled := diag.Errorf("this patch has a merge conflict, and its two sides cannot be joined").In(file).
		WithFix(fix)
	ours, theirs := Set{}, Set{}
	if ours.add(file, ourText) != nil || theirs.add(file, theirText) != nil {
		return unsettled
	}
	for _, name := range slices.Concat(ours.Paths(), theirs.Paths()) {
		base := changed.File(name)
		our, ourErr := ours[name].Apply(base)
		their, theirErr := theirs[name].Apply(base)
		if ourErr != nil || theirErr != nil {
			return unsettled
		}
		both, err := Merge(base, our, their)
		if misfit, isMisfit := errors.AsType[*Misfit](err); isMisfit {
			return unsettled.WithDetail("%s", misfit.Sides("Your branch has", "The other has"))
		} else if err != nil {
			return err
		}
		p, err := Make(name, base, both)
		if err != nil {
			return err
		}
		if p != nil {
			p.File, s[name] = file, p
		}
	}
	return nil
}
