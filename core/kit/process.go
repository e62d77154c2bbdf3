package kit

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/hcldoc"
	"github.com/kit/kit/core/kit/manifest"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk"
)

// RootEnv is the variable that kit.root refers to in a process. kit sets it
// when it starts one, so that nothing stored holds an absolute path.
const RootEnv = "KIT_ROOT"

// DataEnv is the variable that holds the kit's folder for files that outlast an update. kit sets it as it does RootEnv.
const DataEnv = "KIT_DATA"

// IsSetByKit reports whether kit itself gives a variable to the processes that it starts.
func IsSetByKit(name string) bool {
	return name == RootEnv || name == DataEnv || name == clients.Reference().Hooks.ProjectVariable
}

// defaultSign parts a variable's name from its default, between two marks.
const defaultSign = ":-"

// mark stands on both sides of an environment variable's name in the result of an expression,
// so that [evaluator.value] can tell the name from the text around it.
const mark = "\x00"

// Process is a hook or an MCP server, with the kit's variables applied.
type Process struct {
	Kind sdk.Kind `json:"kind"`
	Name string   `json:"name"`
	// A process has either a Command, which runs directly, a Shell line, or a URL.
	Command []sdk.Value          `json:"command,omitempty"`
	Shell   sdk.Value            `json:"shell,omitempty"`
	Env     map[string]sdk.Value `json:"env,omitempty"`

	Event   sdk.Event `json:"event,omitempty"`
	Tools   []string  `json:"tools,omitempty"`
	Sources []string  `json:"sources,omitempty"`
	Timeout int       `json:"timeout,omitempty"`
	// The next fields are those of [manifest.Hook].
	Matcher        string `json:"matcher,omitempty"`
	WrittenFor     string `json:"written_for,omitempty"`
	WrittenEvent   string `json:"written_event,omitempty"`
	Async          bool   `json:"async,omitempty"`
	Order          int    `json:"order,omitempty"`
	Required       bool   `json:"required,omitempty"`
	WindowsCommand string `json:"windows_command,omitempty"`
	// Servers, Agents and Skills hold the names by which a handler knows those, by their names in the clients.
	Servers map[string]string `json:"servers,omitempty"`
	Agents  map[string]string `json:"agents,omitempty"`
	Skills  map[string]string `json:"skills,omitempty"`

	URL       sdk.Value            `json:"url,omitempty"`
	Headers   map[string]sdk.Value `json:"headers,omitempty"`
	Transport string               `json:"transport,omitempty"`
	// Dir is the folder in which a handler or a local server starts, if that is not the project's.
	Dir sdk.Value `json:"dir,omitempty"`
	// DeniedTools are the tools of a server that the model may not use.
	// For a server, Tools are the only ones that it may.
	DeniedTools []string `json:"denied_tools,omitempty"`
	// Settings holds a server's further keys as a JSON object, by the name of the adapter that gets them.
	Settings    map[string]string `json:"settings,omitempty"`
	Description string            `json:"-"`
}

// Address names the process within its kit: "hook.guard".
func (p *Process) Address() string { return manifest.Address(p.Kind, p.Name) }

// IsGuard reports whether the process is a hook that can refuse a prompt or a call of a tool.
func (p *Process) IsGuard() bool { return p.Event.IsGuard() && !p.Async }

// Variables lists the environment variables that the process refers to, sorted.
func (p *Process) Variables() []string {
	values := slices.Concat(p.Command, []sdk.Value{p.Shell, p.URL, p.Dir})
	values = slices.AppendSeq(values, maps.Values(p.Env))
	values = slices.AppendSeq(values, maps.Values(p.Headers))
	var names []string
	for _, value := range values {
		for _, piece := range value {
			if piece.Env != "" {
				names = append(names, piece.Env)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

type evaluator struct {
	hcldoc.Decoder
	kit *Content
	ctx *hcl.EvalContext
	// names has what the step at hand can read of a run, with no values yet.
	names RunNames
}

func (c *Content) evaluator() *evaluator {
	e := &evaluator{kit: c, ctx: c.Context(c.Vars, mark+RootEnv+mark).NewChild()}
	e.ctx.Functions = map[string]function.Function{"env": envFunction()}
	return e
}

func (c *Content) resolveProcesses() diag.List {
	if len(c.Hooks)+len(c.Servers) == 0 {
		return nil
	}
	e := c.evaluator()
	for _, h := range c.Hooks {
		c.Processes = append(c.Processes, e.hook(h))
	}
	for _, s := range c.Servers {
		wanted := true
		e.eval(s.When, &wanted)
		if wanted {
			c.Processes = append(c.Processes, e.server(s))
		}
	}
	return e.Diags
}

func (e *evaluator) hook(h manifest.Hook) Process {
	p := Process{
		Kind: sdk.KindHook, Name: h.Name, Event: h.Event, Tools: h.Tools, Sources: h.Sources, Timeout: h.Timeout,
		Matcher: h.Matcher, WrittenFor: h.WrittenFor, WrittenEvent: h.WrittenEvent, Async: h.Async, Order: h.Order,
		Required: h.Required, WindowsCommand: h.WindowsCommand,
		Servers: h.Servers, Agents: h.Agents, Skills: h.Skills,
	}
	e.command(h.Command, &p)
	p.Env = e.values(h.Env)
	var dir string
	if e.eval(h.Dir, &dir) && dir != "" {
		p.Dir = e.value(dir, h.Dir)
	}
	return p
}

// envFunction is env(NAME), or env(NAME, DEFAULT).
func envFunction() function.Function {
	return function.New(&function.Spec{
		Params:   []function.Parameter{{Name: "name", Type: cty.String}},
		VarParam: &function.Parameter{Name: "default", Type: cty.String},
		Type:     function.StaticReturnType(cty.String),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			reference := args[0].AsString()
			switch {
			case !isEnvName(reference):
				return cty.NilVal, function.NewArgErrorf(0, "a variable's name has letters, digits and underscores")
			case len(args) > 2:
				return cty.NilVal, function.NewArgErrorf(2, "a variable has one default")
			case len(args) == 2 && strings.Contains(args[1].AsString(), mark):
				return cty.NilVal, function.NewArgErrorf(1, "a default is plain text")
			case len(args) == 2:
				reference += defaultSign + args[1].AsString()
			}
			return cty.StringVal(mark + reference + mark), nil
		},
	})
}

func isEnvName(name string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789_"
	if name == "" || unicode.IsDigit(rune(name[0])) {
		return false
	}
	return strings.Trim(strings.ToLower(name), allowed) == ""
}

// eval stores an expression's value in target. It reports false if the expression
// is absent, has a fault, or depends on a variable whose value is not known yet.
func (e *evaluator) eval(expr hcl.Expression, target any) bool {
	if expr == nil {
		return false
	}
	value, diags := expr.Value(e.ctx)
	return e.Add(diags) && value.IsWhollyKnown() && e.Eval(expr, e.ctx, target)
}

func (e *evaluator) command(expr hcl.Expression, p *Process) {
	var value cty.Value
	if !e.eval(expr, &value) {
		return
	}
	var words []string
	switch {
	case value.Type() == cty.String && !value.IsNull():
		words = []string{value.AsString()}
		p.Shell = e.value(words[0], expr)
		if slices.ContainsFunc(p.Shell, func(piece sdk.Piece) bool { return piece.Optional }) {
			e.Diags.Add(diag.Errorf("env() takes no default in a line for the shell").At(diag.Range(expr.Range())).
				WithFix("Write the command as a list, or leave the default to the shell: $${NAME:-default}."))
		}
	case e.Eval(expr, e.ctx, &words):
		for _, word := range words {
			p.Command = append(p.Command, e.value(word, expr))
		}
	default:
		return
	}
	if len(words) == 0 || strings.TrimSpace(words[0]) == "" {
		e.Diags.Add(diag.Errorf("the command is empty").At(diag.Range(expr.Range())).
			WithFix("Name the program to run."))
	}
	for _, word := range words[:len(p.Command)] {
		if name, ok := strings.CutPrefix(word, mark+RootEnv+mark+"/"); ok && !strings.Contains(name, mark) {
			e.needFile(path.Clean(name), expr)
		}
	}
}

func (e *evaluator) needFile(name string, expr hcl.Expression) {
	if e.kit.find(name) == nil && len(e.kit.Files.Under(name)) == 0 {
		e.Diags.Add(diag.Errorf("%s does not exist in the kit", name).At(diag.Range(expr.Range())).
			WithFix("Create the file, or correct the path.").Suggest(name, e.kit.Files.Paths()))
	}
}

func (e *evaluator) values(expr hcl.Expression) map[string]sdk.Value {
	var texts map[string]string
	if !e.eval(expr, &texts) || len(texts) == 0 {
		return nil
	}
	values := map[string]sdk.Value{}
	for key, text := range texts {
		values[key] = e.value(text, expr)
	}
	return values
}

// value splits evaluated text into plain text and references to the environment, which alternate.
func (e *evaluator) value(text string, expr hcl.Expression) sdk.Value {
	value := sdk.Value{}
	for i, piece := range strings.Split(text, mark) {
		isText := i%2 == 0
		name, fallback, isOptional := strings.Cut(piece, defaultSign)
		switch {
		case isText:
			if piece != "" {
				value = append(value, sdk.Piece{Text: piece})
			}
		case isEnvName(name):
			value = append(value, sdk.Piece{Env: name, Optional: isOptional, Default: fallback})
		default:
			e.Diags.Add(diag.Errorf("a reference to the environment was changed").At(diag.Range(expr.Range())).
				WithFix("Use env() and kit.root as they are, or inside a string."))
		}
	}
	return value
}
