// Package prompt writes commands in a client's own syntax, and keeps a kit's text from becoming that syntax.
package prompt

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kit/kit/plugins/internal/header"
	"github.com/kit/kit/plugins/sdk"
)

// Hole stands for a placeholder in the text that [Syntax.Defuse] sees.
const Hole = "\x00"

// Syntax is what a client understands in a command. What it lacks is put into words.
type Syntax struct {
	// Arguments stands for all that was typed.
	Arguments string
	// Argument, File and Shell return a placeholder, or "" if it cannot be written.
	// After is the text that follows, which must not run into it.
	Argument func(position int, after string) string
	File     func(path string) string
	Shell    func(command string) string
	// Escape protects literal text so that the model gets it as it is.
	Escape func(text string) string
	// Defuse changes literal text that the client would act on and has no escape for.
	Defuse func(text string) string
	// Mentions means that the client takes "@word" for a file.
	Mentions bool
}

// Body returns the command's text and reports what could not be carried over.
func (s Syntax) Body(out *sdk.Output, command sdk.Command) string {
	texts, holes := s.literals(out, command)
	var body strings.Builder
	var worded []sdk.PartKind
	for i, part := range holes {
		text := s.placeholder(part, texts[i+1])
		if text == "" {
			text = inWords(part)
			if !slices.Contains(worded, part.Kind) {
				worded = append(worded, part.Kind)
			}
		}
		body.WriteString(texts[i])
		body.WriteString(text)
	}
	body.WriteString(texts[len(holes)])
	return s.preface(out, command.Item, worded) + header.Trim(body.String())
}

// literals returns the protected text before, between and after the placeholders.
// The text is treated as one, since a code span may have a placeholder in it.
func (s Syntax) literals(out *sdk.Output, command sdk.Command) (texts []string, holes []sdk.Part) {
	var whole strings.Builder
	for _, part := range command.Body {
		if part.Kind == sdk.PartText {
			whole.WriteString(strings.ReplaceAll(part.Text, Hole, "\uFFFD"))
			continue
		}
		whole.WriteString(Hole)
		holes = append(holes, part)
	}
	text := whole.String()
	if s.Mentions {
		text = QuoteMentions(text)
	}
	if s.Defuse != nil {
		if defused := s.Defuse(text); defused != text {
			text = defused
			out.Lose(command.Item, "the exact spelling of text that looks like a placeholder", "the client has no escape for it, so a space breaks it up")
		}
	}
	if s.Escape != nil {
		text = s.Escape(text)
	}
	return strings.Split(text, Hole), holes
}

func (s Syntax) placeholder(part sdk.Part, after string) string {
	switch {
	case part.Kind == sdk.PartArguments:
		return s.Arguments
	case part.Kind == sdk.PartArgument && s.Argument != nil:
		return s.Argument(part.Position, after)
	case part.Kind == sdk.PartFile && s.File != nil:
		return s.File(part.Text)
	case part.Kind == sdk.PartShell && s.Shell != nil:
		return s.Shell(part.Text)
	}
	return ""
}

func inWords(part sdk.Part) string {
	switch part.Kind {
	case sdk.PartArguments:
		return "<arguments>"
	case sdk.PartArgument:
		return "<argument " + strconv.Itoa(part.Position) + ">"
	case sdk.PartFile:
		return "<the file " + Code(part.Text) + ">"
	}
	return "<the output of " + Code(part.Text) + ">"
}

// preface tells the model what the worded placeholders mean, and reports each kind as a loss.
func (s Syntax) preface(out *sdk.Output, item sdk.Item, worded []sdk.PartKind) string {
	const why = "the client has no placeholder for it, so the model is told in words"
	typed := "what the user typed after this command's name"
	var notes []string
	for _, kind := range worded {
		switch kind {
		case sdk.PartArguments:
			out.Lose(item, "filling in the arguments", why)
			notes = append(notes, "<arguments> below means "+typed+".")
		case sdk.PartArgument:
			out.Lose(item, "filling in an argument by position", why)
			if s.Arguments != "" {
				typed = "this input: " + s.Arguments + "\n"
			} else {
				typed += "."
			}
			notes = append(notes, "<argument N> below means word N, counting from one and taking a quoted phrase as one word, of "+typed)
		case sdk.PartFile:
			out.Lose(item, "including a file", why)
			notes = append(notes, "Read each <the file …> below before you begin.")
		default:
			out.Lose(item, "running inline shell", why)
			notes = append(notes, "Run the command of each <the output of …> below before you begin.")
		}
	}
	if len(notes) == 0 {
		return ""
	}
	return strings.TrimSpace(strings.Join(notes, "\n")) + "\n\n"
}

// AtPath is the usual way to include a file.
func AtPath(path string) string {
	if strings.ContainsAny(path, " \t") {
		return ""
	}
	return "@" + path
}

// Backticks is the usual way to run inline shell.
func Backticks(command string) string {
	if strings.Contains(command, "`") {
		return ""
	}
	return "!`" + command + "`"
}

// AsSkill returns the header of a skill that only a person invokes, which is how several clients take commands.
func AsSkill(out *sdk.Output, command sdk.Command) *header.Header {
	var head header.Header
	head.Text("name", command.Name)
	head.Text("description", header.Shorten(header.Describe(command.Item), 1024))
	head.Text("argument-hint", command.ArgumentHint)
	head.Flag("disable-model-invocation", true)
	LoseApproval(out, command.Item, command.AllowedTools)
	return &head
}

// LoseApproval reports tools that the client cannot approve for the length of one skill or command.
func LoseApproval(out *sdk.Output, item sdk.Item, tools []string) {
	if len(tools) > 0 {
		out.Lose(item, "allowed-tools", "the client cannot approve tools for one invocation only, so it asks as usual")
	}
}

// Model returns the model if it starts with one of the prefixes that the client knows. Any other is a loss.
func Model(out *sdk.Output, item sdk.Item, model string, prefixes ...string) string {
	if model == "" || model == "inherit" {
		return ""
	}
	if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(model, prefix) }) {
		return model
	}
	out.Lose(item, "the choice of model", "the client cannot be given this name here, so it keeps its own model")
	return ""
}
