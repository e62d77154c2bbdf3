package header

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/setting"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Key is a setting that a client accepts, with a check of its value.
type Key struct {
	Name  string
	Valid func(json.RawMessage) bool
}

// Is reports whether a value has the type T.
func Is[T any](value json.RawMessage) bool {
	decoded, fits := textcodec.As[*T](value)
	return fits && decoded != nil
}

// Settings calls set for each of the author's settings for one adapter, in the order of their names.
// Some clients refuse a whole file for one bad key. For those, known lists the good keys, and any other is a loss.
// Without known, every key with a plain name passes, unless the consent policy refuses it.
func Settings(out *sdk.Output, item sdk.Item, adapter string, set func(string, json.RawMessage), known ...Key) {
	text := item.Settings[adapter]
	if text == "" {
		return
	}
	settings, isObject := textcodec.As[map[string]json.RawMessage]([]byte(text))
	if !isObject {
		out.Lose(item, "settings for "+adapter, "they are not a mapping of keys to values")
		return
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		i := slices.IndexFunc(known, func(key Key) bool { return key.Name == name })
		switch {
		case setting.Classify(adapter, name, settings[name]) == setting.Refused:
			out.Lose(item, "the setting "+Quote(name),
				"what a kit runs or approves must be declared where kit can ask for consent")
		case i < 0 && (len(known) > 0 || name == "" || strings.ContainsFunc(name, Unusual)):
			out.Lose(item, "the setting "+Quote(name), "the client has no such key")
		case i >= 0 && !known[i].Valid(settings[name]):
			out.Lose(item, "the setting "+Quote(name), "the client refuses this value")
		default:
			set(name, settings[name])
		}
	}
}

// Unusual reports whether r is anything but an ASCII letter, a digit, a hyphen or an underscore.
func Unusual(r rune) bool {
	return r != '-' && r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
}

// PlainName replaces each unusual character of a name with a hyphen.
func PlainName(name string) string {
	return strings.Map(func(r rune) rune {
		if Unusual(r) {
			return '-'
		}
		return r
	}, name)
}

// Describe returns an item's description, or a stand-in, for clients that refuse an item without one.
func Describe(item sdk.Item) string {
	if strings.TrimSpace(item.Description) == "" {
		return "The " + item.Name + " " + string(item.Kind) + " of the " + item.Kit + " kit"
	}
	return item.Description
}

// Shorten cuts text to at most limit UTF-16 units, which is how most clients count.
func Shorten(text string, limit int) string {
	units, cut := 0, 0
	for i, r := range text {
		if units < limit {
			cut = i
		}
		units += utf16.RuneLen(r)
	}
	if units <= limit {
		return text
	}
	return strings.TrimRight(text[:cut], " ") + "…"
}

// Positive reports whether a value is a whole number above zero.
func Positive(value json.RawMessage) bool {
	number, isNumber := textcodec.As[int](value)
	return isNumber && number > 0
}

// Keys returns the settings that a profile declares, with a check of each value.
func Keys(settings profile.Object) []Key {
	keys := make([]Key, len(settings))
	for i, field := range settings {
		keys[i] = Key{Name: field.Key, Valid: oneOf(profile.Texts(field.Value)...)}
		switch field.Value {
		case "text":
			keys[i].Valid = Is[string]
		case "list":
			keys[i].Valid = Is[[]string]
		case "number":
			keys[i].Valid = Is[float64]
		case "count":
			keys[i].Valid = Positive
		case "flag":
			keys[i].Valid = Is[bool]
		case "object":
			keys[i].Valid = Is[map[string]json.RawMessage]
		case "color":
			keys[i].Valid = isColor
		}
	}
	return keys
}

func oneOf(choices ...string) func(json.RawMessage) bool {
	return func(value json.RawMessage) bool {
		text, isText := textcodec.As[string](value)
		return isText && slices.Contains(choices, text)
	}
}

// isColor accepts six hexadecimal digits after a "#", and the names of a theme's colours.
func isColor(value json.RawMessage) bool {
	hex, ok := strings.CutPrefix(string(value), `"#`)
	return ok && len(hex) == 7 && strings.TrimLeft(hex, "0123456789abcdefABCDEF") == `"` ||
		oneOf("primary", "secondary", "accent", "success", "warning", "error", "info")(value)
}

// LoseSettings reports the author's settings for a kind of item that has none in the client.
func LoseSettings(out *sdk.Output, item sdk.Item, adapter string) {
	if item.Settings[adapter] != "" {
		out.Lose(item, "settings for "+adapter, "the client has none for this kind of item")
	}
}
