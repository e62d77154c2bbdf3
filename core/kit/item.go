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

// RootVariable stands for the installed kit's folder in an item's text.
const RootVariable = "${KIT_ROOT}"

// DataVariable stands there for the folder of the kit's files that outlast an update.
const DataVariable = "${" + DataEnv + "}"

// LeftOutOfSkill starts the warning for a file of a skill that no client gets.
const LeftOutOfSkill = "left out of the skill"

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

	// isConverted means that the item was written for another tool.
	isConverted bool
}

// Address names the item within its kit: "skill.review-work".
func (i *Item) Address() string { return manifest.Address(i.Kind, i.Name) }

type itemReader struct {
	kit   *Content
	data  TemplateData
	item  *Item
	diags diag.List
}

func (r *itemReader) read() {
	item := r.item
	switch manifest.KindOf(item.Kind).Form {
	case manifest.SkillFolder:
		r.readMarkdown(path.Join(item.Path, manifest.SkillFile))
		if item.Doc != nil {
			r.checkSkill()
		}
		r.readFiles(r.kit.Files.Under(item.Path))
	case manifest.MarkdownFile:
		r.readMarkdown(item.Path)
		if item.Doc != nil {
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
	data, err = textfile.Decode(name, data)
	if err != nil {
		return nil, err
	}
	return render.Text(name, data, r.data)
}

// readMarkdown sets the item's Doc and Main, or reports why it cannot.
func (r *itemReader) readMarkdown(name string) {
	f := r.kit.find(name)
	if f == nil {
		r.missing(name)
		return
	}
	data, err := r.text(f)
	if err != nil {
		r.diags.Add(diag.From(err)...)
		return
	}
	doc, err := content.Parse(r.kit.Files.Show(f.Path), data)
	if err != nil {
		r.diags.Add(diag.From(err)...)
		return
	}
	// The values go in after parsing, so that no character of them can become YAML.
	doc.RespellField("hooks", r.kit.rootForHooks)
	doc.Respell(r.kit.fillIn)
	r.item.Doc, r.item.Main = doc, f
}

func (r *itemReader) readFiles(files []*tree.File) {
	isSkill := r.item.Kind == sdk.KindSkill
	for _, f := range files {
		rendered := r.kit.RenderedPath(f.Path)
		switch {
		case r.kit.find(rendered) != f:
			// An installed copy has a template's output beside it. The template is read, and the output is not.
		case isSkill && rendered == path.Join(r.item.Path, manifest.SkillFile):
			// This file is the item's Main.
		case isSkill && r.item.Path == "." && manifest.IsFile(f.Path):
			// The manifest is no part of a skill that fills the whole kit.
		case isSkill && packaging.IsPluginManifest(rendered):
			const why = "with it, Claude Code would start the folder's hooks and servers unasked"
			r.diags.Add(diag.Warnf("%s: %s", LeftOutOfSkill, why).In(r.kit.Files.Show(f.Path)).
				WithFix("Remove it, and declare them in hook and mcp blocks."))
		case rendered == f.Path:
			r.item.Files = append(r.item.Files, f)
		default:
			data, err := r.text(f)
			if err != nil {
				r.diags.Add(diag.From(err)...)
				continue
			}
			r.item.Files = append(r.item.Files, tree.NewFile(rendered, data, f.Executable))
		}
	}
}
