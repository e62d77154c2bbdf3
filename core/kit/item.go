package kit

import (
	"path"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/textfile"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/content"
	"github.com/kit/kit/core/kit/internal/render"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/plugins/sdk"
)

// SkillFile is the file that makes a folder a skill.
const SkillFile = "SKILL.md"

// RootVariable stands for the installed kit's folder in an item's text.
const RootVariable = "${KIT_ROOT}"

// Item is a declared item, read and rendered.
type Item struct {
	manifest.Item
	// Doc is the Markdown of a skill, command, agent or rule.
	Doc *content.Document
	// Main is the file that Doc was read from.
	Main *tree.File
	// Files are a skill's other files, or all of a doc, an eval or an asset.
	// Templates are rendered, and paths are still relative to the kit.
	Files []*tree.File
}

// Address names the item within its kit: "skill.review-work".
func (i *Item) Address() string { return string(i.Kind) + "." + i.Name }

type itemReader struct {
	kit   *Content
	data  TemplateData
	item  *Item
	diags diag.List
}

func (r *itemReader) ok(err error) bool {
	r.diags.Add(diag.From(err)...)
	return err == nil
}

func (r *itemReader) read() {
	item := r.item
	switch item.Kind {
	case sdk.KindSkill:
		if r.readMarkdown(path.Join(item.Path, SkillFile)) {
			r.checkSkill()
		}
		r.readFiles(r.kit.Files.Under(item.Path))
	case sdk.KindCommand, sdk.KindAgent, sdk.KindRule:
		if r.readMarkdown(item.Path) {
			r.checkFields()
		}
	default:
		files := r.kit.Files.Under(item.Path)
		if f := r.kit.find(item.Path); f != nil {
			files = []*tree.File{f}
		}
		if len(files) == 0 {
			r.missing(item.Path)
		}
		r.readFiles(files)
	}
}

func (r *itemReader) missing(name string) {
	d := diag.Errorf("%s %q: %s does not exist", r.item.Kind, r.item.Name, name).At(r.item.At)
	if nearest := diag.Nearest(name, r.kit.Files.Paths()); nearest != "" {
		d = d.WithFix("Did you mean %s? Otherwise create the file, or set path.", nearest)
	} else if len(r.kit.Files.Under(name)) > 0 {
		d = d.WithFix("That is a folder: set path to a Markdown file in it.")
	} else {
		d = d.WithFix("Create the file, or set path to where it is.")
	}
	r.diags.Add(d)
}

// text returns a file's bytes, rendered if it is a template.
func (r *itemReader) text(f *tree.File) ([]byte, error) {
	data, err := r.kit.Files.Read(f.Path, limit.Item)
	if err != nil || !r.kit.IsTemplate(f.Path) {
		return data, err
	}
	name := r.kit.Files.Show(f.Path)
	if data, err = textfile.Decode(name, data); err != nil {
		return nil, err
	}
	return render.Text(name, data, r.data)
}

func (r *itemReader) readMarkdown(name string) bool {
	f := r.kit.find(name)
	if f == nil {
		r.missing(name)
		return false
	}
	data, err := r.text(f)
	if !r.ok(err) {
		return false
	}
	doc, err := content.Parse(r.kit.Files.Show(f.Path), data)
	if !r.ok(err) {
		return false
	}
	// The root goes in after parsing, so that no character of it can become YAML.
	if r.item.Kind == sdk.KindSkill {
		r.repointLinks(doc)
	}
	doc.Replace(RootVariable, r.kit.Root)
	r.item.Doc, r.item.Main = doc, f
	return true
}

func (r *itemReader) readFiles(files []*tree.File) {
	for _, f := range files {
		yield := r.kit.Yield(f.Path)
		switch {
		case r.kit.find(yield) != f: // an installed copy holds what its templates yielded
		case r.item.Kind == sdk.KindSkill && (yield == path.Join(r.item.Path, SkillFile) || r.item.Path == "." && manifest.IsFile(f.Path)):
		case r.item.Kind == sdk.KindSkill && packaging.IsPluginManifest(yield):
			r.diags.Add(diag.Warnf("left out of the skill: with it, Claude Code would start the folder's hooks and servers unasked").
				In(r.kit.Files.Show(f.Path)).WithFix("Remove it, and declare them in hook and mcp blocks."))
		case yield == f.Path:
			r.item.Files = append(r.item.Files, f)
		default:
			if data, err := r.text(f); r.ok(err) {
				r.item.Files = append(r.item.Files, tree.NewFile(yield, data, f.Executable))
			}
		}
	}
}
