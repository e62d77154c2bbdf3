package schema

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// This file reads from runtime files what a flow needs of them.

// With returns the kit with further names for its expressions to read. Each value is an object.
func (k Kit) With(names map[string]cty.Value) Kit {
	ctx := *k.Context
	ctx.Variables = maps.Clone(ctx.Variables)
	maps.Copy(ctx.Variables, names)
	k.Context = &ctx
	return k
}

// CheckQuery reports each name that a gate's expression reads and nothing provides.
func (k Kit) CheckQuery(expr hcl.Expression) diag.List {
	_, faults := Open(k, nil).newRule(&manifest.Schema{Name: "NAME"}, manifest.Check{Condition: expr})
	for _, traversal := range reads(expr) {
		if slices.Contains(strings.Fields(fileNames), traversal.RootName()) {
			faults.Add(diag.Errorf("a gate cannot read %q", traversal.RootName()).
				At(diag.Range(traversal.SourceRange())).
				WithFix("Name a schema's file, as in docs.plan."))
		}
	}
	return faults
}

// Query returns the value of a flow's expression. There, docs.NAME is the document itself
// if the run can have only one of that schema.
func (s *Set) Query(expr hcl.Expression, given map[string]string) (cty.Value, error) {
	r, faults := s.newRule(&manifest.Schema{}, manifest.Check{Condition: expr})
	if faults.HasErrors() {
		return cty.NilVal, faults
	}
	ctx, malformed, err := r.context(s.baseContext(), &Document{Params: given})
	switch {
	case err != nil:
		return cty.NilVal, err
	case ctx == nil:
		return cty.NilVal, malformed[0].faults
	case r.reads == nil:
		return r.value(ctx)
	}
	docs := ctx.Variables["docs"].AsValueMap()
	for name, list := range docs {
		schema := s.Schema(name)
		switch {
		case slices.ContainsFunc(schema.Path.Captures(), func(capture string) bool { return given[capture] == "" }):
		case list.LengthInt() == 0:
			return cty.NilVal, diag.Errorf("there is no file %s", schema.Path.Bind(given))
		default:
			docs[name] = list.AsValueSlice()[0]
		}
	}
	ctx.Variables["docs"] = cty.ObjectVal(docs)
	return r.value(ctx)
}

// Report returns the lines that a run's report shows of some documents. A malformed one has none.
func (s *Set) Report(documents []*Document) (lines []string, err error) {
	for _, d := range documents {
		if d.Schema.Report == nil {
			break
		}
		r, faults := s.newRule(d.Schema, manifest.Check{Condition: d.Schema.Report})
		if err := errors.Join(faults.Err(), s.loadOne(d)); err != nil {
			return nil, err
		}
		if d.file == nil {
			continue
		}
		own := s.baseContext()
		own.Variables = d.cty().AsValueMap()
		ctx, _, err := r.context(own, d)
		if err != nil || ctx == nil {
			return lines, err
		}
		if value, err := r.value(ctx); err != nil {
			lines = append(lines, "The schema's report fails for "+d.Path+": "+err.Error())
		} else {
			lines = append(lines, Texts(value)...)
		}
		s.release(d)
	}
	return lines, nil
}

func (r *rule) value(ctx *hcl.EvalContext) (cty.Value, error) {
	r.meter.memory = &memory{}
	r.meter.allowFor(r.set.room.read.Load())
	value, diags := r.condition.Value(ctx)
	switch {
	case r.meter.passed != "":
		return cty.NilVal, r.tooMuchWork()
	case diags.HasErrors():
		return cty.NilVal, diag.Errorf("%s", strings.TrimSuffix(diags[0].Detail, "."))
	}
	return value, nil
}

// Texts returns all texts in a value, at any depth.
func Texts(value cty.Value) (texts []string) {
	_ = cty.Walk(value, func(_ cty.Path, part cty.Value) (bool, error) {
		if part.IsKnown() && !part.IsNull() && part.Type().IsPrimitiveType() {
			text, _ := convert.Convert(part, cty.String) // Each such value has a text.
			texts = append(texts, text.AsString())
		}
		return true, nil
	})
	return texts
}

// Digest is of what some documents say. It leaves out their layout, their comments and their record of progress.
func (s *Set) Digest(documents []*Document) (string, error) {
	var said []string
	for _, d := range documents {
		if err := s.loadOne(d); err != nil {
			return "", err
		}
		said = append(said, d.Path)
		if d.file != nil {
			progress := d.Schema.Progress
			fields := textcodec.PlainJSON([]any{without(d.file.Doc.Value, progress),
				without(d.file.Meta.Value, progress)})
			said = append(said, string(fields))
		}
		if d.file != nil && d.file.IsMarkdown() {
			said = append(said, wordsOf(d.file.Body)...)
		}
		s.release(d)
	}
	return digest.Exact([]byte(strings.Join(said, "\x00"))), nil
}

// wordsOf leaves out the marks that formatters of Markdown choose for themselves.
func wordsOf(markdown string) []string {
	words := strings.Fields(strings.NewReplacer("*", " ", "_", " ", `\`, "", "|", " ").Replace(markdown))
	return slices.DeleteFunc(words, func(word string) bool { return strings.Trim(word, "-:") == "" })
}

// without returns a value less some fields, at any depth.
func without(value any, fields []string) any {
	switch value := value.(type) {
	case map[string]any:
		kept := map[string]any{}
		for name, member := range value {
			if !slices.Contains(fields, name) {
				kept[name] = without(member, fields)
			}
		}
		return kept
	case []any:
		kept := make([]any, len(value))
		for i, element := range value {
			kept[i] = without(element, fields)
		}
		return kept
	}
	return value
}
