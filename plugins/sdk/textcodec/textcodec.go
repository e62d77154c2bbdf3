// Package textcodec turns bytes into text and values into JSON, in the same way for kit and for adapters.
package textcodec

import (
	"bytes"
	"encoding/json"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns text without its byte order mark, and as UTF-8 if the mark says UTF-16.
// Other bytes stay as they are.
func Decode[T string | []byte](data T) T {
	// The library copies, which only text with a mark needs.
	if len(data) == 0 || data[0] < utf8.RuneSelf {
		return data
	}
	// These decoders replace what they cannot read, and so never fail.
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), []byte(data))
	return T(decoded)
}

// As decodes JSON that may have one of several shapes, and reports whether it has that of a T. A null fits every T.
func As[T any](data []byte) (T, bool) {
	var value T
	err := json.Unmarshal(data, &value)
	return value, err == nil
}

// NewJSONEncoder returns an encoder that leaves <, > and & as they are, since people read what kit writes.
func NewJSONEncoder(out io.Writer) *json.Encoder {
	encoder := json.NewEncoder(out) //nolint:forbidigo // This is the one place.
	encoder.SetEscapeHTML(false)
	return encoder
}

// JSON encodes a value on one line, without a line end.
func JSON(value any) ([]byte, error) {
	var out bytes.Buffer
	err := NewJSONEncoder(&out).Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// PlainJSON is [JSON] for a value that is made of strings, numbers, lists and decoded JSON, which always encodes.
func PlainJSON(value any) json.RawMessage {
	encoded, _ := JSON(value)
	return encoded
}

// IndentedJSON encodes a value as the whole text of a file, with its last line end.
func IndentedJSON(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := NewJSONEncoder(&out)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return out.Bytes(), err
}
