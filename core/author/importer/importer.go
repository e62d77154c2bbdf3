// Package importer writes a new kit from content that has no manifest. It changes no file that exists.
package importer

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/shell"
)

// Request names folders as the user typed them.
type Request struct {
	Dir string
	// Out is the new kit's folder, kits/ID if empty. ID replaces the id that the content gives.
	Out, ID string
	DryRun  bool
}

// Result is the kit that was made.
type Result struct {
	*kit.Summary
	Folder string `json:"folder"`
	DryRun bool   `json:"dry_run"`
	// Adapters names the clients whose folders the content came from.
	Adapters []string `json:"adapters"`
	// Notes names what was skipped or changed.
	Notes diag.List `json:"-"`
}

// Import reads a folder, checks the kit that it yields, and writes that whole or not at all.
func Import(m workspace.Machine, request Request) (*Result, error) {
	if faults := manifest.CheckID(request.ID, diag.Position{}); request.ID != "" && faults != nil {
		return nil, faults
	}
	imported, err := read(m, request)
	if err != nil {
		return nil, err
	}
	kit.SkipFaultyFlows(&imported.Overlay)
	content, diags := kit.Validate(imported.Files)
	if diags.HasErrors() {
		return nil, diags
	}
	result := &Result{
		Summary: content.Summary(), Folder: cmp.Or(request.Out, filepath.Join("kits", content.ID)),
		DryRun: request.DryRun, Adapters: append([]string{}, imported.Adapters...), Notes: imported.Notes,
	}
	out := m.Abs(result.Folder)
	if entries, err := os.ReadDir(out); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, diag.Errorf("this exists already").In(result.Folder).WithFix("Name a new folder with --out.")
	}
	if !request.DryRun {
		if err := write(out, imported.Files); err != nil {
			return nil, diag.Errorf("cannot write the kit: %v", err).In(result.Folder).
				WithFix("Name another folder with --out.")
		}
	}
	return result, nil
}

func read(m workspace.Machine, request Request) (*packaging.Imported, error) {
	label := filepath.ToSlash(filepath.Clean(request.Dir))
	w, err := workspace.Find(m, request.Dir)
	if err != nil {
		return nil, diag.Errorf("there is no folder %s", label).
			WithFix("Name the project, or the folder that holds the content.")
	}
	// A project can be of any size, so the first look is only at the places that tell what it is.
	places := packaging.PlacesOf(state.Profiles(w))
	files, unread, diags := scanProject(w, places, label)
	if files == nil {
		return nil, diags
	}
	destination := existingFolder(m.Abs(cmp.Or(request.Out, "kits")))
	expose := installed.Exposure(m, w.Top, destination)
	if files.File(manifest.FileName) != nil {
		return nil, diag.Errorf("this is a kit already").In(files.Show(manifest.FileName)).
			WithFix("Install it with `kit install %s`.", shell.Quote(request.Dir))
	}
	if !packaging.IsPublished(files) {
		imported, err := readProject(w, places, files, expose, request.ID)
		if err == nil && imported.OnlyPermissions && !isWorkspace(w) {
			// A collection of items may have rules for those who work on it, which are not what it offers.
			published, err := readPublished(w, label, destination, request.ID, nil)
			if err == nil && !published.OnlyPermissions {
				published.Notes.Add(diag.Warnf(rulesPassedOver).In(label))
				return published, nil
			}
		}
		if err == nil {
			// The project that the user has named may itself be one that git ignores.
			if _, err := installed.Shareable(m, files, w.Top, destination); err != nil {
				return nil, err
			}
			for _, d := range diags {
				d.Severity = diag.Warning // A link to the user's other folders stays, and goes on working.
				imported.Notes.Add(d)
			}
			imported.Notes.Add(unread...)
			return imported, nil
		} else if !slices.ContainsFunc(diag.From(err), packaging.IsNothing) || isWorkspace(w) || hasSkipped(err) {
			return nil, slices.Concat(unread, diag.From(err))
		}
	}
	own := slices.IndexFunc(files.Files, func(f *tree.File) bool { _, ok := places.ReaderOf(f.Path); return ok })
	var passedOver diag.List
	if own >= 0 {
		const summary = "the items in the clients' folders are not imported, since this folder publishes others"
		passedOver.Add(diag.Warnf(summary).In(files.Show(files.Files[own].Path)).
			WithFix("If the kit is to have them, copy them into it."))
	}
	imported, err := readPublished(w, label, destination, request.ID, unread)
	if err == nil {
		imported.Notes.Add(passedOver...)
	}
	return imported, err
}

const rulesPassedOver = "the permission rules of this project are not imported, since it publishes items"

// readPublished looks at all of a folder. The notes in unread explain a failure.
func readPublished(
	w *workspace.Workspace, label, destination, id string, unread diag.List,
) (*packaging.Imported, error) {
	files, diags := installed.Scan(w.Machine, w.Top, label)
	if diags.HasErrors() {
		return nil, diags
	}
	files, err := installed.Shareable(w.Machine, files, w.Top, destination)
	if err != nil {
		return nil, err
	}
	imported, err := packaging.Import(files, id)
	if err != nil {
		return nil, slices.Concat(files.LeftOut, unread, diag.From(err))
	}
	imported.Notes.Add(slices.Concat(diags, files.LeftOut)...)
	return imported, nil
}

// existingFolder returns the nearest folder that exists at or above an absolute path, since git is run in it.
func existingFolder(dir string) string {
	for dir != filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// hasSkipped reports whether a project has content that could not be read, which is then the cause to name.
func hasSkipped(err error) bool {
	return slices.ContainsFunc(diag.From(err), func(d diag.Diagnostic) bool {
		return strings.HasPrefix(d.Summary, "skipped the MCP servers")
	})
}

func isWorkspace(w *workspace.Workspace) bool {
	text, _ := w.ReadState(workspace.RecordFile)
	return text != nil
}

func write(out string, files *tree.Tree) error {
	if err := os.MkdirAll(filepath.Dir(out), 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(out), ".import")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	dir := filepath.Join(staging, "kit")
	err = parallel.Each(files.Files, func(f *tree.File) error {
		name, mode := filepath.Join(dir, filepath.FromSlash(f.Path)), fs.FileMode(0o644)
		if f.Executable {
			mode = 0o755
		}
		data, err := f.Read()
		if err := cmp.Or(err, os.MkdirAll(filepath.Dir(name), 0o755)); err != nil {
			return err
		}
		return os.WriteFile(name, data, mode)
	})
	if err != nil {
		return err
	}
	_ = os.Remove(out) // It is empty or absent. If it stays, the rename fails and says so.
	return os.Rename(dir, out)
}
