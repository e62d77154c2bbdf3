package kit

import (
	"path"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/parallel"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/kit/schema"
	"github.com/kit/kit/plugins/sdk"
)

// Content is a kit with its variables applied and its items read.
type Content struct {
	*Kit
	Vars manifest.Values
	// Root is the installed kit's folder as texts name it.
	Root      string
	Items     []*Item
	Processes []Process
	// Permissions start as the manifest's, and are narrowed to what a workspace chooses.
	Permissions []manifest.Permissions
	// Flows are in the order of the manifest's. Their borrowed steps are empty until [Content.Link].
	Flows []*flow.Definition
	// Gates are the commands of the flows.
	Gates []Action
}

// Resolve renders, reads and checks all items with the given variables, which
// come from [manifest.Manifest.Bind]. The content holds the items without a fault.
func (k *Kit) Resolve(vars manifest.Values, root string) (*Content, diag.List) {
	c := &Content{Kit: k, Vars: vars, Root: root, Permissions: slices.Clone(k.Permissions)}
	data := c.TemplateData()
	readers, _ := parallel.Map(k.presentItems(), func(declared manifest.Item) (*itemReader, error) {
		r := &itemReader{kit: c, data: data, item: &Item{Item: declared, isConverted: k.IsConverted()}}
		r.read()
		return r, nil
	})
	var diags diag.List
	for _, r := range readers {
		diags.Add(r.diags...)
		if !r.diags.HasErrors() {
			c.Items = append(c.Items, r.item)
		}
	}
	diags.Add(c.resolveFlows()...)
	diags.Add(c.CheckFlows(noOtherKits)...)
	diags.Add(c.checkNamespace()...)
	diags.Add(c.resolveProcesses()...)
	return c, k.Files.Quote(diags)
}

// Validate finds every fault of the kit in a tree, with the defaults of its variables.
// The content is nil if there is no usable manifest.
func Validate(files *tree.Tree) (*Content, diag.List) {
	k, diags := Load(files)
	if k == nil {
		return nil, diags
	}
	vars, faults := k.Bind(k.Placeholders(), k.At)
	diags.Add(faults...)
	c, faults := k.Resolve(vars, ".kit/kits/"+k.ID)
	diags.Add(faults...)
	diags.Add(k.CheckFiles()...)
	diags.Add(k.CheckSchemas()...)
	if diags.HasErrors() {
		diags.Add(files.LeftOut...) // A file may be missing because the scan left it out.
	}
	return c, k.Files.Quote(diags).Sorted()
}

// CheckSchemas finds the faults of the kit's runtime schemas and generators, with the defaults of its variables.
func (k *Kit) CheckSchemas() diag.List {
	vars, _ := k.Bind(k.Placeholders(), k.At) // A variable with a fault is unknown here, and Validate reports it.
	c := &Content{Kit: k, Vars: vars, Root: ".kit/kits/" + k.ID}
	diags := schema.Validate(c.Runtime())
	for _, g := range k.Generators {
		if packaging.ConfiguresClient(string(g.Path)) {
			const message = "this generator will be refused, since a client takes its configuration from %s"
			diags.Add(diag.Warnf(message, g.Path).
				At(g.At).WithFix("Declare a rule, a hook or a server instead, or choose another path."))
		}
	}
	return k.Files.Quote(diags)
}

// checkNamespace keeps skills, commands and the skills of flows from sharing a name: clients offer each as /name.
func (c *Content) checkNamespace() (diags diag.List) {
	skills := map[string]diag.Position{}
	for _, item := range c.Kit.Items {
		if item.Kind == sdk.KindSkill {
			skills[item.Name] = item.At
		}
	}
	for _, item := range c.Kit.Items {
		if manifest.KindOf(item.Kind).Namespace != sdk.KindSkill {
			continue
		}
		if at, clash := skills[item.Name]; clash && item.Kind != sdk.KindSkill {
			diags.Add(diag.Errorf("a skill and a %s are both called %q", item.Kind, item.Name).At(item.At).
				WithDetail("Clients offer both as /%s. The skill is at %s.", item.Name, at).
				WithFix("Rename one of them."))
		}
		for i, f := range c.Flows {
			if item.Name == f.SkillName() {
				diags.Add(diag.Errorf("this flow's skill and a %s are both called %q", item.Kind, item.Name).
					At(c.Kit.Flows[i].At).
					WithDetail("The %s is at %s.", item.Kind, item.At).WithFix("Rename one of them."))
			}
		}
	}
	return diags
}

// CheckFiles refuses file names that would not survive on every system.
func (k *Kit) CheckFiles() (diags diag.List) {
	spelling := make(map[string]string, len(k.Source.Files))
	for _, f := range k.Source.Files {
		if err := paths.Check(f.Path); err != nil {
			diags.Add(diag.Errorf("this file name is not allowed: %v", err).In(k.Source.Show(f.Path)).
				WithFix("Rename it."))
			continue
		}
		rendered := k.RenderedPath(f.Path)
		if rendered != f.Path && k.Source.File(rendered) != nil && k.inItem(f.Path) {
			diags.Add(diag.Errorf("this template yields %s, which exists too", rendered).In(k.Source.Show(f.Path)).
				WithFix("Remove one of them."))
		}
		for name := f.Path; name != ""; name = parentFolder(name) {
			folded := paths.Fold(name)
			other, seen := spelling[folded]
			if seen && other != name {
				diags.Add(diag.Errorf("this name differs from %s only by case, or by how an accent is stored", other).
					In(k.Source.Show(name)).
					WithDetail("Windows and macOS would take them for one.").WithFix("Rename one of them."))
			}
			if seen {
				break
			}
			spelling[folded] = name
		}
	}
	return diags
}

// parentFolder returns "" for a name at the top of the kit.
func parentFolder(name string) string {
	folder, _ := path.Split(name)
	return strings.TrimSuffix(folder, "/")
}

func (k *Kit) inItem(file string) bool {
	return slices.ContainsFunc(k.Items, func(item manifest.Item) bool {
		return paths.Within(k.RenderedPath(file), k.RenderedPath(item.Path))
	})
}
