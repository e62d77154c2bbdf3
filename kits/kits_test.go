package kits_test

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/core/source"
	"github.com/kit/kit/kits"
	"github.com/kit/kit/plugins/sdk"
)

// kitFiles returns the text of each file in a kit's folder.
func kitFiles(t *testing.T, fsys fs.FS) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.Contains(name, "/") {
			return err
		}
		data, err := fs.ReadFile(fsys, name)
		files[name] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestEmbeddedTreeIsTheOneOnDisk(t *testing.T) {
	embedded, onDisk := kitFiles(t, kits.FS()), kitFiles(t, os.DirFS("."))
	if !maps.Equal(embedded, onDisk) {
		t.Errorf("embedded: %v\non disk: %v", slices.Sorted(maps.Keys(embedded)), slices.Sorted(maps.Keys(onDisk)))
	}
	if want := []string{"builder", "knowledge", "readiness", "tdd", "team"}; !slices.Equal(kits.IDs(), want) {
		t.Errorf("the ids are %v", kits.IDs())
	}
}

// catalog validates each kit, and allows no warning.
func catalog(t *testing.T) (all []*kit.Content) {
	t.Helper()
	for _, id := range kits.IDs() {
		files, diags := source.Builtin(kits.FS(), id)
		content, faults := kit.Validate(files)
		diags.Add(faults...)
		if len(diags) > 0 {
			t.Fatalf("%s: %v", id, diags)
		}
		if content.ID != id || content.Level() != "K2" || files.File("README.md") == nil {
			t.Errorf("%s holds %s at %s; want K2, with a README", id, content.ID, content.Level())
		}
		all = append(all, content)
	}
	return all
}

// offer is something that a client lists by name.
type offer struct {
	name, description string
	agent             bool
}

func offers(t *testing.T) (all []offer) {
	for _, content := range catalog(t) {
		for _, item := range content.Items {
			if item.Kind == sdk.KindSkill || item.Kind == sdk.KindCommand || item.Kind == sdk.KindAgent {
				isAgent := item.Kind == sdk.KindAgent
				all = append(all, offer{name: item.Name, description: item.Summary(), agent: isAgent})
			}
		}
		for _, f := range content.Flows {
			all = append(all, offer{name: f.SkillName(), description: f.SkillDescription()})
		}
	}
	return all
}

// clientNames are commands, skills and agents that come with the clients.
const clientNames = `
	about agents auth batch bug build chat clear commands compact compress config context copy debug default diff
	directory docs doctor editor explore explorer extensions footer general help hooks ide init loop mcp memory model
	permissions plan policies privacy quit restore resume review rewind run settings shortcuts simplify skills stats
	status tasks theme tools upgrade verify vim voice worker
	antigravity-support claude code-review create-statusline general-purpose imagegen match-settings-to-the-task
	openai-docs review-agent security-review skill-creator skill-installer statusline-setup`

func TestNamesDoNotCollide(t *testing.T) {
	taken := strings.Fields(clientNames)
	for _, o := range offers(t) {
		if slices.Contains(taken, o.name) {
			t.Errorf("the name %s is taken", o.name)
		}
		taken = append(taken, o.name)
	}
}

// Clients cut or drop skills once their descriptions pass about 5,400 characters in all.
func TestDescriptionsLeaveRoomForOthers(t *testing.T) {
	const most = 4800
	total := 0
	for _, o := range offers(t) {
		if !o.agent {
			total += len(o.name) + len(o.description)
		}
	}
	if total > most {
		t.Errorf("the skills and commands take %d characters, over %d", total, most)
	}
}

func TestEvalsCoverEachFlowAndRule(t *testing.T) {
	for _, content := range catalog(t) {
		var scripts string
		for _, f := range content.Source.Under("evals") {
			data, err := f.Read()
			if err != nil {
				t.Fatal(err)
			}
			scripts += string(data)
			declares := func(item *kit.Item) bool { return item.Kind == manifest.KindEval && item.Path == f.Path }
			if !slices.ContainsFunc(content.Items, declares) {
				t.Errorf("%s does not declare %s", content.ID, f.Path)
			}
		}
		var wanted []string
		for _, f := range content.Flows {
			wanted = append(wanted, "exec kit flow start "+f.ID)
		}
		for _, schema := range content.Schemas {
			if schema.JSONSchema.Path != "" {
				wanted = append(wanted, "rejects "+schema.Name+" ")
			}
			if schema.RequiredSections != nil {
				wanted = append(wanted, "rejects "+schema.Name+".required_sections ")
			}
			if schema.Placeholder != "" {
				wanted = append(wanted, "rejects "+schema.Name+".placeholder ")
			}
			for _, check := range schema.Checks {
				// Only a gate knows whether the code has changed, so such a check is shown by its refusal there.
				if callsCodeChanged(check.Condition) {
					wanted = append(wanted, "# A gate rejects "+schema.Name+"."+check.Name+".")
					continue
				}
				wanted = append(wanted, "rejects "+schema.Name+"."+check.Name+" ")
			}
		}
		for _, line := range wanted {
			if !strings.Contains(scripts, "\n"+line) {
				t.Errorf("no eval of %s has %q", content.ID, line)
			}
		}
	}
}

func callsCodeChanged(condition hcl.Expression) (calls bool) {
	_ = hclsyntax.VisitAll(condition.(hclsyntax.Expression), func(node hclsyntax.Node) hcl.Diagnostics {
		call, isCall := node.(*hclsyntax.FunctionCallExpr)
		calls = calls || isCall && call.Name == "codechanged"
		return nil
	})
	return calls
}
