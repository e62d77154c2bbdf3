package kit

import (
	"bytes"
	"path"
	"slices"

	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// NodeSettings is the nearest file of this name that tells Node whether a .js file is a module. A client keeps a
// plugin away from any project. Under kit, the project's own would count, and a script of the other kind would fail.
const NodeSettings = "package.json"

// NeedsNodeBoundary reports whether the project's package.json would decide how a plugin's scripts are run.
func (k *Kit) NeedsNodeBoundary() bool {
	isScript := func(f *tree.File) bool { return path.Ext(f.Path) == ".js" }
	return k.IsPlugin && k.Source.File(NodeSettings) == nil && slices.ContainsFunc(k.Source.Files, isScript)
}

// keepNodeSettings gives the copies of a plugin's skill a package.json, if their scripts depend on one.
func (c *Content) keepNodeSettings(skill *Item) {
	own := path.Join(skill.Path, NodeSettings)
	if !c.IsPlugin || c.Files.File(own) != nil {
		return
	}
	kind := c.nodeKindAbove(skill.Path)
	depends := func(f *tree.File) bool {
		if path.Ext(f.Path) != ".js" {
			return false
		}
		data, _ := f.Read() // The plan reports a file that cannot be read.
		return kind == "module" || bytes.Contains(data, []byte("require("))
	}
	if !slices.ContainsFunc(skill.Files, depends) {
		return
	}
	text := "{}\n"
	if kind == "module" {
		text = `{"type": "module"}` + "\n"
	}
	skill.Files = append(skill.Files, tree.NewFile(own, []byte(text), false))
}

// nodeKindAbove returns the type in the kit's nearest package.json above a folder, or "".
func (c *Content) nodeKindAbove(folder string) string {
	for folder != "." {
		folder = path.Dir(folder)
		if f := c.Files.File(path.Join(folder, NodeSettings)); f != nil {
			data, _ := f.Read() // Node would fail on it too.
			settings, _ := textcodec.As[struct{ Type string }](textcodec.Decode(data))
			return settings.Type
		}
	}
	return ""
}
