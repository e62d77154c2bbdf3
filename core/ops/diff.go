package ops

import (
	"bytes"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/workspace"
)

// diff shows the changes to everything but kit's records.
func diff(current *plan.Snapshot, changes []apply.Change) (string, error) {
	records := []string{current.Path(workspace.RecordFile), current.Path(workspace.LocalDir, workspace.RecordFile)}
	byPath := func(a, b apply.Change) int { return strings.Compare(a.Path, b.Path) }
	var text strings.Builder
	for _, change := range slices.SortedFunc(slices.Values(changes), byPath) {
		if slices.Contains(records, change.Path) {
			continue
		}
		one, err := diffFile(current, change)
		if err != nil {
			return "", err
		}
		text.WriteString(one)
	}
	return text.String(), nil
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
	if bytes.IndexByte(old, 0) >= 0 || bytes.IndexByte(now, 0) >= 0 {
		return "Binary files " + from + " and " + to + " differ\n", err
	}
	return udiff.Unified(from, to, string(old), string(now)), err
}
