package schema

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/internal/limit"
	"github.com/kit/kit/core/kit/manifest"
)

// Check reports the violations of documents that are of one schema, with the faults of any
// malformed file that their checks read. A check that is marked final gives a warning.
// A check that passes its limit gives an error, since it leaves files unchecked.
func (s *Set) Check(documents []*Document) (diag.List, error) {
	if err := s.loadSmall(documents); err != nil || len(documents) == 0 {
		return nil, err
	}
	run := &checkRun{set: s, base: s.baseContext(), reported: map[*group]bool{}}
	for _, check := range documents[0].Schema.Checks {
		r, faults := s.newRule(documents[0].Schema, check)
		if faults.HasErrors() {
			return nil, s.Files.Quote(faults)
		}
		r.meter.memory = &run.memory
		run.rules = append(run.rules, r)
	}
	for _, d := range documents {
		if err := s.loadOne(d); err != nil {
			return nil, err
		}
		if err := run.check(d); err != nil {
			return nil, err
		}
		s.release(d)
	}
	return Unique(run.violations), nil
}

// checkRun applies the rules of a schema to one document after another.
type checkRun struct {
	set   *Set
	base  *hcl.EvalContext
	rules []*rule
	// memory is shared, since all the rules keep their results at once.
	memory     memory
	violations diag.List
	// thinAt is the number of violations at which repeats and the excess are next dropped.
	thinAt int
	// reported has the groups whose faults are among the violations.
	reported map[*group]bool
}

func (c *checkRun) check(d *Document) error {
	c.violations.Add(d.faults...)
	if d.file == nil {
		return nil
	}
	var found limit.Faults
	found.Add(c.set.lackingSections(d)...)
	c.set.placeholders(d, &found)
	own := c.base.NewChild()
	if c.rules != nil {
		own.Variables = d.cty().AsValueMap()
	}
	for _, r := range c.rules {
		ctx, malformed, err := r.context(own, d)
		if err != nil {
			return err
		}
		for _, g := range malformed {
			if !c.reported[g] {
				c.reported[g] = true
				c.violations.Add(g.faults...)
			}
		}
		if ctx == nil {
			continue
		}
		r.meter.allowFor(c.set.room.read.Load())
		r.apply(ctx, &found)
		if r.meter.passed != "" {
			return r.tooMuchWork()
		}
		r.leaveFile()
	}
	c.violations.Add(found.List...)
	// Thinning them out as they come keeps thousands of broken files from filling the memory.
	if len(c.violations) > c.thinAt {
		c.violations = Unique(c.violations)
		c.thinAt = 2*len(c.violations) + limit.AllFaults
	}
	return nil
}

// CheckAll checks the documents that [Set.Documents] lists.
func (s *Set) CheckAll(schema *manifest.Schema, given map[string]string) ([]*Document, diag.List, error) {
	documents, err := s.Documents(schema, given)
	if err != nil {
		return nil, nil, err
	}
	violations, err := s.Check(documents)
	return documents, violations, err
}

// Unique sorts violations, and keeps one of each up to the limit on what is shown.
// Several schemas may report the same malformed file.
func Unique(violations diag.List) (unique diag.List) {
	seen := make(map[diag.Diagnostic]bool, len(violations))
	for _, v := range violations {
		if !seen[v] {
			seen[v] = true
			unique = append(unique, v)
		}
	}
	return limit.Shown(unique.Sorted())
}
