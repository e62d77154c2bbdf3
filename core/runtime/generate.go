package runtime

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/apply"
	"github.com/kit/kit/core/datafile"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/digest"
	"github.com/kit/kit/core/linejson"
	"github.com/kit/kit/core/manifest"
	"github.com/kit/kit/core/paths"
	"github.com/kit/kit/core/schema"
	"github.com/kit/kit/core/tree"
	"github.com/kit/kit/core/workspace"
)

// Generated is the result of [Generate].
type Generated struct {
	// Written lists the files that were rebuilt, and Stale those that a check found out of date.
	Written   []string `json:"written"`
	Stale     []string `json:"stale"`
	Unchanged []string `json:"unchanged"`
	// Removed lists kit's own earlier output that no document gives any more.
	Removed []string `json:"removed"`
	// Backup is the folder with copies of replaced text that kit had not written.
	Backup string `json:"backup,omitempty"`
	// Diagnostics has warnings, and the faults of malformed files, which hold back their kit's output.
	Diagnostics diag.List `json:"-"`
}

// Refused reports whether a file is out of date, or could not be generated.
func (g *Generated) Refused() bool { return len(g.Stale) > 0 || g.Diagnostics.HasErrors() }

// Generate rebuilds the derived files in one transaction, or with checkOnly compares them. A run narrows {run}.
func Generate(ctx context.Context, w *workspace.Workspace, notify func(string), run string, checkOnly bool) (*Generated, error) {
	var g *generation
	plan := func() (*apply.Transaction, error) {
		g = &generation{w: w, folder: folderOf(w), Generated: Generated{Written: []string{}, Stale: []string{}, Unchanged: []string{}, Removed: []string{}}}
		err := g.plan(run)
		return &g.transaction, err
	}
	if checkOnly {
		if _, err := plan(); err != nil {
			return nil, err
		}
		g.Stale, g.Written, g.Removed = slices.Concat(g.Written, g.Removed), []string{}, []string{}
		return &g.Generated, nil
	}
	outcome, err := apply.Run(ctx, w, notify, plan)
	if err != nil {
		return nil, err
	}
	g.Backup = outcome.Backup
	g.Diagnostics.Add(outcome.Warnings...)
	for _, change := range g.transaction.Changes {
		if change.Backup {
			g.Diagnostics.Add(diag.Warnf("replaced text that kit did not write in this clone").In(change.Path).
				WithDetail("The old text is in %s.", path.Join(g.Backup, change.Path)).WithFix("If it was written by hand, move it to a file of its own."))
		}
	}
	return &g.Generated, nil
}

type generation struct {
	Generated
	w           *workspace.Workspace
	folder      *paths.Resolver
	transaction apply.Transaction
	ledger      *ledger
}

func (g *generation) plan(run string) error {
	sets, err := openAll(g.w)
	if err == nil {
		g.ledger, err = readLedger(g.w)
	}
	if err != nil {
		return err
	}
	makers := map[string]string{}
	for _, set := range sets {
		for _, generator := range set.Generators {
			outputs, malformed, err := set.Generate(generator, ofRun(run))
			if err != nil {
				return err
			}
			g.Diagnostics.Add(malformed...)
			for _, output := range outputs {
				place, err := target(g.folder, output.Path)
				if err != nil {
					return err
				}
				maker := set.ID + "." + generator.Name
				if other, taken := makers[place.Path]; taken {
					return diag.Errorf("both %s and %s generate this file", other, maker).In(output.Path).WithFix("Give one of them another path, or uninstall one kit.")
				}
				makers[place.Path] = maker
				if err := g.add(output, place); err != nil {
					return err
				}
			}
		}
	}
	if g.Diagnostics = schema.Unique(g.Diagnostics); run == "" && g.Diagnostics == nil {
		g.removeOrphans(sets, makers)
	}
	if len(g.transaction.Changes) == 0 {
		return nil
	}
	change, err := g.ledger.change()
	g.transaction.Changes = append(g.transaction.Changes, change)
	return err
}

// removeOrphans removes what an installed generator made in this clone and makes no more, unless it was edited.
func (g *generation) removeOrphans(sets []*schema.Set, makers map[string]string) {
	made := slices.Sorted(maps.Keys(g.ledger.sums))
	for _, set := range sets {
		for _, generator := range set.Generators {
			match := generator.Path.Matcher()
			for _, name := range made {
				if _, own := match(name); !own || makers[name] != "" {
					continue
				}
				if old, err := datafile.Bytes(g.folder, name); err == nil && digest.Of(old) == g.ledger.sums[name] {
					g.Removed = append(g.Removed, name)
					g.transaction.Changes = append(g.transaction.Changes, apply.Change{Path: name, Old: g.ledger.sums[name]})
					delete(g.ledger.sums, name)
				}
			}
		}
	}
}

func (g *generation) add(output schema.Output, place paths.Place) error {
	change := apply.Change{Path: place.Path, New: tree.NewFile(place.Path, output.Data, false), Users: true}
	if place.Info != nil {
		old, err := datafile.Bytes(g.folder, place.Path)
		if err != nil {
			return err
		}
		change.Old = digest.Of(old)
		change.Backup = change.Old != g.ledger.sums[place.Path]
	}
	sum := digest.Of(output.Data)
	if g.ledger.sums[place.Path] = sum; sum == change.Old {
		g.Unchanged = append(g.Unchanged, output.Path)
		return nil
	}
	g.Written, g.transaction.Changes = append(g.Written, output.Path), append(g.transaction.Changes, change)
	return nil
}

// target returns where a runtime file is written. Neither a capture nor a link may lead it into kit's own files.
func target(folder *paths.Resolver, name string) (paths.Place, error) {
	place, err := folder.Resolve(name)
	if folded := strings.ToLower(place.Path); err == nil && paths.Within(folded, workspace.StateDir) && !strings.HasPrefix(folded, manifest.WorkDir) {
		err = fmt.Errorf("it leads to %s, which is kit's own", place.Path)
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
		return place, diag.Errorf("cannot write this file: %v", err).In(name).WithFix("Move what is in the way, or choose another name.")
	}
	return place, nil
}

const (
	ledgerFile   = "generated.json"
	ledgerFormat = 1
)

// ledger knows what was last generated in this clone, which needs no backup.
type ledger struct {
	path, old string
	sums      map[string]string
}

type ledgerEntry struct {
	Path string `json:"path"`
	Hash string `json:"hash"`
}

func readLedger(w *workspace.Workspace) (*ledger, error) {
	l := &ledger{path: w.Path(workspace.LocalDir, ledgerFile), sums: map[string]string{}}
	data, err := w.ReadState(path.Join(workspace.LocalDir, ledgerFile))
	if err != nil || data == nil {
		return l, err
	}
	var stored struct {
		Format int           `json:"format"`
		Files  []ledgerEntry `json:"files"`
	}
	// A damaged ledger only costs a backup too many.
	if _, err := linejson.Decode(l.path, data, &stored, &stored.Format, ledgerFormat); stored.Format > ledgerFormat {
		return nil, err
	}
	l.old = digest.Of(data)
	for _, entry := range stored.Files {
		l.sums[entry.Path] = entry.Hash
	}
	return l, nil
}

func (l *ledger) change() (apply.Change, error) {
	var entries []ledgerEntry
	for _, name := range slices.Sorted(maps.Keys(l.sums)) {
		entries = append(entries, ledgerEntry{name, l.sums[name]})
	}
	out := linejson.NewWriter(ledgerFormat)
	linejson.List(out, "files", entries)
	data, err := out.Bytes()
	return apply.Change{Path: l.path, Old: l.old, New: tree.NewFile(l.path, data, false)}, err
}
