package datafile

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Node is a value and its place. A member of an object is placed at its key.
type Node struct {
	// Value is nil, a bool, an int64, a float64, a string, a []any or a map[string]any.
	Value any
	Line  int
	// Children has a list's elements, or an object's members in written order.
	Children []*Node
	// Key is the node's name in an object, or its index in a list.
	Key string

	parent *Node
	// byKey indexes the members of an object that has more than fewMembers.
	byKey map[string]*Node
}

// fewMembers is the size up to which an object has no index. A search is then quicker, and takes far less memory.
const fewMembers = 16

func newObject(line int) *Node {
	return &Node{Value: map[string]any{}, Line: line}
}

func newList(line int, elements []*Node) *Node {
	list := &Node{Line: line, Children: elements}
	values := make([]any, len(elements))
	for i, element := range elements {
		element.Key, element.parent = strconv.Itoa(i), list
		values[i] = element.Value
	}
	list.Value = values
	return list
}

// IsObject reports whether the node has named members.
func (n *Node) IsObject() bool {
	_, is := n.Value.(map[string]any)
	return is
}

// Child returns the member or the element of that key, or nil.
func (n *Node) Child(key string) *Node {
	if n.byKey != nil {
		return n.byKey[key]
	}
	i := -1
	if n.IsObject() {
		i = slices.IndexFunc(n.Children, func(member *Node) bool { return member.Key == key })
	} else if index, err := strconv.Atoi(key); err == nil {
		i = index
	}
	if i < 0 || i >= len(n.Children) {
		return nil
	}
	return n.Children[i]
}

// Descend follows keys as far as they exist, and returns those that are left.
func (n *Node) Descend(keys ...string) (*Node, []string) {
	for len(keys) > 0 && n.Child(keys[0]) != nil {
		n, keys = n.Child(keys[0]), keys[1:]
	}
	return n, keys
}

// Field names the node, or a member that it lacks, as in tasks[2].owner. The document itself is "".
func (n *Node) Field(missing ...string) string {
	var field string
	switch {
	case n.parent == nil:
	case n.parent.IsObject():
		field = n.parent.Field(n.Key)
	default:
		field = n.parent.Field() + "[" + n.Key + "]"
	}
	for _, key := range missing {
		key = Brief(key)
		needsQuotes := func(r rune) bool { return strings.ContainsRune(`.[]"`, r) || unicode.IsSpace(r) }
		if key == "" || strings.ContainsFunc(key, needsQuotes) {
			field += "[" + strconv.Quote(key) + "]"
		} else {
			field = strings.TrimPrefix(field+"."+key, ".")
		}
	}
	return field
}
