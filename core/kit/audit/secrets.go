package audit

import (
	"maps"
	"slices"
	"strings"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/flow"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/kit/mention"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/secret"
	"github.com/kit/kit/plugins/sdk/shell"
)

// Mask cuts each secret in a text down to its start. It knows those that [secret.Find] does, and the given ones.
func Mask(text string, known ...string) string {
	for _, value := range slices.Concat(secret.Find(text), known) {
		text = strings.ReplaceAll(text, value, masked(value))
		// In a command, the value is quoted.
		text = strings.ReplaceAll(text, shell.Quote(value), masked(value))
	}
	return text
}

func masked(value string) string {
	const most = 4
	return strings.ToValidUTF8(value[:min(most, len(value)/most)], "") + "…"
}

func secretSummary(value string) string { return "a literal secret, " + masked(value) }

func secretsIn(file text) (r Result) {
	r.Secrets = secret.Find(file.content)
	for _, value := range r.Secrets {
		offset := strings.Index(file.content, value)
		r.Findings = append(r.Findings, file.finding(Secret, offset, secretSummary(value), ""))
	}
	return r
}

// inProcesses finds the secrets among the settings of hooks and servers, which need have no well-known form.
func inProcesses(c *kit.Content) (r Result) {
	for _, p := range c.Processes {
		for _, value := range secretsOf(p) {
			r.Secrets = append(r.Secrets, value)
			r.Findings = append(r.Findings, locateSecret(c, value))
		}
	}
	return r
}

func secretsOf(p kit.Process) []string {
	settings := map[string]sdk.Value{"url": p.URL}
	maps.Copy(settings, p.Env)
	maps.Copy(settings, p.Headers)
	values := secret.Find(p.Action().Shown)
	for name, value := range settings {
		values = append(values, secret.InSetting(name, flow.Spell(value)))
	}
	flag := ""
	for _, word := range p.Command {
		name, value, hasValue := strings.Cut(flow.Spell(word), "=")
		if !hasValue {
			name, value = flag, name
		}
		values = append(values, secret.InSetting(name, value))
		flag = ""
		if strings.HasPrefix(value, "-") {
			flag = value
		}
	}
	slices.Sort(values)
	return slices.DeleteFunc(values, func(value string) bool { return value == "" })
}

// MaskActions returns actions without their secrets, for a person who must judge them. So that no kit can hide a
// part of a command by calling it a secret, a value stays if it could be code, or if the command has it elsewhere too.
func MaskActions(processes []kit.Process, actions []kit.Action) []kit.Action {
	actions = slices.Clone(actions)
	for i, action := range actions {
		values := secret.Find(action.Shown)
		for _, p := range processes {
			if p.Address() == action.Name {
				values = append(values, secretsOf(p)...)
			}
		}
		for _, value := range values {
			isPlain := !strings.ContainsAny(value, " \t\n;|&<>()`$'\"") && !strings.Contains(value, "://")
			if isPlain && (strings.Count(action.Shown, value) == 1 || secret.HoldsToken(value)) {
				actions[i].Shown = strings.ReplaceAll(actions[i].Shown, value, masked(value))
			}
		}
	}
	return actions
}

// locateSecret finds a value in the kit's files of settings. One that is in none has come from a variable.
func locateSecret(c *kit.Content, value string) Finding {
	for _, f := range c.Source.Files {
		if mention.IsCode(f) || strings.HasSuffix(f.Path, ".md") {
			continue
		}
		file := textOf(c, f)
		if offset := strings.Index(file.content, value); offset >= 0 {
			return file.finding(Secret, offset, secretSummary(value), "")
		}
	}
	return Finding{Kind: Secret, Summary: secretSummary(value), Position: diag.Position{File: c.Source.Label}}
}
