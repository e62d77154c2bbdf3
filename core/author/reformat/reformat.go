// Package reformat lays out a kit's manifest files in HCL's one style.
package reformat

import (
	"bytes"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/spf13/afero"

	"github.com/kit/kit/core/activate/apply"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/hcldoc"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/textfile"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
)

// Result lists the files that were not in that style.
type Result struct {
	Files []string `json:"files"`
	// Checked means that they were left as they are.
	Checked bool `json:"checked"`
}

// Refused reports whether a check found files to format.
func (r *Result) Refused() bool { return r.Checked && len(r.Files) > 0 }

// Kit formats the manifest in fsys, which the user knows as label. If a file does not parse, none is changed.
func Kit(fsys afero.Fs, label string, check bool) (*Result, error) {
	files, diags := tree.Scan(fsys, ".", label)
	if files == nil {
		return nil, diags
	}
	if files.File(manifest.FileName) == nil {
		return nil, diag.Errorf("this folder has no %s", manifest.FileName).In(label).
			WithFix("Name the folder that holds the kit.")
	}
	var d hcldoc.Decoder
	var changed []string
	result := &Result{Files: []string{}, Checked: check}
	for _, f := range files.Without(func(f *tree.File) bool { return !manifest.IsFile(f.Path) }).Files {
		data, err := files.Read(f.Path, limit.Manifest)
		if err != nil {
			return nil, err
		}
		body := d.Parse(files.Show(f.Path), data)
		if body == nil {
			continue
		}
		if format(data) != nil {
			changed = append(changed, f.Path)
			result.Files = append(result.Files, files.Show(f.Path))
		}
	}
	if d.Diags.HasErrors() {
		return nil, files.Quote(d.Diags)
	}
	if check {
		return result, nil
	}
	for _, name := range changed {
		if err := replace(fsys, name); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// format returns nil for a file that is in style. Otherwise the file keeps its line ends.
func format(data []byte) []byte {
	text, _ := textfile.Decode("", data) // the file has parsed, so it is text
	formatted := hclwrite.Format(text)
	if bytes.Equal(formatted, text) {
		return nil
	}
	if bytes.Contains(data, []byte("\r\n")) {
		return bytes.ReplaceAll(formatted, []byte("\n"), []byte("\r\n"))
	}
	return formatted
}

// replace formats the file as it is now, which may be later than when it was checked.
func replace(fsys afero.Fs, name string) error {
	place, err := (&paths.Resolver{FS: fsys, Top: fsys.Name()}).Resolve(name)
	if err != nil {
		return err
	}
	return apply.Rewrite(fsys, place.Path, func(data []byte) ([]byte, error) {
		var d hcldoc.Decoder
		body := d.Parse(name, data)
		if body == nil {
			return nil, d.Diags
		}
		return format(data), nil
	})
}
