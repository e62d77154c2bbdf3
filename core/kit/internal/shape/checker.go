package shape

import (
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/search"
	"github.com/kit/kit/core/kit/datafile"
)

// A step is the time that it takes to try one plain keyword on one value. What is remembered costs
// more steps than its time, so that the limit bounds the memory too.
const (
	mostSteps      = 50_000_000
	librarySteps   = 8
	memorySteps    = 32
	violationSteps = 128
	bytesPerStep   = 32
	visitsPerStep  = 12
)

// checker applies a shape to one document, and counts the work.
type checker struct {
	*Shape
	steps, mostSteps int
	// refusal is set once the limit is passed. No result means anything from then on.
	refusal *diag.Diagnostic
	// The forms of a recursive choice all ask about the same nodes, so the answers are remembered.
	verdicts  map[pair]bool
	explained map[pair][]violation
}

type pair struct {
	schema *jsonschema.Schema
	node   *datafile.Node
}

func (s *Shape) newChecker(mostSteps int) *checker { return &checker{Shape: s, mostSteps: mostSteps} }

// spend reports whether the check may go on.
func (c *checker) spend(steps int) bool {
	c.steps += steps
	if c.steps > c.mostSteps && c.refusal == nil {
		c.refusal = new(diag.Errorf("the JSON Schema %s does too much work", c.parts[c.root].file.Name).
			WithDetail("The limit for one file is %d steps.", c.mostSteps).
			WithFix("Give the schema fewer forms to try on each value, or shorten the file."))
	}
	return c.refusal == nil
}

func (c *checker) holds(k keyword, node *datafile.Node) bool {
	steps := k.steps
	if text, isText := node.Value.(string); isText && k.readsText {
		steps += len(text) / bytesPerStep
	}
	return c.spend(steps) && k.holds(node.Value)
}

// matches searches a text with one of a part's patterns.
func (c *checker) matches(p *part, pattern pattern, text string) bool {
	if c.refusal != nil {
		return false
	}
	result := pattern.Run(text, search.Any, int64(c.mostSteps-c.steps)*visitsPerStep)
	if !c.spend(1 + int(result.Visits/visitsPerStep)) {
		at := p.fault(pattern.keyword, diag.Diagnostic{}).Position
		c.refusal = new(c.refusal.WithDetail("%s A regular expression passed it.", c.refusal.Detail).
			WithFix("Simplify the pattern at %s, or shorten the file. A large repeat count is costly.", at))
	}
	return result.Matches > 0
}

// weight is the number of values in a node, with its text counted too.
func weight(node *datafile.Node) int {
	text, _ := node.Value.(string)
	total := 1 + (len(node.Key)+len(text))/(bytesPerStep*librarySteps)
	for _, child := range node.Children {
		total += weight(child)
	}
	return total
}
