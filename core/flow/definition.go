// Package flow is the engine of gated flows: a resolved definition, the events
// of a run, and the rules that lead from one state to the next. It does no I/O:
// commands, files and the log are behind [World].
package flow

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/shell"
)

// DefaultReason is the key of the route that an unmapped reason takes.
const DefaultReason = "default"

// RunCapture is the part of a schema's path that stands for the current run.
const RunCapture = "run"

// anyRun is how a schema's path names the run before there is one.
const anyRun = "{" + RunCapture + "}"

// The defaults for a gate's attempts, and for a command's timeout in seconds.
const (
	DefaultAttempts = 3
	DefaultTimeout  = 1800
)

// Definition is a flow with its variables applied and its borrowed steps in place.
type Definition struct {
	// ID is "<kit>.<name>".
	ID          string  `json:"id"`
	Description string  `json:"description,omitempty"`
	Inputs      []Input `json:"inputs,omitempty"`
	Steps       []Step  `json:"steps"`
}

// Input is a value that a run takes at its start.
type Input struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	Type        string `json:"type"`
	// Default is nil if the input must be given.
	Default json.RawMessage `json:"default,omitempty"`
}

// Step is one stretch of work, and the gate that ends it.
type Step struct {
	Name string `json:"name"`
	// Description says in words when or for what the step is done, in the place of When and Each.
	Description  string `json:"description,omitempty"`
	Instructions string `json:"instructions,omitempty"`
	Skill        Ref    `json:"skill,omitzero"`
	Agent        Ref    `json:"agent,omitzero"`
	Role         string `json:"role,omitempty"`
	// From is the flow that the step is borrowed from.
	From string `json:"from,omitempty"`
	// Gate is zero if the step has none.
	Gate Gate `json:"gate,omitzero"`

	// When, Each and Late are evaluated when a run reaches the step. Until then, it has the text of each late
	// attribute in the place of its value.
	When *Query `json:"when,omitempty"`
	Each *Query `json:"for_each,omitempty"`
	Late Late   `json:"late,omitempty"`
	// Parallel means that the passes of the step do not depend on each other.
	Parallel bool `json:"parallel,omitempty"`

	// Skipped says why a run has left the step out. Such a step has nothing else but its name.
	Skipped string `json:"skipped,omitempty"`
	// Element is what one pass of a step with for_each is for.
	Element *Element `json:"element,omitempty"`
	// Digest is of all that a pass takes from its element.
	Digest string `json:"digest,omitempty"`
}

// Late holds, by the attribute's name, the expressions that read a run's inputs, its routes or an element.
type Late map[string]Query

// Element is each.key and each.value.
type Element struct {
	Key   json.RawMessage `json:"key"`
	Value json.RawMessage `json:"value"`
}

// Ref names a skill, an agent or a schema of a kit.
type Ref struct {
	Kit  string `json:"kit"`
	Name string `json:"name"`
}

func (r Ref) String() string { return r.Kit + "." + r.Name }

// Gate is what must hold before a run leaves a step.
type Gate struct {
	Expects []Expectation `json:"expects,omitempty"`
	// RouteBack maps a reason to this step or an earlier one.
	RouteBack   map[string]string `json:"route_back,omitempty"`
	MaxAttempts int               `json:"max_attempts,omitempty"`
}

// Expectation is one thing that a gate asks for.
type Expectation struct {
	Name        string `json:"name"`
	Kind        Kind   `json:"kind"`
	Description string `json:"description,omitempty"`
	Required    bool   `json:"required"`
	// Lasting evidence must still hold when the run completes.
	Lasting bool `json:"lasting,omitempty"`
	// Text is an approval's question, or what a claim asserts.
	Text   string   `json:"text,omitempty"`
	Schema Schema   `json:"schema,omitzero"`
	Run    *Program `json:"command,omitempty"`
	Scope  *Scope   `json:"changes,omitempty"`
	// CoversTree means that an artifact or an approval is about the code, and so is stale once that changes.
	CoversTree bool `json:"covers_tree,omitempty"`
	// IsOff means that its condition is false whatever the run. A flow that is linked has no such expectation.
	IsOff bool `json:"-"`
	Late  Late `json:"late,omitempty"`
}

// Query is an expression that is evaluated at the gate, where it can read the runtime files of its kit.
type Query struct {
	Kit  string `json:"kit"`
	Text string `json:"text"`
	// Each is the element of the pass that the expression belongs to.
	Each *Element `json:"each,omitempty"`
	// Known has its texts, if they follow from that element alone.
	Known []string `json:"known,omitempty"`
}

func (q *Query) String() string { return strings.Join(strings.Fields(q.Text), " ") }

// Scope bounds the files that a run may change. A zero field sets no bound.
type Scope struct {
	Within   *Query `json:"within,omitempty"`
	MinFiles int    `json:"min_files,omitempty"`
	MaxFiles int    `json:"max_files,omitempty"`
	MaxLines int    `json:"max_lines,omitempty"`
	// Except has the globs of the files that the bounds leave out.
	Except []string `json:"except,omitempty"`
	OnFail string   `json:"on_fail,omitempty"`
}

// Schema is the kind of file that an artifact is.
type Schema struct {
	Ref
	Path paths.Pattern `json:"path"`
	// Template means that "kit runtime new" can start such a file.
	Template bool `json:"template,omitempty"`
}

// Program is the command of an expectation: an Argv that runs directly, a Shell line,
// or the lines that a runtime file has Named.
type Program struct {
	Argv  []sdk.Value `json:"argv,omitempty"`
	Shell sdk.Value   `json:"shell,omitempty"`
	Named *Query      `json:"named,omitempty"`
	// Kit declares the command. Root is its folder, and Variables names the variables that the command uses.
	Kit       string   `json:"kit"`
	Root      string   `json:"root"`
	Variables []string `json:"variables,omitempty"`
	// Timeout is in seconds.
	Timeout int      `json:"timeout"`
	Watch   []string `json:"watch,omitempty"`
	// Fails means that the command must fail.
	Fails  bool   `json:"fails,omitempty"`
	OnFail string `json:"on_fail,omitempty"`
	// Tests says whether the command runs tests. Where it is nil, kit tells that by itself.
	Tests *bool `json:"tests,omitempty"`
	// Results is a glob of the files to which the command writes its test results.
	Results string `json:"results,omitempty"`
	// IsFilledIn means that the command has text from a run's inputs or files, and so obeys the permission rules.
	IsFilledIn bool `json:"filled_in,omitempty"`
	// Words has the values of the variables through which such text reaches a shell as one word.
	Words map[string]string `json:"words,omitempty"`
}

// Empty reports whether there is nothing to run, as when a variable is not set.
func (p *Program) Empty() bool { return len(p.Argv) == 0 && len(p.Shell) == 0 && p.Named == nil }

// Key is equal for two programs if the result of one also holds for the other.
func (p *Program) Key() string {
	argv := make([][]keyPiece, len(p.Argv))
	for i, word := range p.Argv {
		argv[i] = keyPieces(word)
	}
	const format = "%q %q %q %d %t %v %q %t"
	isOff := p.Tests != nil && !*p.Tests
	key := fmt.Sprintf(format, argv, keyPieces(p.Shell), p.Root, p.Timeout, p.Fails, p.Named, p.Results, isOff)
	if p.Named != nil && p.Named.Each != nil {
		key += " " + string(p.Named.Each.Value)
	}
	if p.Words != nil {
		key += fmt.Sprintf(" %q", p.Words)
	}
	return key
}

// keyPiece is a piece of a value in the form that the keys in stored runs have.
type keyPiece struct{ text, reference string }

func keyPieces(value sdk.Value) []keyPiece {
	pieces := make([]keyPiece, len(value))
	for i, piece := range value {
		pieces[i] = keyPiece{piece.Text, piece.Env}
		if piece.Optional {
			pieces[i].reference += ":-" + piece.Default
		}
	}
	return pieces
}

func (p *Program) String() string {
	if p.Named != nil {
		return "each of " + p.Named.String()
	}
	if len(p.Argv) == 0 {
		line := slices.Clone(p.Shell)
		for i, piece := range line {
			if word, isFilledIn := p.Words[piece.Env]; isFilledIn {
				// Within quotes, the word is spelled between the end of those and their new start.
				quote := strings.Trim(string(shell.OpenQuote(Spell(line[:i]))), "\x00")
				line[i] = sdk.Piece{Text: quote + shell.Quote(word) + quote}
			}
		}
		return strings.TrimSpace(Spell(line))
	}
	words := make([]string, len(p.Argv))
	for i, word := range p.Argv {
		words[i] = showWord(Spell(word))
	}
	return strings.Join(words, " ")
}

// showWord shows a word of a gate's command so that it reads as one. Stored consent is a digest of this spelling,
// which therefore stays as it is. It is not safe to paste: a command that kit suggests is spelled by shell.Join.
func showWord(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\n'\"&;|<>()?*") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Spell writes a value out for a reader, with each reference as ${NAME}.
func Spell(value sdk.Value) (text string) {
	for _, piece := range value {
		text += piece.Text
		if piece.Optional {
			text += "${" + piece.Env + ":-" + piece.Default + "}"
		} else if piece.Env != "" {
			text += "${" + piece.Env + "}"
		}
	}
	return text
}

// Kit returns the id of the flow's kit.
func (d *Definition) Kit() string {
	kit, _, _ := strings.Cut(d.ID, ".")
	return kit
}

// Name returns the flow's name within its kit.
func (d *Definition) Name() string { return strings.TrimPrefix(d.ID, d.Kit()+".") }

// SkillName is the name of the skill that is generated for the flow.
func (d *Definition) SkillName() string { return d.Kit() + "-" + d.Name() }

// StepNames lists the steps in order.
func (d *Definition) StepNames() []string {
	names := make([]string, len(d.Steps))
	for i := range d.Steps {
		names[i] = d.Steps[i].Name
	}
	return names
}

// Expectations yields every expectation with its step, in order.
func (d *Definition) Expectations(yield func(*Step, *Expectation) bool) {
	for i := range d.Steps {
		step := &d.Steps[i]
		for j := range step.Gate.Expects {
			if !yield(step, &step.Gate.Expects[j]) {
				return
			}
		}
	}
}

// Expectation returns the step's expectation of that name, or nil.
func (s *Step) Expectation(name string) *Expectation {
	if i := slices.IndexFunc(s.Gate.Expects, func(e Expectation) bool { return e.Name == name }); i >= 0 {
		return &s.Gate.Expects[i]
	}
	return nil
}

// ofKind yields the step's expectations of one kind, in order.
func (s *Step) ofKind(kind Kind) iter.Seq[*Expectation] {
	return func(yield func(*Expectation) bool) {
		for i := range s.Gate.Expects {
			if e := &s.Gate.Expects[i]; e.Kind == kind && !yield(e) {
				return
			}
		}
	}
}

// Target returns the step that a reason routes back to.
func (s *Step) Target(reason string) string {
	for _, key := range []string{reason, DefaultReason} {
		if target, mapped := s.Gate.RouteBack[key]; mapped {
			return target
		}
	}
	return s.Name
}

// Attempts returns how often the step may send a run back.
func (s *Step) Attempts() int {
	if s.Gate.MaxAttempts == 0 {
		return DefaultAttempts
	}
	return s.Gate.MaxAttempts
}

// onFail returns the reason by which a failure of the expectation routes back, or "".
func (e *Expectation) onFail() string {
	switch {
	case e.Run != nil:
		return e.Run.OnFail
	case e.Scope != nil:
		return e.Scope.OnFail
	}
	return ""
}

// Summary says in a phrase what the expectation asks for.
func (e *Expectation) Summary() string { return e.Kind.rules().summary(e, anyRun) }
