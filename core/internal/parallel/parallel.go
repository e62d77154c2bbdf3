// Package parallel spreads independent work over the processors.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns f of each element, in order. After a failure it starts no more
// work, and returns the error of the earliest element that failed.
func Map[T, R any](list []T, f func(T) (R, error)) ([]R, error) {
	results, errs := make([]R, len(list)), make([]error, len(list))
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < len(list); i = int(next.Add(1)) - 1 {
			results[i], errs[i] = f(list[i])
			if errs[i] != nil {
				next.Store(int64(len(list)))
			}
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(list)) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
	return results, cmp.Or(errs...)
}

// Each is Map for work without a result.
func Each[T any](list []T, f func(T) error) error {
	_, err := Map(list, func(element T) (struct{}, error) { return struct{}{}, f(element) })
	return err
}

// EachInterleaved is Each for work on a sorted list of files. It interleaves distant parts of the list,
// so that the workers are in different folders, since the system lets only one of them change a folder at a time.
func EachInterleaved[T any](list []T, f func(T) error) error {
	stride := len(list)/runtime.GOMAXPROCS(0) + 1
	spread := make([]T, 0, len(list))
	for first := range stride {
		for i := first; i < len(list); i += stride {
			spread = append(spread, list[i])
		}
	}
	return Each(spread, f)
}
