package statcache

import (
	"github.com/kit/kit/core/internal/parallel"
)

// SignaturesOf returns the present signature of each entry's file. The entries' paths start at top, and are sorted.
func SignaturesOf(top string, entries []Entry) []Signature {
	const batch = 1024
	signatures := make([]Signature, len(entries))
	var starts []int
	for start := 0; start < len(entries); start += batch {
		starts = append(starts, start)
	}
	_ = parallel.Each(starts, func(start int) error {
		end := min(start+batch, len(entries))
		sign(top, entries[start:end], signatures[start:end])
		return nil
	})
	return signatures
}
