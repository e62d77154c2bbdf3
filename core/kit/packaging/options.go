package packaging

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/sdk/secret"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// This file turns the values that a plugin asks a person for into variables of the kit. A secret stays in the
// environment, since the kit's variables are committed.

// optionJSON is one value that a person sets for a plugin.
type optionJSON struct {
	Description         string
	Default             json.RawMessage
	Sensitive, Required bool
	// These shape the dialogue in which a client asks for the value.
	Type, Multiple, Min, Max, Options, Enum json.RawMessage
}

// variablesJSON declares options as a JSON Schema. Servers refer to them as to variables of the environment.
type variablesJSON struct {
	Type       json.RawMessage
	Properties map[string]optionJSON
	Required   []string
}

// settingJSON is an option of an extension, which its servers get in their environment.
type settingJSON struct {
	Name, Description string
	Variable          string `json:"envVar"`
	Sensitive         bool
}

// variable is a variable of the kit.
type variable struct {
	description, fallback string
	// isOption means that the plugin declares the default, so that it holds for every reference.
	isOption bool
}

// optionPrefix starts a reference to an option, as in ${user_config.region}.
const optionPrefix = "user_config."

// OptionReference returns the text that stands for the value of a kit's variable in an item.
func OptionReference(name string) string { return braced(optionPrefix + name) }

// defaultText spells the default as a client hands it to a program.
func (o optionJSON) defaultText() string {
	several, isList := textcodec.As[[]text](o.Default)
	if !isList {
		one, _ := textcodec.As[text](o.Default)
		return string(one)
	}
	words := make([]string, len(several))
	for i, word := range several {
		words[i] = string(word)
	}
	return strings.Join(words, ",")
}

func (r *reader) readOptions(file string, m moreJSON) {
	for _, key := range slices.Sorted(maps.Keys(m.UserConfig)) {
		o := m.UserConfig[key]
		if !hclsyntax.ValidIdentifier(key) || !isVariable(secret.VariableName(key)) {
			r.skip(fmt.Sprintf("the option %q", key), file, diag.Errorf("its name is no identifier"))
			continue
		}
		r.options[key] = o
		switch {
		case o.Sensitive:
			r.notef(file, "the option %s is a secret, so it comes from the variable %s", key, r.variableFor(key))
			continue
		case o.Default == nil && o.Required:
			r.notef(file, "the option %s needs a value: give it with --var, or in the variable %s",
				key, r.variableFor(key))
		}
		r.variables[key] = variable{o.Description, o.defaultText(), true}
	}
	if m.Variables != nil {
		for _, name := range slices.Sorted(maps.Keys(m.Variables.Properties)) {
			r.addEnvOption(file, name, m.Variables.Properties[name])
		}
	}
	var settings []settingJSON
	if err := r.decode(file, "settings", m.Settings, &settings); err != nil && m.Settings != nil {
		r.skip(`the key "settings"`, file, diag.Errorf("a kit cannot change a client's settings"))
		return
	}
	for _, s := range settings {
		if r.addEnvOption(file, s.Variable, optionJSON{Description: s.Description}) {
			r.passedOn = append(r.passedOn, s.Variable)
		}
	}
}

// addEnvOption takes an option that servers know as a variable of the environment, and reports whether it is valid.
func (r *reader) addEnvOption(file, name string, o optionJSON) bool {
	switch {
	case !isVariable(name):
		r.skip(fmt.Sprintf("the option %q", name), file, diag.Errorf("its name is not that of a variable"))
		return false
	case o.Default != nil:
		r.variables[name] = variable{o.Description, o.defaultText(), true}
	default:
		r.notef(file, "the plugin asks for %s, which kit takes from the variable %s", name, r.variableFor(name))
	}
	r.envOptions = append(r.envOptions, name)
	return true
}

// variableFor names the variable of the environment that holds an option. Each plugin has its own,
// since two that both ask for an API key must not be given the same one.
func (r *reader) variableFor(option string) string {
	name, start := secret.VariableName(option), secret.VariableName(r.id)+"_"
	return start + strings.TrimPrefix(name, start)
}

// optionValue returns the HCL for the value of an option.
func (r *reader) optionValue(key string) string {
	o, name := r.options[key], quote(r.variableFor(key))
	switch {
	case o.Sensitive && o.Required:
		return "env(" + name + ")"
	case o.Sensitive:
		return "env(" + name + `, "")`
	case o.Default == nil:
		// A value without a default, such as a folder, is often one person's.
		return "env(" + name + ", var." + key + ")"
	}
	return "var." + key
}

// passedOnValue returns the HCL for a setting of an extension, which need not be set.
func (r *reader) passedOnValue(name string) string {
	return "env(" + quote(r.variableFor(name)) + `, "")`
}

// optionsForHooks returns the variables in which a plugin's hooks expect its options, each with its HCL.
func (r *reader) optionsForHooks() map[string]string {
	values := map[string]string{}
	for _, name := range r.passedOn {
		values[name] = r.passedOnValue(name)
	}
	for key := range r.options {
		values[clients.Reference().Plugin.OptionPrefix+strings.ToUpper(key)] = r.optionValue(key)
	}
	return values
}
