//go:build js

package workspace

import (
	"context"
	"fmt"
	"syscall/js"
	"time"

	"pare/core/format/recipe"
	"pare/wasm/rpc"
	"pare/wasm/worker"
)

// HasCachedTasks reports whether ReviseRun can reuse the run's task outputs.
func (r *Run) HasCachedTasks() bool { return r.taskCache != nil }

// ReviseRun executes revisedRecipe, which is run's with a setting changed, on dataset, and reuses the outputs of
// the tasks that the two share. It replaces the result of run and returns run. If another build made run, whose
// numbers could not be recomputed, it leaves run unchanged, and saves and returns a new run.
func (w *Workspace) ReviseRun(ctx context.Context, run *Run, dataset *Dataset, revisedRecipe *recipe.Recipe, listener RunListener) (*Run, error) {
	if run.Build != GetBuildID() {
		return w.RunRecipe(ctx, dataset, revisedRecipe, listener)
	}
	taskCache := run.taskCache
	if taskCache == nil {
		taskCache = &checkpoint{outputs: map[string]js.Value{}} // with no flushing goroutine, it stores nothing
	}
	request := rpc.Message{Op: worker.OpRunRecipe, Body: rpc.EncodeBody(revisedRecipe), Data: dataset.newTableReference(revisedRecipe.View)}
	reply, err := w.coordinateRequest(ctx, dataset, request, listener, taskCache)
	if err == nil {
		err = w.replaceResult(run, revisedRecipe, reply)
	}
	if err == nil && run.Status != Deleted {
		run.taskCache = taskCache
		w.cacheRun(run)
	}
	return run, err
}

// replaceResult gives run newRecipe and the result in reply, and stores it again if it is saved. On an error, run is unchanged.
func (w *Workspace) replaceResult(run *Run, newRecipe *recipe.Recipe, reply rpc.Message) (err error) {
	for run.Status == Saving { // the transaction that saves it has a timeout
		time.Sleep(20 * time.Millisecond)
	}
	replaced := *run
	if run.Status == Saved {
		if storeNothingFlag.IsSet() {
			return errStoreNothing
		}
		// Another tab may have renamed or deleted the run, or dropped its rows.
		if replaced.Record, err = readRecord(run.ID); err != nil {
			return fmt.Errorf("the change cannot be saved, because %w", err)
		}
	}
	replaced.Recipe = newRecipe
	if _, err := replaced.decodeReply(reply); err != nil {
		return err
	}
	if replaced.updateHeadline(); run.Status == Saved {
		if err := w.SaveRuns(&replaced); err != nil {
			return err
		}
	}
	*run = replaced
	w.onChange()
	return nil
}
