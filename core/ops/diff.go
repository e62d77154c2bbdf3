package ops

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/workspace"
)

// diff shows the changes to everything but kit's records, and then the edits that were made by hand.
func diff(current *plan.Snapshot, made *plan.Plan) (string, error) {
	records := []string{current.Path(workspace.RecordFile), current.Path(workspace.LocalDir, workspace.RecordFile)}
	byPath := func(a, b apply.Change) int { return strings.Compare(a.Path, b.Path) }
	var text strings.Builder
	for _, change := range slices.SortedFunc(slices.Values(made.Changes), byPath) {
		if slices.Contains(records, change.Path) {
			continue
		}
		one, err := diffFile(current, change)
		if err != nil {
			return "", err
		}
		text.WriteString(one)
	}
	for _, edit := range made.HandEdits {
		one, err := diffHandEdit(current, edit)
		if err != nil {
			return "", err
		}
		text.WriteString(one)
	}
	return text.String(), nil
}

func diffHandEdit(current *plan.Snapshot, edit plan.HandEdit) (string, error) {
	name := current.Show(edit.Path)
	if edit.Part != nil {
		name += ", " + edit.Name()
	}
	found, foundErr := edit.Found.Read()
	wanted, wantedErr := cmp.Or(edit.Wanted, tree.NewFile(name, nil, false)).Read()
	if !edit.Format.HasBlocks() && edit.Part != nil {
		found, wanted = append(slices.Clip(found), '\n'), append(slices.Clip(wanted), '\n')
	}
	return unified(name+" (as kit writes it)", name+" (edited by hand)", wanted, found), cmp.Or(foundErr, wantedErr)
}

func diffFile(current *plan.Snapshot, change apply.Change) (string, error) {
	const nothing = "/dev/null"
	name := strings.TrimPrefix(current.Show(change.Path), "/")
	from, to := "a/"+name, nothing
	if change.Old == "" {
		from = nothing
	}
	old, _, err := current.Read(change.Path)
	var now []byte
	if err == nil && change.New != nil {
		to = "b/" + name
		now, err = change.New.Read()
	}
	return unified(from, to, old, now), err
}

func unified(from, to string, old, now []byte) string {
	if bytes.IndexByte(old, 0) >= 0 || bytes.IndexByte(now, 0) >= 0 {
		return "Binary files " + from + " and " + to + " differ\n"
	}
	return udiff.Unified(from, to, string(old), string(now))
}
