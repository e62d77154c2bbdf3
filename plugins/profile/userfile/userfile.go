// Package userfile reads the user's own files as clients do.
package userfile

import (
	"encoding/json"
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/markdown"
)

// AsClientsRead returns a user's file without the byte order mark of UTF-8. Unlike textcodec.Decode it leaves
// UTF-16 as it is, since kit must not count on a client to understand such a file.
func AsClientsRead(text string) string { return strings.TrimPrefix(text, "\uFEFF") }

// ReadJSON decodes a user's file, comments and all, and reports whether it could.
func ReadJSON(text string, into any) bool {
	standard, err := hujson.Standardize([]byte(AsClientsRead(text) + "\n"))
	if err == nil {
		err = json.Unmarshal(standard, into)
	}
	return err == nil
}

// ObjectAt returns the object that some keys lead to in a user's JSON file, or nil.
func ObjectAt(text string, keys []string) (object map[string]json.RawMessage) {
	for _, key := range keys {
		var outer map[string]json.RawMessage
		ReadJSON(text, &outer)
		text = string(outer[key])
	}
	ReadJSON(text, &object)
	return object
}

// Names returns the names that a setting holds, and whether another can be added to them.
func Names(text string, setting profile.Config) (names []string, isList bool) {
	var value any
	switch {
	case text == "":
	case profile.FormatOf(setting.File) == sdk.TOML:
		_ = toml.Unmarshal([]byte(AsClientsRead(text)), &value) // A damaged file names nothing.
	default:
		ReadJSON(text, &value)
	}
	for _, key := range setting.Key {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	_, isList = value.([]any)
	return profile.Texts(value), isList || value == nil
}

// Imports lists the files that a file of instructions pulls in with "@", outside code.
func Imports(file, text string) (names []string) {
	if !strings.Contains(text, "@") {
		return nil
	}
	text = AsClientsRead(text)
	code := markdown.Code(text)
	end := 0
	for word := range strings.FieldsSeq(text) {
		start := end + strings.Index(text[end:], word)
		end = start + len(word)
		name, isImport := strings.CutPrefix(word, "@")
		if _, inCode := code.At(start); isImport && !inCode {
			names = append(names, path.Join(path.Dir(file), name))
		}
	}
	return names
}
