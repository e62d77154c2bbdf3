package packaging

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/tally"
	"github.com/kit/kit/core/internal/textfile"
	"github.com/kit/kit/core/internal/tree"
)

// readJSON decodes a file as people save it: with comments, trailing commas or a byte order mark.
func readJSON(files *tree.Tree, name string, target any) error {
	shown := files.Show(name)
	data, err := files.Read(name, limit.Item)
	if err != nil {
		return err
	}
	data, err = textfile.Decode(shown, data)
	if err != nil {
		return err
	}
	values, tooDeep := tally.JSON(string(data))
	if values > limit.Values {
		return limit.TooManyValues(shown, "a JSON file", limit.Values)
	}
	if tooDeep {
		return limit.TooDeep(diag.Position{File: shown})
	}
	err = json.Unmarshal(data, target)
	at := diag.Position{File: shown}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if standard, fault := hujson.Standardize(slices.Clone(data)); fault == nil {
			err = json.Unmarshal(standard, target)
		} else {
			at = diag.Offset(shown, data, int(syntax.Offset))
		}
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		key := keyOf(wrong)
		// The error's own offset starts anew in a value that decodes itself.
		if offset := bytes.Index(data, []byte(`"`+key[strings.LastIndex(key, ".")+1:]+`"`)); offset >= 0 {
			at = diag.Offset(shown, data, offset)
		}
		return diag.Errorf("%s cannot be a JSON %s", cmp.Or(key, "this file"), wrong.Value).At(at).
			WithFix("Correct the file.")
	}
	if err != nil {
		return diag.Errorf("this is not valid JSON: %v", err).At(at).WithFix("Correct the file.")
	}
	return nil
}

// keyOf returns the keys that lead to a value of the wrong type, as a file spells them, with dots between them.
func keyOf(wrong *json.UnmarshalTypeError) string {
	var keys []string
	for key := range strings.SplitSeq(wrong.Field, ".") {
		// The error also names the structs that are embedded, and a field without a tag starts with a capital.
		if key != "" && key != "components" && !strings.HasSuffix(key, "JSON") {
			keys = append(keys, strings.ToLower(key[:1])+key[1:])
		}
	}
	return strings.Join(keys, ".")
}

// wrongType words the error for a value of the wrong type. Any other error stays as it is.
func wrongType(err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return diag.Errorf("%s cannot be a JSON %s", cmp.Or(keyOf(wrong), "it"), wrong.Value)
	}
	return err
}

// text is a JSON value that authors write as a string or as a number.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, (*string)(t)); err != nil {
		*t = text(data)
	}
	return nil
}

// list is a JSON value that authors write as one string or as several.
type list []string

func (l *list) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(l))
}
