// Package servers spells MCP servers in a client's syntax. A secret is always a reference, never a value.
package servers

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/sdk"
)

// Name is the server's name in the characters that all clients accept.
func Name(server sdk.Server) string { return header.PlainName(server.Name) }

// Entry returns a server's entry in a client's file, or else what keeps the client from having the server.
// With plain, a local server gets no reference to a variable, since another reader of the file would misread it.
func Entry(client *profile.MCP, server sdk.Server, plain bool) (entry profile.Object, obstacle string) {
	s := speller{client: client, server: server, variable: client.Variable}
	if len(server.Command) == 0 {
		return s.remote()
	}
	if plain {
		s.variable = ""
	}
	return s.local()
}

// speller spells the values of one server.
type speller struct {
	client   *profile.MCP
	server   sdk.Server
	variable string
	// misread means that the client would take some literal text for a reference,
	// and unfilled that it would take some reference for text.
	misread, unfilled bool
}

func (s *speller) expandsIn(slot string) bool {
	return s.variable != "" && (s.client.VariableIn == nil || slices.Contains(s.client.VariableIn, slot))
}

func (s *speller) text(slot string, value sdk.Value) string {
	var text strings.Builder
	for _, piece := range value {
		switch {
		case piece.Env == "":
			text.WriteString(piece.Text)
			s.misread = s.misread || wouldExpand(s.client, piece.Text)
		case s.expandsIn(slot) && piece.Optional:
			fmt.Fprintf(&text, s.client.VariableDefault, piece.Env, piece.Default)
			s.misread = s.misread || strings.Contains(piece.Default, "}") || wouldExpand(s.client, piece.Default)
		case s.expandsIn(slot):
			fmt.Fprintf(&text, s.variable, piece.Env)
		default:
			s.unfilled = true
		}
	}
	return text.String()
}

func (s *speller) table(slot string, values map[string]sdk.Value) map[string]string {
	texts := map[string]string{}
	for name, value := range values {
		texts[name] = s.text(slot, value)
	}
	return texts
}

func (s *speller) fill(template profile.Object, slots profile.Slots) profile.Object {
	slots[profile.SlotNull] = nil
	if s.client.KeepsEmpty {
		return template.FillAll(slots)
	}
	return template.Fill(slots)
}

// local starts a server through kit's launcher if the client would misread its command or its variables.
func (s *speller) local() (entry profile.Object, obstacle string) {
	if len(*s.client.Local) == 0 {
		return nil, "the client starts no local server"
	}
	env := maps.Clone(s.server.Env)
	if !s.expandsIn(profile.SlotEnv) {
		// A server has the client's own variables anyway.
		maps.DeleteFunc(env, func(name string, value sdk.Value) bool {
			return slices.Equal(value, sdk.Value{{Env: name}})
		})
	}
	var args []string
	for _, arg := range s.server.Command[1:] {
		args = append(args, s.text(profile.SlotArgs, arg))
	}
	command, variables := s.text(profile.SlotCommand, s.server.Command[0]), s.table(profile.SlotEnv, env)
	isRefused := slices.ContainsFunc(s.client.Refused, func(name string) bool { return env[name] != nil })
	if s.misread || s.unfilled || isRefused {
		command, args, variables = s.server.Launcher[0], s.server.Launcher[1:], s.passedOn()
	}
	return s.fill(*s.client.Local, profile.Slots{
		profile.SlotName: Name(s.server), profile.SlotVariables: s.server.Secrets,
		profile.SlotCommand: command, profile.SlotArgs: args, profile.SlotEnv: variables,
	}), ""
}

// passedOn returns the variables that hand the launcher the server's secrets, where the client can spell them.
func (s *speller) passedOn() map[string]string {
	variables := map[string]string{}
	if s.expandsIn(profile.SlotEnv) {
		for _, name := range s.server.Secrets {
			variables[name] = fmt.Sprintf(s.variable, name)
		}
	}
	return variables
}

func (s *speller) remote() (entry profile.Object, obstacle string) {
	template := *s.client.HTTP
	if s.server.Transport == "sse" {
		template = *s.client.SSE
	}
	if len(template) == 0 {
		return nil, "the client does not speak the " + strings.ToUpper(s.server.Transport) + " transport"
	}
	headers, bearer := maps.Clone(s.server.Headers), ""
	if slices.Contains(profile.Texts(template), profile.SlotBearer) {
		for name, value := range s.server.Headers {
			if variable := BearerVariable(name, value); variable != "" {
				bearer = variable
				delete(headers, name)
			}
		}
	}
	entry = s.fill(template, profile.Slots{
		profile.SlotName: Name(s.server), profile.SlotVariables: s.server.Secrets, profile.SlotBearer: bearer,
		profile.SlotURL:     s.text(profile.SlotURL, s.server.URL),
		profile.SlotHeaders: s.table(profile.SlotHeaders, headers),
	})
	switch {
	case s.unfilled:
		return nil, "the client fills in no variable where its URL or a header needs one, " +
			"and kit writes no secret into a file"
	case s.misread:
		return nil, "the client would take text in its URL or headers for a variable, and has no escape"
	}
	return entry, ""
}

// BearerVariable returns the variable of a header that is just a bearer token from one, and otherwise "".
func BearerVariable(name string, value sdk.Value) string {
	if !strings.EqualFold(name, "Authorization") || len(value) == 0 {
		return ""
	}
	if prefix, ok := Literal(value[:len(value)-1]); !ok || !strings.EqualFold(prefix, "Bearer ") {
		return ""
	}
	return value[len(value)-1].Env
}

// Literal returns a value's text, and whether that is all there is to it.
func Literal(value sdk.Value) (text string, ok bool) {
	for _, piece := range value {
		if piece.Env != "" {
			return "", false
		}
		text += piece.Text
	}
	return text, true
}

func wouldExpand(client *profile.MCP, text string) bool {
	return slices.ContainsFunc(client.Expands, func(trigger string) bool {
		if trigger == profile.AnyDollarWord {
			return hasDollarWord(text)
		}
		return strings.Contains(text, trigger)
	})
}

// hasDollarWord reports whether text has something like "${NAME}" or "$NAME".
func hasDollarWord(text string) bool {
	pieces := strings.Split(text, "$")
	return slices.ContainsFunc(pieces[1:], func(after string) bool {
		return after != "" && (after[0] == '{' || after[0] != '-' && !header.Unusual(rune(after[0])))
	})
}
