// Package manifest decodes a kit's HCL files. It opens no other file: whether
// the items exist and are sound is for package kit.
package manifest

import (
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/hcldoc"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/internal/version"
)

// FileName is the manifest file that every kit has.
const FileName = "kit.hcl"

// Manifest is what a kit declares.
type Manifest struct {
	ID          string
	Name        string
	Version     string
	Description string
	Discover    bool
	// Executable has globs of the files that get the execute bit.
	Executable []string
	// Verbatim has globs of the files that end in .tmpl and yet are not templates.
	Verbatim []string

	Dependencies []Dependency
	Variables    []Variable
	Items        []Item
	Hooks        []Hook
	Servers      []Server
	Permissions  []Permissions
	Flows        []Flow
	Schemas      []Schema
	Generators   []Generator
	Adapters     []Adapter

	At diag.Position
}

// Dependency is another kit that this one needs.
type Dependency struct {
	ID      string
	Reason  string
	Version string
	Source  string
	At      diag.Position
}

// IsFile reports whether a path of a kit is part of its manifest.
func IsFile(name string) bool {
	dir := path.Dir(name)
	return path.Ext(name) == ".hcl" && path.Base(name)[0] != '.' && (dir == "." || dir == "flows" || dir == "schemas")
}

// Load decodes all manifest files of a tree. The manifest is nil if it has no kit block
// or needs a newer version of kit, and otherwise holds all that could be decoded.
func Load(files *tree.Tree) (*Manifest, diag.List) {
	if files.File(FileName) == nil {
		return nil, diag.List{diag.Errorf("this folder has no %s", FileName).In(files.Label).
			WithFix("Run `kit new NAME` to start a kit.")}
	}
	var d decoder
	bodies, broken := d.parse(files)
	if faults := checkRequires(bodies); faults != nil {
		return nil, faults
	}
	var blocks hcl.Blocks
	for _, body := range bodies {
		blocks = append(blocks, d.Body(body, nil, topLevel()...).Blocks...)
	}
	for _, block := range d.Unique(blocks) {
		d.block(block)
	}
	if d.m.At.File == "" {
		if !broken {
			d.Diags.Add(diag.Errorf("the manifest has no kit block").
				At(diag.Position{File: files.Show(FileName), Line: 1}).
				WithFix(`Add one: kit "my-kit" { name = "My Kit" }`))
		}
		return nil, d.Diags
	}
	d.checkDependencies()
	return &d.m, d.Diags
}

type decoder struct {
	hcldoc.Decoder
	m Manifest
}

func (d *decoder) parse(files *tree.Tree) (bodies []*hclsyntax.Body, broken bool) {
	d.Unmetered = "check"
	for _, f := range files.Files {
		if !strings.HasSuffix(f.Path, ".hcl") || !IsFile(f.Path) {
			continue
		}
		var body *hclsyntax.Body
		if data, err := files.Read(f.Path, limit.Manifest); err != nil {
			d.Diags.Add(diag.From(err)...)
		} else {
			body = d.Parse(files.Show(f.Path), data)
		}
		if body == nil {
			broken = true
			continue
		}
		bodies = append(bodies, body)
	}
	return bodies, broken
}

// checkRequires comes first, so that a newer manifest says "upgrade" and not "unknown block".
func checkRequires(bodies []*hclsyntax.Body) diag.List {
	for _, body := range bodies {
		for _, block := range body.Blocks {
			requires := block.Body.Attributes["requires"]
			if block.Type != "kit" || requires == nil {
				continue
			}
			// Faults in the attribute are ignored here, and reported when the block is decoded.
			var d hcldoc.Decoder
			var text string
			if !d.Eval(requires.Expr, nil, &text) {
				continue
			}
			if _, err := version.Range(text); err == nil {
				return version.Require(text, diag.Range(requires.Expr.Range()))
			}
		}
	}
	return nil
}

func topLevel() []hcl.BlockHeaderSchema {
	schemas := []hcl.BlockHeaderSchema{hcldoc.Named("kit"), hcldoc.Named("dependency"), hcldoc.Named("variable")}
	for _, kind := range kinds {
		schemas = append(schemas, hcldoc.Named(kind.Block))
	}
	return schemas
}

// block decodes one of the blocks that [topLevel] lists.
func (d *decoder) block(block *hcl.Block) {
	switch block.Type {
	case "kit":
		d.kit(block)
	case "dependency":
		d.dependency(block)
	case "variable":
		d.variable(block)
	default:
		kind := kinds[slices.IndexFunc(kinds, func(kind Kind) bool { return kind.Block == block.Type })]
		if kind.HasFiles() {
			d.item(kind, block)
		} else {
			kind.decode(d, block)
		}
	}
}

func (d *decoder) kit(block *hcl.Block) {
	m := &d.m
	id, at := hcldoc.Label(block)
	if m.At.File != "" {
		d.Diags.Add(diag.Errorf("a manifest has one kit block").At(at).WithDetail("The first is at %s.", m.At).
			WithFix("Move this kit to a folder of its own."))
		return
	}
	m.ID, m.At = id, at
	d.Diags.Add(CheckID(id, at)...)
	body := d.Body(block.Body, []string{
		"name!", "version", "description", "requires", "discover", "executable", "verbatim",
	})
	if body.Get("name", &m.Name) && strings.TrimSpace(m.Name) == "" {
		d.Diags.Add(diag.Errorf("the kit's name is blank").At(body.At("name")).
			WithFix("Give the name that people will see."))
	}
	if body.Get("version", &m.Version) {
		if _, err := semver.NewVersion(m.Version); err != nil {
			d.Diags.Add(diag.Errorf("%q is not a version", m.Version).At(body.At("version")).
				WithFix(`Write one such as "1.2.0".`))
		}
	}
	body.Get("description", &m.Description)
	body.Get("discover", &m.Discover)
	d.versionRange(body, "requires")
	m.Executable = d.globs(body, "executable")
	m.Verbatim = d.globs(body, "verbatim")
}

func (d *decoder) globs(body hcldoc.Body, name string) (globs []string) {
	body.Get(name, &globs)
	for _, glob := range globs {
		if !doublestar.ValidatePattern(glob) {
			d.Diags.Add(diag.Errorf("%q is not a valid glob", glob).At(body.At(name)).
				WithFix("Close each bracket and brace."))
		}
	}
	return globs
}

func (d *decoder) versionRange(body hcldoc.Body, name string) (text string) {
	if body.Get(name, &text) {
		if _, err := version.Range(text); err != nil {
			d.Diags.Add(diag.From(err)[0].At(body.At(name)))
		}
	}
	return text
}

func (d *decoder) dependency(block *hcl.Block) {
	var dep Dependency
	dep.ID, dep.At = hcldoc.Label(block)
	d.Diags.Add(CheckID(dep.ID, dep.At)...)
	body := d.Body(block.Body, []string{"reason", "version", "source"})
	body.Get("reason", &dep.Reason)
	body.Get("source", &dep.Source)
	dep.Version = d.versionRange(body, "version")
	d.m.Dependencies = append(d.m.Dependencies, dep)
}

func (d *decoder) checkDependencies() {
	for _, dep := range d.m.Dependencies {
		if dep.ID == d.m.ID {
			d.Diags.Add(diag.Errorf("the kit depends on itself").At(dep.At).WithFix("Remove this block."))
		}
	}
}
