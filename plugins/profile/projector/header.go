package projector

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/profile/header"
	"github.com/kit/kit/plugins/profile/prompt"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Header holds the keys of an item's file, in any form. A key that is set again keeps its place.
type Header struct{ fields profile.Object }

// RawYAML is a value that is written into frontmatter as it is.
type RawYAML string

// Set sets a string, a number, a flag, a list, JSON or [RawYAML]. It leaves out "" and 0.
func (h *Header) Set(key string, value any) {
	switch value {
	case "", 0:
		return
	}
	if i := slices.IndexFunc(h.fields, func(f profile.Field) bool { return f.Key == key }); i >= 0 {
		h.fields[i].Value = value
		return
	}
	h.fields = append(h.fields, profile.Field{Key: key, Value: value})
}

// Add sets each key of an object.
func (h *Header) Add(keys profile.Object) {
	for _, field := range keys {
		h.Set(field.Key, field.Value)
	}
}

// WriteItem writes an item's file into one of the client's folders.
// It adds the folder's own keys to the header, and then the author's settings for this adapter.
func (j *Job) WriteItem(folder profile.Folder, name string, item sdk.Item, head Header, body string) error {
	// Some clients fill in the whole file before they read its header.
	for i, field := range head.fields {
		if text, isText := field.Value.(string); isText {
			head.fields[i].Value = j.Defuse(item, text, folder.Escape)
		}
	}
	head.Add(folder.Header)
	set := func(key string, value json.RawMessage) { head.Set(key, value) }
	switch {
	case folder.Form == profile.Plain || folder.Settings != nil && len(*folder.Settings) == 0:
		header.LoseSettings(j.Out, item, j.Profile.Name)
	case folder.Settings == nil:
		header.Settings(j.Out, item, j.Profile.Name, set)
	default:
		header.Settings(j.Out, item, j.Profile.Name, set, header.Keys(*folder.Settings)...)
	}
	promptKey := "prompt"
	if item.Kind == sdk.KindAgent {
		promptKey = j.Profile.Agents.PromptKey
	}
	data, err := head.file(folder.Form, promptKey, body)
	if err != nil {
		return fmt.Errorf("%s: %w", item.ID(), err)
	}
	j.Out.Write(j.Profile.RootPath(folder.Dir)+"/"+name+folder.Suffix, data, item)
	return nil
}

// Defuse breaks up any of an item's text that the client would act on, and reports that.
func (j *Job) Defuse(item sdk.Item, body string, triggers []string) string {
	defused := prompt.Break(body, triggers)
	if defused != body {
		prompt.LoseSpelling(j.Out, item)
	}
	return defused
}

func (h *Header) file(form profile.Form, promptKey, body string) ([]byte, error) {
	switch form {
	case profile.Plain:
		return []byte(header.Trim(body) + "\n"), nil
	case profile.JSON:
		h.Set(promptKey, header.Trim(body))
		return textcodec.IndentedJSON(h.fields)
	case profile.TOML:
		return h.toml(promptKey, header.Trim(body)+"\n")
	case profile.Lines:
		return h.lines().File(body), nil
	}
	return h.yaml().File(body), nil
}

func (h *Header) yaml() *header.Header {
	var head header.Header
	for _, field := range h.fields {
		switch value := field.Value.(type) {
		case string:
			head.Text(field.Key, value)
		case []string:
			head.List(field.Key, value)
		case []any:
			head.List(field.Key, profile.Texts(value))
		case RawYAML:
			head.Raw(field.Key, string(value))
		default:
			head.JSON(field.Key, asJSON(value))
		}
	}
	return &head
}

func (h *Header) lines() *header.Header {
	var head header.Header
	for _, field := range h.fields {
		if list, isList := field.Value.([]string); isList {
			head.Line(field.Key, "["+strings.Join(list, ", ")+"]")
		} else {
			head.Bare(field.Key, asJSON(field.Value))
		}
	}
	return &head
}

func asJSON(value any) json.RawMessage {
	if raw, isJSON := value.(json.RawMessage); isJSON {
		return raw
	}
	return textcodec.PlainJSON(value)
}

func (h *Header) toml(promptKey, body string) ([]byte, error) {
	var file bytes.Buffer
	encoder := toml.NewEncoder(&file).SetTablesInline(true)
	for _, field := range h.fields {
		value := field.Value
		if raw, isJSON := value.(json.RawMessage); isJSON {
			if err := json.Unmarshal(raw, &value); err != nil {
				return nil, err
			}
		}
		if err := encoder.Encode(map[string]any{field.Key: value}); err != nil {
			return nil, err
		}
	}
	// Only a tag can ask for several lines, so the key is put in afterwards.
	text, err := toml.Marshal(struct {
		Prompt string `toml:"key,multiline"`
	}{body})
	return append(file.Bytes(), bytes.Replace(text, []byte("key"), []byte(promptKey), 1)...), err
}
