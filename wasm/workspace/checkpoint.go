//go:build js

package workspace

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"syscall/js"
	"time"

	"pare/core/format"
	"pare/wasm/rpc"
	"pare/wasm/storage"
	"pare/wasm/worker"
)

const (
	// flushInterval is the time between writes. A shorter run stores no checkpoint.
	flushInterval = 2 * time.Second
	// Outputs beyond these sizes are faster to recompute than to store.
	maxOutputBytes, maxCheckpointBytes = 4 << 20, 128 << 20
)

// checkpoint stores the outputs of a run's completed tasks. A nil *checkpoint stores nothing.
type checkpoint struct {
	workspace *Workspace
	// record.ID is a hash of the data and the recipe, so a repeated run finds the same checkpoint.
	record       format.Record
	stopFlushing func()
	flushingDone chan struct{}
	isStored     bool

	mu      sync.Mutex
	outputs map[string]js.Value
	// restoredKeys holds the keys of the outputs that an interrupted run stored.
	restoredKeys map[string]bool
	// pendingKeys lists the keys of the outputs that have not been written yet.
	pendingKeys []string
	totalBytes  int
}

func (w *Workspace) beginCheckpoint(record format.Record) *checkpoint {
	record.ID = format.ComputeKey(record.Data.Hash, record.Data.Example, record.Recipe)
	c := &checkpoint{workspace: w, record: record, outputs: map[string]js.Value{}, restoredKeys: map[string]bool{}, flushingDone: make(chan struct{})}
	w.runLocked(func() {
		c.isStored = slices.ContainsFunc(w.listing.Unfinished, func(r format.Record) bool { return r.ID == record.ID })
		w.activeRunCounts[record.ID]++
	})
	if c.isStored {
		batches, _ := database.ListValues(c.getBatchPrefix()) // on failure, all tasks are recomputed
		for _, batch := range batches {
			c.restoreBatch(batch)
		}
	}
	ctx, stop := context.WithCancel(context.Background())
	c.stopFlushing = stop
	go func() {
		defer close(c.flushingDone)
		repeatAtInterval(ctx, flushInterval, c.writePendingBatch)
	}()
	return c
}

// getBatchPrefix returns the key prefix of the batches. It includes the build id, because another build's
// tasks may have different outputs.
func (c *checkpoint) getBatchPrefix() string {
	return tasksPrefix + c.record.ID + "/" + GetBuildID() + "/"
}

// findOutput returns the cached output of the task with that key, or undefined, and whether an interrupted
// run computed it.
func (c *checkpoint) findOutput(key string) (output js.Value, isRestored bool) {
	if c == nil {
		return js.Undefined(), false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.outputs[key], c.restoredKeys[key]
}

// addOutput caches output under key, and reports whether it did. An output with row data stays in
// memory, and is never written.
func (c *checkpoint) addOutput(key string, output js.Value) bool {
	if c == nil {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	size := output.Length()
	if size > maxOutputBytes || c.totalBytes+size > maxCheckpointBytes {
		return false
	}
	c.outputs[key], c.totalBytes = output, c.totalBytes+size
	if !strings.HasPrefix(key, worker.RowDataKeyPrefix) {
		c.pendingKeys = append(c.pendingKeys, key)
	}
	return true
}

// takePendingBatch returns the pending outputs as an array of their keys, their
// sizes and one ArrayBuffer of them all, which is quicker to serialise than many
// arrays. It returns nil if there is nothing to store.
func (c *checkpoint) takePendingBatch() []any {
	var keys, sizes, outputs []any
	c.mu.Lock()
	for _, key := range c.pendingKeys {
		keys, sizes, outputs = append(keys, key), append(sizes, c.outputs[key].Length()), append(outputs, c.outputs[key])
	}
	c.pendingKeys = nil
	c.mu.Unlock()
	if len(keys) == 0 {
		return nil
	}
	buffer, err := rpc.AwaitPromise(rpc.NewBlob(outputs...).Call("arrayBuffer"))
	if err != nil || storeNothingFlag.IsSet() {
		return nil
	}
	return []any{keys, sizes, buffer}
}

func (c *checkpoint) restoreBatch(batch js.Value) {
	allBytes, offset := js.Global().Get("Uint8Array").New(batch.Index(2)), 0
	for i, key := range rpc.ListElements(batch.Index(0)) {
		size := batch.Index(1).Index(i).Int()
		c.outputs[key.String()], c.restoredKeys[key.String()] = allBytes.Call("slice", offset, offset+size), true
		c.totalBytes, offset = c.totalBytes+size, offset+size
	}
}

func (c *checkpoint) writePendingBatch() {
	batch := c.takePendingBatch()
	if batch == nil {
		return
	}
	c.isStored = true
	// A failure only prevents resuming, and saving the result will report its cause.
	_ = c.workspace.writeChange(storage.Change{PutValues: map[string]js.Value{
		unfinishedPrefix + c.record.ID:                        js.ValueOf(c.record.EncodeJSON()),
		c.getBatchPrefix() + format.ComputeKey(rand.Uint64()): js.ValueOf(batch),
	}})
}

// finishRun stops checkpointing, and saves run, which is nil if it failed or was
// cancelled. Saving deletes the checkpoint in the same transaction. If saving
// fails, the checkpoint stays, so that the run can resume after a reload.
func (c *checkpoint) finishRun(run *Run) {
	c.stopFlushing()
	<-c.flushingDone
	if run != nil {
		_ = c.workspace.SaveRuns(run) // run.Status reports a failure
	}
	if c.isStored && (run == nil || run.Status == NotStored) {
		_ = c.workspace.DiscardCheckpoint(c.record) // on failure it stays listed, and can be discarded later
	}
	c.workspace.runLocked(func() { c.workspace.activeRunCounts[c.record.ID]-- })
}

// listCheckpointKeys returns the key prefixes of the checkpoint with that id, which may be empty.
func listCheckpointKeys(id string) []string {
	if id == "" {
		return nil
	}
	return []string{unfinishedPrefix + id, tasksPrefix + id + "/"}
}

// DiscardCheckpoint deletes the checkpoint of an unfinished run.
func (w *Workspace) DiscardCheckpoint(r format.Record) error {
	return w.commitAndRefresh(storage.Change{DeletePrefixes: listCheckpointKeys(r.ID)})
}
