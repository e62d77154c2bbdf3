// Package importer writes a new kit from content that has no manifest. It changes no file that exists.
package importer

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/diskfs"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/kit/trim"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/shell"
	"github.com/kit/kit/plugins/sdk/wording"
)

// Request names folders as the user typed them.
type Request struct {
	Dir string
	// Out is the new kit's folder, kits/ID if empty. ID replaces the id that the content gives.
	Out, ID string
	DryRun  bool
	// Published takes what the folder offers to others, even if it is a project with items of its own.
	Published bool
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
	discover(imported, content)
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

// discover gives the kit the manifest that finds items in their folders, so that one which is added there counts.
// That is, unless the folders hold a file which the source does not offer as an item, and which would become one.
func discover(imported *packaging.Imported, listed *kit.Content) {
	files := imported.Files.With(imported.Discovering)
	found, faults := kit.Validate(files)
	if !faults.HasErrors() && len(found.Items) == len(listed.Items) {
		imported.Files = files
		return
	}
	const summary = "the manifest lists each item, since the kit's folders also hold files that are to be none"
	imported.Notes.Add(diag.Warnf(summary).
		WithFix("Give each item that you add a block in %s. Or move those files, and set discover = true.",
			manifest.FileName))
}

func read(m workspace.Machine, request Request) (*packaging.Imported, error) {
	label := filepath.ToSlash(filepath.Clean(request.Dir))
	w, err := workspace.Find(m, request.Dir)
	if err != nil {
		return nil, diag.Errorf("there is no folder %s", label).
			WithFix("Name the project, or the folder that holds the content.")
	}
	s := &survey{w: w, label: label, part: ".", destination: existingFolder(m.Abs(cmp.Or(request.Out, "kits")))}
	if err := s.look(); err != nil {
		return nil, err
	}
	if s.files.File(manifest.FileName) != nil {
		return nil, diag.Errorf("this is a kit already").In(s.files.Show(manifest.FileName)).
			WithFix("Install it with `kit install %s`.", shell.Quote(request.Dir))
	}
	if request.Published {
		return readPublished(w, label, s.destination, request.ID, s.unread)
	}
	if imported, isPart, err := s.readAsPartOfProject(request.ID); isPart {
		return imported, err
	}
	if packaging.IsPublished(s.files) {
		return s.readPublishing(request.ID)
	}
	imported, err := s.readProject(request.ID)
	if err == nil && imported.OnlyPermissions && !isWorkspace(w) {
		// A collection of items may have rules for those who work on it, which are not what it offers.
		published, err := readPublished(w, label, s.destination, request.ID, nil)
		if err == nil && !published.OnlyPermissions {
			published.Notes.Add(diag.Warnf(rulesPassedOver).In(label))
			return published, nil
		}
	}
	if !hasNothing(err) || isWorkspace(w) {
		return imported, err
	}
	return s.readPublishedAlone(request.ID)
}

// readAsPartOfProject reads a folder such as .claude as its project's own, so that the kit takes the originals' place.
func (s *survey) readAsPartOfProject(id string) (imported *packaging.Imported, isPart bool, err error) {
	w, part := projectAround(s.w)
	if w == nil {
		return nil, false, nil
	}
	label := path.Join(s.label, strings.Repeat("../", strings.Count(part, "/")+1))
	project := &survey{w: w, label: label, part: part, destination: s.destination}
	if err := project.look(); err != nil {
		return nil, true, err
	}
	imported, err = project.readProject(cmp.Or(id, packaging.ID(path.Base(part))))
	// In a workspace, nothing is left because a kit has it already. Elsewhere the folder may have a layout of its own.
	return imported, !hasNothing(err) || isWorkspace(w) && project.hasOwnItems(), err
}

// readPublishing reads a folder that offers content to others. An application's own items come before that.
func (s *survey) readPublishing(id string) (*packaging.Imported, error) {
	if !s.hasOwnItems() {
		return s.readPublishedAlone(id)
	}
	code := applicationFile(s.w)
	if code == "" {
		return s.readPublishedAlone(id)
	}
	imported, err := s.readProject(id)
	if hasNothing(err) || err == nil && imported.OnlyPermissions {
		return s.readPublishedAlone(id)
	}
	if err == nil {
		const summary = "what this folder publishes is not imported, since it is an application with items of its own"
		imported.Notes.Add(diag.Warnf(summary).In(s.files.Show(code)).
			WithFix("To make a kit of what it publishes, add --published."))
	}
	return imported, err
}

// readPublishedAlone is readPublished with a note on the items in the clients' folders.
func (s *survey) readPublishedAlone(id string) (*packaging.Imported, error) {
	imported, err := readPublished(s.w, s.label, s.destination, id, s.unread)
	if err == nil && s.hasOwnItems() {
		const summary = "the items in the clients' folders are not imported, since this folder publishes others"
		folder, _, _ := strings.Cut(s.firstOwnFile(), "/")
		imported.Notes.Add(diag.Warnf(summary).In(s.files.Show(s.firstOwnFile())).
			WithFix("To make a kit of them, name their folder: `kit import %s`.", shell.Quote(s.files.Show(folder))))
	}
	return imported, err
}

// hasNothing reports whether an error says only that there is no content.
func hasNothing(err error) bool {
	return slices.ContainsFunc(diag.From(err), packaging.IsNothing) && !hasSkipped(err)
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
	needed, trimmed := withoutUnneeded(files)
	imported, err := packaging.Import(needed, id)
	if err != nil {
		return nil, slices.Concat(files.LeftOut, unread, diag.From(err))
	}
	imported.Notes.Add(slices.Concat(diags, files.LeftOut, trimmed)...)
	return imported, nil
}

// withoutUnneeded leaves out what an installed copy would, such as the application that a plugin lies amid.
func withoutUnneeded(files *tree.Tree) (*tree.Tree, diag.List) {
	whole, faults := kit.Load(files)
	if faults.HasErrors() || packaging.IsPacked(files) {
		return files, nil
	}
	needed := trim.Kit(whole).Source
	if len(needed.Files) == len(files.Files) {
		return files, nil
	}
	const shown = 5
	count := wording.Count(len(files.Files)-len(needed.Files), "file")
	return needed, diag.List{diag.Warnf("left out: %s that no item needs", count).In(files.Label).
		WithDetail("They are in %s.", wording.Some(trim.Missing(files, needed), shown)).
		WithFix("If the kit needs any, copy them into it.")}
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
	return diskfs.Rename(dir, out)
}
