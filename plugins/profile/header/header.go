// Package header writes the frontmatter of Markdown files.
package header

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/kit/kit/plugins/sdk/markdown"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// Header is frontmatter in the part of YAML that every client reads: one key
// a line, with quoted strings. A key that is set again keeps its place.
type Header struct {
	keys, values []string
}

// Raw sets a value that is written as it is.
func (h *Header) Raw(key, value string) {
	if i := slices.Index(h.keys, key); i >= 0 {
		h.values[i] = value
		return
	}
	h.keys = append(h.keys, key)
	h.values = append(h.values, value)
}

// Text sets a string, unless it is empty.
func (h *Header) Text(key, value string) {
	if value != "" {
		h.Raw(key, " "+Quote(value))
	}
}

// Line sets a string without quotes, for clients that read frontmatter line by line and not as YAML.
func (h *Header) Line(key, value string) {
	value = strings.Join(strings.Fields(value), " ")
	for strings.Contains(value, "---") {
		value = strings.ReplaceAll(value, "---", "--")
	}
	if value != "" {
		h.Raw(key, " "+value)
	}
}

// Number sets a number, unless it is zero.
func (h *Header) Number(key string, value int) {
	if value != 0 {
		h.Raw(key, " "+strconv.Itoa(value))
	}
}

// Flag sets a boolean.
func (h *Header) Flag(key string, value bool) { h.Raw(key, " "+strconv.FormatBool(value)) }

// List sets a list of strings, also an empty one.
func (h *Header) List(key string, values []string) {
	if len(values) == 0 {
		h.Raw(key, " []")
		return
	}
	var list strings.Builder
	for _, value := range values {
		list.WriteString("\n  - " + Quote(value))
	}
	h.Raw(key, list.String())
}

// JSON sets a value that is given as JSON, which is valid YAML too.
func (h *Header) JSON(key string, value json.RawMessage) {
	if text, isText := textcodec.As[string](value); isText {
		h.Raw(key, " "+Quote(text))
		return
	}
	var compact bytes.Buffer
	if json.Compact(&compact, value) == nil {
		h.Raw(key, " "+hideFence(compact.String()))
	}
}

// Bare is [Header.JSON] for clients that read line by line.
func (h *Header) Bare(key string, value json.RawMessage) {
	text := string(value)
	_ = json.Unmarshal(value, &text) // Anything but a string stays as it is written.
	h.Line(key, text)
}

// String returns the keys and values as a YAML document.
func (h *Header) String() string {
	var text strings.Builder
	for i, key := range h.keys {
		text.WriteString(key + ":" + h.values[i] + "\n")
	}
	return text.String()
}

// File returns the Markdown file with this header and the body.
func (h *Header) File(body string) []byte {
	return markdown.WithFrontmatter(h.String(), "\n"+Trim(body)+"\n")
}

// Trim removes the blank lines around a body, and keeps the indent of its first line.
func Trim(body string) string { return strings.TrimRight(strings.TrimLeft(body, "\r\n"), " \t\r\n") }

// Quote returns a YAML string. Each of Go's escapes means the same in YAML.
func Quote(text string) string { return hideFence(strconv.Quote(text)) }

// hideFence spells three dashes so that a client which looks for them does not end the header there.
func hideFence(quoted string) string { return strings.ReplaceAll(quoted, "---", `--\u002d`) }
