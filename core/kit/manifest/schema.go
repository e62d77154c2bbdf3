package manifest

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/internal/hcldoc"
	"github.com/kit/kit/core/internal/paths"
)

// RunCapture is the capture that stands for the current run of a flow.
const RunCapture = flow.RunCapture

// WorkDir is the one part of .kit that schemas may describe: working files, which git ignores.
const WorkDir = ".kit/local/work/"

// Schema describes files that agents and people write while they work.
type Schema struct {
	Name        string
	Description string
	Path        paths.Pattern
	// Exclude has globs of the files that fit Path and yet are not of this schema.
	Exclude []string
	// JSONSchema and Template are files of the kit, and may be left out.
	JSONSchema, Template Reference
	// Defaults are the template's parameters besides the captures.
	Defaults map[string]string
	// Example has the captures with which the template is tried.
	Example map[string]string
	// RequiredSections are the headings under which a Markdown file must have text.
	RequiredSections []string
	// Placeholder marks what a template leaves to be written. A draft may hold it, and a gate refuses it.
	Placeholder string
	// Progress names the fields that record how far the work is. An approval outlasts a change of those.
	Progress []string
	// Safeguarded means that the files judge the work, so that a run which changes one asks a person.
	Safeguarded bool
	// Report gives the lines that a run's report shows of a file. It may be nil.
	Report hcl.Expression
	Checks []Check
	At     diag.Position
}

// Reference is a file of the kit, and the place that names it.
type Reference struct {
	Path string
	At   diag.Position
}

// Check is a rule that a JSON Schema cannot express. An expression that is not set is nil.
type Check struct {
	Name                                    string
	ForEach, Condition, Message, Fix, Field hcl.Expression
	// Final marks a rule that a draft may break: only a flow's gate enforces it.
	Final bool
	// UntilCodeChanges marks a violation that an edit of the file alone cannot mend, once a gate has seen it.
	UntilCodeChanges bool
	At               diag.Position
}

// Generator derives a file from the documents of the kit's schemas.
type Generator struct {
	Name        string
	Description string
	Path        paths.Pattern
	Template    Reference
	At          diag.Position
}

// Schema returns the schema of that name, or nil.
func (m *Manifest) Schema(name string) *Schema {
	if i := slices.IndexFunc(m.Schemas, func(s Schema) bool { return s.Name == name }); i >= 0 {
		return &m.Schemas[i]
	}
	return nil
}

// SchemaNames lists the schemas in written order.
func (m *Manifest) SchemaNames() (names []string) {
	for _, s := range m.Schemas {
		names = append(names, s.Name)
	}
	return names
}

func (d *decoder) schema(block *hcl.Block) {
	var s Schema
	s.Name, s.At = d.name(block)
	body := d.Body(block.Body, []string{
		"path!", "description", "exclude", "json_schema", "template", "defaults", "example",
		"required_sections", "placeholder", "progress", "report", "safeguarded",
	}, hcldoc.Named("check"))
	body.Get("description", &s.Description)
	s.Path = d.pattern(body)
	s.Exclude = d.globs(body, "exclude")
	if s.Path != "" && !slices.Contains([]string{".yaml", ".yml", ".json", ".md"}, path.Ext(string(s.Path))) {
		d.Diags.Add(diag.Errorf("a runtime file is YAML, JSON or Markdown").At(body.At("path")).
			WithFix("End the path in .yaml, .yml, .json or .md."))
		s.Path = ""
	}
	s.JSONSchema, s.Template = d.reference(body, "json_schema"), d.reference(body, "template")
	if body.Get("required_sections", &s.RequiredSections) && s.Path != "" && path.Ext(string(s.Path)) != ".md" {
		d.Diags.Add(diag.Errorf("only Markdown has sections").At(body.At("required_sections")).
			WithFix("Require fields in the json_schema instead."))
	}
	body.Get("placeholder", &s.Placeholder)
	body.Get("progress", &s.Progress)
	body.Get("safeguarded", &s.Safeguarded)
	s.Report = body.Expr("report")
	body.Get("defaults", &s.Defaults)
	body.Get("example", &s.Example)
	for _, name := range slices.Sorted(maps.Keys(s.Example)) {
		if captures := s.Path.Captures(); s.Path != "" && !slices.Contains(captures, name) {
			d.Diags.Add(diag.Errorf("the path has no capture {%s}", name).At(body.At("example")).
				WithFix("Leave it out.").Suggest(name, captures))
		}
	}
	for _, block := range d.Unique(body.Blocks) {
		c := d.check(block)
		if c.Condition != nil && c.Message != nil {
			s.Checks = append(s.Checks, c)
		}
	}
	d.m.Schemas = append(d.m.Schemas, s)
}

func (d *decoder) check(block *hcl.Block) Check {
	var c Check
	c.Name, c.At = d.name(block)
	body := d.Body(block.Body,
		[]string{"condition!", "message!", "for_each", "fix", "field", "final", "until_code_changes"})
	c.ForEach = body.Expr("for_each")
	c.Condition = body.Expr("condition")
	c.Message = body.Expr("message")
	c.Fix = body.Expr("fix")
	c.Field = body.Expr("field")
	body.Get("final", &c.Final)
	body.Get("until_code_changes", &c.UntilCodeChanges)
	return c
}

func (d *decoder) generator(block *hcl.Block) {
	var g Generator
	g.Name, g.At = d.name(block)
	body := d.Body(block.Body, []string{"path!", "template!", "description"})
	body.Get("description", &g.Description)
	g.Path = d.pattern(body)
	g.Template = d.reference(body, "template")
	if g.Path != "" && g.Template.Path != "" {
		d.m.Generators = append(d.m.Generators, g)
	}
}

func (d *decoder) reference(body hcldoc.Body, attribute string) Reference {
	return Reference{d.path(body, attribute), body.At(attribute)}
}

// pattern returns a block's path in the workspace, or "".
func (d *decoder) pattern(body hcldoc.Body) paths.Pattern {
	var written string
	if !body.Get("path", &written) {
		return ""
	}
	pattern := paths.Pattern(path.Clean(written))
	if err := pattern.Check(); err != nil {
		const fix = `Give it from the root of the workspace, with {name} for a part that varies: ` +
			`"docs/specs/{name}.md".`
		d.Diags.Add(diag.Errorf("the path %q is not allowed: %v", written, err).At(body.At("path")).WithFix(fix))
		return ""
	}
	if pattern.Reaches(".kit") && !strings.HasPrefix(string(pattern), WorkDir) {
		d.Diags.Add(diag.Errorf("the path %q leads into .kit, which holds kit's own files", written).
			At(body.At("path")).
			WithFix("Choose another folder, or %s for files that git should ignore.", WorkDir))
		return ""
	}
	return pattern
}

func (m *Manifest) declaredSchemas() (declared []Declaration) {
	for _, s := range m.Schemas {
		declared = append(declared, Declaration{Name: s.Name, Description: s.Description})
	}
	return declared
}

func (m *Manifest) declaredGenerators() (declared []Declaration) {
	for _, g := range m.Generators {
		declared = append(declared, Declaration{Name: g.Name, Description: g.Description})
	}
	return declared
}
