//go:build js

package workspace

import (
	"context"
	"errors"
	"math/rand/v2"
	"syscall/js"
	"time"

	"pare/core/format"
	"pare/core/format/recipe"
	"pare/core/result"
	"pare/wasm/pool"
	"pare/wasm/rpc"
	"pare/wasm/worker"
)

// Progress is the progress of a run, counted in tasks.
type Progress struct {
	CompletedCount, TotalCount int
	// Fraction is the completed fraction of the estimated cost, in [0, 1].
	Fraction float64
	// Remaining is 0 until the total cost is known.
	Elapsed, Remaining time.Duration
	// ResumedCount is the number of task outputs restored from a checkpoint.
	ResumedCount int
}

// RunListener receives updates during a run. Either callback may be nil, and neither may block.
type RunListener struct {
	OnProgress      func(Progress)
	OnPartialResult func(*result.Result)
}

const progressInterval = 500 * time.Millisecond

// RunRecipe executes a recipe on dataset, which is nil for a study that simulates its input. It resumes from
// a checkpoint of the same recipe and data, if there is one. The run is saved asynchronously: see its
// Status.
func (w *Workspace) RunRecipe(ctx context.Context, dataset *Dataset, r *recipe.Recipe, listener RunListener) (*Run, error) {
	record := newRecord(dataset, r)
	runCheckpoint := w.beginCheckpoint(record)
	request := rpc.Message{Op: worker.OpRunRecipe, Body: rpc.EncodeBody(record.Recipe), Data: dataset.newTableReference(r.View)}
	reply, err := w.coordinateRequest(ctx, dataset, request, listener, runCheckpoint)
	run := &Run{Record: record, checkpointID: runCheckpoint.record.ID, taskCache: runCheckpoint}
	if err == nil {
		_, err = run.decodeReply(reply)
	}
	if err != nil {
		go runCheckpoint.finishRun(nil)
		return nil, err
	}
	w.registerRun(run, dataset)
	go runCheckpoint.finishRun(run)
	return run, nil
}

// ComputeResult executes r on dataset, and neither stores nor lists the run.
func (w *Workspace) ComputeResult(ctx context.Context, dataset *Dataset, r *recipe.Recipe) (*result.Result, error) {
	request := rpc.Message{Op: worker.OpRunRecipe, Body: rpc.EncodeBody(r), Data: dataset.newTableReference(r.View)}
	reply, err := w.coordinateRequest(ctx, dataset, request, RunListener{}, nil)
	if err != nil {
		return nil, err
	}
	runReply, err := rpc.DecodeBody[worker.RunReply](reply)
	return runReply.Result, err
}

// newRecord returns the record of a run of r on dataset, which may be nil, that starts now.
func newRecord(dataset *Dataset, r *recipe.Recipe) format.Record {
	record := format.Record{Version: format.Version, Build: GetBuildID(), Date: time.Now().UTC(), Recipe: r.Clone()}
	if dataset != nil {
		record.Data, record.Recipe.Import = dataset.Data, dataset.Import
	}
	return record
}

// registerRun completes the record of a run that has just finished, and caches the run.
func (w *Workspace) registerRun(run *Run, dataset *Dataset) {
	run.ID, run.Name, run.Seconds = format.ComputeKey(run.Date, rand.Uint64()), run.Result.Title, time.Since(run.Date).Seconds()
	run.updateHeadline()
	if dataset != nil && dataset.IsPrivate() && keepRowsFlag.IsSet() {
		run.KeepsRows, run.tableBlob = true, dataset.blob
	}
	w.cacheRun(run)
}

// RestoreRows repeats a loaded run on d to recompute the row data that was not
// stored. It adds that to run in memory and returns run. If this build's numbers
// differ from the saved ones, it leaves run unchanged, and saves and returns a new run.
func (w *Workspace) RestoreRows(ctx context.Context, run *Run, dataset *Dataset, listener RunListener) (*Run, error) {
	repeated := &Run{Record: newRecord(dataset, run.Recipe)}
	request := rpc.Message{Op: worker.OpRunRecipe, Body: rpc.EncodeBody(run.Recipe), Data: dataset.newTableReference(run.Recipe.View), Blobs: []js.Value{run.redactedResultBlob}}
	reply, err := w.coordinateRequest(ctx, dataset, request, listener, nil)
	if err != nil {
		return nil, err
	}
	isRestored, err := repeated.decodeReply(reply)
	if err != nil {
		return nil, err
	}
	if isRestored {
		run.Result, run.fullResultBlob = repeated.Result, repeated.fullResultBlob
		return run, nil
	}
	w.registerRun(repeated, dataset)
	_ = w.SaveRuns(repeated) // its Status reports a failure
	return repeated, nil
}

// coordinateRequest runs request on the coordinator worker, and forwards its tasks to the task pool. A nil
// checkpoint stores nothing.
func (w *Workspace) coordinateRequest(ctx context.Context, dataset *Dataset, request rpc.Message, listener RunListener, runCheckpoint *checkpoint) (rpc.Message, error) {
	ctx, cancel := context.WithCancel(ctx)
	coordinator, maxIdleBytes := w.coordinatorPool, float64(maxWorkerBytes)
	if w.activeRequestCount.Add(1) > 1 { // a temporary worker lets an export proceed during a run
		coordinator, maxIdleBytes = pool.New("main", 0), 0
	}
	defer func() {
		cancel()
		w.activeRequestCount.Add(-1)
		coordinator.TerminateIdleWorkers(maxIdleBytes)
		w.taskPool.TerminateIdleWorkers(maxWorkerBytes)
	}()
	w.taskPool.PreloadWorkers(ComputeWorkerCount(dataset), rpc.Message{Op: worker.OpPreload, Data: request.Data})
	estimator := newETAEstimator(ComputeWorkerCount(dataset))
	if listener.OnProgress != nil {
		go repeatAtInterval(ctx, progressInterval, func() { listener.OnProgress(estimator.estimateProgress()) })
	}
	var decodeErr error
	reply, err := coordinator.RunRequest(ctx, request, func(message rpc.Message, respond func(rpc.Message, bool)) {
		switch {
		case message.Op == worker.OpProgress:
			estimator.recordProgress(worker.DecodeProgress(message))
		case message.Op == worker.OpRunTask:
			if output, isRestored := runCheckpoint.findOutput(message.Key); !output.IsUndefined() {
				if isRestored {
					estimator.recordResumedTask()
				}
				respond(rpc.Message{Body: output}, false)
				return
			}
			message.Data = request.Data
			w.taskPool.SubmitRequest(ctx, message, nil, func(taskReply rpc.Message, err error) {
				isCached := err == nil && runCheckpoint.addOutput(message.Key, taskReply.Body)
				respond(rpc.Message{Body: taskReply.Body}.WithError(err), !isCached)
			})
		case listener.OnPartialResult != nil:
			var partial *result.Result
			if partial, decodeErr = rpc.DecodeBody[*result.Result](message); decodeErr == nil {
				listener.OnPartialResult(partial)
			}
		}
	})
	return reply, errors.Join(err, decodeErr)
}

// repeatAtInterval calls callback after each interval until ctx ends.
func repeatAtInterval(ctx context.Context, interval time.Duration, callback func()) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
			if ctx.Err() == nil {
				callback()
			}
		}
	}
}
