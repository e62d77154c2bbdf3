package conformance

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"

	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/markdown"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// fields is an output as a client would read it, with all quoting undone. It has each value, at any depth,
// under the name of its file and the keys that lead to it.
type fields map[string]any

func (s *suite) fieldsOf(result *sdk.Result) fields {
	all := fields{}
	for _, file := range result.Files {
		all.add(file.Path, read(file.Path, string(file.Data), s.readsByLine(file)))
	}
	for _, block := range result.Blocks {
		all.add(block.Path+" "+block.Name, readLines(block.Text))
	}
	for _, entry := range result.Entries {
		var value any
		_ = json.Unmarshal(entry.Value, &value) // The host has refused a value that is not JSON.
		all.add(fmt.Sprint(entry.Path, entry.Key, entry.Element), value)
	}
	return all
}

func (f fields) add(name string, value any) {
	f[name] = value
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			f.add(name+" "+key, inner)
		}
	case []any:
		for i, inner := range value {
			f.add(fmt.Sprint(name, " ", i), inner)
		}
	}
}

// bodyKey holds the text of a file that is no value of one of its keys.
const bodyKey = "(body)"

// read goes by a file's content, since a client may give its files any ending.
func read(name, text string, byLine bool) any {
	var keys map[string]any
	if frontmatter, body, isOpened, _ := markdown.CutFrontmatter(text); isOpened {
		if err := yaml.Unmarshal([]byte(frontmatter), &keys); byLine || err != nil || keys == nil {
			keys = readLines(frontmatter)
		}
		keys[bodyKey] = body
		return keys
	}
	value, isJSON := textcodec.As[any]([]byte(text))
	if isJSON {
		return value
	}
	isYAML := path.Ext(name) == ".yaml" || path.Ext(name) == ".yml"
	if err := yaml.Unmarshal([]byte(text), &value); isYAML && err == nil {
		return value
	}
	if err := toml.Unmarshal([]byte(text), &keys); err == nil {
		return keys
	}
	return readLines(text)
}

// readLines takes each line with a ":" or a "=" for a key and its value. It serves for a syntax that kit does not know.
func readLines(text string) map[string]any {
	keys := map[string]any{bodyKey: text}
	for line := range strings.Lines(text) {
		if at := strings.IndexAny(line, ":="); at > 0 {
			keys[strings.TrimSpace(line[:at])] = strings.TrimSpace(line[at+1:])
		}
	}
	return keys
}
