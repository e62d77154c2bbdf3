package state

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/hcldoc"
	"github.com/kit/kit/core/internal/version"
	"github.com/kit/kit/core/kit/manifest"
)

// ParseConfig decodes the text of a workspace file.
func ParseConfig(file string, text []byte) (*Config, error) {
	c := &Config{Text: text, file: file, Models: map[string]map[string]string{}}
	diags := c.parse()
	return c, diags.Quote(func(string) ([]byte, error) { return text, nil }).Sorted().Err()
}

func (c *Config) parse() diag.List {
	var d hcldoc.Decoder
	parsed := d.Parse(c.file, c.Text)
	if parsed == nil {
		return d.Diags
	}
	settings := []string{
		"format", "requires", "adapters",
		"share_instructions", "commit_output", "guard_subfolders",
	}
	body := d.Body(parsed, settings, hcldoc.Named("kit"), hcldoc.Named("model"), hcldoc.Named("catalog"),
		hcldoc.Named("extend"))
	// A file for a newer kit gets only the advice to upgrade, whatever else is in it.
	if faults := checkVersions(c.file, body); faults != nil {
		return faults
	}
	c.decode(&d, body)
	return d.Diags
}

func checkVersions(file string, body hcldoc.Body) diag.List {
	var format int
	var requires string
	if body.Get("format", &format) && format > configFormat {
		return diag.From(version.CheckFormat(file, format, configFormat))
	}
	if body.Get("requires", &requires) {
		return version.Require(requires, body.At("requires"))
	}
	return nil
}

func (c *Config) decode(d *hcldoc.Decoder, body hcldoc.Body) {
	body.Get("adapters", &c.Adapters)
	c.AdaptersAt = body.At("adapters")
	slices.Sort(c.Adapters)
	c.Adapters = slices.Compact(c.Adapters)
	shares := true
	body.Get("share_instructions", &shares)
	c.KeepsInstructionsApart = !shares
	commits := true
	body.Get("commit_output", &commits)
	c.KeepsOutputOut = !commits
	guards := true
	body.Get("guard_subfolders", &guards)
	c.LeavesSubfoldersOpen = !guards
	for _, block := range d.Unique(body.Blocks) {
		if block.Type == "kit" {
			c.Kits = append(c.Kits, decodeSpec(d, block))
			continue
		}
		if block.Type == "extend" {
			c.Extensions = append(c.Extensions, manifest.DecodeExtension(d, block))
			continue
		}
		if block.Type == "catalog" {
			c.Catalogs = append(c.Catalogs, decodeCatalog(d, block))
			continue
		}
		attributes, diags := block.Body.JustAttributes()
		d.Add(diags)
		models := map[string]string{}
		for adapter, attribute := range attributes {
			var model string
			d.Eval(attribute.Expr, nil, &model)
			models[adapter] = model
		}
		c.Models[block.Labels[0]] = models
	}
	slices.SortFunc(c.Kits, func(a, b Spec) int { return strings.Compare(a.ID, b.ID) })
	c.shareTests()
	for _, x := range c.Extensions {
		if spec := c.Kit(x.Kit()); spec != nil {
			spec.Extensions = append(spec.Extensions, x)
		}
	}
}

func decodeSpec(d *hcldoc.Decoder, block *hcl.Block) Spec {
	var s Spec
	s.ID, s.At = hcldoc.Label(block)
	d.Diags.Add(manifest.CheckID(s.ID, s.At)...)
	settings := []string{
		"source!", "version", "ref", "plugin", "link", "whole", "no_exec", "vars", "only", "exclude", "rename",
	}
	// The project's own content has no source to speak of.
	if content, _, _ := block.Body.PartialContent(inPlaceSchema()); content.Attributes["in_place"] != nil {
		settings = []string{"in_place", "no_exec", "only", "exclude", "rename"}
	}
	body := d.Body(block.Body, settings)
	body.Get("source", &s.Source)
	// The fault has no line, so that no snippet repeats the secret.
	if remote, _ := git.ParseRemote(s.Source); remote.HasCredentials() {
		d.Diags.Add(diag.Errorf("the source of kit %q holds credentials, and this file is shared", s.ID).In(s.At.File).
			WithFix("Write %s, and set up a credential helper or SSH for git.", remote))
	}
	body.Get("plugin", &s.Plugin)
	body.Get("link", &s.Link)
	if body.Get("in_place", &s.InPlace) {
		s.Source, s.Link = ".", true
		if !s.InPlace {
			d.Diags.Add(diag.Errorf("in_place cannot be false").At(body.At("in_place")).
				WithFix("To stop sharing the project's own files, remove this block."))
		}
	}
	body.Get("whole", &s.Whole)
	body.Get("no_exec", &s.NoExec)
	hasVersion := body.Get("version", &s.Version)
	hasRef := body.Get("ref", &s.Ref)
	if hasVersion && hasRef {
		d.Diags.Add(diag.Errorf("a kit has a version or a ref, not both").At(body.At("ref")).
			WithFix("Remove one of them."))
	}
	if _, err := version.Range(s.Version); hasVersion && err != nil {
		d.Diags.Add(diag.From(err)[0].At(body.At("version")))
	}
	body.Get("only", &s.Only)
	body.Get("exclude", &s.Exclude)
	body.Get("rename", &s.Rename)
	var vars cty.Value
	if body.Get("vars", &vars) {
		if vars.IsNull() || !vars.Type().IsObjectType() {
			d.Diags.Add(diag.Errorf("vars must be a set of names and values").At(body.At("vars")).
				WithFix(`Write vars = { name = "value" }.`))
		} else {
			s.Vars = vars.AsValueMap()
		}
	}
	return s
}

func inPlaceSchema() *hcl.BodySchema {
	return &hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: "in_place"}}}
}
