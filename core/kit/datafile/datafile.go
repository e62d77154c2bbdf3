// Package datafile reads YAML, JSON and Markdown into JSON's data model, and
// keeps the place of every value so that a fault can point at it.
package datafile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/sync/semaphore"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/internal/textfile"
)

// File is a parsed file.
type File struct {
	// Name is the file as the user knows it.
	Name string
	// Doc is the document, or Markdown's frontmatter. Meta is YAML's header document. Neither is nil.
	Doc, Meta *Node
	// Body is the text after Markdown's frontmatter, and the whole text of any other file.
	Body     string
	BodyLine int
	Headings []Heading
	// Values is how much of [limit.Values] the file takes.
	Values int

	text       []byte
	lineStarts []int32
}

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

// fewMembers are found sooner, and in far less memory, without an index.
const fewMembers = 16

// A mapping and a heading each take the memory of several plain values, and count as that many.
const (
	mappingValues = 4
	headingValues = 8
)

// parsing lets several small files be parsed at once, or one large one, which takes many times its size.
var parsing = semaphore.NewWeighted(parsedAtOnce)

const parsedAtOnce = 1 << 20

// Size is the length of the file's text.
func (f *File) Size() int { return len(f.text) }

// IsMarkdown reports whether Doc is frontmatter, and Body the text after it.
func (f *File) IsMarkdown() bool { return strings.EqualFold(path.Ext(f.Name), ".md") }

// Parse reads a file by the extension of its name. Its error holds the faults that were found.
func Parse(name string, data []byte) (*File, error) { return ParseWithin(name, data, limit.Values) }

// ErrNoRoom says that a file is within the limits, but takes more room than the caller has.
var ErrNoRoom = errors.New("there is no room for the file")

// ParseWithin is [Parse] for a caller that keeps many files, and has room for only so many more values.
func ParseWithin(name string, data []byte, room int) (*File, error) {
	if err := limit.RuntimeFile.Check(name, int64(len(data))); err != nil {
		return nil, err
	}
	text, err := textfile.Decode(name, data)
	if err != nil {
		return nil, err
	}
	share := min(int64(len(text)), parsedAtOnce)
	_ = parsing.Acquire(context.Background(), share) // only a context that ends makes it fail
	defer parsing.Release(share)
	p := &parser{File: &File{Name: name, Doc: newObject(1), Meta: newObject(1), BodyLine: 1, text: text}}
	p.room, p.aliasBudget = room, 1<<20+2*len(text)
	switch {
	case p.IsMarkdown():
		p.markdown()
	case strings.EqualFold(path.Ext(name), ".json"):
		p.Body = string(text)
		p.json()
	default:
		p.Body = string(text)
		p.yaml()
	}
	if p.lacksRoom {
		return nil, ErrNoRoom
	}
	if p.faults.List != nil {
		return nil, p.faults.List
	}
	return p.File, nil
}

type parser struct {
	*File
	faults limit.Faults
	// stopped is set once a limit is passed.
	stopped     bool
	aliasBudget int
	// room is how many values the caller can keep.
	room      int
	lacksRoom bool
}

// admits stops the parser unless a file may have that many values.
func (p *parser) admits(values int) bool {
	switch {
	case p.stopped:
	case values > limit.Values:
		p.stop(limit.TooManyValues(p.Name, limit.RuntimeFile.Of, limit.Values).WithDetail(
			"A mapping counts as %d values, a heading as %d, and an alias as what it stands for.",
			mappingValues, headingValues))
	case values > p.room:
		p.stopped, p.lacksRoom = true, true
	}
	return !p.stopped
}

// count adds to the file's values, and reports whether the parser can go on.
func (p *parser) count(values int) bool {
	p.Values += values
	return p.admits(p.Values)
}

func (p *parser) stop(fault diag.Diagnostic) {
	if !p.stopped {
		p.faults.Add(fault)
	}
	p.stopped = true
}

func (p *parser) empty() {
	p.stop(diag.Errorf("the file is empty").At(p.At(1)).WithFix("Write its content, or delete it."))
}

// member adds a value to an object, unless the key is taken.
func (p *parser) member(object *Node, key string, value *Node) {
	if earlier := object.Child(key); earlier != nil {
		name := Brief(key)
		fault := diag.Errorf("the key %q is set twice, here and on line %d", name, earlier.Line).At(p.At(value.Line))
		fault.Field = name
		p.faults.Add(fault.WithFix("Keep one of them."))
		return
	}
	value.Key, value.parent = key, object
	object.Children = append(object.Children, value)
	object.Value.(map[string]any)[key] = value.Value
	if len(object.Children) > fewMembers {
		if object.byKey == nil {
			object.byKey = map[string]*Node{}
		}
		for _, member := range object.Children[len(object.byKey):] {
			object.byKey[member.Key] = member
		}
	}
}

func newObject(line int) *Node {
	return &Node{Value: map[string]any{}, Line: line}
}

func newList(line int, elements []*Node) *Node {
	list, values := &Node{Line: line, Children: elements}, make([]any, len(elements))
	for i, element := range elements {
		element.Key, element.parent, values[i] = strconv.Itoa(i), list, element.Value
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
		if key == "" || strings.ContainsFunc(key, func(r rune) bool { return strings.ContainsRune(`.[]"`, r) || unicode.IsSpace(r) }) {
			field += "[" + strconv.Quote(key) + "]"
		} else {
			field = strings.TrimPrefix(field+"."+key, ".")
		}
	}
	return field
}

// Brief cuts short a key or a title that is too long for a message.
func Brief(name string) string { return cutShort(name, 200) }

func cutShort(text string, most int) string {
	if len(text) <= most {
		return text
	}
	if start := fmt.Sprintf("%.*s", most, text); len(start) < len(text) {
		return start + "…"
	}
	return text
}

func (f *File) starts() []int32 {
	if f.lineStarts == nil {
		f.lineStarts = make([]int32, 0, 1+bytes.Count(f.text, []byte("\n")))
		offset := 0
		for line := range bytes.Lines(f.text) {
			f.lineStarts, offset = append(f.lineStarts, int32(offset)), offset+len(line)
		}
	}
	return f.lineStarts
}

// At returns the position of a line, with its snippet.
func (f *File) At(line int) diag.Position {
	starts := f.starts()
	at := diag.Position{File: f.Name, Line: max(1, min(line, len(starts)))}
	if len(starts) > 0 {
		rest := f.text[starts[at.Line-1]:]
		at.Snippet = diag.Line("", rest[:min(len(rest), 1<<10)], 1).Snippet
	}
	return at
}

// Place puts a fault at a field, whose name then leads its summary.
func (f *File) Place(fault diag.Diagnostic, line int, field string) diag.Diagnostic {
	// A check's message can quote any amount of the file.
	const longest = 2000
	fault.Field = cutShort(field, longest)
	fault.Summary = cmp.Or(fault.Field, "document") + ": " + cutShort(fault.Summary, longest)
	fault.Detail, fault.Fix = cutShort(fault.Detail, longest), cutShort(fault.Fix, longest)
	return fault.At(f.At(line))
}
