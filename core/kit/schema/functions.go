package schema

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/gocty"
)

func (s *Set) baseContext() *hcl.EvalContext {
	if s.project == nil {
		s.project = newProjectText(s.folder)
	}
	base := s.Context.NewChild()
	base.Functions = s.functions()
	return base
}

// functions returns the functions that only checks have.
func (s *Set) functions() map[string]function.Function {
	path := function.Parameter{Name: "path", Type: cty.String}
	line := function.Parameter{Name: "line", Type: cty.Number}
	text := function.Parameter{Name: "text", Type: cty.String}
	return map[string]function.Function{
		"fileexists":   s.aboutProject(s.fileExists, cty.Bool, path),
		"linecount":    s.aboutProject(s.lineCount, cty.Number, path),
		"linecontains": s.aboutProject(s.lineContains, cty.Bool, path, line, text),
		"findtext":     s.aboutProject(s.findText, cty.String, path, text),
		// This tells whether the code has changed since a run first came to the gate. Elsewhere it is true.
		"codechanged": function.New(&function.Spec{
			Type: function.StaticReturnType(cty.Bool),
			Impl: func([]cty.Value, cty.Type) (cty.Value, error) { return cty.BoolVal(!s.IsCodeUnchanged), nil },
		}),
	}
}

// aboutProject makes a function whose answer is unknown in a trial of the templates, which has no project.
func (s *Set) aboutProject(
	answer func(args []cty.Value) (cty.Value, error), result cty.Type, params ...function.Parameter,
) function.Function {
	return function.New(&function.Spec{
		Params: params,
		Type:   function.StaticReturnType(result),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			if s.trial {
				return cty.UnknownVal(result), nil
			}
			return answer(args)
		},
	})
}

func (s *Set) fileExists(args []cty.Value) (cty.Value, error) {
	return cty.BoolVal(s.project.locate(args[0].AsString()).Info != nil), nil
}

func (s *Set) lineCount(args []cty.Value) (cty.Value, error) {
	lines, err := s.project.lines(args[0].AsString())
	return cty.NumberIntVal(int64(len(lines))), err
}

func (s *Set) lineContains(args []cty.Value) (cty.Value, error) {
	var number int
	if err := gocty.FromCtyValue(args[1], &number); err != nil {
		return cty.NilVal, function.NewArgError(1, err)
	}
	contains, err := s.project.lineContains(args[0].AsString(), number, args[2].AsString())
	return cty.BoolVal(contains), err
}

func (s *Set) findText(args []cty.Value) (cty.Value, error) {
	place, err := s.project.find(args[0].AsString(), args[1].AsString())
	return cty.StringVal(place), err
}
