//go:build js

// Package workspace is the API that the screens call: it opens tables, runs tasks and recipes, and
// stores runs. All computation happens in workers.
//
// A method that takes a context or returns an error blocks on the browser, so it must be called from a
// goroutine, never directly from a JavaScript callback.
package workspace

import (
	"sync"
	"sync/atomic"
	"syscall/js"
	"time"

	"pare/core/format/recipe"
	"pare/wasm/pool"
	"pare/wasm/rpc"
	"pare/wasm/worker"
)

// Workspace is one tab's workers and its view of the browser's storage.
type Workspace struct {
	// interactivePool reads files and runs single tasks, so that neither waits for a run. coordinatorPool
	// executes a study, and taskPool executes that study's tasks.
	interactivePool, coordinatorPool, taskPool *pool.Pool
	activeRequestCount                         atomic.Int32
	broadcastChannel                           js.Value
	onChange                                   func()

	// storageMutex serialises this tab's writes and refreshes.
	storageMutex sync.Mutex
	isErased     bool

	mu            sync.Mutex
	latestDataset *Dataset
	cachedRuns    []*Run
	listing       Listing
	// activeRunCounts counts this tab's runs in progress by checkpoint id.
	activeRunCounts map[string]int
}

// New returns a workspace, and starts loading the listing and the first worker.
func New() *Workspace {
	w := newWorkspace()
	w.openBroadcastChannel()
	w.watchEpoch()
	go w.refreshListing()
	time.AfterFunc(50*time.Millisecond, func() { w.interactivePool.PreloadWorkers(1, rpc.Message{Op: worker.OpPreload}) }) // after the first paint
	return w
}

// newWorkspace returns a workspace that has no listeners and has not read storage.
func newWorkspace() *Workspace {
	return &Workspace{
		// A cancelled task usually finishes within the grace period, and a new worker would have to decode the
		// table again.
		interactivePool: pool.New("main", 150*time.Millisecond),
		coordinatorPool: pool.New("main", 0),
		taskPool:        pool.New("main", 0),
		onChange:        func() {},
		activeRunCounts: map[string]int{},
	}
}

// SetChangeListener sets the function that is called when the Listing, a run's Status or the Preferences change
// in any tab. It must not block.
func (w *Workspace) SetChangeListener(listener func()) { w.onChange = listener }

// GetBuildID returns the content hash in the file name of the WebAssembly binary.
func GetBuildID() string { return js.Global().Get("pare").Get("build").String() }

func (w *Workspace) runLocked(body func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	body()
}

const (
	maxWorkerCount = 16
	// workerOverheadBytes is a worker's estimated memory, excluding three copies of the table.
	workerOverheadBytes = 100 << 20
	// An idle worker with more than maxWorkerBytes of memory is terminated.
	maxWorkerBytes = 768 << 20
	// A table of at most maxPreloadBytes is decoded by every worker before a run starts.
	maxPreloadBytes = 128 << 20
)

// ComputeWorkerCount returns the task pool's size for dataset, which may be nil: one worker per core, or fewer if
// their copies of the table would exceed 70 % of memory.
func ComputeWorkerCount(dataset *Dataset) int {
	navigator := js.Global().Get("navigator")
	gigabytes := estimateMemoryGigabytes(navigator)
	// The interactive and coordinator workers each hold a copy too.
	memoryLimitedCount := int(0.7*gigabytes*(1<<30)/float64(3*dataset.blobSize()+workerOverheadBytes)) - 2
	return max(1, min(navigator.Get("hardwareConcurrency").Int(), memoryLimitedCount, maxWorkerCount))
}

// estimateMemoryGigabytes returns the device's memory. Safari and Firefox do not
// state it, so it assumes a small computer or, with a touch screen, a small tablet.
func estimateMemoryGigabytes(navigator js.Value) float64 {
	switch deviceMemory := navigator.Get("deviceMemory"); {
	case deviceMemory.Truthy():
		return deviceMemory.Float()
	case navigator.Get("maxTouchPoints").Truthy():
		return 2
	}
	return 4
}

// preloadWorkers starts the workers for a run on dataset, unless a run is in progress.
func (w *Workspace) preloadWorkers(dataset *Dataset) {
	if w.activeRequestCount.Load() > 0 {
		return
	}
	request := rpc.Message{Op: worker.OpPreload}
	if dataset.blobSize() <= maxPreloadBytes {
		request.Data = dataset.newTableReference(recipe.View{})
	}
	w.coordinatorPool.PreloadWorkers(1, request)
	w.taskPool.PreloadWorkers(ComputeWorkerCount(dataset), request)
}
