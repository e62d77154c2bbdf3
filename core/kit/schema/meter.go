package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/kit/kit/core/internal/hcldoc"
)

// The limits of a check. They grow with the values that have been read.
const (
	baseSteps     = 7_000_000
	stepsPerValue = 8
	baseMemory    = 48 << 20
	bytesPerValue = 64
)

// Work is counted in bytes read. A step is an operation, a turn of a loop, or an element that is read.
const (
	stepCost = hcldoc.StepCost
	// fractionCost is for a number that is not whole, which cty compares by writing out its digits.
	fractionCost = 32 * stepCost
	// elementBytes is the memory of one element of a list. An empty object takes that of objectElements.
	elementBytes   = 64
	objectElements = 10
	// faultBytes is the memory of an HCL fault, with the variables that it holds on to.
	faultBytes = 1024
)

// memory estimates the bytes that the expressions of a schema's checks hold.
type memory struct {
	// transient is held by the expression that is being computed, and kept by results that are remembered.
	transient, kept int64
}

// meter counts the work of one check. Once a limit is passed it stays so, and every metered expression
// returns at once. The caller must then look at passed, since try() and can() would hide a mere fault.
type meter struct {
	work, mostWork, mostMemory int64
	memory                     *memory
	// passed names the limit that was passed, and is "" until then.
	passed string
	// inSearch means that a regular expression passed it.
	inSearch bool
	patterns patterns
}

// allowFor sets the limits for files that hold so many values.
func (m *meter) allowFor(values int64) {
	m.mostWork = (baseSteps + stepsPerValue*values) * stepCost
	m.mostMemory = baseMemory + bytesPerValue*values
}

// spend reports whether the check may go on.
func (m *meter) spend(work, bytes int64) bool {
	if m.passed != "" {
		return false
	}
	m.work += work
	m.memory.transient += bytes
	if m.memory.transient+m.memory.kept > m.mostMemory {
		m.passed = fmt.Sprintf("%d MiB of values", m.mostMemory>>20)
	} else if m.work > m.mostWork {
		m.passed = fmt.Sprintf("%d steps", m.mostWork/stepCost)
	}
	return m.passed == ""
}

// keep runs compute, and counts the memory that it took as kept. It returns that amount.
func (m *meter) keep(compute func()) int64 {
	before := m.memory.transient
	compute()
	bytes := m.memory.transient - before
	m.memory.transient = before
	m.memory.kept += bytes
	return bytes
}

// size is what a value holds, down to its last element.
type size struct {
	// outline means that only the elements are wanted, and not what their texts and numbers cost.
	outline bool
	// elements counts the value itself too, and bytes the text in it.
	elements, bytes int64
	// pairs is the sum of the squares of the lengths of its lists and objects.
	pairs int64
	// fractions counts the numbers that are not whole, and slowness is the further work of vast numbers.
	fractions, slowness int64
}

func (s size) work() int64 { return s.elements*stepCost + s.bytes + s.slowness }

func (s size) workAsText() int64 { return s.work() + s.fractions*fractionCost }

func (s size) memory() int64 { return s.elements*elementBytes + s.bytes }

// measure gives up once reading the value would pass the limit, because values that share their elements can be vast.
func (m *meter) measure(value cty.Value, s *size) {
	s.elements++
	if !value.IsKnown() || value.IsNull() || m.work+s.work() > m.mostWork {
		return
	}
	switch kind := value.Type(); {
	case s.outline && kind.IsPrimitiveType():
	case s.outline && kind.IsTupleType() && !slices.ContainsFunc(kind.TupleElementTypes(), isCompound):
		s.elements += int64(kind.Length())
	case kind == cty.String:
		text := value.AsString()
		s.bytes += int64(len(text))
		s.slowness += digitsCost(text)
	case kind == cty.Number:
		number := value.AsBigFloat()
		if exponent := number.MantExp(nil); max(exponent, -exponent) > hcldoc.MaxExponent {
			s.slowness += m.mostWork
		} else if !number.IsInt() {
			s.fractions++
		}
	case kind.IsObjectType():
		s.pairs += square(len(kind.AttributeTypes()))
		for name, attribute := range kind.AttributeTypes() { // unlike Elements, this does not sort them
			s.bytes += int64(len(name))
			if s.outline && attribute.IsPrimitiveType() {
				s.elements++
			} else {
				m.measure(value.GetAttr(name), s)
			}
		}
	case value.CanIterateElements():
		s.pairs += square(value.LengthInt())
		for _, element := range value.Elements() {
			m.measure(element, s)
		}
	}
}

func isCompound(kind cty.Type) bool { return !kind.IsPrimitiveType() }

// digitsCost is for a text that may be taken as a number, which takes quadratic time.
func digitsCost(text string) int64 {
	const long = 4096
	if len(text) < long || strings.Trim(text[:long], "0123456789.+-") != "" {
		return 0
	}
	return square(len(text)) / long
}

func square(n int) int64 { return int64(n) * int64(n) }

func (m *meter) sizeOf(value cty.Value) (s size) {
	m.measure(value, &s)
	return s
}

// read pays for reading all of a value.
func (m *meter) read(value cty.Value) bool { return m.spend(m.sizeOf(value).work(), 0) }

// compare pays for comparing a value with another, or for making its key.
func (m *meter) compare(value cty.Value) bool { return m.spend(m.sizeOf(value).workAsText(), 0) }

// copy pays for reading all of a value, and for a copy of it.
func (m *meter) copy(value cty.Value) bool {
	s := m.sizeOf(value)
	return m.spend(s.workAsText(), s.memory())
}

// unify pays for giving a value's elements one type, for which cty compares each with all the others.
func (m *meter) unify(value cty.Value) bool {
	const pairCost = 4
	s := m.sizeOf(value)
	return m.spend(s.workAsText()+pairCost*s.pairs, s.elements*elementBytes)
}

// loop pays for a turn over each element of a value, and for a list of the results.
func (m *meter) loop(value cty.Value) bool {
	if !value.IsKnown() || value.IsNull() || !value.CanIterateElements() {
		return true
	}
	length := int64(value.LengthInt())
	return m.spend(length*stepCost, length*elementBytes)
}

func (m *meter) whole(expr hclsyntax.Expression) hclsyntax.Expression { return &operand{expr, m.read} }

func (m *meter) compared(expr hclsyntax.Expression) hclsyntax.Expression {
	return &operand{expr, m.compare}
}

func (m *meter) copied(expr hclsyntax.Expression) hclsyntax.Expression { return &operand{expr, m.copy} }

func (m *meter) unified(expr hclsyntax.Expression) hclsyntax.Expression {
	return &operand{expr, m.unify}
}

func (m *meter) looped(expr hclsyntax.Expression) hclsyntax.Expression { return &operand{expr, m.loop} }

// operand pays for what is about to be done with its value, and withholds a value that costs too much.
type operand struct {
	hclsyntax.Expression
	pay func(cty.Value) bool
}

// Value implements hcl.Expression.
func (o *operand) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	value, diags := o.Expression.Value(ctx)
	if !o.pay(value) {
		return cty.DynamicVal, nil
	}
	return value, diags
}

// step makes an expression pay for itself, and for the given number of elements that it makes.
func (m *meter) step(expr hclsyntax.Expression, elements int) hclsyntax.Expression {
	return &step{Expression: expr, meter: m, elements: int64(elements)}
}

type step struct {
	hclsyntax.Expression
	meter    *meter
	elements int64
}

// Value implements hcl.Expression.
func (s *step) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	m := s.meter
	before := m.memory.transient
	if !m.spend(stepCost+s.elements*stepCost/4, s.elements*elementBytes) {
		return cty.DynamicVal, nil
	}
	value, diags := s.Expression.Value(ctx)
	if len(diags) > 0 {
		// One fault is enough, and a loop would repeat it at each turn.
		diags = hcl.Diagnostics{diags[0]}
		m.spend(stepCost, faultBytes+int64(len(diags[0].Detail)))
	} else if kind := value.Type(); kind == cty.Bool || kind == cty.Number {
		m.memory.transient = before // A bool or a number holds on to none of the values that led to it.
	}
	if m.passed != "" {
		return cty.DynamicVal, nil
	}
	return value, diags
}
