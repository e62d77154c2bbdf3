// Package render runs a kit's templates: text/template with the sprig functions
// that depend on nothing but their arguments, and with bounds on time and memory.
package render

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
	"text/template"
	"text/template/parse"

	"github.com/Masterminds/sprig/v3"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
)

// Suffix ends the name of every template.
const Suffix = ".tmpl"

const (
	// stepFunction is called at each turn of a loop and each call of a template.
	stepFunction = "kitStep"
	// callFunction is called with 1 before a template is called, and with -1 after.
	callFunction = "kitCall"
)

func action(function string, args ...parse.Node) parse.Node {
	return &parse.ActionNode{NodeType: parse.NodeAction, Pipe: &parse.PipeNode{NodeType: parse.NodePipe, Cmds: []*parse.CommandNode{
		{NodeType: parse.NodeCommand, Args: append([]parse.Node{parse.NewIdentifier(function)}, args...)},
	}}}
}

func noteCall(step int64) parse.Node {
	return action(callFunction, &parse.NumberNode{NodeType: parse.NodeNumber, IsInt: true, Int64: step})
}

// Text renders src, which is known to the user as file. A missing key is an error.
func Text(file string, src []byte, data any) ([]byte, error) {
	if err := limit.Item.Check(file, int64(len(src))); err != nil {
		return nil, err
	}
	if err := checkDepth(file, src); err != nil {
		return nil, err
	}
	budget := &budget{}
	t, err := template.New("").Option("missingkey=error").Funcs(budget.functions()).Parse(string(src))
	if err != nil {
		return nil, explain(file, src, err)
	}
	step := action(stepFunction)
	for _, defined := range t.Templates() {
		meter(defined.Root, step, true)
	}
	var out output
	if err := t.Execute(&out, data); err != nil {
		return nil, explain(file, src, err)
	}
	return out.Bytes(), nil
}

// meter puts step into every loop, since text/template has no bound of its own.
// It stands before each node, so that a long body costs what it takes.
func meter(list *parse.ListNode, step parse.Node, counted bool) {
	if list == nil {
		return
	}
	var metered []parse.Node
	if counted {
		metered = append(metered, step)
	}
	for i, node := range list.Nodes {
		var branch *parse.BranchNode
		switch node := node.(type) {
		case *parse.RangeNode:
			branch = &node.BranchNode
		case *parse.IfNode:
			branch = &node.BranchNode
		case *parse.WithNode:
			branch = &node.BranchNode
		}
		if branch != nil {
			meter(branch.List, step, branch.NodeType == parse.NodeRange)
			meter(branch.ElseList, step, false)
		}
		if node.Type() == parse.NodeTemplate {
			metered = append(metered, noteCall(1), node, noteCall(-1))
		} else {
			metered = append(metered, node)
		}
		if i%8 == 7 {
			metered = append(metered, step)
		}
	}
	list.Nodes = metered
}

type output struct{ bytes.Buffer }

func (o *output) Write(p []byte) (int, error) {
	if int64(o.Len()+len(p)) > limit.TemplateOutput.Bytes {
		return 0, errTooLarge
	}
	return o.Buffer.Write(p)
}

// explain places one of text/template's errors, which read "template: :LINE[:COLUMN]: MESSAGE".
func explain(file string, src []byte, err error) error {
	switch {
	case errors.Is(err, errTooLarge):
		return limit.TemplateOutput.Check(file, limit.TemplateOutput.Bytes+1)
	case errors.Is(err, errTooDeep):
		return limit.TooDeep(diag.Position{File: file}).WithFix("Look for a template that calls itself without end.")
	case errors.Is(err, errTooLong):
		return diag.Errorf("%v", errTooLong).In(file).WithFix("Look for a loop or a template call that does not end.")
	}
	place, message, _ := strings.Cut(strings.TrimPrefix(err.Error(), "template: :"), ": ")
	lineText, _, _ := strings.Cut(place, ":")
	line, _ := strconv.Atoi(lineText)
	d := diag.Errorf("the template fails: %s", strings.TrimPrefix(message, `executing "" `)).At(diag.Line(file, src, line))
	if name, ok := strings.CutPrefix(message, `function "`); ok {
		name, _, _ = strings.Cut(name, `"`)
		if _, withheld := sprig.TxtFuncMap()[name]; !withheld {
			return d.WithFix("Correct the name.").Suggest(name, Functions())
		}
		return d.WithDetail("Templates have only part of sprig, and no function that is random or reads the clock, the environment or the network.").
			WithFix("Pass the value in as a variable.")
	}
	if strings.Contains(message, "map has no entry for key") {
		return d.WithFix("Correct the name, or declare the variable in kit.hcl.")
	}
	return d.WithFix(`Correct the action, or write {{"{{"}} for literal braces.`)
}
