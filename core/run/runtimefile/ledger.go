package runtimefile

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/linejson"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/workspace"
)

const (
	// writtenFile stays in one clone, and has the digest of each file as it was generated there.
	writtenFile = workspace.LocalDir + "/generated.json"
	// ownedFile is committed. It has no digests, so that two branches that regenerate one file do not conflict in it.
	ownedFile    = "generated.json"
	ledgerFormat = 1
)

// ledger lists generated files.
type ledger struct {
	path string
	// stored is the file's text, or nil if there is none.
	stored  []byte
	entries map[string]ledgerEntry
	// conflicted means that the text is as a merge left it, and that entries has those of both sides.
	conflicted bool
}

type ledgerEntry struct {
	Path      string `json:"path"`
	Hash      string `json:"hash,omitempty"`
	Generator string `json:"generator,omitempty"`
}

func readLedger(w *workspace.Workspace, name string) (*ledger, error) {
	data, err := w.ReadState(name)
	l := &ledger{path: w.Path(name), stored: data, entries: map[string]ledgerEntry{}}
	if err != nil || data == nil {
		return l, err
	}
	var stored struct {
		Format int           `json:"format"`
		Files  []ledgerEntry `json:"files"`
	}
	// A damaged ledger lists nothing, so that no file is taken for a generator's by mistake.
	l.conflicted, err = linejson.Decode(l.path, data, &stored, &stored.Format, ledgerFormat)
	if stored.Format > ledgerFormat {
		return nil, err
	}
	for _, entry := range stored.Files {
		l.entries[entry.Path] = entry
	}
	return l, nil
}

// save adds to a transaction the change that brings the ledger's file up to date, if it needs one.
func (l *ledger) save(t *apply.Transaction) error {
	change := apply.Change{Path: l.path}
	if l.stored != nil {
		change.Old = digest.Of(l.stored)
	}
	wanted := ""
	if len(l.entries) > 0 {
		out := linejson.NewWriter(ledgerFormat)
		linejson.List(out, "files", slices.SortedFunc(maps.Values(l.entries), func(a, b ledgerEntry) int {
			return cmp.Compare(a.Path, b.Path)
		}))
		data, err := out.Bytes()
		if err != nil {
			return err
		}
		change.New = tree.NewFile(l.path, data, false)
		wanted = digest.Of(data)
	}
	if wanted != change.Old {
		t.Changes = append(t.Changes, change)
	}
	return nil
}
