// Package setting is the consent policy for the settings that an item's frontmatter gives to one adapter, such as
// "gemini: {timeout_mins: 10}". kit uses it to list what a kit can run, and the built-in adapters use it to decide
// what they write, so that the two agree.
package setting

import (
	"encoding/json"
	"slices"

	"github.com/kit/kit/plugins/clients"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Class says how kit treats a setting.
type Class int

// The classes.
const (
	// Inert settings only say how an agent looks, thinks or is limited. They pass without consent.
	Inert Class = iota
	// NeedsConsent is the class of all settings that kit knows nothing better of. They pass once the user agrees.
	NeedsConsent
	// Refused settings would run a program or skip a client's questions. They never pass, so nobody is asked.
	Refused
)

var inert = []string{
	"argument-hint", "background", "color", "description", "disable-model-invocation", "effort", "handoffs",
	"isolation", "memory", "model", "short-description", "skills", "target", "temperature", "timeout_mins", "tools",
	"user-invocable",
}

// Classify returns the class of one setting for an adapter. kit understands only the built-in adapters well
// enough to refuse a setting. What one means to a third party's adapter is unknown, so the user decides.
func Classify(adapter, name string, value json.RawMessage) Class {
	switch {
	case slices.Contains(inert, name):
		return Inert
	case profile.RunsOrApproves(name, string(value)) && slices.Contains(clients.Names(), adapter):
		return Refused
	}
	return NeedsConsent
}

// settings is a decoded JSON object of settings.
type settings = map[string]json.RawMessage

// AllInert reports whether object is a JSON object that has only [Inert] settings.
func AllInert(object string) bool {
	values, isObject := textcodec.As[settings]([]byte(object))
	if !isObject {
		return false
	}
	for name := range values {
		if !slices.Contains(inert, name) {
			return false
		}
	}
	return true
}

// WithoutRefused returns an adapter's JSON object of settings without the [Refused] ones.
func WithoutRefused(adapter, object string) string {
	return changeRefused(adapter, object, func(values settings, name string) { delete(values, name) })
}

// BlankRefused returns an adapter's JSON object of settings with null as the value of each [Refused] one.
// Every adapter sees every object, so the value must go. The name stays, so that the adapter can report the loss.
func BlankRefused(adapter, object string) string {
	return changeRefused(adapter, object, func(values settings, name string) { values[name] = json.RawMessage("null") })
}

// changeRefused returns an object that has no refused setting exactly as it is.
func changeRefused(adapter, object string, change func(values settings, name string)) string {
	values, isObject := textcodec.As[settings]([]byte(object))
	if !isObject {
		return object
	}
	changed := false
	for name, value := range values {
		if Classify(adapter, name, value) == Refused {
			change(values, name)
			changed = true
		}
	}
	if !changed {
		return object
	}
	return string(textcodec.PlainJSON(values))
}
