package cmdline

import (
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// This file walks the grammar of a POSIX shell or bash. It takes every branch, since it knows no condition's result.

// shell is the state of one shell process.
type shell struct {
	*reader
	dirs      []string
	variables map[string]expand.Variable
	functions map[string]*function
	// arguments are "$1" and those after it.
	arguments []string
	isWrapped bool
	isPiped   bool
}

type function struct {
	body                *syntax.Stmt
	isRunning, isCalled bool
}

func newShell(r *reader, dir string) *shell {
	return &shell{
		reader: r, dirs: []string{dir}, arguments: []string{Unknown},
		variables: map[string]expand.Variable{}, functions: map[string]*function{},
	}
}

// fork returns a subshell, whose changes do not come back.
func (s *shell) fork() *shell {
	child := *s
	child.variables = maps.Clone(s.variables)
	return &child
}

// streams is what a command reads, and where its redirections lead.
type streams struct {
	// input is the text on standard input, as far as that is known.
	input           string
	inputs, outputs []string
}

type outcome struct {
	output  string
	isPlain bool
}

// runScript parses a text and follows it.
func (s *shell) runScript(text string) outcome {
	s.parsedBytes += len(text)
	var file *syntax.File
	if s.parsedBytes <= maxParsedBytes {
		parsed, err := syntax.NewParser().Parse(strings.NewReader(text), "")
		if err == nil {
			file = parsed
		}
	}
	if file == nil {
		s.commands = append(s.commands, guess(text, s.dirs)...)
		return outcome{output: Unknown}
	}
	output := s.statements(file.Stmts, "")
	if s.depth == 0 {
		s.followUncalled()
	}
	return outcome{output, isPlain(file)}
}

// followUncalled follows the functions that the line only defines, since a later line may call them.
func (s *shell) followUncalled() {
	for _, name := range slices.Sorted(maps.Keys(s.functions)) {
		if f := s.functions[name]; !f.isCalled {
			s.callFunction(f, []string{Unknown}, "")
		}
	}
}

func isPlain(file *syntax.File) bool {
	plain := true
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil, *syntax.File, *syntax.BinaryCmd, *syntax.Word, *syntax.DblQuoted, *syntax.CallExpr:
		case *syntax.Stmt:
			plain = plain && !node.Background && !node.Negated
		case *syntax.SglQuoted:
			plain = plain && !node.Dollar
		case *syntax.Lit:
			plain = plain && !strings.ContainsAny(node.Value, `\*?[]{}~#^`)
		default:
			plain = false
		}
		return plain
	})
	return plain
}

// statements returns what they print, as far as that is known.
func (s *shell) statements(list []*syntax.Stmt, input string) string {
	var output strings.Builder
	for _, statement := range list {
		switch statement.Cmd.(type) {
		case *syntax.CallExpr, *syntax.DeclClause, *syntax.Block, *syntax.FuncDecl:
			output.WriteString(s.statement(statement, input))
		default:
			before := s.fork()
			output.WriteString(s.statement(statement, input))
			s.mayBeAs(before)
		}
	}
	return output.String()
}

// mayBeAs allows for what has happened since an earlier state not having happened.
func (s *shell) mayBeAs(before *shell) {
	s.dirs = union(s.dirs, before.dirs)
	for name, earlier := range before.variables {
		if now := s.variables[name]; now.Str != earlier.Str || !slices.Equal(now.List, earlier.List) {
			s.variables[name] = text(Unknown)
		}
	}
}

func (s *shell) statement(statement *syntax.Stmt, input string) (output string) {
	if !s.spend() {
		return Unknown
	}
	if statement.Background {
		s = s.fork()
	}
	io := s.redirect(statement.Redirs, input)
	if call, isCall := statement.Cmd.(*syntax.CallExpr); isCall {
		output = s.call(call, io)
	} else {
		s.emit(nil, io)
		output = s.compound(statement.Cmd, io.input)
	}
	for _, file := range io.outputs {
		s.written[Abs(s.dirs[0], file)] += output
	}
	return output
}

func (s *shell) redirect(redirections []*syntax.Redirect, input string) streams {
	io := streams{input: input}
	for _, r := range redirections {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			io.input = s.document(r)
		case syntax.WordHdoc:
			io.input = s.literal(r.Word)
		case syntax.RdrIn, syntax.DplIn:
			io.inputs = append(io.inputs, s.fields(r.Word)...)
			io.input = s.contentOf(io.inputs)
		default:
			for _, file := range s.fields(r.Word) {
				isDescriptor := r.Op == syntax.DplOut && strings.Trim(file, "0123456789-") == ""
				if !isDescriptor {
					io.outputs = append(io.outputs, file)
				}
			}
		}
	}
	return io
}

// contentOf returns what the line itself has written to some files.
func (s *shell) contentOf(files []string) (content string) {
	for _, file := range files {
		content += s.written[Abs(s.dirs[0], file)]
	}
	return content
}

func (s *shell) compound(command syntax.Command, input string) string {
	switch command := command.(type) {
	case nil:
	case *syntax.BinaryCmd:
		if command.Op == syntax.Pipe || command.Op == syntax.PipeAll {
			piped := s.fork().statement(command.X, input)
			reader := s.fork()
			reader.isPiped = true
			return reader.statement(command.Y, piped)
		}
		before := s.fork()
		output := s.statement(command.X, input)
		if command.Op == syntax.OrStmt {
			s.dirs = union(s.dirs, before.dirs)
		}
		return output + s.statement(command.Y, input)
	case *syntax.Subshell:
		return s.fork().statements(command.Stmts, input)
	case *syntax.Block:
		return s.statements(command.Stmts, input)
	case *syntax.IfClause:
		output := s.statements(command.Cond, input) + s.statements(command.Then, input)
		if command.Else != nil {
			before := s.fork()
			output += s.compound(command.Else, input)
			s.mayBeAs(before)
		}
		return output
	case *syntax.ForClause:
		return s.loop(command, input)
	case *syntax.FuncDecl:
		if command.Name != nil {
			s.functions[command.Name.Value] = &function{body: command.Body}
		}
	case *syntax.DeclClause:
		s.emit([]string{command.Variant.Value}, streams{})
		for _, assignment := range command.Args {
			s.assign(assignment)
		}
	default:
		return s.parts(command, input)
	}
	return ""
}

// parts follows the statements and substitutions in any other piece of grammar, in their order.
func (s *shell) parts(node syntax.Node, input string) (output string) {
	syntax.Walk(node, func(part syntax.Node) bool {
		switch part := part.(type) {
		case *syntax.Stmt:
			output += s.statement(part, input)
			return false
		case *syntax.Word:
			s.substitute(part)
			return false
		}
		return true
	})
	return output
}

func (s *shell) loop(loop *syntax.ForClause, input string) (output string) {
	words, isOverWords := loop.Loop.(*syntax.WordIter)
	if !isOverWords {
		return s.parts(loop, input)
	}
	values := s.arguments
	if words.InPos.IsValid() {
		values = s.fields(words.Items...)
	}
	// A long list is taken in one round, with all its values at once.
	const mostRounds = 64
	if len(values) == 0 || len(values) > mostRounds {
		values = []string{strings.Join(append([]string{Unknown}, values...), " ")}
	}
	for _, value := range values {
		s.variables[words.Name.Value] = text(value)
		output += s.statements(loop.Do, input)
	}
	return output
}

func (s *shell) call(call *syntax.CallExpr, io streams) (output string) {
	readings := s.readings(call.Args)
	inner := s
	if len(call.Args) > 0 && len(call.Assigns) > 0 {
		inner = s.fork() // These variables are the command's alone.
	}
	for _, assignment := range call.Assigns {
		inner.assign(assignment)
	}
	for _, words := range readings {
		output += inner.run(words, io)
	}
	return output
}

func (s *shell) callFunction(f *function, arguments []string, input string) string {
	if f.isRunning {
		return Unknown
	}
	outer, wasWrapped := s.arguments, s.isWrapped
	f.isRunning, f.isCalled, s.arguments, s.isWrapped = true, true, arguments, true
	s.depth++
	output := s.statement(f.body, input)
	s.depth--
	f.isRunning, s.arguments, s.isWrapped = false, outer, wasWrapped
	return output
}

// emit notes a command, and returns its index.
func (s *shell) emit(words []string, io streams) int {
	if len(words)+len(io.inputs)+len(io.outputs) > 0 {
		s.commands = append(s.commands, Command{
			Words: words, Dirs: s.dirs, IsWrapped: s.isWrapped, IsPiped: s.isPiped,
			inputs: io.inputs, outputs: io.outputs,
		})
	}
	return len(s.commands) - 1
}
