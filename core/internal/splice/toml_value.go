package splice

import (
	"fmt"
	"math"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/plugins/sdk/textcodec"
)

// checkTOMLValue refuses the JSON that TOML cannot hold.
func checkTOMLValue(n *node) error {
	var b strings.Builder
	newPair([]string{"value"}, n).write(&b)
	if err := toml.Unmarshal([]byte(b.String()), &map[string]any{}); err != nil {
		return diag.Errorf("TOML cannot hold null, a repeated key or a number past 64 bits").
			WithFix("Leave it out of the entry's value.")
	}
	return nil
}

// newPair writes a JSON value as "key = value", on one line.
func newPair(key []string, value *node) *item {
	return &item{key: key, name: dotted(key), colon: " = ", value: inline(value)}
}

func inline(value *node) *node {
	switch {
	case value.isString():
		return &node{raw: quote(unquote(value.raw))}
	case value.open == 0:
		return &node{raw: value.raw}
	}
	n := &node{open: value.open}
	for i, from := range value.items {
		var it *item
		if n.open == '{' {
			it = newPair(from.key, from.value)
			n.tail = " "
		} else {
			it = &item{value: inline(from.value)}
		}
		if i > 0 || n.open == '{' {
			it.lead = " "
		}
		n.items = append(n.items, it)
	}
	return n
}

// dotted writes a path as a TOML key, which also reads well in a message.
func dotted(path []string) string {
	const bare = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
	parts := make([]string, len(path))
	for i, key := range path {
		parts[i] = key
		if key == "" || strings.Trim(key, bare) != "" {
			parts[i] = quote(key)
		}
	}
	return strings.Join(parts, ".")
}

// canonicalTOML returns the canonical form of a decoded value.
func canonicalTOML(value any) ([]byte, error) {
	data, err := textcodec.JSON(asJSON(value))
	if err != nil {
		return nil, err
	}
	return Canonical(JSON, data)
}

// asJSON replaces dates and infinities by lists with a null, which equal no value that kit can set.
func asJSON(value any) any {
	switch v := value.(type) {
	case map[string]any:
		for key := range v {
			v[key] = asJSON(v[key])
		}
		return v
	case []any:
		for i := range v {
			v[i] = asJSON(v[i])
		}
		return v
	case string, bool, int64:
		return v
	case float64:
		if !math.IsInf(v, 0) && !math.IsNaN(v) {
			return v
		}
	}
	return []any{nil, fmt.Sprint(value)}
}
