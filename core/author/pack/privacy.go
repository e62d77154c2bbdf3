package pack

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/activate/bundle"
	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/paths"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit"
	"github.com/kit/kit/core/workspace"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/secret"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

const (
	fixSecret = `Keep it in the environment, and refer to it as env("NAME") in the kit, or as $NAME in a script.`
	fixPath   = "Name the kit's files with kit.root or ${KIT_ROOT}, and the user's with $HOME."
)

// checkPrivacy refuses a secret, and a path of this machine. All that a plugin has comes from the kit's files
// and its variables, so those are what it looks at. folder is the place of the files in the plugin.
func checkPrivacy(
	m workspace.Machine, request Request, member *bundle.Member, files []*tree.File, folder string,
) (faults diag.List) {
	places := []string{m.Abs(request.Dir), paths.Real(m.Abs(request.Dir)), m.UserHome}
	// A text may well mention a short path, such as /app or /root, and not mean this machine.
	telling := slices.DeleteFunc(slices.Clone(places), func(place string) bool {
		return strings.Count(filepath.ToSlash(place), "/") < 2
	})
	check := func(what, file, text string, holdsSecret bool, places []string) {
		if holdsSecret || secret.HoldsToken(text) {
			faults.Add(diag.Errorf("%s holds a secret, and a plugin is handed out", what).In(file).WithFix(fixSecret))
		}
		if place := placeIn(text, places); place != "" {
			faults.Add(diag.Errorf("%s holds the path %s, which is of this machine", what, place).In(file).
				WithFix("%s", fixPath))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(request.Vars)) {
		typed, value := request.Vars[name], member.Vars[name]
		isNamedSo := secret.NamesSecret(name) && typed != "" && value.Type() == cty.String
		check("the value of "+name, "", typed, isNamedSo || hasSecret(name, value), places)
	}
	// The plugin has the manifest, and so also a default that --var has replaced.
	for _, variable := range member.Variables {
		check("the default of "+variable.Name, variable.At.File, "", hasSecret(variable.Name, variable.Default), nil)
	}
	for _, p := range allProcesses(member) {
		settings := settingsOf(p)
		_, replaced, _ := new(secret.Scrubber).Server(p.Name, settings, false) // It has just been encoded.
		what := p.Address()
		if replaced != nil {
			what = replaced[0].Place + " of " + what
		}
		check(what, member.At.File, string(settings), replaced != nil, places)
	}
	if faults != nil {
		return faults
	}
	for _, f := range files {
		data, _ := f.Read() // It is in memory.
		isKey := secret.MayHoldKey(f.Path) && secret.HoldsKey(data)
		holdsSecret := isKey || secret.IsPersonalFile(f.Path) && secret.Suspect(string(data))
		shown := member.Source.Show(strings.TrimPrefix(f.Path, folder+"/"))
		check("this file", shown, string(data), holdsSecret, telling)
	}
	return faults
}

// hasSecret reports whether a variable's value, or a part of it, looks like a secret.
func hasSecret(name string, value cty.Value) bool {
	switch {
	case value == cty.NilVal || value.IsNull():
	case value.Type() == cty.String:
		text := value.AsString()
		hasPassword := regexp.MustCompile(`://[^/\s:@]*:[^/\s@$<{]+@`).MatchString(text)
		// A name such as secret_pattern only mentions a secret, so there the value decides.
		lastWord := name[strings.LastIndexAny(name, "_-")+1:]
		isNamedSo := secret.NamesSecret(name) && secret.NamesSecret(lastWord) && text != ""
		return isNamedSo || hasPassword || secret.InSetting(name, text) != "" || len(secret.Find(text)) > 0
	case value.CanIterateElements():
		hasKeys := value.Type().IsMapType() || value.Type().IsObjectType()
		for key, part := range value.Elements() {
			partName := name
			if hasKeys && !secret.NamesSecret(name) {
				partName = key.AsString()
			}
			if hasSecret(partName, part) {
				return true
			}
		}
	}
	return false
}

// allProcesses includes the servers that are switched off, since the plugin has the manifest that declares them.
func allProcesses(member *bundle.Member) []kit.Process {
	k := *member.Kit
	k.Manifest = new(*k.Manifest)
	k.Items, k.Flows, k.Servers = nil, nil, slices.Clone(k.Servers)
	for i := range k.Servers {
		k.Servers[i].When = nil
	}
	content, _ := k.Resolve(member.Vars, member.Root) // A server that is off may have faults.
	return content.Processes
}

// placeIn returns the first of some folders that a text names, or "".
func placeIn(text string, places []string) string {
	for _, place := range places {
		if len(place) < 2 {
			continue
		}
		pieces := strings.Split(" "+text+" ", place)
		for i, after := range pieces[1:] {
			before := pieces[i]
			startsPath := before != "" && strings.ContainsAny(before[len(before)-1:], " \t\n\"'`=:(/")
			if startsPath && after != "" && strings.ContainsAny(after[:1], " \t\r\n\"'`)/\\") {
				return place
			}
		}
	}
	return ""
}

// settingsOf spells a hook or a server as the scrubber knows servers.
func settingsOf(p kit.Process) []byte {
	spell := func(value sdk.Value) (text string) {
		for _, piece := range value {
			switch {
			case piece.Default != "":
				text += "${" + piece.Env + ":-" + piece.Default + "}"
			case piece.Env != "":
				text += "${" + piece.Env + "}"
			}
			text += piece.Text
		}
		return text
	}
	table := func(values map[string]sdk.Value) map[string]string {
		texts := map[string]string{}
		for name, value := range values {
			texts[name] = spell(value)
		}
		return texts
	}
	settings := struct {
		Args     []string                   `json:"args"`
		Dir      string                     `json:"cwd"`
		Env      map[string]string          `json:"env"`
		URL      string                     `json:"url"`
		Headers  map[string]string          `json:"headers"`
		Line     string                     `json:"line"`
		Windows  string                     `json:"windows_command"`
		Settings map[string]json.RawMessage `json:"settings"`
	}{
		Dir: spell(p.Dir), Env: table(p.Env), URL: spell(p.URL), Headers: table(p.Headers), Line: spell(p.Shell),
		Settings: map[string]json.RawMessage{},
		// The scrubber does not know how PowerShell refers to a variable.
		Windows: regexp.MustCompile(`(?i)\$env:(\w+)`).ReplaceAllString(p.WindowsCommand, "$${$1}"),
	}
	for adapter, object := range p.Settings {
		if p.Kind == sdk.KindServer {
			settings.Settings[adapter] = json.RawMessage(object)
		}
	}
	for _, word := range p.Command {
		settings.Args = append(settings.Args, spell(word))
	}
	return textcodec.PlainJSON(settings)
}
