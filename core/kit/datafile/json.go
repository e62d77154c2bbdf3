package datafile

import (
	"math"
	"slices"
	"strconv"

	"github.com/tailscale/hujson"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/splice"
	"github.com/kit/kit/core/internal/tally"
)

func (p *parser) json() {
	if values, _ := tally.JSON(p.Body); !p.admits(values) {
		return
	}
	switch root, err := splice.ParseJSON(p.Name, p.Body); {
	case err != nil:
		p.faults.Add(diag.From(err)...)
	case root == nil:
		p.empty()
	default:
		p.Doc = p.fromJSON(*root)
	}
}

func (p *parser) lineOf(offset int) int {
	line, _ := slices.BinarySearch(p.starts(), int32(offset+1))
	return line
}

func (p *parser) fromJSON(value hujson.Value) *Node {
	node := &Node{Line: p.lineOf(value.StartOffset)}
	if !p.count(1) {
		return node
	}
	switch value := value.Value.(type) {
	case *hujson.Object:
		p.count(mappingValues - 1)
		node = newObject(node.Line)
		for i, member := range value.Members {
			value.Members[i] = hujson.ObjectMember{}
			child := p.fromJSON(member.Value)
			child.Line = p.lineOf(member.Name.StartOffset)
			p.member(node, member.Name.Value.(hujson.Literal).String(), child)
		}
	case *hujson.Array:
		elements := make([]*Node, len(value.Elements))
		for i, element := range value.Elements {
			elements[i] = p.fromJSON(element)
			value.Elements[i] = hujson.Value{} // This frees the library's tree, which is many times the file's size.
		}
		node = newList(node.Line, elements)
	case hujson.Literal:
		switch value.Kind() {
		case '"':
			node.Value = value.String()
		case 't', 'f':
			node.Value = value.Bool()
		case '0':
			number, ok := decimal(string(value))
			node.Value = number
			if !ok {
				p.faults.Add(diag.Errorf("this number is too large").At(p.At(node.Line)).
					WithFix("Put quotes around it."))
			}
		}
	}
	return node
}

// decimal reads a finite number in base ten, also one with leading zeros.
func decimal(text string) (any, bool) {
	if whole, err := strconv.ParseInt(text, 10, 64); err == nil {
		return whole, true
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && !math.IsInf(number, 0) && !math.IsNaN(number)
}
