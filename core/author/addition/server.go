package addition

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/hcldoc"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/secret"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Server is an MCP server. In its command, its URL and its headers, ${NAME} in capitals is a variable of the user's.
type Server struct {
	Name    string
	Command []string
	// Env holds NAME for a variable of the user's, or NAME=VALUE.
	Env []string
	URL string
	// Headers holds each as "Name: value".
	Headers []string
}

// Item implements [Addition].
func (s Server) Item() sdk.Item { return sdk.Item{Kind: sdk.KindServer, Name: s.Name} }

// settings is a server as clients write it in JSON.
type settings struct {
	Command string            `json:"command,omitempty"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
	URL     string            `json:"url,omitempty"`
	Headers map[string]string `json:"headers,omitempty"`
}

func (s Server) settings() (settings, error) {
	all := settings{URL: s.URL, Env: map[string]string{}, Headers: map[string]string{}}
	if len(s.Command) > 0 {
		all.Command, all.Args = s.Command[0], s.Command[1:]
	}
	for _, variable := range s.Env {
		name, value, hasValue := strings.Cut(variable, "=")
		if !hasValue {
			value = "${" + name + "}"
		}
		all.Env[name] = value
	}
	for _, header := range s.Headers {
		name, value, hasValue := strings.Cut(header, ":")
		if !hasValue {
			return all, diag.Errorf("a header is written as `Name: value`")
		}
		all.Headers[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return all, nil
}

// CheckSecrets refuses each value that looks like a secret. It is for a kit that git commits.
func (s Server) CheckSecrets() error {
	all, err := s.settings()
	if err != nil {
		return err
	}
	_, found, err := new(secret.Scrubber).Server(s.Name, textcodec.PlainJSON(all), false)
	faults := diag.From(err)
	for _, value := range found {
		faults.Add(diag.Errorf("%s of this server looks like a secret, and git would commit it", value.Place).
			WithFix("Write '${%s}' in its place, which each user then sets. "+
				"If it is no secret, put it into the server's file afterwards.", value.Variable))
	}
	return faults.Err()
}

// Changes implements [Addition]. Each server has a file of its own, so that two branches can each add one.
func (s Server) Changes(files *tree.Tree) ([]*tree.File, error) {
	all, err := s.settings()
	if err != nil {
		return nil, err
	}
	name := "mcp-" + s.Name + ".hcl"
	if files.File(name) != nil {
		return nil, diag.Errorf("this file is in the way").In(files.Show(name)).WithFix("Choose another name.")
	}
	var words, lines []string
	for _, word := range s.Command {
		words = append(words, withVariables(word))
	}
	if s.URL == "" {
		lines = append(lines, "command = ["+strings.Join(words, ", ")+"]")
	} else {
		lines = append(lines, "url = "+withVariables(s.URL))
	}
	if len(all.Env) > 0 {
		lines = append(lines, "env = "+objectOf(all.Env))
	}
	if len(all.Headers) > 0 {
		lines = append(lines, "headers = "+objectOf(all.Headers))
	}
	return []*tree.File{tree.NewFile(name, []byte(block(sdk.KindServer, s.Name, lines)), false)}, nil
}

func objectOf(values map[string]string) string {
	var members []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value := withVariables(values[key])
		if values[key] == "${"+key+"}" {
			value = "env(" + hcldoc.Quote(key) + ")"
		}
		members = append(members, hcldoc.Quote(key)+" = "+value)
	}
	return "{ " + strings.Join(members, ", ") + " }"
}

// withVariables spells a text in which ${NAME} is a variable, and all else is text.
func withVariables(text string) string {
	variable := regexp.MustCompile(`\$(\$\{)([A-Z_][A-Z0-9_]*)\}`)
	return variable.ReplaceAllString(hcldoc.Quote(text), `${1}env("${2}")}`)
}
