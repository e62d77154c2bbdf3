package queue

import (
	"fmt"

	"github.com/kit/kit/core/diag"
	"github.com/kit/kit/core/kit/schema"
	"github.com/kit/kit/plugins/sdk/secret"
)

// vet returns the entries of items, with those held that are unfinished, are invalid or seem to have a secret.
func (q *queue) vet(items []*item) ([]Entry, error) {
	faults, err := q.faults(items)
	if err != nil {
		return nil, err
	}
	entries := []Entry{}
	for _, i := range items {
		e := i.entry()
		if e.State == New || e.State == Changed {
			e.Reason = faults[e.Record]
			if secret.HoldsToken(i.text) || len(secret.Find(i.text)) > 0 {
				e.Reason = "it holds what looks like a secret"
			}
			if i.unreadable != nil {
				e.Reason = diag.From(i.unreadable)[0].Summary
			}
		}
		if e.Reason != "" {
			e.State = Held
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// faults returns the first violation of each record, by its path. The warnings of a draft count too.
func (q *queue) faults(items []*item) (map[string]string, error) {
	bySchema := map[string][]*schema.Document{}
	for _, i := range items {
		if d := i.document; d != nil {
			bySchema[d.Schema.Name] = append(bySchema[d.Schema.Name], d)
		}
	}
	faults := map[string]string{}
	for _, name := range recordSchemas {
		if bySchema[name] == nil {
			continue
		}
		violations, err := q.set.Check(bySchema[name])
		if err != nil {
			return nil, err
		}
		for _, v := range violations {
			if faults[v.File] == "" {
				faults[v.File] = fmt.Sprintf("line %d: %s", max(v.Line, 1), v.Summary)
			}
		}
	}
	return faults, nil
}
