package task

import (
	"runtime"
	"sync/atomic"
	"testing"
)

func TestCollectorFollowsTheLiveHeap(t *testing.T) {
	collectAndGetPercent := func() int {
		runtime.GC()
		adaptGC()
		ConfigureGC(0) // as a worker does when it drops its table
		collector.Lock()
		defer collector.Unlock()
		return collector.percent
	}
	ConfigureGC(0)
	large := make([]byte, 4*minGarbageBytes)
	if percent := collectAndGetPercent(); percent > 25 {
		t.Errorf("GOGC is %d with %d live bytes, expected at most 25", percent, len(large))
	}
	runtime.KeepAlive(large)
	if percent := collectAndGetPercent(); percent < 100 {
		t.Errorf("GOGC is %d with a small heap, expected at least 100", percent)
	}
}

// In WebAssembly, only an explicit yield lets the other goroutine run.
func TestWorkerContextYieldsInErr(t *testing.T) {
	var hasRun atomic.Bool
	go hasRun.Store(true)
	ctx := NewWorkerContext()
	for callCount := 0; !hasRun.Load(); callCount++ {
		if err := ctx.Err(); err != nil || callCount == 1e8 {
			t.Fatalf("no yield in %d calls of Err: %v", callCount, err)
		}
	}
}
