package bundle_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/state/installed"
	"github.com/kit/kit/plugins/sdk"
)

// everyKind declares one item of each kind. A new kind needs a block here.
const everyKind = `
kit "demo" { name = "Demo" }
skill "a" {}
command "b" {}
agent "a" {}
rule "a" {}
doc "a" {}
eval "a" {}
asset "a" {}
flow "a" {
  step "work" { instructions = "Work." }
}
hook "a" {
  event   = "stop"
  command = "true"
}
mcp "a" { url = "https://example.com" }
permissions "a" { deny = ["Read(.env)"] }
schema "a" { path = "notes/{name}.md" }
generate "a" {
  path     = "index.md"
  template = "index.md.tmpl"
}
adapter "a" {
  skills { reads = [".a/skills"] }
}
`

// build returns the bundle of a kit with one item of each kind. All its Markdown has the given frontmatter.
func build(t *testing.T, frontmatter string) *bundle.Bundle {
	t.Helper()
	files := []*tree.File{tree.NewFile(manifest.FileName, []byte(everyKind), false)}
	text := []byte("---\ndescription: An item.\n" + frontmatter + "---\nText.\n")
	for _, name := range []string{
		"skills/a/SKILL.md", "commands/b.md", "agents/a.md", "rules/a.md", "docs/a.md",
		"evals/a/case.md", "assets/a/notes.md", "index.md.tmpl",
	} {
		files = append(files, tree.NewFile(name, text, false))
	}
	k, diags := kit.Load(tree.New("demo", files...))
	if diags != nil {
		t.Fatal(diags)
	}
	b, diags := bundle.Build(sdk.ScopeProject, []*installed.Kit{{Kit: k, Root: ".kit/kits/demo"}})
	if diags != nil {
		t.Fatal(diags)
	}
	return b
}

// sdkKinds reads the constants of type Kind from the source of package sdk, since Go cannot list them at run time.
func sdkKinds(t *testing.T) (kinds []sdk.Kind) {
	t.Helper()
	names, _ := filepath.Glob("../../../plugins/sdk/*.go")
	for _, name := range names {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.ValueSpec)
			if !ok || len(spec.Values) == 0 {
				continue
			}
			if typeName, ok := spec.Type.(*ast.Ident); ok && typeName.Name == "Kind" {
				value, _ := strconv.Unquote(spec.Values[0].(*ast.BasicLit).Value)
				kinds = append(kinds, sdk.Kind(value))
			}
		}
	}
	return kinds
}

func TestTheKindsOfTheSDKAreThoseThatReachAdapters(t *testing.T) {
	var inTable []sdk.Kind
	for _, kind := range manifest.Kinds() {
		if kind.ReachesAdapters {
			inTable = append(inTable, kind.Name)
		}
	}
	// The project's instructions are in no kit.
	inTable = append(inTable, sdk.KindInstructions)
	inSDK := sdkKinds(t)
	slices.Sort(inTable)
	slices.Sort(inSDK)
	if !slices.Equal(inTable, inSDK) {
		t.Errorf("package sdk has the kinds %v, and the table in manifest/kinds.go sends adapters %v", inSDK, inTable)
	}
}

// sentItems returns the items in all lists of a bundle, by their ids.
func sentItems(b sdk.Bundle) map[string]bool {
	ids := map[string]bool{}
	for _, list := range reflect.ValueOf(b).Fields() {
		if list.Kind() != reflect.Slice {
			continue
		}
		for _, element := range list.Seq2() {
			if item, ok := element.Interface().(interface{ ID() string }); ok {
				ids[item.ID()] = true
			}
		}
	}
	return ids
}

func TestTheBundleHandlesEveryKind(t *testing.T) {
	b := build(t, "")
	member := b.Member("demo")
	sent := sentItems(b.Bundle)
	for _, kind := range manifest.Kinds() {
		declared := member.Declared(kind)
		if len(declared) != 1 {
			t.Errorf("everyKind must declare one %s, and declares %d", kind.Noun, len(declared))
			continue
		}
		id := sdk.Item{Kit: "demo", Kind: kind.Name, Name: declared[0].Name}.ID()
		if sent[id] != kind.ReachesAdapters {
			t.Errorf("adapters get %s: %v, but the table says %v", id, sent[id], kind.ReachesAdapters)
		}
		isOfKind := func(item kit.ItemSummary) bool { return item.Kind == kind.Name }
		if !slices.ContainsFunc(member.Summary().Items, isOfKind) {
			t.Errorf("the kit's summary lacks %s", id)
		}
	}
}

func TestWhatIsAlwaysLoaded(t *testing.T) {
	const summary, body = manifest.LoadsDescription, manifest.LoadsBody
	for frontmatter, want := range map[string]map[sdk.Kind]manifest.Loaded{
		"":                                 {sdk.KindSkill: summary, sdk.KindAgent: summary, sdk.KindRule: body},
		"paths: ['**']\n":                  {sdk.KindSkill: summary, sdk.KindAgent: summary, sdk.KindRule: body},
		"paths: ['src/**']\n":              {sdk.KindSkill: summary, sdk.KindAgent: summary},
		"disable-model-invocation: true\n": {sdk.KindAgent: summary, sdk.KindRule: body},
	} {
		for _, item := range build(t, frontmatter).Member("demo").Items {
			if got := item.AlwaysLoaded(); got != want[item.Kind] {
				t.Errorf("with %q, %s loads part %d, want %d", frontmatter, item.Address(), got, want[item.Kind])
			}
		}
	}
}

func TestOnlyTheBundleWithSkillTextHasIt(t *testing.T) {
	b := build(t, "")
	full := b.WithSkillText()
	if full.Skills[0].Body != "Text.\n" || b.Skills[0].Body != "" {
		t.Errorf("got %q with text and %q without", full.Skills[0].Body, b.Skills[0].Body)
	}
}
