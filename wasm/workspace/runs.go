//go:build js

package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"syscall/js"

	"pare/core/format"
	"pare/core/result"
	"pare/wasm/rpc"
	"pare/wasm/storage"
	"pare/wasm/worker"
)

// Status is the persistence state of a run.
type Status int

// The values of Status. A run is Saved only after its transaction has committed.
const (
	Saving Status = iota
	Saved
	NotStored // the user chose to store nothing
	NotSaved  // saving failed
	Deleted   // deleted from storage by any tab after it was loaded
)

// Run is a finished run.
type Run struct {
	format.Record
	// Result lacks its row data if the run was loaded from storage and does not include that.
	Result *result.Result
	Status Status
	// SaveErr is the cause of the status NotSaved.
	SaveErr error

	// These are Blobs: the result's JSON with and without row data, and the encoded table if KeepsRows.
	fullResultBlob, redactedResultBlob, tableBlob js.Value
	// checkpointID identifies the checkpoint to delete when the run is saved. It is empty afterwards.
	checkpointID string
	// taskCache holds the task outputs for ReviseRun. Only the latest run that computed any has one.
	taskCache *checkpoint
}

func (r *Run) updateHeadline() {
	if verdict := r.Result.WithoutRows().Verdict; len(verdict) > 0 {
		r.Headline = verdict[0]
	}
}

// DescribeStatus returns the text that the page shows for Status.
func (r *Run) DescribeStatus() string {
	switch r.Status {
	case Saving:
		return "Saving…"
	case NotStored:
		return "Not stored, as you chose. This run lasts until you close the tab."
	case Deleted:
		return "Deleted from this browser"
	case NotSaved:
		return fmt.Sprintf("Not saved, because %v. Earlier runs are safe, and this one can still be downloaded as a project file from Saved runs.", r.SaveErr)
	}
	return "Saved in this browser"
}

// decodeReply sets the run's result from a worker's reply, and returns the reply's IsRestored.
func (r *Run) decodeReply(reply rpc.Message) (isRestored bool, err error) {
	runReply, err := rpc.DecodeBody[worker.RunReply](reply)
	if err != nil {
		return false, err
	}
	if runReply.Recipe != nil {
		r.Recipe = runReply.Recipe.Clone()
	}
	r.Result, r.fullResultBlob, r.redactedResultBlob = runReply.Result, reply.Blobs[0], reply.Blobs[1]
	return runReply.IsRestored, nil
}

// getPartBlobs returns the Blobs to store with the record, by part name. They have row data only if the
// record includes it.
func (r *Run) getPartBlobs() map[string]js.Value {
	parts := map[string]js.Value{r.ResultPartName(): r.redactedResultBlob}
	if r.IncludesRowData() {
		parts[r.ResultPartName()] = r.fullResultBlob
	}
	if r.KeepsRows && !r.tableBlob.IsUndefined() {
		parts[r.Data.TablePartName()] = r.tableBlob
	}
	return parts
}

// maxCachedRunCount is the number of saved runs that are cached in memory. Unsaved runs are never evicted.
const maxCachedRunCount = 4

func (w *Workspace) cacheRun(run *Run) {
	w.runLocked(func() {
		w.cachedRuns = slices.DeleteFunc(w.cachedRuns, func(r *Run) bool { return r.ID == run.ID })
		for _, other := range w.cachedRuns {
			if run.taskCache != nil {
				other.taskCache = nil
			}
		}
		w.cachedRuns = append(w.cachedRuns, run)
		evictable := w.cachedRuns[:max(0, len(w.cachedRuns)-maxCachedRunCount)]
		if i := slices.IndexFunc(evictable, func(r *Run) bool { return r.Status == Saved }); i >= 0 {
			w.cachedRuns = slices.Delete(w.cachedRuns, i, i+1)
		}
	})
}

func (w *Workspace) findCachedRun(id string) (run *Run) {
	w.runLocked(func() {
		if i := slices.IndexFunc(w.cachedRuns, func(r *Run) bool { return r.ID == id }); i >= 0 {
			run = w.cachedRuns[i]
		}
	})
	return run
}

// readPart returns the Blob of the named part, from a cached run or else from storage.
func (w *Workspace) readPart(name string) (blob js.Value, err error) {
	w.runLocked(func() {
		for _, r := range w.cachedRuns {
			if cachedBlob, ok := r.getPartBlobs()[name]; ok {
				blob = cachedBlob
			}
		}
	})
	if blob.IsUndefined() {
		return database.GetValue(name)
	}
	return blob, nil
}

// LoadRun returns the run with that id, with its Result decoded.
func (w *Workspace) LoadRun(ctx context.Context, id string) (*Run, error) {
	run := w.findCachedRun(id)
	if run == nil {
		record, err := readRecord(id)
		if err != nil {
			return nil, fmt.Errorf("this run cannot be opened, because %w", err)
		}
		run = &Run{Record: record, Status: Saved}
	}
	if run.Result != nil {
		return run, nil
	}
	blob, err := w.readPart(run.ResultPartName())
	if err != nil {
		return nil, fmt.Errorf("this run cannot be opened, because %w", err)
	}
	reply, err := w.interactivePool.RunRequest(ctx, rpc.Message{Op: worker.OpOpenResult, Blobs: []js.Value{blob}}, nil)
	if err == nil {
		_, err = run.decodeReply(reply)
	}
	if err != nil {
		return nil, err
	}
	w.cacheRun(run)
	return run, nil
}

func readRecord(id string) (format.Record, error) {
	text, err := database.GetValue(runsPrefix + id)
	if err != nil {
		return format.Record{}, err
	}
	return format.ParseRecord([]byte(text.String()))
}

// SaveRuns stores runs in one transaction, and sets their Status. RunRecipe calls it, so a screen needs it
// only to retry.
func (w *Workspace) SaveRuns(runs ...*Run) error {
	status, err := NotStored, error(nil)
	if !storeNothingFlag.IsSet() {
		change := storage.Change{PutValues: map[string]js.Value{}}
		for _, run := range runs {
			run.Status = Saving
			change.DeletePrefixes = append(change.DeletePrefixes, listCheckpointKeys(run.checkpointID)...)
			change.PutValues[runsPrefix+run.ID] = js.ValueOf(run.EncodeJSON())
			for name, blob := range run.getPartBlobs() {
				change.PutValues[name] = blob
			}
		}
		if status, err = Saved, w.commitAndRefresh(change); err != nil {
			status = NotSaved
		} else {
			requestPersistence()
		}
	}
	for _, run := range runs {
		if run.Status, run.SaveErr = status, err; status == Saved {
			run.checkpointID = ""
		}
	}
	w.onChange()
	return err
}

var errStoreNothing = errors.New("you chose to store nothing, so a saved run cannot be changed: turn that off under Privacy first")

// RenameRun sets the name of the run with that id.
func (w *Workspace) RenameRun(id, name string) error {
	run := w.findCachedRun(id)
	if run != nil && (run.Status == NotStored || run.Status == NotSaved) {
		run.Name = name
		w.onChange()
		return nil
	}
	if storeNothingFlag.IsSet() {
		return errStoreNothing
	}
	record, err := readRecord(id)
	if err != nil {
		return fmt.Errorf("this run cannot be renamed, because %w", err)
	}
	record.Name = name
	return w.commitAndRefresh(storage.Change{PutValues: map[string]js.Value{runsPrefix + id: js.ValueOf(record.EncodeJSON())}})
}

// KeepRows stores dataset and the result's row data with run or, if dataset is nil, deletes both.
func (w *Workspace) KeepRows(run *Run, dataset *Dataset) error {
	if dataset != nil && (dataset.Hash != run.Data.Hash || !dataset.IsPrivate()) {
		return errors.New("these are not the rows that this run used")
	}
	updated := *run
	updated.KeepsRows, updated.tableBlob = dataset != nil, js.Undefined()
	if dataset != nil {
		if updated.tableBlob = dataset.blob; !run.KeepsRows {
			updated.Data = dataset.Data // with the file names, which the stored record may lack
		}
	}
	if run.Status == Saved {
		if dataset != nil && storeNothingFlag.IsSet() {
			return errStoreNothing
		}
		tableKeys, err := findUnsharedTable(run.ID)
		if err != nil {
			return err
		}
		change := storage.Change{PutValues: updated.getPartBlobs(), DeletePrefixes: tableKeys}
		change.PutValues[runsPrefix+run.ID] = js.ValueOf(updated.EncodeJSON())
		if err := w.commitAndRefresh(change); err != nil {
			return err
		}
	}
	run.Data, run.KeepsRows, run.tableBlob = updated.Data, updated.KeepsRows, updated.tableBlob
	w.onChange()
	return nil
}

// findUnsharedTable returns the key of the stored run's table, or nil if it has
// none or another stored run keeps the same table.
func findUnsharedTable(runID string) ([]string, error) {
	records, _, err := listRecords(runsPrefix)
	i := slices.IndexFunc(records, func(record format.Record) bool { return record.ID == runID })
	if i < 0 || !records[i].KeepsRows || slices.ContainsFunc(records, func(other format.Record) bool {
		return other.ID != runID && other.KeepsRows && other.Data.Key == records[i].Data.Key
	}) {
		return nil, err
	}
	return []string{records[i].Data.TablePartName()}, err
}

// DeleteRun deletes a run, and its table unless another run references it.
func (w *Workspace) DeleteRun(r format.Record) error {
	if run := w.findCachedRun(r.ID); run == nil || run.Status == Saved || run.Status == Saving {
		tableKeys, err := findUnsharedTable(r.ID)
		if err == nil {
			err = w.commitAndRefresh(storage.Change{DeletePrefixes: append(tableKeys, runsPrefix+r.ID, r.ResultPartName())})
		}
		if err != nil {
			return err
		}
	}
	var cachedRuns []*Run
	w.runLocked(func() {
		w.cachedRuns = slices.DeleteFunc(w.cachedRuns, func(run *Run) bool { return run.ID == r.ID })
		cachedRuns = slices.Clone(w.cachedRuns)
	})
	for _, run := range cachedRuns {
		if errors.Is(run.SaveErr, storage.ErrQuotaExceeded) {
			_ = w.SaveRuns(run) // it may fit now; its Status reports a failure
		}
	}
	w.onChange()
	return nil
}
