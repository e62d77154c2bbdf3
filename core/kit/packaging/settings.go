package packaging

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/digest"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/textfile"
	"github.com/kit/kit/core/internal/tree"
	"github.com/kit/kit/core/kit/datafile"
	"github.com/kit/kit/plugins/profile"
	"github.com/kit/kit/plugins/sdk"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// object is an object whose keys a client defines, with each value as JSON.
type object map[string]json.RawMessage

// at returns the value that some keys lead to, or nil. No keys lead to the object itself.
func (o object) at(keys ...string) json.RawMessage {
	if len(keys) == 0 {
		return textcodec.PlainJSON(o)
	}
	if len(keys) == 1 {
		return o[keys[0]]
	}
	var inner object
	_ = json.Unmarshal(o[keys[0]], &inner) // Anything but an object has no keys.
	return inner.at(keys[1:]...)
}

// nested returns the JSON in which some keys lead to a value.
func nested(keys []string, value json.RawMessage) json.RawMessage {
	for _, key := range slices.Backward(keys) {
		value = textcodec.PlainJSON(object{key: value})
	}
	return value
}

// readObject reads a file of settings in the syntax that its name tells.
func readObject(files *tree.Tree, name string) (object, error) {
	return readObjectAs(profile.FormatOf(name), files, name)
}

func readObjectAs(format sdk.Format, files *tree.Tree, name string) (top object, err error) {
	if format == sdk.JSON {
		err = readJSON(files, name, &top)
		return top, err
	}
	shown := files.Show(name)
	data, err := files.Read(name, limit.Item)
	if err != nil {
		return nil, err
	}
	var value any
	if format == sdk.TOML {
		err = decodeTOML(shown, data, &value)
	} else {
		value, err = decodeYAML(shown, data)
	}
	if err != nil {
		return nil, err
	}
	encoded, err := textcodec.JSON(value)
	if err == nil {
		err = json.Unmarshal(encoded, &top)
	}
	if err != nil {
		return nil, diag.Errorf("these are not plain settings with keys and values").In(shown)
	}
	return top, nil
}

// readText returns a file's text with plain line ends.
func readText(files *tree.Tree, name string) (string, error) {
	data, err := files.Read(name, limit.Item)
	if err == nil {
		data, err = textfile.Decode(files.Show(name), data)
	}
	if err != nil {
		return "", err
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n"), nil
}

func decodeYAML(file string, data []byte) (any, error) {
	parsed, err := datafile.Parse(file, data)
	if err != nil {
		return nil, err
	}
	return parsed.Doc.Value, nil
}

func decodeTOML(file string, data []byte, target any) error {
	data, err := textfile.Decode(file, data)
	if err != nil {
		return err
	}
	if err := toml.Unmarshal(data, target); err != nil {
		d := diag.Errorf("this is not valid TOML: %v", err).In(file)
		if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
			d.Line, _ = fault.Position()
		}
		return d
	}
	return nil
}

// encodeObject returns the text of a file of settings that [readObject] reads back.
func encodeObject(name string, top object) ([]byte, error) {
	// JSON is YAML too.
	text, err := digest.IndentedJSON(top)
	if err != nil || profile.FormatOf(name) != sdk.TOML {
		return append(text, '\n'), err
	}
	var value any
	if err := json.Unmarshal(text, &value); err != nil {
		return nil, err
	}
	return toml.Marshal(value)
}

// isEmpty reports whether some JSON is null, or a list or an object with nothing in it.
func isEmpty(value json.RawMessage) bool {
	return slices.Contains([]string{"[]", "{}", "null"}, strings.Join(strings.Fields(string(value)), ""))
}
