package splice

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/limit"
)

func parseTOML(src source, text string) (*tomlFile, error) {
	f, err := readTOML(src, text)
	if err != nil {
		return nil, err
	}
	// The decoder finds what is wrong beyond syntax, such as a table that is defined twice.
	if err := toml.Unmarshal([]byte(text), &map[string]any{}); err != nil {
		line := 0
		if e, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = e.Position()
		}
		at := diag.Line(src.file, []byte(text), line)
		if strings.Contains(err.Error(), "nested more than the maximum") {
			return nil, limit.TooDeep(at) // the parser's own, higher limit
		}
		return nil, syntaxError("TOML", at, strings.TrimPrefix(err.Error(), "toml: "))
	}
	return f, nil
}

// readTOML splits text into tables and lines. It stops at a fault in the syntax, which the decoder words.
func readTOML(src source, text string) (*tomlFile, error) {
	current := &table{}
	f := &tomlFile{source: src, tables: []*table{current}}
	p := unstable.Parser{KeepComments: true}
	p.Reset([]byte(text))
	taken := 0
	takeComments := func(upTo int) {
		for line := range strings.Lines(text[taken:upTo]) {
			current.lines = append(current.lines, &item{lead: line})
		}
	}
	for p.NextExpression() {
		e := p.Expression()
		if e.Kind == unstable.Comment {
			continue
		}
		key, start, end := readKey(e)
		depth := len(key)
		if e.Kind == unstable.KeyValue {
			depth, end = len(current.path)+nesting(e), rangeEnd(e.Raw)
		}
		if depth > limit.Nesting {
			return nil, limit.TooDeep(src.at(text, start))
		}
		lineStart, lineEnd := start-len(lastLine(text[:start])), len(text)
		if i := strings.IndexByte(text[end:], '\n'); i >= 0 {
			lineEnd = end + i + 1
		}
		takeComments(lineStart)
		taken = lineEnd
		if e.Kind == unstable.KeyValue {
			it := readPair(text, e)
			it.lead, it.trail = text[lineStart:start], text[end:lineEnd]
			current.lines = append(current.lines, it)
			continue
		}
		next := &table{path: key, list: e.Kind == unstable.ArrayTable, header: text[lineStart:end], trail: text[end:lineEnd]}
		f.claimGap(current, next)
		f.tables, current = append(f.tables, next), next
	}
	takeComments(len(text))
	return f, nil
}

func rangeEnd(r unstable.Range) int { return int(r.Offset + r.Length) }

func readKey(e *unstable.Node) (key []string, start, end int) {
	for parts := e.Key(); parts.Next(); {
		part := parts.Node()
		if key == nil {
			start = int(part.Raw.Offset)
		}
		key, end = append(key, string(part.Data)), rangeEnd(part.Raw)
	}
	return key, start, end
}

// nesting counts the keys and lists on the longest way down from a node.
func nesting(n *unstable.Node) int {
	own, deepest := 0, 0
	if n.Kind == unstable.Array {
		own = 1
	}
	for child := n.Child(); child.Valid(); child = child.Next() {
		if child.Kind == unstable.Key {
			own++
		}
		deepest = max(deepest, nesting(child))
	}
	return own + deepest
}

func readPair(text string, e *unstable.Node) *item {
	key, start, nameEnd := readKey(e)
	end := rangeEnd(e.Raw)
	raw := strings.TrimLeft(text[nameEnd:end], " \t=")
	it := &item{key: key, name: text[start:nameEnd], colon: text[nameEnd : end-len(raw)]}
	if e.Value().Kind != unstable.InlineTable {
		it.value = &node{raw: raw, inside: commentsUnder(e.Value(), nil)}
		return it
	}
	it.value = &node{open: '{'}
	taken := end - len(raw) + 1
	for child := e.Value().Child(); child.Valid(); child = child.Next() {
		if child.Kind == unstable.KeyValue {
			it.value.link(text[taken:child.Raw.Offset], readPair(text, child))
			taken = rangeEnd(child.Raw)
		}
	}
	it.value.finish(text[taken : end-1])
	return it
}

func commentsUnder(n *unstable.Node, all []string) []string {
	if n.Kind == unstable.Comment {
		all = append(all, strings.TrimSuffix(string(n.Data), "\r"))
	}
	for child := n.Child(); child.Valid(); child = child.Next() {
		all = commentsUnder(child, all)
	}
	return all
}

// checkTOMLValue refuses the JSON that TOML cannot hold.
func checkTOMLValue(n *node) error {
	var b strings.Builder
	newPair([]string{"value"}, n).write(&b)
	if toml.Unmarshal([]byte(b.String()), &map[string]any{}) != nil {
		return diag.Errorf("TOML cannot hold null, a repeated key or a number past 64 bits").WithFix("Leave it out of the entry's value.")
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
			it, n.tail = newPair(from.key, from.value), " "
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
		if parts[i] = key; key == "" || strings.Trim(key, bare) != "" {
			parts[i] = quote(key)
		}
	}
	return strings.Join(parts, ".")
}

// canonicalTOML returns the canonical form of a decoded value.
func canonicalTOML(value any) ([]byte, error) {
	data, err := json.Marshal(asJSON(value))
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
