package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"

	"google.golang.org/grpc/experimental"
	"google.golang.org/grpc/mem"
)

const (
	// heapBudget is how far the heap grows before anything is collected. Most runs end sooner.
	heapBudget = 24 << 20
	// heapOfLargeWork is where keeping the heap small stops being worth the time.
	heapOfLargeWork = 34 << 20
	// backstop bounds the runtime's memory until then, since a new pace can come a collection late.
	backstop = 42 << 20
	// mostGarbage is the room that large work gets, as long as that is 30% of what it uses.
	mostGarbage = 128 << 20
	// smallestHeap is what the runtime takes its percentage of before the first collection.
	smallestHeap = 4 << 20
)

// gRPC's own pool clears a whole MiB for each message past 32 KiB, and holds on to it.
func init() { experimental.SetDefaultBufferPool(mem.NopBufferPool{}) }

// keepsWhatItReads is set by a command whose heap only grows, so that collecting often would free little.
var keepsWhatItReads atomic.Bool

// paceCollector suits the garbage collector to a short run: it rests up to the
// budget, and then keeps the heap near what is in use.
func paceCollector() {
	if os.Getenv("GOGC")+os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(backstop)
		pace(100 * heapBudget / smallestHeap)
	}
}

func pace(percent int) {
	debug.SetGCPercent(percent)
	// The cleanup of a value that nothing refers to runs after the next collection.
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		if live := int(sample[0].Value.Uint64()); live > heapOfLargeWork || keepsWhatItReads.Load() {
			debug.SetMemoryLimit(math.MaxInt64)
			pace(min(100, max(30, mostGarbage/max(live/100, 1))))
		} else {
			pace(max(15, 100*(heapBudget-live)/max(live, smallestHeap)))
		}
	}, struct{}{})
}
