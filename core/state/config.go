package state

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/conflict"
	"github.com/kit/kit/core/internal/git"
	"github.com/kit/kit/core/internal/hcldoc"
	"github.com/kit/kit/core/internal/version"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/workspace"
)

const configFormat = 1

// Config is workspace.hcl: what the user wants.
type Config struct {
	Adapters   []string
	AdaptersAt diag.Position
	// Kits is sorted by id.
	Kits []Spec
	// Models holds a model's name by role, and then by adapter.
	Models map[string]map[string]string

	// Text is the file as it is stored, or nil if there is none.
	Text []byte
	file string
	// settled is set if Text has a merge conflict. See [Config.Settled].
	settled *Config
}

// Spec is one kit that the user wants.
type Spec struct {
	source.Request
	// NoExec leaves out all that the kit could execute.
	NoExec bool
	Vars   manifest.Values
	// Only, Exclude and the keys of Rename are addresses such as "skill.review".
	Only, Exclude []string
	Rename        map[string]string
}

// ReadConfig reads workspace.hcl. A workspace without one has an empty configuration.
func ReadConfig(w *workspace.Workspace) (*Config, error) {
	text, err := w.ReadState(workspace.ConfigFile)
	if err != nil {
		return nil, err
	}
	file := w.Show(w.Path(workspace.ConfigFile))
	sides := conflict.Split(text)
	if sides != nil {
		return settleConfig(w, file, text, sides)
	}
	c, err := ParseConfig(file, text)
	if err != nil {
		if settled := withoutRepeats(c); settled != nil {
			return settled.storedAs(text), nil
		}
	}
	return c, err
}

// Kit returns the wanted kit with that id, or nil.
func (c *Config) Kit(id string) *Spec {
	if i, ok := slices.BinarySearchFunc(c.Kits, id, func(s Spec, id string) int { return strings.Compare(s.ID, id) }); ok {
		return &c.Kits[i]
	}
	return nil
}

// IDs lists the wanted kits.
func (c *Config) IDs() []string {
	ids := make([]string, len(c.Kits))
	for i, spec := range c.Kits {
		ids[i] = spec.ID
	}
	return ids
}

// NotInstalled is the error for an id that the workspace does not have.
func (c *Config) NotInstalled(id string) error {
	return diag.Errorf("no kit %q is installed here", id).WithFix("Run `kit list` to see the kits, and `kit install` to add one.").Suggest(id, c.IDs())
}

// ParseConfig decodes the text of a workspace file.
func ParseConfig(file string, text []byte) (*Config, error) {
	c := &Config{Text: text, file: file, Models: map[string]map[string]string{}}
	var d hcldoc.Decoder
	if parsed := d.Parse(file, text); parsed != nil {
		later := d
		body := later.Body(parsed, []string{"format", "requires", "adapters"}, hcldoc.Named("kit"), hcldoc.Named("model"))
		// A newer file says "upgrade", whatever else is in it.
		if d.Diags = checkVersions(file, body); d.Diags == nil {
			c.decode(&later, body)
			d = later
		}
	}
	return c, d.Diags.Quote(func(string) ([]byte, error) { return text, nil }).Sorted().Err()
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
	for _, block := range d.Unique(body.Blocks) {
		if block.Type == "kit" {
			c.Kits = append(c.Kits, decodeSpec(d, block))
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
}

func decodeSpec(d *hcldoc.Decoder, block *hcl.Block) Spec {
	var s Spec
	s.ID, s.At = hcldoc.Label(block)
	d.Diags.Add(manifest.CheckID(s.ID, s.At)...)
	body := d.Body(block.Body, []string{"source!", "version", "ref", "plugin", "link", "no_exec", "vars", "only", "exclude", "rename"})
	body.Get("source", &s.Source)
	// The fault has no line, so that no snippet repeats the secret.
	if remote, _ := git.ParseRemote(s.Source); remote.HasCredentials() {
		d.Diags.Add(diag.Errorf("the source of kit %q holds credentials, and this file is shared", s.ID).In(s.At.File).
			WithFix("Write %s, and set up a credential helper or SSH for git.", remote))
	}
	body.Get("plugin", &s.Plugin)
	body.Get("link", &s.Link)
	body.Get("no_exec", &s.NoExec)
	hasVersion, hasRef := body.Get("version", &s.Version), body.Get("ref", &s.Ref)
	if hasVersion && hasRef {
		d.Diags.Add(diag.Errorf("a kit has a version or a ref, not both").At(body.At("ref")).WithFix("Remove one of them."))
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
			d.Diags.Add(diag.Errorf("vars must be a set of names and values").At(body.At("vars")).WithFix(`Write vars = { name = "value" }.`))
		} else {
			s.Vars = vars.AsValueMap()
		}
	}
	return s
}
