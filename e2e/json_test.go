package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kit/kit/core/author/evals/script"
	"github.com/kit/kit/e2e/program"
)

func readSchema(file string) (*jsonschema.Resolved, error) {
	var schema jsonschema.Schema
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &schema)
	}
	if err != nil {
		return nil, err
	}
	return schema.Resolve(nil)
}

// outputSchemas holds the schemas by command, such as "kit flow next". Their titles list their commands.
var outputSchemas = sync.OnceValues(func() (map[string]*jsonschema.Resolved, error) {
	files, err := filepath.Glob(filepath.Join(program.Root(), "schemas", "output", "*.json"))
	schemas := map[string]*jsonschema.Resolved{}
	for _, file := range files {
		schema, err := readSchema(file)
		if err != nil {
			return nil, err
		}
		for command := range strings.SplitSeq(schema.Schema().Title, ", ") {
			schemas[command] = schema
		}
	}
	return schemas, err
})

func validate(ts *testscript.TestScript, schema *jsonschema.Resolved, text string) {
	var value any
	ts.Check(json.Unmarshal([]byte(text), &value))
	ts.Check(schema.Validate(value))
}

func conforms(ts *testscript.TestScript, negated bool, args []string) {
	script.Exits(ts, negated, append(append([]string{args[0], "kit"}, args[1:]...), "--format", "json"))
	schemas, err := outputSchemas()
	ts.Check(err)
	for command, schema := range schemas {
		if strings.HasPrefix("kit "+strings.Join(args[1:], " ")+" ", command+" ") {
			validate(ts, schema, ts.ReadFile("stdout"))
			return
		}
	}
	ts.Fatalf("no schema for %v", args[1:])
}

// stored checks the files that a glob matches, or each of their lines, against a schema for files.
func stored(ts *testscript.TestScript, _ bool, args []string) {
	schema, err := readSchema(filepath.Join(program.Root(), "schemas", "files", args[0]+".json"))
	ts.Check(err)
	files, _ := filepath.Glob(ts.MkAbs(args[1]))
	if len(files) == 0 {
		ts.Fatalf("nothing matches %s", args[1])
	}
	for _, file := range files {
		documents := []string{ts.ReadFile(file)}
		if filepath.Ext(file) == ".jsonl" {
			documents = strings.Split(strings.TrimSpace(documents[0]), "\n")
		}
		for _, document := range documents {
			validate(ts, schema, document)
		}
	}
}

func TestEachSchemaIsChecked(t *testing.T) {
	var scripts strings.Builder
	files, _ := filepath.Glob(filepath.Join("testdata", "*.txtar"))
	compiled, _ := filepath.Glob(filepath.Join("testdata", "compiled", "*.txtar"))
	for _, file := range append(files, compiled...) {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		scripts.WriteString(strings.ReplaceAll(string(text), "conforms 3", "conforms 0"))
	}
	schemas, err := outputSchemas()
	if err != nil || len(schemas) == 0 {
		t.Fatalf("no schemas: %v", err)
	}
	for command := range schemas {
		if !strings.Contains(scripts.String(), "conforms 0"+strings.TrimPrefix(command, "kit")) {
			t.Errorf("no script checks a result of %s", command)
		}
	}
	files, _ = filepath.Glob(filepath.Join(program.Root(), "schemas", "files", "*.json"))
	for _, file := range files {
		if !strings.Contains(scripts.String(), "stored "+strings.TrimSuffix(filepath.Base(file), ".json")) {
			t.Errorf("no script checks a file against %s", file)
		}
	}
}
