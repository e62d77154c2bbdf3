// Package datafile reads YAML, JSON and Markdown into JSON's data model, and
// keeps the place of every value so that a fault can point at it.
package datafile

import (
	"context"
	"errors"
	"path"
	"strings"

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

// A mapping and a heading each take the memory of several plain values, and count as that many.
const (
	mappingValues = 4
	headingValues = 8
)

// parsing lets several small files be parsed at once, or one large one, since parsing takes many times a file's size.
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
	p.room = room
	p.aliasBudget = 1<<20 + 2*len(text)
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

// admits reports whether a file may have that many values. If not, it stops the parser.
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
