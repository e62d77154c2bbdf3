package manifest

import (
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/hcldoc"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/plugins/sdk"
)

// Item is a declared file or folder.
type Item struct {
	Kind sdk.Kind
	Name string
	// Path is clean and inside the kit. A skill's is its folder, which may be ".".
	Path        string
	Description string
	At          diag.Position
}

// item decodes the block of any kind that has files.
func (d *decoder) item(kind Kind, block *hcl.Block) {
	item := Item{Kind: kind.Name}
	item.Name, item.At = d.name(block)
	body := d.Body(block.Body, []string{"path", "description"})
	body.Get("description", &item.Description)
	item.Path = kind.defaultPath(item.Name)
	if body.Expr("path") != nil {
		item.Path, item.At = d.path(body, "path"), body.At("path")
		if item.Path == "" {
			return
		}
	}
	if kind.Form == SkillFolder && strings.HasPrefix(path.Base(item.Path), SkillFile) {
		item.Path = path.Dir(item.Path)
	}
	d.m.Items = append(d.m.Items, item)
}

// name returns a block's label, which must be fit to name an item.
func (d *decoder) name(block *hcl.Block) (string, diag.Position) {
	name, at := hcldoc.Label(block)
	d.Diags.Add(CheckName(block.Type, name, at)...)
	return name, at
}

// path returns an attribute that is a path inside the kit, or "".
func (d *decoder) path(body hcldoc.Body, attribute string) string {
	var written string
	if !body.Get(attribute, &written) {
		return ""
	}
	clean := path.Clean(written)
	if err := paths.Check(clean); written == "" || err != nil && clean != "." {
		d.Diags.Add(diag.Errorf("the path %q is not allowed: %v", written, paths.Check(written)).At(body.At(attribute)).
			WithFix("Put the file inside the kit, and give its path from the folder of %s.", FileName))
		return ""
	}
	return clean
}
