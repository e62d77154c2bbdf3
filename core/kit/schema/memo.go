package schema

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// memo is an expression whose value is kept while what it reads stays the same.
type memo struct {
	hclsyntax.Expression
	rule *rule
	// perFile means that it reads the file being checked, and schemas are those that it reads under docs.
	perFile bool
	schemas []string
	// captures are those of the file's path that it reads, and captured their values in its results.
	captures []string
	captured string
	results  map[string]*result
	// bytes is the memory that the results take.
	bytes int64
}

type result struct {
	value cty.Value
	diags hcl.Diagnostics
	// index has a list's elements by the key of a value of theirs. It stays nil if the list has no such index.
	index   map[string][]cty.Value
	indexed bool
}

func (m *memo) result(ctx *hcl.EvalContext) *result {
	// Files come sorted by path, so those with the same captures mostly follow each other.
	if captured := keyOf(m.rule.current.Params, m.captures); captured != m.captured {
		m.forget()
		m.captured = captured
	}
	key := m.rule.current.Path
	if !m.perFile {
		key = ""
		for _, name := range m.schemas {
			key += keyOf(m.rule.current.Params, m.rule.set.Schema(name).Path.Captures()) + "/"
		}
	}
	if m.results[key] == nil {
		if m.perFile {
			m.rule.fileMemos = append(m.rule.fileMemos, m)
		}
		m.bytes += m.rule.meter.keep(func() {
			value, diags := m.Expression.Value(ctx)
			m.results[key] = &result{value: value, diags: slices.Clip(diags)}
		})
	}
	return m.results[key]
}

func (m *memo) forget() {
	clear(m.results)
	m.rule.meter.memory.kept -= m.bytes
	m.bytes = 0
}

// Value implements hcl.Expression.
func (m *memo) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	result := m.result(ctx)
	return result.value, result.diags
}
