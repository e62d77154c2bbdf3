// Package servers spells MCP servers in a client's syntax. A secret is always a reference, never a value.
package servers

import (
	"slices"
	"strings"

	"github.com/kit/kit/plugins/internal/header"
	"github.com/kit/kit/plugins/internal/layout"
	"github.com/kit/kit/plugins/sdk"
)

// Syntax is how a client refers to environment variables.
type Syntax struct {
	// Open and Close go around a variable's name.
	Open, Close string
	// Expands reports whether the client would take literal text for a reference.
	Expands func(text string) bool
	// Refused lists the variables that the client does not let a server be given.
	Refused []string
}

// Server is a server in the shape that most clients use.
type Server struct {
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}

// Name is the server's name in the characters that all clients accept.
func Name(server sdk.Server) string { return header.PlainName(server.Name) }

// Project puts each server under key in the file. Shape, if set, turns it into the client's own form.
func (s Syntax) Project(view layout.View, out *sdk.Output, file, key string, shape func(Server) any) {
	for _, server := range view.Servers {
		spelt, ok := s.spell(server)
		if !ok {
			out.Lose(server.Item, "the server",
				"the client would take text in its URL or headers for a variable, and has no escape")
			continue
		}
		var value any = spelt
		if shape != nil {
			value = shape(spelt)
		}
		out.Entry(sdk.Entry{Path: file, Format: sdk.JSON, Key: []string{key, Name(server)}}, value, server.Item)
	}
}

// ProjectPlanned is [Syntax.Project] for a client whose file others read, or that reads theirs.
func (s Syntax) ProjectPlanned(view layout.View, out *sdk.Output, shape func(Server) any) {
	shared := view.Fill(view.ServerPlan(), func(place layout.Place) {
		s.Project(view, out, place.Path, "mcpServers", shape)
	})
	if shared {
		for _, server := range view.Servers {
			out.Share(server.Item)
		}
	}
}

// spell writes a server in the client's syntax. If the client would misread a local server, kit's launcher
// starts it instead. A remote server has no such way out, and then ok is false.
func (s Syntax) spell(server sdk.Server) (spelt Server, ok bool) {
	ok = true
	text := func(value sdk.Value) string {
		var text strings.Builder
		for _, piece := range value {
			if piece.Env != "" {
				text.WriteString(s.Open + piece.Env + s.Close)
			} else {
				text.WriteString(piece.Text)
				ok = ok && !s.Expands(piece.Text)
			}
		}
		return text.String()
	}
	table := func(values map[string]sdk.Value) map[string]string {
		texts := map[string]string{}
		for name, value := range values {
			texts[name] = text(value)
		}
		return texts
	}
	if len(server.Command) == 0 {
		spelt = Server{Type: server.Transport, URL: text(server.URL), Headers: table(server.Headers)}
		return spelt, ok
	}
	spelt = Server{Type: "stdio", Command: text(server.Command[0]), Env: table(server.Env)}
	for _, arg := range server.Command[1:] {
		spelt.Args = append(spelt.Args, text(arg))
	}
	if ok && !slices.ContainsFunc(s.Refused, func(name string) bool { return server.Env[name] != nil }) {
		return spelt, true
	}
	spelt = Server{Type: "stdio", Command: server.Launcher[0], Args: server.Launcher[1:], Env: map[string]string{}}
	for _, name := range server.Secrets {
		spelt.Env[name] = s.Open + name + s.Close
	}
	return spelt, true
}

// Braces reports whether text has something like "${NAME}".
func Braces(text string) bool { return strings.Contains(text, "${") }

// Shell reports whether text has something like "${NAME}" or "$NAME".
func Shell(text string) bool {
	pieces := strings.Split(text, "$")
	return slices.ContainsFunc(pieces[1:], func(after string) bool {
		return after != "" && (after[0] == '{' || after[0] != '-' && !header.Unusual(rune(after[0])))
	})
}

// Common is the syntax of .mcp.json, which both Claude Code and Copilot read.
func Common() Syntax { return Syntax{Open: "${", Close: "}", Expands: Shell} }
