package packaging

import (
	"path"
	"slices"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
)

// PackRecordFile marks a folder that `kit pack` has written.
const PackRecordFile = ".kit-pack.json"

// PackRecord is the content of [PackRecordFile].
type PackRecord struct {
	// Kit is the folder that holds the kit's own files.
	Kit string `json:"kit"`
	// Rendered lists the files in that folder which templates have yielded.
	Rendered []string `json:"rendered,omitempty"`
	// Files holds the digest of each file that was written.
	Files map[string]string `json:"files"`
}

// IsPacked reports whether `kit pack` has written a folder.
func IsPacked(files *tree.Tree) bool { return files.File(PackRecordFile) != nil }

// Unpack returns the kit that a packed folder was made of, since the rest holds the same items for each client.
// It returns any other folder as it is.
func Unpack(files *tree.Tree) (*tree.Tree, error) {
	if !IsPacked(files) {
		return files, nil
	}
	var record PackRecord
	if err := readJSON(files, PackRecordFile, &record); err != nil {
		return nil, err
	}
	if record.Kit == "." || len(files.Under(record.Kit)) == 0 {
		return nil, diag.Errorf("the packed folder has no kit in %q", record.Kit).In(files.Show(PackRecordFile)).
			WithFix("Pack the kit again, and publish all of the folder.")
	}
	isRendered := func(f *tree.File) bool { return slices.Contains(record.Rendered, f.Path) }
	return files.Sub(record.Kit).Without(isRendered), nil
}

// WithoutPacked returns a kit's files less the packed folders among them, which are output.
func WithoutPacked(files *tree.Tree) *tree.Tree {
	for _, record := range files.Files {
		if folder := path.Dir(record.Path); folder != "." && path.Base(record.Path) == PackRecordFile {
			leftOut := files.LeftOut
			files = files.Without(func(f *tree.File) bool { return paths.Within(f.Path, folder) })
			files.LeftOut = leftOut
		}
	}
	return files
}
