package pack

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile/hookform"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/shell"
)

// process is a hook or a server, with all attributes that the packer carries or reports.
type process struct {
	Kind    sdk.Kind             `json:"kind"`
	Name    string               `json:"name"`
	Command []sdk.Value          `json:"command"`
	Shell   sdk.Value            `json:"shell"`
	Env     map[string]sdk.Value `json:"env"`
	Dir     sdk.Value            `json:"dir"`
	Tools   []string             `json:"tools"`

	Event          sdk.Event         `json:"event"`
	Sources        []string          `json:"sources"`
	Timeout        int               `json:"timeout"`
	Matcher        string            `json:"matcher"`
	WrittenFor     string            `json:"written_for"`
	WrittenEvent   string            `json:"written_event"`
	Async          bool              `json:"async"`
	Required       bool              `json:"required"`
	WindowsCommand string            `json:"windows_command"`
	Order          int               `json:"order"`
	Servers        map[string]string `json:"servers"`
	Agents         map[string]string `json:"agents"`
	Skills         map[string]string `json:"skills"`

	DeniedTools []string `json:"denied_tools"`
	// The adapters get these from the bundle.
	URL       json.RawMessage `json:"url"`
	Headers   json.RawMessage `json:"headers"`
	Settings  json.RawMessage `json:"settings"`
	Transport string          `json:"transport"`

	// isReferences means that a handler was written for the reference client. That has kit's own protocol but for
	// details, so WrittenFor is then empty.
	isReferences bool
	// unknown lists the other attributes.
	unknown []string
}

func (p *plugin) readProcesses() error {
	p.processes = map[string]*process{}
	for _, encoded := range p.Processes {
		var read process
		var attributes map[string]json.RawMessage
		for _, target := range []any{&read, &attributes} {
			if err := json.Unmarshal(encoded, target); err != nil {
				return err
			}
		}
		for field := range reflect.TypeFor[process]().Fields() {
			delete(attributes, field.Tag.Get("json"))
		}
		read.unknown = slices.Sorted(maps.Keys(attributes))
		if read.WrittenFor == clients.Reference().Name {
			read.WrittenFor, read.isReferences = "", true
		}
		p.processes[sdk.Item{Kit: p.kit.ID, Kind: read.Kind, Name: read.Name}.ID()] = &read
	}
	return nil
}

// processOf returns the process of an item. It returns nil, with the loss, if that has an attribute which the packer
// does not know, since the attribute may limit it.
func (j *job) processOf(item sdk.Item) *process {
	found := j.processes[item.ID()]
	for _, attribute := range found.unknown {
		j.report.Lose(item, sdk.WholeItem, "a plugin cannot have its attribute "+strconv.Quote(attribute))
	}
	if len(found.unknown) > 0 {
		return nil
	}
	return found
}

func (p *process) script() string { return "run/" + string(p.Kind) + "." + p.Name + ".sh" }

// rootLines and opening give a process the variables that kit would, and start it in the project, which an argument
// may name. Their verbs are a folder of the kit's, and the reference client's variables for that and for the project.
const (
	rootLines = `#!/bin/sh
KIT_ROOT=$(CDPATH= cd -- "$(dirname -- "$0")/../%s" && pwd) || exit 1
export KIT_ROOT %s="$KIT_ROOT"
`
	opening = `KIT_DATA="%[1]s"
mkdir -p "$KIT_DATA" 2>/dev/null
export KIT_DATA %[2]s="$KIT_DATA"
cd -- "${1:-${%[3]s:-.}}" 2>/dev/null
export %[3]s="$PWD"
`
)

// writeScript writes the script that starts a process. secrets are the variables that a client hands on to it.
func (p *plugin) writeScript(started *process, secrets []string) {
	root := fmt.Sprintf(rootLines, p.Folder, clients.Reference().Plugin.RootVariable)
	p.write(started.script(), root+p.startLines(started, secrets))
}

// needsKitFiles reports whether a process names the kit's folder.
func (p *plugin) needsKitFiles(started *process) bool {
	lines := p.startLines(started, nil)
	return strings.Contains(lines, "KIT_ROOT") || strings.Contains(lines, clients.Reference().Plugin.RootVariable)
}

// startLines is the part of a process's script that works wherever the script lies.
func (p *plugin) startLines(started *process, secrets []string) string {
	reference := clients.Reference()
	text := fmt.Sprintf(opening, p.dataFolder(), reference.Plugin.DataVariable, reference.Hooks.ProjectVariable)
	if form := hookform.Of(started.WrittenFor); form != nil {
		variables := form.Variables(hookform.Setting{Root: "$KIT_ROOT", Data: "$KIT_DATA", Project: "$PWD"})
		for _, name := range slices.Sorted(maps.Keys(variables)) {
			text += fmt.Sprintf("export %s=%q\n", name, variables[name])
		}
	}
	for _, name := range secrets {
		// Some clients hand on their reference to a variable that is not set.
		text += fmt.Sprintf(`case "$%[1]s" in '${%[1]s}' | '${env:%[1]s}') %[1]s= ;; esac`+"\n", name)
	}
	if started.Dir != nil {
		text += "CDPATH= cd -- " + word(started.Dir) + " || exit 1\n"
	}
	words := []string{"sh", "-c", shell.Quote(line(started.Shell))}
	if started.Shell == nil {
		words = nil
		for _, value := range started.Command {
			words = append(words, word(value))
		}
	}
	var exported []string
	for _, name := range slices.Sorted(maps.Keys(started.Env)) {
		assignment := shell.Quote(name) + "=" + word(started.Env[name])
		if isShellName(name) {
			exported = append(exported, assignment)
		} else {
			words = append([]string{"env", "--", assignment}, words...)
		}
	}
	// The words are made first, so that they see the variables as the client gave them.
	text += "set -- " + strings.Join(words, " ") + "\n"
	if exported != nil {
		text += "export " + strings.Join(exported, " ") + "\n"
	}
	return text + `exec "$@"` + "\n"
}

func isShellName(name string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyz_"
	return name != "" && strings.Trim(strings.ToLower(name), letters+"0123456789") == "" &&
		strings.Contains(letters, strings.ToLower(name[:1]))
}

// word spells a value as one word for the shell.
func word(value sdk.Value) (text string) {
	inQuotes := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`")
	for _, piece := range value {
		switch {
		case piece.Env == "":
			text += inQuotes.Replace(piece.Text)
		case piece.Default != "":
			text += "${" + piece.Env + `:-"` + inQuotes.Replace(piece.Default) + `"}`
		default:
			text += braced(piece.Env)
		}
	}
	return `"` + text + `"`
}

// line spells a line for the shell, in which each variable stays one word in whatever quotes it stands.
func line(value sdk.Value) (text string) {
	for _, piece := range value {
		reference := "${" + piece.Env + `+"$` + piece.Env + `"}`
		switch {
		case piece.Env == "":
			text += piece.Text
		case shell.OpenQuote(text) == '\'':
			text += "'" + reference + "'"
		default:
			text += reference
		}
	}
	return text
}
