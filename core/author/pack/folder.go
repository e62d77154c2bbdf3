package pack

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kit/kit/core/activate/plan"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// File is one file of the output folder.
type File struct {
	Path   string      `json:"path"`
	Action plan.Action `json:"action"`

	content *tree.File
}

// folder is the output folder.
type folder struct {
	// dir is absolute and has no link in it. label is the folder as the user knows it.
	dir, label string
	// record is that of the last packing, or nil.
	record *packaging.PackRecord
	// kit is the path of the kit's own folder, if that lies inside this one.
	kit string
}

func openFolder(m workspace.Machine, typed string) (*folder, error) {
	f := &folder{dir: paths.Real(m.Abs(typed)), label: filepath.ToSlash(filepath.Clean(typed))}
	if info, err := os.Lstat(f.dir); err == nil && !info.IsDir() {
		return nil, diag.Errorf("this is not a folder").In(f.label).WithFix("Name a folder with --out.")
	}
	data, err := os.ReadFile(f.abs(packaging.PackRecordFile))
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	}
	if err == nil {
		f.record = &packaging.PackRecord{}
		err = json.Unmarshal(textcodec.Decode(data), f.record)
	}
	if err == nil {
		err = checkRecord(f.record)
	}
	if err != nil {
		return nil, diag.Errorf("cannot tell which files were packed here: %v", err).
			In(f.show(packaging.PackRecordFile)).WithFix("Restore this file, or pack into a new folder.")
	}
	return f, nil
}

func checkRecord(record *packaging.PackRecord) error {
	if record.Files == nil {
		return errors.New("it lists no files")
	}
	for _, name := range slices.Sorted(maps.Keys(record.Files)) {
		if paths.Confined(name) != nil || slices.ContainsFunc(strings.Split(name, "/"), tree.Excluded) {
			return errors.New("it lists " + name + ", which is no file of a plugin")
		}
	}
	return nil
}

func (f *folder) abs(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

func (f *folder) show(name string) string { return path.Join(f.label, name) }

// compare returns what becomes of each file, with the record last. It refuses whatever would lose someone's data.
func (f *folder) compare(files []*tree.File, record packaging.PackRecord) ([]File, error) {
	var written map[string]string
	if f.record != nil {
		written = f.record.Files
	}
	wanted := tree.New(f.label, files...)
	record.Files = map[string]string{}
	for _, file := range wanted.Files {
		record.Files[file.Path], _ = file.Sum() // It is in memory.
	}
	encoded, err := textcodec.IndentedJSON(record)
	if err != nil {
		return nil, err
	}
	names := slices.Concat(wanted.Paths(), slices.Collect(maps.Keys(written)))
	slices.Sort(names)
	names = append(slices.Compact(names), packaging.PackRecordFile)
	wanted = wanted.With(tree.NewFile(packaging.PackRecordFile, encoded, false))

	var compared []File
	var faults diag.List
	for _, name := range names {
		action, err := f.judge(name, wanted.File(name), written)
		faults.Add(diag.From(err)...)
		if action != "" {
			compared = append(compared, File{Path: name, Action: action, content: wanted.File(name)})
		}
	}
	// All files under one link have the same fault.
	isSame := func(a, b diag.Diagnostic) bool { return a.File == b.File && a.Summary == b.Summary }
	return compared, slices.CompactFunc(faults, isSame).Err()
}

// checkStrays refuses the files that a client would load as part of the plugin, and that are not of the kit.
func (f *folder) checkStrays(globs []string, packed []File) error {
	isPacked := map[string]bool{}
	for _, file := range packed {
		isPacked[file.Path] = true
	}
	var faults diag.List
	for _, glob := range globs {
		names, err := doublestar.Glob(os.DirFS(f.dir), glob, doublestar.WithFilesOnly())
		faults.Add(diag.From(err)...)
		for _, name := range names {
			if !isPacked[name] && (f.kit == "" || !paths.Within(name, f.kit)) {
				faults.Add(diag.Errorf("this file would be loaded with the plugin, and kit pack did not write it").
					In(f.show(name)).WithFix("Move it into the kit, or delete it."))
			}
		}
	}
	return faults.Err()
}

// judge returns "" for a file that is neither wanted nor there. written holds the digests of the last packing.
func (f *folder) judge(name string, wanted *tree.File, written map[string]string) (plan.Action, error) {
	const moveIt = "Move it away, or pack into another folder."
	if f.kit != "" && paths.Within(name, f.kit) {
		return "", diag.Errorf("the plugin would have files in the kit's own folder").In(f.show(f.kit)).WithFix(moveIt)
	}
	place, info, err := f.look(name)
	isPacked := info != nil && info.Mode().IsRegular() && written[place] != ""
	switch {
	case err != nil:
		return "", diag.Errorf("cannot look at the file: %v", err).In(f.show(name))
	case info == nil || place != name && isPacked || info.IsDir() && f.holdsOnly(name, written):
		// What was packed in its way is no longer wanted, and goes first.
		if wanted == nil {
			return "", nil
		}
		return plan.Create, nil
	case wanted == nil && (place != name || info.IsDir()):
		return "", nil
	case place != name || !info.Mode().IsRegular():
		return "", diag.Errorf("this is in the way of the plugin's files, and kit pack did not make it").
			In(f.show(place)).WithFix(moveIt)
	}
	data, err := os.ReadFile(f.abs(name))
	if err != nil {
		return "", diag.Errorf("cannot read the file: %v", err).In(f.show(name))
	}
	isSame := wanted != nil && hasContent(wanted, data)
	switch {
	case name == packaging.PackRecordFile || digest.Of(data) == written[name]:
	case isSame && f.record != nil:
		// An interrupted packing has written it.
	case written[name] == "":
		return "", diag.Errorf("the plugin needs a file here, and kit pack did not write this one").In(f.show(name)).
			WithFix(moveIt)
	default:
		return "", diag.Errorf("this file was changed since it was packed").In(f.show(name)).
			WithFix("Make the change in the kit, delete this file, and pack again.")
	}
	switch {
	case wanted == nil:
		return plan.Remove, nil
	case isSame && (runtime.GOOS == "windows" || wanted.Executable == (info.Mode()&0o100 != 0)):
		return plan.Unchanged, nil
	}
	return plan.Update, nil
}

// hasContent allows for the line ends that git gives a text on Windows.
func hasContent(wanted *tree.File, data []byte) bool {
	own, _ := wanted.Read() // It is in memory.
	return bytes.Equal(own, data) || runtime.GOOS == "windows" && digest.Of(own) == digest.Of(data)
}

// look returns what is at a path, or else the first thing on the way to it that is no folder. It follows no link.
func (f *folder) look(name string) (place string, info fs.FileInfo, err error) {
	for segment := range strings.SplitSeq(name, "/") {
		place = path.Join(place, segment)
		info, err = os.Lstat(f.abs(place))
		if errors.Is(err, fs.ErrNotExist) {
			return place, nil, nil
		}
		if err != nil || !info.IsDir() {
			break
		}
	}
	return place, info, err
}

// holdsOnly reports whether all files in a folder were packed.
func (f *folder) holdsOnly(name string, written map[string]string) bool {
	err := fs.WalkDir(os.DirFS(f.dir), name, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && written[file] == "" {
			return fs.ErrExist
		}
		return err
	})
	return err == nil
}
