package task

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	// Between collections the heap grows to minHeapBytes, by minGarbageBytes, or by minGCPercent of the live heap,
	// whichever is most. Numeric columns contain no pointers, so a cycle is cheap however large the table is.
	minHeapBytes, minGarbageBytes, minGCPercent = 40 << 20, 16 << 20, 6
	// maxGCPercent bounds the garbage of code that enlarges a small heap before the next call of adaptGC.
	maxGCPercent = 200
	ballastBytes = 12 << 20
	// pollInterval is the time between calls of adaptGC.
	pollInterval = 5 * time.Millisecond
)

var collector struct {
	sync.Mutex
	// ballast lets maxGCPercent reach minHeapBytes from a small heap. It is never written, so it uses no
	// physical memory, but it counts toward WebAssembly's. It is empty while the heap is large enough without it.
	ballast []byte
	percent int
	// sample holds the live heap size at the latest collection that adaptGC has seen.
	sample [1]metrics.Sample
}

// ConfigureGC tunes the process's garbage collector for a heap that is about to hold a table of tableBytes bytes.
// The tuning then follows the live heap: natively by a timer, and in WebAssembly through NewWorkerContext.
func ConfigureGC(tableBytes int64) {
	collector.Lock()
	defer collector.Unlock()
	if collector.ballast == nil {
		// Growing WebAssembly's memory is slow, so one temporary allocation reserves the capacity in a single step.
		collector.ballast, collector.sample[0].Name = make([]byte, ballastBytes), "/gc/heap/live:bytes"
		runtime.KeepAlive(make([]byte, 2*ballastBytes))
		metrics.Read(collector.sample[:])
		if runtime.GOARCH != "wasm" { // there a timer would keep an idle worker awake, and never fire in a busy one
			go func() {
				for range time.Tick(pollInterval) {
					adaptGC()
				}
			}()
		}
	}
	setGCPercent(tableBytes + max(int64(collector.sample[0].Value.Uint64()), ballastBytes))
}

// CollectGarbage collects now if the heap is large. Call it after releasing a value of about the table's size, so that
// its successor reuses the memory: WebAssembly never returns any.
func CollectGarbage() { collectIfLarge(runtime.GC) }

// ReleaseGarbage is CollectGarbage, but natively it also returns the freed pages to the system. That lowers the peak
// before allocations of other sizes, and costs a page fault for each page that is used again.
func ReleaseGarbage() { collectIfLarge(debug.FreeOSMemory) }

func collectIfLarge(collect func()) {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	if metrics.Read(sample); sample[0].Value.Uint64() > minHeapBytes+ballastBytes {
		collect()
		adaptGC()
	}
}

// adaptGC retunes the collector if ConfigureGC has been called and the live heap size has changed.
func adaptGC() {
	collector.Lock()
	defer collector.Unlock()
	if collector.ballast == nil {
		return
	}
	previous := collector.sample[0].Value.Uint64()
	metrics.Read(collector.sample[:])
	liveBytes := collector.sample[0].Value.Uint64()
	if liveBytes == previous {
		return
	}
	if liveBytes > 2*ballastBytes {
		collector.ballast = []byte{}
	} else if liveBytes < ballastBytes/3 && len(collector.ballast) == 0 {
		collector.ballast = make([]byte, ballastBytes)
	}
	setGCPercent(int64(liveBytes))
}

func setGCPercent(liveBytes int64) {
	garbageBytes := max(minHeapBytes-liveBytes, minGarbageBytes)
	if percent := int(min(max(100*garbageBytes/liveBytes, minGCPercent), maxGCPercent)); percent != collector.percent {
		collector.percent = percent
		debug.SetGCPercent(percent)
	}
}

// NewWorkerContext returns the context for a request to a single-threaded worker. It is never cancelled, but its Err
// method calls adaptGC, and yields to the runtime's own goroutines, which WebAssembly would not run during a long task.
func NewWorkerContext() context.Context { return &yieldingContext{Context: context.Background()} }

type yieldingContext struct {
	context.Context
	lastYieldTime time.Time
}

func (y *yieldingContext) Err() error {
	if time.Since(y.lastYieldTime) > pollInterval {
		runtime.Gosched()
		adaptGC()
		y.lastYieldTime = time.Now()
	}
	return nil
}
