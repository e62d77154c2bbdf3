package cmdline

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// This file expands words as a shell would, with the variables that the line itself has set.

// maxFields bounds the words of one command, which braces and globs can multiply.
const maxFields = 20_000

func text(value string) expand.Variable {
	return expand.Variable{Set: true, Kind: expand.String, Str: value}
}

// environment gives each variable that the line has not set the value [Unknown], or none if it is in unset.
type environment struct {
	*shell
	unset []string
}

func (e environment) Get(name string) expand.Variable {
	if value, isSet := e.variables[name]; isSet {
		return value
	}
	position, err := strconv.Atoi(name)
	switch {
	case name == "@" || name == "*":
		return expand.Variable{Set: true, Kind: expand.Indexed, List: e.arguments}
	case err == nil && position >= 1 && position <= len(e.arguments):
		return text(e.arguments[position-1])
	case name == "IFS":
		return text(" \t\n")
	case name == "PWD":
		return text(e.dirs[0])
	case name == "HOME":
		return text(e.home)
	case slices.Contains(e.unset, name):
		return expand.Variable{}
	}
	return text(Unknown)
}

func (e environment) Each(func(string, expand.Variable) bool) {}

func (e environment) Set(name string, value expand.Variable) error {
	e.variables[name] = value
	return nil
}

// substitute follows the substitutions in some words, and returns what expands the words with their results.
func (s *shell) substitute(words ...*syntax.Word) *expand.Config {
	printed := map[syntax.Node]string{}
	for _, word := range words {
		syntax.Walk(word, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.CmdSubst:
				printed[node] = s.subshell(node.Stmts)
			case *syntax.ProcSubst:
				printed[node] = s.subshell(node.Stmts)
			default:
				return true
			}
			return false
		})
	}
	return &expand.Config{
		Env: environment{shell: s}, ReadDir2: s.list,
		CmdSubst: func(w io.Writer, node *syntax.CmdSubst) error {
			_, err := io.WriteString(w, printed[node])
			return err
		},
		ProcSubst: func(node *syntax.ProcSubst) (string, error) {
			file := "/dev/fd/" + strconv.Itoa(len(s.written))
			s.written[Abs(s.dirs[0], file)] = printed[node]
			return file, nil
		},
	}
}

func (s *shell) subshell(statements []*syntax.Stmt) string {
	child := s.fork()
	child.isWrapped = true
	return child.statements(statements, "")
}

func (s *shell) fields(words ...*syntax.Word) []string {
	return s.expand(s.substitute(words...), words)
}

func (s *shell) expand(config *expand.Config, words []*syntax.Word) (fields []string) {
	for _, word := range words {
		for field, err := range expand.FieldsSeq(config, word) {
			if len(fields) == maxFields {
				s.isUnsure = true
				return fields
			}
			if err != nil {
				fields = append(fields, Unknown) // Arithmetic fails on a value that is not known.
				break
			}
			fields = append(fields, field)
		}
	}
	return fields
}

// readings returns the words of a command. There is a second reading if a default such as "${GIT:-git}" may apply.
func (s *shell) readings(words []*syntax.Word) [][]string {
	config := s.substitute(words...)
	readings := [][]string{s.expand(config, words)}
	if unset := withDefaults(words...); unset != nil {
		config.Env = environment{s, unset}
		readings = append(readings, s.expand(config, words))
	}
	return slices.CompactFunc(readings, slices.Equal)
}

func withDefaults(words ...*syntax.Word) (names []string) {
	for _, word := range words {
		syntax.Walk(word, func(node syntax.Node) bool {
			if variable, ok := node.(*syntax.ParamExp); ok && variable.Exp != nil && variable.Param != nil {
				switch variable.Exp.Op {
				case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
					names = append(names, variable.Param.Value)
				default:
				}
			}
			return true
		})
	}
	return names
}

// literal expands a word that is not split. A default counts, since it says more than a value that is not known.
func (s *shell) literal(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	config := s.substitute(word)
	config.Env = environment{s, withDefaults(word)}
	value, err := expand.AssignValue(config, word)
	if err != nil {
		return Unknown
	}
	return value
}

// document returns the text of a here-document.
func (s *shell) document(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	if mark := r.Word.Lit(); mark == "" || strings.Contains(mark, `\`) {
		return r.Hdoc.Lit() // After a quoted mark, nothing is expanded.
	}
	value, err := expand.Document(s.substitute(r.Hdoc), r.Hdoc)
	if err != nil {
		return Unknown
	}
	return value
}

func (s *shell) assign(assignment *syntax.Assign) {
	if assignment.Name == nil || assignment.Naked || assignment.Index != nil {
		s.parts(assignment, "")
		return
	}
	name := assignment.Name.Value
	var earlier expand.Variable
	if assignment.Append {
		earlier = s.variables[name]
	}
	if assignment.Array == nil {
		s.variables[name] = text(earlier.Str + s.literal(assignment.Value))
		return
	}
	values := slices.Clone(earlier.List)
	for _, element := range assignment.Array.Elems {
		if element.Value != nil {
			values = append(values, s.fields(element.Value)...)
		}
	}
	s.variables[name] = expand.Variable{Set: true, Kind: expand.Indexed, List: values}
}
