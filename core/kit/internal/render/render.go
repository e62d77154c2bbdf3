// Package render runs a kit's templates: text/template with the sprig functions
// that depend on nothing but their arguments, and with bounds on time and memory.
package render

import (
	"bytes"
	"errors"
	"slices"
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
	words := append([]parse.Node{parse.NewIdentifier(function)}, args...)
	command := &parse.CommandNode{NodeType: parse.NodeCommand, Args: words}
	pipe := &parse.PipeNode{NodeType: parse.NodePipe, Cmds: []*parse.CommandNode{command}}
	return &parse.ActionNode{NodeType: parse.NodeAction, Pipe: pipe}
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
		meter(defined.Root, step)
		countEntry(defined.Root, step)
	}
	var out output
	if err := t.Execute(&out, data); err != nil {
		return nil, explain(file, src, err)
	}
	return out.Bytes(), nil
}

// countEntry makes each run of a template or turn of a loop cost a step, since text/template has no bound of its own.
func countEntry(list *parse.ListNode, step parse.Node) {
	if list != nil {
		list.Nodes = slices.Insert(list.Nodes, 0, step)
	}
}

// meter puts step into every loop, and after every few nodes, so that a long body costs more than a short one.
func meter(list *parse.ListNode, step parse.Node) {
	const nodesPerStep = 8
	if list == nil {
		return
	}
	var metered []parse.Node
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
			meter(branch.List, step)
			meter(branch.ElseList, step)
			if branch.NodeType == parse.NodeRange {
				countEntry(branch.List, step)
			}
		}
		if node.Type() == parse.NodeTemplate {
			metered = append(metered, noteCall(1), node, noteCall(-1))
		} else {
			metered = append(metered, node)
		}
		if (i+1)%nodesPerStep == 0 {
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

// explain turns an error of text/template into a diagnostic. Those errors read "template: :LINE[:COLUMN]: MESSAGE".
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
	d := diag.Errorf("the template fails: %s", strings.TrimPrefix(message, `executing "" `)).
		At(diag.Line(file, src, line))
	if name, ok := strings.CutPrefix(message, `function "`); ok {
		name, _, _ = strings.Cut(name, `"`)
		if _, withheld := sprig.TxtFuncMap()[name]; !withheld {
			return d.WithFix("Correct the name.").Suggest(name, Functions())
		}
		const detail = "Templates have only part of sprig, " +
			"and no function that is random or reads the clock, the environment or the network."
		return d.WithDetail(detail).WithFix("Pass the value in as a variable.")
	}
	if strings.Contains(message, "map has no entry for key") {
		return d.WithFix("Correct the name, or declare the variable in kit.hcl.")
	}
	return d.WithFix(`Correct the action, or write {{"{{"}} for literal braces.`)
}
