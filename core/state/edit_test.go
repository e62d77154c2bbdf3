package state_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/core/state"
)

const byHand = `# Our kits.
adapters = [
  "a", # the first
  "b"
]

// Reviews.
kit "review" {
	source="./review" # odd spacing
	vars = {
		size = 3 # small
	}
	only = []
}

kit "zed" { source = "zed" }
model "plan" { a = "opus" }
`

func parse(t *testing.T, text string) *state.Config {
	t.Helper()
	c, err := state.ParseConfig("workspace.hcl", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestEditsChangeOnlyWhatTheyMust(t *testing.T) {
	review := func(c *state.Config, change func(*state.Spec)) (*state.Config, error) {
		spec := *c.Kit("review")
		change(&spec)
		return c.WithKit(spec)
	}
	for name, c := range map[string]struct {
		edit     func(*state.Config) (*state.Config, error)
		old, new string
	}{
		"nothing": {func(c *state.Config) (*state.Config, error) { return c.WithKit(*c.Kit("review")) }, "", ""},
		"add an adapter": {
			func(c *state.Config) (*state.Config, error) { return c.WithAdapters([]string{"a", "b", "c"}) },
			"  \"b\"\n", "  \"b\",\n  \"c\",\n",
		},
		"drop an adapter": {
			func(c *state.Config) (*state.Config, error) { return c.WithAdapters([]string{"a"}) },
			"  \"b\"\n", "",
		},
		"add a kit": {
			func(c *state.Config) (*state.Config, error) {
				return c.WithKit(state.Spec{Request: source.Request{ID: "new", Source: "${x}"}})
			},
			"// Reviews.\n", "kit \"new\" {\n  source = \"$${x}\"\n}\n\n// Reviews.\n",
		},
		"drop a kit": {
			func(c *state.Config) (*state.Config, error) { return c.WithoutKit("zed") },
			"\nkit \"zed\" { source = \"zed\" }\n", "",
		},
		"move a kit": {
			func(c *state.Config) (*state.Config, error) {
				return review(c, func(s *state.Spec) { s.Source = "x" })
			},
			`"./review"`, `"x"`,
		},
		"set a variable": {
			func(c *state.Config) (*state.Config, error) {
				return review(c, func(s *state.Spec) { s.Vars = manifest.Values{"size": cty.NumberIntVal(4)} })
			},
			"size = 3", "size = 4",
		},
	} {
		onWindows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
		for _, saved := range []func(string) string{strings.Clone, onWindows} {
			got, err := c.edit(parse(t, saved(byHand)))
			if want := saved(strings.Replace(byHand, c.old, c.new, 1)); err != nil {
				t.Errorf("%s: %v", name, err)
			} else if string(got.Text) != want {
				t.Errorf("%s gives:\n%q\nwant:\n%q", name, got.Text, want)
			}
		}
	}
}

// FuzzEdit checks that every edit of a valid file gives a valid file that says what was asked, and nothing else.
func FuzzEdit(f *testing.F) {
	for _, text := range []string{
		byHand, "", "\r\r\n", "# Mine.\rkit \"a\" { source = \"a\" }\r",
		"\ufeffkit a { source = \"a\" }", "adapters = [\"x\", \"x\"] /* a\nb */\r\n",
		"kit \"a\" {\n source = <<E\nx\nE\n /* c */ }\n",
		"kit \"a\" {\n source = \"a\"\n vars = { \"k\" : [\n1], l = 2,\n}\n exclude = [\n\"a\"\n, (\"b\")\n]\n}\n",
	} {
		f.Add(text, "size", "a \"${b}\"\n")
		f.Add(text, "for", "$${")
	}
	f.Fuzz(func(t *testing.T, text, key, value string) {
		before, err := state.ParseConfig("workspace.hcl", []byte(text))
		if err != nil || !utf8.ValidString(key+" "+value) {
			t.Skip("the property is about valid input")
		}
		key, value = cty.NormalizeString(key), cty.NormalizeString(value)
		check := func(what string, got *state.Config, err error, adapters []string, id string, spec *state.Spec) {
			if err != nil {
				t.Fatalf("%s: %v", what, err)
			}
			want := slices.DeleteFunc(slices.Clone(before.Kits), func(s state.Spec) bool { return s.ID == id })
			if spec != nil {
				want = append(want, *spec)
			}
			differs := func(s state.Spec) bool { return got.Kit(s.ID) == nil || !got.Kit(s.ID).SameSettings(s) }
			sameKits := len(got.Kits) == len(want) && !slices.ContainsFunc(want, differs)
			sameModels := maps.EqualFunc(got.Models, before.Models, maps.Equal)
			if !sameKits || !sameModels || !slices.Equal(got.Adapters, adapters) {
				t.Fatalf("%s gives:\n%s", what, got.Text)
			}
		}
		for _, adapters := range [][]string{nil, {"a", "c"}} {
			got, err := before.WithAdapters(adapters)
			check("setting the adapters", got, err, adapters, "", nil)
		}
		for _, id := range append(before.IDs(), "new") {
			for _, spec := range []state.Spec{
				{Request: source.Request{ID: id, Source: value}},
				{
					Request: source.Request{ID: id, Source: "x", Link: true},
					Exclude: []string{"b", value, "a"},
					Vars:    manifest.Values{key: cty.StringVal(value)},
					Rename:  map[string]string{key: value},
				},
			} {
				got, err := before.WithKit(spec)
				check("setting "+id, got, err, before.Adapters, id, &spec)
			}
			if before.Kit(id) != nil {
				got, err := before.WithoutKit(id)
				check("removing "+id, got, err, before.Adapters, id, nil)
			}
		}
	})
}
