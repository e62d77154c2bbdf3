package secret

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Replacement is a value of a server's that a variable now stands for.
type Replacement struct {
	// Place says where the value was, such as "env.API_KEY" or "argument 2".
	Place    string
	Variable string
	// StartsServer means that the value is in the command, the environment, the URL or a header.
	StartsServer bool
	// LooksSecret is false for a value that is only not known to be harmless.
	LooksSecret bool
}

// Scrubber puts references to variables in place of the secrets in MCP servers. It gives different
// values different variables, so one Scrubber serves all the servers of a kit. Its zero value is ready.
type Scrubber struct {
	// values holds the value that each variable stands for.
	values map[string]string
	// shared holds the values that were kept from shared files, which a private file may then repeat.
	shared map[string]bool
}

// scrubbing is the work on one server.
type scrubbing struct {
	*Scrubber
	server  string
	private bool
	// elsewhere is set while the settings at hand are not those that start the server.
	elsewhere bool
	replaced  []Replacement
}

// Server returns a server's settings, in any client's JSON form, without their secrets.
// The settings are returned as they are if nothing is replaced.
func (s *Scrubber) Server(
	name string, settings json.RawMessage, private bool,
) (json.RawMessage, []Replacement, error) {
	if s.values == nil {
		s.values, s.shared = map[string]string{}, map[string]bool{}
	}
	// Every client adds keys of its own, and any of them may hold a secret.
	var decoded any
	decoder := json.NewDecoder(bytes.NewReader(settings))
	decoder.UseNumber()
	if err := decoder.Decode(&decoded); err != nil {
		return nil, nil, err
	}
	work := &scrubbing{Scrubber: s, server: name, private: private}
	if fields, isObject := decoded.(map[string]any); isObject {
		work.fields(fields)
	} else {
		decoded = work.setting("settings", "", name, decoded)
	}
	if work.replaced == nil {
		return settings, nil, nil
	}
	scrubbed, err := textcodec.JSON(decoded)
	return scrubbed, work.replaced, err
}

func (s *scrubbing) fields(fields map[string]any) {
	line := commandLine{scrubbing: s}
	line.env, _ = fields["env"].(map[string]any)
	// The arguments are read in the light of the program, so that comes first.
	for _, key := range []string{"command", "args"} {
		if value, has := fields[key]; has {
			fields[key] = line.words(key, value)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		value := fields[key]
		text, isText := value.(string)
		table, isTable := value.(map[string]any)
		switch {
		case key == "command" || key == "args":
		case !s.private && isText && (among("description note title", key) || strings.HasSuffix(key, "env_var")):
		case isText && among("url httpUrl serverUrl", key):
			fields[key] = s.check("the URL", "", s.server+"_url", text, isPlainAddress)
		case isTable && among("env environment", key):
			for _, name := range slices.Sorted(maps.Keys(table)) {
				table[name] = s.setting(key+"."+name, name, name, table[name])
			}
		case isTable && key == "headers":
			for _, name := range slices.Sorted(maps.Keys(table)) {
				table[name] = s.setting("the header "+name, name, s.server+"_"+name, table[name])
			}
		default:
			s.elsewhere = true
			fields[key] = s.setting(key, key, s.server+"_"+key, value)
			s.elsewhere = false
		}
	}
}

// setting checks each text and number in a value of any shape. name is the key that the value has.
func (s *scrubbing) setting(place, name, variable string, value any) any {
	switch value := value.(type) {
	case string:
		return s.check(place, name, variable, value, isPlainPath)
	case json.Number:
		if checked := s.check(place, name, variable, string(value), isCommonValue); checked != string(value) {
			return checked
		}
	case []any:
		for i := range value {
			value[i] = s.setting(place, name, variable, value[i])
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			value[key] = s.setting(place+"."+key, key, variable+"_"+key, value[key])
		}
	}
	return value
}

// check returns a value, or a reference in its place. plain knows the harmless forms that fit this place.
func (s *scrubbing) check(place, name, variable, value string, plain func(string) bool) string {
	value = reference().ReplaceAllStringFunc(value, func(written string) string {
		groups := reference().FindStringSubmatch(written)
		if s.passes(groups[1], groups[2], plain) && s.passes(name, groups[2], plain) {
			return written
		}
		s.note("the default in "+place, groups[1], groups[1], groups[2])
		return "${" + groups[1] + "}"
	})
	if s.passes(name, value, plain) {
		if !s.private {
			s.shared[value] = true
		}
		return value
	}
	variable = s.variableFor(variable, value)
	s.note(place, variable, name, value)
	return "${" + variable + "}"
}

func (s *scrubbing) note(place, variable, name, value string) {
	s.replaced = append(s.replaced, Replacement{
		Place: place, Variable: variable, StartsServer: !s.elsewhere,
		LooksSecret: NamesSecret(name) || Suspect(value),
	})
}

func (s *scrubbing) passes(name, value string, plain func(string) bool) bool {
	switch {
	case value == "" || onlyReferences(value) || among("true false", value):
		return true
	case NamesSecret(name):
		// A shared file may build a key from variables.
		return !s.private && reference().MatchString(value) && !Suspect(value)
	case !s.private:
		return !Suspect(value)
	}
	return isCommonValue(value) || plain(value) || s.shared[value]
}

// variableFor returns the wanted name, or a longer one if that stands for another value already.
func (s *scrubbing) variableFor(wanted, value string) string {
	variable := VariableName(wanted)
	for attempt := 1; cmp.Or(s.values[variable], value) != value; attempt++ {
		variable = fmt.Sprintf("%s_%d", VariableName(wanted), attempt+1)
		if attempt == 1 && !strings.HasPrefix(wanted, s.server+"_") {
			variable = VariableName(s.server + "_" + wanted)
		}
	}
	s.values[variable] = value
	return variable
}

// VariableName makes the name of an environment variable of any text.
func VariableName(text string) string {
	words := strings.FieldsFunc(strings.ToUpper(text), func(r rune) bool {
		return (r < 'A' || r > 'Z') && (r < '0' || r > '9')
	})
	name := strings.Join(words, "_")
	if name == "" || name[0] <= '9' {
		return "MCP_" + name
	}
	return name
}

// commandLine goes through a server's program and arguments in order.
type commandLine struct {
	*scrubbing
	env map[string]any
	// arguments counts those that were seen, and flag is the last word if that was a flag.
	arguments int
	flag      string
	// launching means that a program such as npx has not yet been told what to run.
	launching bool
}

func (c *commandLine) words(key string, value any) any {
	list, isList := value.([]any)
	if !isList {
		return c.word(key == "command", value)
	}
	for i := range list {
		list[i] = c.word(key == "command" && i == 0, list[i])
	}
	return list
}

func (c *commandLine) word(isProgram bool, value any) any {
	word, isText := value.(string)
	if isProgram && isText {
		c.launching = isLauncher(word)
		return c.check("the command", "", c.server+"_command", word, func(program string) bool {
			return isPlain(program) || isPlainPath(program)
		})
	}
	c.arguments++
	place, variable := fmt.Sprintf("argument %d", c.arguments), fmt.Sprintf("%s_arg_%d", c.server, c.arguments)
	flag := c.flag
	c.flag = ""
	if !isText {
		return c.setting(place, flag, variable, value)
	}
	// In "--header NAME: VALUE" and "-e NAME=VALUE", Suspect finds the name within the word.
	switch {
	case plainFlag().MatchString(word):
		c.flag = word
		return word
	case isLauncher(word) && isPlain(word) && flag == "":
		c.launching = true
		return word
	}
	runs := c.launching && takesNoSecret(flag) && !isCommonValue(word) && word != "dlx"
	if runs && flag != "--from" {
		c.launching = false
	}
	return c.check(place, flag, variable, word, func(word string) bool {
		return runs && isPlain(word) || c.isPlainArgument(word)
	})
}

func (c *commandLine) isPlainArgument(word string) bool {
	if flag, value, isPair := strings.Cut(word, "="); isPair && plainFlag().MatchString(flag) {
		return c.passes(flag, value, c.isPlainArgument)
	}
	// Docker takes the name of a variable to pass on.
	_, isVariable := c.env[word]
	return isVariable || among("/c dlx", word) || isPlainPath(word) || isPlainAddress(word) ||
		isServerCommand(word) || isPublicRepository(word)
}
