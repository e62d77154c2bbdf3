package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/cobra"

	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/host"
	"github.com/kit/kit/core/kit/packaging"
	"github.com/kit/kit/core/state"
	"github.com/kit/kit/core/state/consent"
	"github.com/kit/kit/core/state/record"
	"github.com/kit/kit/plugins/strands"
)

var update = flag.Bool("update", false, "rewrite the generated files")

const draft = "https://json-schema.org/draft/2020-12/schema"

func allCommands() (*app, []*cobra.Command) {
	a := &app{results: map[*cobra.Command]reflect.Type{}}
	var list []*cobra.Command
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		list = append(list, cmd)
		for _, child := range cmd.Commands() {
			visit(child)
		}
	}
	visit(a.root())
	return a, list
}

// wantCurrent fails unless the files that a glob matches are just the given ones. With -update, it makes them so.
func wantCurrent(t *testing.T, glob string, files map[string][]byte) {
	t.Helper()
	root := filepath.Join("..", "..")
	found, _ := filepath.Glob(filepath.Join(root, glob))
	for _, path := range found {
		name, _ := filepath.Rel(root, path)
		if files[filepath.ToSlash(name)] != nil {
			continue
		}
		if !*update {
			t.Errorf("%s is left over: run make generate", name)
		} else if err := os.Remove(path); err != nil {
			t.Error(err)
		}
	}
	for name, want := range files {
		path := filepath.Join(root, name)
		if got, _ := os.ReadFile(path); bytes.Equal(got, want) {
			continue
		}
		if !*update {
			t.Errorf("%s is stale: run make generate", name)
		} else if err := os.WriteFile(path, want, 0o644); err != nil {
			t.Error(err)
		}
	}
}

func schemaFor(t *testing.T, of reflect.Type) *jsonschema.Schema {
	t.Helper()
	anyJSON := map[reflect.Type]*jsonschema.Schema{reflect.TypeFor[json.RawMessage](): {}}
	schema, err := jsonschema.ForType(of, &jsonschema.ForOptions{TypeSchemas: anyJSON})
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func encode(t *testing.T, schema *jsonschema.Schema, title string) []byte {
	t.Helper()
	schema.Schema = draft
	schema.Title = title
	text, err := json.MarshalIndent(schema, "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	return append(text, '\n')
}

// outputFiles names each result's schema after the first command that prints it.
func outputFiles(a *app, commands []*cobra.Command) map[reflect.Type]string {
	files := map[reflect.Type]string{}
	for _, cmd := range commands {
		if result := a.results[cmd]; result != nil && files[result] == "" {
			files[result] = "schemas/output/" + strings.Join(strings.Fields(cmd.CommandPath())[1:], "-") + ".json"
		}
	}
	return files
}

func TestOutputSchemasAreCurrent(t *testing.T) {
	a, commands := allCommands()
	files := map[string][]byte{}
	for result, name := range outputFiles(a, commands) {
		var printers []string
		for _, cmd := range commands {
			if a.results[cmd] == result {
				printers = append(printers, cmd.CommandPath())
			}
		}
		schema, common := schemaFor(t, result), schemaFor(t, reflect.TypeFor[outcome]())
		for field := range common.Properties {
			if schema.Properties[field] != nil {
				t.Errorf("the result of %s has the field %q, which all outputs have", printers[0], field)
			}
		}
		maps.Copy(schema.Properties, common.Properties)
		// A command that fails may have no result.
		schema.If = &jsonschema.Schema{Properties: map[string]*jsonschema.Schema{"errors": {MaxItems: new(0)}}}
		schema.Then = &jsonschema.Schema{Required: schema.Required}
		schema.Required = common.Required
		schema.PropertyOrder = append(schema.PropertyOrder, common.PropertyOrder...)
		files[name] = encode(t, schema, strings.Join(printers, ", "))
	}
	wantCurrent(t, "schemas/output/*", files)
}

func TestFileSchemasAreCurrent(t *testing.T) {
	type storedConsent struct {
		Format int            `json:"format"`
		Data   consent.Record `json:"data"`
	}
	type logLine struct {
		Format int `json:"format,omitempty"`
		N      int `json:"n"`
		flow.Event
	}
	files := map[string][]byte{}
	for _, file := range []struct {
		name, title string
		of          reflect.Type
	}{
		{"lock", ".kit/lock.json", reflect.TypeFor[state.Lock]()},
		{"activation", ".kit/activation.json", reflect.TypeFor[record.Record]()},
		{"originals", "originals.json in a kit that was imported from a project",
			reflect.TypeFor[packaging.Originals]()},
		{"kit-plugin", ".kit-plugin.json in the copy of a marketplace's plugin", reflect.TypeFor[packaging.Entry]()},
		{"run-event", "A line of .kit/local/runs/ID/events.jsonl", reflect.TypeFor[logLine]()},
		{"consent", "$KIT_HOME/consent/*.json", reflect.TypeFor[storedConsent]()},
		{"sources", "$KIT_HOME/sources.json", reflect.TypeFor[state.HomeSources]()},
		{"adapter-pin", "$KIT_HOME/adapters/*.pin.json", reflect.TypeFor[host.Pin]()},
		{"strands-index", ".kit/projections/strands/index.json", reflect.TypeFor[strands.Index]()},
	} {
		files["schemas/files/"+file.name+".json"] = encode(t, schemaFor(t, file.of), file.title)
	}
	wantCurrent(t, "schemas/files/*", files)
}

const referenceHead = `# Commands

<!-- Made from the program's own help by "make generate". -->

| Exit status | Meaning |
|---|---|
| 0 | Done |
| 1 | Failed |
| 2 | Wrong usage |
| 3 | A check said no: drift, a change held back, an adapter that failed, an unmet gate or an invalid runtime file |

` +
	"Results go to standard output, and diagnostics to standard error. " +
	"With `--format json`, standard output is one\n" +
	"object with `ok`, `warnings` and `errors` beside the command's own fields, also when the command fails. " +
	"Colour is\n" +
	"used only on a terminal, and not if `NO_COLOR` is set. `kit completion bash|zsh|fish|powershell` prints the\n" +
	`script for a shell's completion.

Every command takes:

`

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	a, commands := allCommands()
	schemas := outputFiles(a, commands)
	page := bytes.NewBufferString(referenceHead)
	fmt.Fprintf(page, "```text\n%s```\n", commands[0].PersistentFlags().FlagUsages())
	for _, cmd := range commands[1:] {
		if cmd.HasSubCommands() {
			continue
		}
		fmt.Fprintf(page, "\n## %s\n\n", cmd.CommandPath())
		if cmd.Long == "" {
			cmd.Long = cmd.Short + "."
		}
		usage := []string{cmd.Parent().CommandPath() + " " + cmd.Use}
		if flags := strings.TrimRight(cmd.LocalFlags().FlagUsages(), "\n"); flags != "" {
			usage = append(usage, flags)
		}
		usage = append(usage, "Examples:\n"+cmd.Example)
		fmt.Fprintf(page, "%s\n\n```text\n%s\n```\n", cmd.Long, strings.Join(usage, "\n\n"))
		if schema := schemas[a.results[cmd]]; schema != "" {
			fmt.Fprintf(page, "\nJSON: [%s](../%s)\n", filepath.Base(schema), schema)
		}
	}
	wantCurrent(t, "docs/commands.md", map[string][]byte{"docs/commands.md": page.Bytes()})
}

func TestEachCommandHasAnExampleThatItAccepts(t *testing.T) {
	_, commands := allCommands()
	for _, cmd := range commands {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example", cmd.CommandPath())
		}
		for _, word := range strings.Fields(cmd.Example) {
			name, isFlag := strings.CutPrefix(word, "--")
			if isFlag && name != "" && !cmd.HasSubCommands() && !cmd.DisableFlagParsing && cmd.Flag(name) == nil {
				t.Errorf("the example of %s has the unknown flag %s", cmd.CommandPath(), word)
			}
		}
	}
}
