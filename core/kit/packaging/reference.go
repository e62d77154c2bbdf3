package packaging

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk/secret"
)

// This file turns references to variables, in servers and hooks, into HCL.

var (
	// reference matches ${NAME} and ${NAME:-DEFAULT}.
	reference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{([\w:./-]+?)(?::-([^}]*))?\}`) })
	// bareReference matches a text that is just $NAME.
	bareReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\$[A-Z_]\w*$`) })
)

func (r *reader) expressions(words []string) string {
	list := make([]string, len(words))
	for i, word := range words {
		list[i] = r.expression(word)
	}
	return "[" + strings.Join(list, ", ") + "]"
}

// expression turns text with references, in any client's syntax, into an HCL string.
func (r *reader) expression(value string) string {
	var out strings.Builder
	done := 0
	for _, span := range reference().FindAllStringSubmatchIndex(value, -1) {
		name := value[span[2]:span[3]]
		var fallback *string
		if span[4] >= 0 {
			fallback = new(value[span[4]:span[5]])
		}
		out.WriteString(escapeDollars(value[done:span[0]]))
		out.WriteString(r.interpolation(name, fallback))
		done = span[1]
	}
	return `"` + out.String() + escape(value[done:]) + `"`
}

// escapeDollars is escape for text before an interpolation, where a plain "$" would turn "${" into the literal "$${".
func escapeDollars(text string) string {
	escaped := escape(strings.ReplaceAll(text, "$", "\x00"))
	return strings.ReplaceAll(escaped, `\u0000`, `\u0024`)
}

// interpolation returns the HCL for a reference. fallback is its default, or nil.
func (r *reader) interpolation(name string, fallback *string) string {
	inProject := slices.Concat(projectVariables(clients.Reference()), projectVariables(extensionClient()))
	key, isOption := strings.CutPrefix(name, optionPrefix)
	_, isDeclared := r.options[key]
	switch {
	case slices.Contains(rootVariables(), name):
		return "${kit.root}"
	case slices.Contains(dataVariables(), name):
		return "${" + dataFolder + "}"
	case isOption && isDeclared:
		return "${" + r.optionValue(key) + "}"
	case name == clients.EditorProject || slices.Contains(inProject, name):
		return cmp.Or(r.projectFolder, ".")
	case name == "/" || name == clients.EditorSeparator:
		return "/"
	case name == clients.EditorHome:
		name = "HOME"
	}
	name = strings.TrimPrefix(name, "env:")
	if strings.ContainsAny(name, ":./-") || name == "" || name[0] <= '9' {
		name = secret.VariableName(name[1+strings.IndexAny(name, ":."):])
	}
	// A default is a variable of the kit too, so that a team can choose another.
	known, isKnown := r.variables[name]
	inEnvironment := quote(name)
	if slices.Contains(r.envOptions, name) {
		inEnvironment = quote(r.variableFor(name))
	}
	switch {
	case fallback == nil && (!isKnown || !known.isOption):
		return "${env(" + inEnvironment + ")}"
	case fallback != nil && (*fallback == "" || isKnown && known.fallback != *fallback):
		return "${env(" + inEnvironment + ", " + quote(*fallback) + ")}"
	case !isKnown:
		r.variables[name] = variable{fallback: *fallback}
	}
	return "${env(" + inEnvironment + ", var." + name + ")}"
}

// dataFolder is the HCL for the folder in which a kit keeps files that outlast an update.
const dataFolder = `env("KIT_DATA")`

// standardExpression is [reader.expression] for the Agent Plugins standard, in which only two variables are filled in.
func standardExpression(value string) string {
	var out strings.Builder
	done := 0
	for _, span := range reference().FindAllStringIndex(value, -1) {
		switch value[span[0]:span[1]] {
		case braced(clients.StandardRoot):
			out.WriteString(escapeDollars(value[done:span[0]]) + "${kit.root}")
			done = span[1]
		case braced(clients.StandardData):
			out.WriteString(escapeDollars(value[done:span[0]]) + "${" + dataFolder + "}")
			done = span[1]
		}
	}
	return `"` + out.String() + escape(value[done:]) + `"`
}
