package schema

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/textfile"
	"github.com/kit/kit/core/kit/datafile"
	"github.com/kit/kit/core/kit/internal/render"
	"github.com/kit/kit/core/kit/manifest"
)

// PathOf returns the path of the schema's file that has the given captures.
func (k Kit) PathOf(schema *manifest.Schema, params map[string]string) (string, error) {
	for _, capture := range schema.Path.Captures() {
		value, set := params[capture]
		if !set {
			return "", diag.Errorf("%s.%s needs a value for {%s} in %s", k.ID, schema.Name, capture, schema.Path).
				WithFix("Add --set %s=VALUE.", capture)
		}
		if paths.Confined(value) != nil || strings.Contains(value, "/") || value[0] == '.' {
			return "", diag.Errorf("%q cannot stand for {%s} in a path", value, capture).
				WithFix("Give a plain name, with no slash and no dot in front.")
		}
	}
	name := string(schema.Path.Bind(params))
	if err := paths.Check(name); err != nil {
		return "", diag.Errorf("the path %q is not allowed: %v", name, err).WithFix("Choose another name.")
	}
	if found, ok := k.matcher(schema)(name); !ok || !agree(found, params) {
		return "", diag.Errorf("%s would not be read as this file of %s.%s", name, k.ID, schema.Name).
			WithDetail("The kit keeps that name for something else, " +
				"or its parts can be told apart in more than one way.").
			WithFix("Choose another name.")
	}
	return name, nil
}

// Scaffold renders a schema's template, and refuses a result of the wrong shape.
func (s *Set) Scaffold(schema *manifest.Schema, params map[string]string, today string) ([]byte, error) {
	compiled, diags := s.compile(schema)
	if diags.HasErrors() {
		return nil, diags
	}
	data, err := s.render(schema, params, today)
	if err != nil {
		return nil, err
	}
	file, err := datafile.Parse(string(schema.Path.Bind(params)), data)
	faults, err := faultsOf(compiled, file, err)
	if err != nil {
		return nil, err
	}
	for i := range faults {
		faults[i].Fix = "Nothing was written. Change the value that you gave with --set."
	}
	return data, faults.Err()
}

func (s *Set) render(schema *manifest.Schema, given map[string]string, today string) ([]byte, error) {
	params := map[string]string{}
	maps.Copy(params, schema.Defaults)
	for name, value := range given {
		if _, declared := params[name]; declared || slices.Contains(schema.Path.Captures(), name) {
			params[name] = value
		}
	}
	return s.execute(schema.Template, struct {
		Vars, Params map[string]any
		Kit          any
		Today        string
	}{Vars: s.Vars, Params: anyMap(params), Kit: s.About, Today: today})
}

func (k Kit) execute(template manifest.Reference, data any) ([]byte, error) {
	source, err := k.Files.Read(template.Path, limit.Item)
	if err != nil {
		return nil, diag.From(err)[0].At(template.At)
	}
	// Decoding makes the result the same in every checkout, whatever git did to the template's line ends.
	source, err = textfile.Decode(k.Files.Show(template.Path), source)
	if err != nil || !k.IsTemplate(template.Path) {
		return source, err
	}
	text, err := render.Text(k.Files.Show(template.Path), source, data)
	fault, ok := errors.AsType[diag.Diagnostic](err)
	if ok && strings.Contains(fault.Summary, "no entry for key") && !strings.Contains(fault.Summary, ".Vars") {
		return nil, fault.WithFix("Correct the name. " +
			"Declare a parameter that the path lacks under defaults, and read an optional field with get.")
	}
	return text, err
}

// anyMap gives a map the type that the template functions take.
func anyMap(texts map[string]string) map[string]any {
	values := make(map[string]any, len(texts))
	for name, text := range texts {
		values[name] = text
	}
	return values
}
