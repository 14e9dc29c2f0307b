//go:build js

package workspace

import (
	"errors"
	"slices"
	"syscall/js"

	"pare/core/format"
	"pare/wasm/storage"
)

// databaseName names both the IndexedDB database and the BroadcastChannel between tabs.
const databaseName = "pare"

// database is the tab's connection to IndexedDB. Tests replace it with a fake.
var database interface {
	CommitChange(storage.Change) error
	ListValues(prefix string) ([]js.Value, error)
	GetValue(key string) (js.Value, error)
	DeleteDatabase() error
} = storage.Database(databaseName)

// The prefixes of the database's keys, apart from those of format.ListPartNames.
const (
	runsPrefix       = "runs/"
	unfinishedPrefix = "unfinished/"
	tasksPrefix      = "tasks/"
)

// ListedRun is a run's record and save status, without its result.
type ListedRun struct {
	format.Record
	Status Status
}

// Listing is a snapshot of the saved, unsaved and unfinished runs.
type Listing struct {
	// IsLoaded is false until storage has first been read.
	IsLoaded bool
	// Runs is sorted newest first, and includes runs that are only in this tab's memory.
	Runs []ListedRun
	// Unfinished lists runs that were interrupted or are in progress in another tab. Passing the same data
	// and recipe to RunRecipe resumes one.
	Unfinished []format.Record
	// UnreadableCount is the number of records that are corrupt or have a newer version.
	UnreadableCount int
	// ReadErr is the error from the last read of storage, or nil.
	ReadErr error
}

// Listing returns the most recent snapshot without blocking.
func (w *Workspace) Listing() (listing Listing) {
	w.runLocked(func() {
		listing = w.listing
		listing.Runs = slices.Clone(listing.Runs)
		listing.Unfinished = slices.DeleteFunc(slices.Clone(listing.Unfinished), func(r format.Record) bool {
			return w.activeRunCounts[r.ID] > 0 || slices.ContainsFunc(w.cachedRuns, func(run *Run) bool { return run.checkpointID == r.ID })
		})
		for _, run := range w.cachedRuns {
			if run.Status != Saved && !slices.ContainsFunc(listing.Runs, func(r ListedRun) bool { return r.ID == run.ID }) {
				listing.Runs = append(listing.Runs, ListedRun{run.Record, run.Status})
			}
		}
	})
	slices.SortStableFunc(listing.Runs, func(a, b ListedRun) int { return b.Date.Compare(a.Date) })
	return listing
}

func listRecords(prefix string) (records []format.Record, unreadableCount int, err error) {
	texts, err := database.ListValues(prefix)
	for _, text := range texts {
		if record, err := format.ParseRecord([]byte(text.String())); err == nil {
			records = append(records, record)
		} else {
			unreadableCount++
		}
	}
	return records, unreadableCount, err
}

// refreshListing reloads the listing from storage, and updates the cached runs from it.
func (w *Workspace) refreshListing() {
	w.storageMutex.Lock()
	defer w.storageMutex.Unlock()
	if w.isErased {
		return
	}
	listing := Listing{IsLoaded: true}
	var records []format.Record
	if records, listing.UnreadableCount, listing.ReadErr = listRecords(runsPrefix); listing.ReadErr == nil {
		listing.Unfinished, _, listing.ReadErr = listRecords(unfinishedPrefix)
	}
	for _, record := range records {
		listing.Runs = append(listing.Runs, ListedRun{record, Saved})
	}
	w.runLocked(func() {
		if listing.ReadErr != nil {
			w.listing.IsLoaded, w.listing.ReadErr = true, listing.ReadErr
			return
		}
		w.listing = listing
		for _, run := range w.cachedRuns {
			run.syncWithStorage(records)
		}
		w.cachedRuns = slices.DeleteFunc(w.cachedRuns, func(run *Run) bool { return run.Status == Deleted })
	})
	w.onChange()
}

// syncWithStorage updates the run from records, which are all the stored ones.
func (r *Run) syncWithStorage(records []format.Record) {
	i := slices.IndexFunc(records, func(record format.Record) bool { return record.ID == r.ID })
	if i < 0 {
		if r.Status == Saved {
			r.Status = Deleted
		}
		return
	}
	if r.Status != Saving { // a save that timed out may still have committed, and another tab may have imported the run
		r.Status, r.SaveErr, r.checkpointID = Saved, nil, ""
	}
	if r.Name, r.KeepsRows = records[i].Name, records[i].KeepsRows; r.KeepsRows {
		r.Data = records[i].Data
	} else {
		r.tableBlob = js.Undefined()
	}
}

// writeChange commits change, unless EraseAll has been called.
func (w *Workspace) writeChange(change storage.Change) error {
	w.storageMutex.Lock()
	defer w.storageMutex.Unlock()
	if w.isErased {
		return errors.New("everything has just been erased")
	}
	return database.CommitChange(change)
}

// commitAndRefresh commits change, and refreshes the listing in all tabs.
func (w *Workspace) commitAndRefresh(change storage.Change) error {
	if err := w.writeChange(change); err != nil {
		return err
	}
	w.broadcastMessage(changedMessage)
	w.refreshListing()
	return nil
}
