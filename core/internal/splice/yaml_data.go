package splice

import (
	"encoding/json"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/kit/kit/core/diag"
)

// yamlResolver works out what each value of a file means.
type yamlResolver struct {
	*yamlFile
	// aliasBudget is how much more the aliases may stand for.
	aliasBudget int
}

func (f *yamlFile) resolve() error {
	r := yamlResolver{yamlFile: f, aliasBudget: 2*len(f.text) + 1<<20}
	return r.value(f.top.value)
}

func (r *yamlResolver) value(v *yamlValue) error {
	if v.Kind == yaml.AliasNode {
		return r.alias(v)
	}
	const valueCost = 8
	v.size = valueCost + len(v.Value)
	for _, e := range v.entries {
		for _, inner := range []*yamlValue{e.key, e.value} {
			if inner == nil {
				continue
			}
			if err := r.value(inner); err != nil {
				return err
			}
			v.size += inner.size
		}
	}
	switch v.Kind {
	case yaml.MappingNode:
		return r.mapping(v)
	case yaml.SequenceNode:
		v.data = &node{open: '['}
		for _, e := range v.entries {
			v.data.items = append(v.data.items, &item{value: e.value.data})
		}
	default:
		v.data = &node{raw: scalarAsJSON(v.Node)}
	}
	return nil
}

func (r *yamlResolver) alias(v *yamlValue) error {
	if v.target == nil || v.target.data == nil {
		return diag.Errorf("the alias *%s is inside the value that it stands for", v.Value).At(r.at(r.text, v.start)).
			WithFix("Write a value in its place.")
	}
	v.data, v.size = v.target.data, v.target.size
	r.aliasBudget -= v.size
	if r.aliasBudget < 0 {
		return diag.Errorf("the aliases stand for too much: the limit is twice the file's size and 1 MiB").
			At(r.at(r.text, v.start)).WithFix("Use fewer aliases within aliases.")
	}
	return nil
}

func (e *yamlEntry) isMerge() bool {
	return e.key != nil && e.key.Kind == yaml.ScalarNode && e.key.ShortTag() == "!!merge" &&
		e.key.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) == 0
}

func (r *yamlResolver) mapping(v *yamlValue) error {
	data := &node{open: '{'}
	has := map[string]bool{}
	var merge *yamlEntry
	for _, e := range v.entries {
		e.name = keyName(e.key)
		if e.isMerge() && merge != nil || !e.isMerge() && has[e.name] {
			return diag.Errorf("the key %s appears twice", dotted([]string{e.name})).At(r.at(r.text, e.start)).
				WithFix("Merge the two into one.")
		}
		if e.isMerge() {
			merge = e
			continue
		}
		has[e.name] = true
		data.items = append(data.items, &item{key: []string{e.name}, value: e.value.data})
	}
	v.data = data
	if merge == nil {
		return nil
	}
	sources := []*item{{value: merge.value.data}}
	if merge.value.data.open == '[' {
		sources = merge.value.data.items
	}
	for _, merged := range sources {
		if merged.value.open != '{' {
			return diag.Errorf("<< can merge only mappings").At(r.at(r.text, merge.start)).
				WithFix("Give it the alias of a mapping.")
		}
		for _, it := range merged.value.items {
			if !has[it.key[0]] {
				has[it.key[0]] = true
				data.items = append(data.items, it)
			}
		}
	}
	return nil
}

// keyName takes a key as text, as clients do: 1 and "1" are one key.
func keyName(key *yamlValue) string {
	if key.target != nil {
		key = key.target
	}
	if key.Kind == yaml.ScalarNode {
		return key.Value
	}
	// Quoting this would double its escapes for each key that it is nested in, so its place names it.
	return "\xff" + strconv.Itoa(key.start)
}

// scalarAsJSON reads a scalar as YAML 1.2 does, since clients that rewrite a file leave text such as no,
// 1_000 or a date without quotes. What JSON lacks comes back as something that equals no value of kit's.
func scalarAsJSON(n *yaml.Node) string {
	tag := n.ShortTag()
	switch {
	case n.Style&yaml.TaggedStyle != 0 && tag != "!!str":
		return "!" + quote(tag+" "+n.Value)
	case n.Style != 0:
		return quote(n.Value)
	case tag == "!!null" || n.Value == "":
		return "null"
	case tag == "!!bool":
		return strings.ToLower(n.Value)
	case tag != "!!int" && tag != "!!float" || strings.Contains(n.Value, "_"):
		return quote(n.Value)
	case json.Valid([]byte(n.Value)):
		return n.Value
	}
	var number float64
	if err := n.Decode(&number); err != nil {
		return "!" + quote(n.Value)
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}
