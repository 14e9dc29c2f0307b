//go:build js

package workspace

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"syscall/js"
	"time"

	"pare/core/format"
	"pare/core/result"
	"pare/wasm/rpc"
	"pare/wasm/worker"
)

// ExportProject returns a project file of the runs with those ids, and whether
// it has row data. A saved run is read from storage, so the file has the rows
// only if storage has them now, whatever this tab holds.
func (w *Workspace) ExportProject(ctx context.Context, ids ...string) (file File, hasRowData bool, err error) {
	records, blobs, err := w.collectParts(ids)
	if err != nil {
		return File{}, false, fmt.Errorf("a run cannot be put in the project file, because %w", err)
	}
	reply, err := w.interactivePool.RunRequest(ctx, rpc.Message{Op: worker.OpWriteProject, Body: rpc.EncodeBody(records), Blobs: blobs}, nil)
	if err != nil {
		return File{}, false, err
	}
	stem := "project-" + time.Now().Format(time.DateOnly)
	if len(records) == 1 {
		stem = "run-" + records[0].Date.Format(time.DateOnly) + "-" + records[0].ID[:6]
	}
	file = File{Name: stem + ".pare", Blob: reply.Blobs[0]}
	return file, slices.ContainsFunc(records, func(r format.Record) bool { return r.KeepsRows }), nil
}

// collectParts returns the records with those ids, and a Blob for each of format.Parts(records...).
func (w *Workspace) collectParts(ids []string) (records []format.Record, blobs []js.Value, err error) {
	unsavedParts := map[string]js.Value{}
	for _, id := range ids {
		var record format.Record
		if run := w.findCachedRun(id); run != nil && run.Status != Saved {
			record = run.Record
			maps.Copy(unsavedParts, run.getPartBlobs())
		} else if record, err = readRecord(id); err != nil {
			return nil, nil, err
		}
		records = append(records, record)
	}
	for _, name := range format.ListPartNames(records...) {
		blob, ok := unsavedParts[name]
		if !ok {
			if blob, err = database.GetValue(name); err != nil {
				return nil, nil, err
			}
		}
		blobs = append(blobs, blob)
	}
	return records, blobs, nil
}

// ImportProject validates a whole project file, then adds the runs that storage
// lacks. It returns a message that says what was stored. If storing fails, the
// error says so, and the runs stay open in this tab.
func (w *Workspace) ImportProject(ctx context.Context, file File) (message string, err error) {
	reply, err := w.interactivePool.RunRequest(ctx, rpc.Message{Op: worker.OpReadProject, Blobs: []js.Value{file.Blob}}, nil)
	if err != nil {
		return "", err
	}
	records, err := rpc.DecodeBody[[]format.Record](reply)
	if err != nil {
		return "", err
	}
	parts := map[string]js.Value{}
	for i, name := range format.ListPartNames(records...) {
		parts[name] = reply.Blobs[i]
	}
	w.refreshListing()
	listed := w.Listing().Runs
	var newRuns []*Run
	for _, record := range records {
		if slices.ContainsFunc(listed, func(r ListedRun) bool { return r.ID == record.ID && r.Status == Saved }) {
			continue
		}
		run := w.findCachedRun(record.ID)
		if run == nil {
			record.Recipe = record.Recipe.Clone()
			run = &Run{Record: record, fullResultBlob: parts[record.ResultPartName()], tableBlob: parts[record.Data.TablePartName()]}
			if !record.IncludesRowData() {
				run.redactedResultBlob = run.fullResultBlob // otherwise Load computes it
			}
			w.cacheRun(run)
		}
		newRuns = append(newRuns, run)
	}
	if len(newRuns) == 0 {
		return "Nothing was added: this browser already had every run in " + file.Name + ".", nil
	}
	if err := w.SaveRuns(newRuns...); err != nil {
		return "", fmt.Errorf("nothing from %s was stored, because %w. Saved runs lists %s from it until you close this tab", file.Name, err, result.FormatCount(len(newRuns), "run"))
	}
	return describeImport(file.Name, newRuns, len(records)-len(newRuns)), nil
}

func describeImport(fileName string, newRuns []*Run, existingCount int) string {
	subject := result.FormatCount(len(newRuns), "run") + " from " + fileName
	message := "Added " + subject + "."
	if newRuns[0].Status == NotStored {
		message = "Opened " + subject + " in this tab only, since you chose to store nothing."
	} else if slices.ContainsFunc(newRuns, func(run *Run) bool { return run.KeepsRows }) {
		message += " The rows in it are now stored in this browser too: “Drop rows” removes them."
	}
	if existingCount > 0 {
		message += " This browser already had " + result.FormatCount(existingCount, "other") + "."
	}
	return message
}
