package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// heapBudget is how much memory a run may take before any is collected. Most runs end sooner.
const heapBudget = 40 << 20

// paceCollector suits the garbage collector to a short run: it rests up to the
// budget, and past it keeps the heap a little above what is in use.
func paceCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	limitHeap(0)
}

func limitHeap(live int64) {
	const runtimeOverhead = 8 << 20
	debug.SetMemoryLimit(max(heapBudget, live+live/4+runtimeOverhead))
	// The cleanup of a value that nothing refers to runs after the next collection.
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		limitHeap(int64(sample[0].Value.Uint64()))
	}, struct{}{})
}
