//go:build js

package workspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall/js"
	"testing"
	"time"

	"pare/core/format/recipe"
	"pare/core/task"
	"pare/wasm/rpc"
	"pare/wasm/storage"
	"pare/wasm/worker"
)

func TestPreferencesDecideWhatIsStored(t *testing.T) {
	for preferences, expected := range map[Preferences]struct {
		status     Status
		keyCount   int
		hasRowData bool
	}{{}: {Saved, 2, false}, {KeepRows: true}: {Saved, 3, true}, {StoreNothing: true, KeepRows: true}: {NotStored, 0, false}} {
		w, fake := newFakeWorkspace(preferences)
		run := runAndAwaitSave(w)
		if run.Status != expected.status || len(fake.values) != expected.keyCount || fake.containsRowData(t) != expected.hasRowData {
			t.Errorf("with %+v: status %v, keys %v, row data %v; expected %+v", preferences, run.Status, fake.listKeys(""), fake.containsRowData(t), expected)
		}
	}
}

func TestASharedTableIsDeletedWithTheLastRunThatKeepsIt(t *testing.T) {
	w, fake := newFakeWorkspace(Preferences{KeepRows: true})
	first, second := runAndAwaitSave(w), runAndAwaitSave(w)
	if err := w.DeleteRun(first.Record); err != nil || len(fake.listKeys("tables/")) != 1 {
		t.Fatalf("after deleting one of two runs: keys %v, error %v", fake.listKeys(""), err)
	}
	if err := w.KeepRows(second, nil); err != nil || len(fake.values) != 2 || fake.containsRowData(t) {
		t.Errorf("after dropping the other's rows: keys %v, row data %v, error %v", fake.listKeys(""), fake.containsRowData(t), err)
	}
}

func TestARunThatDidNotFitIsSavedAfterADeletion(t *testing.T) {
	w, fake := newFakeWorkspace(Preferences{})
	first := runAndAwaitSave(w)
	fake.putErr = storage.ErrQuotaExceeded
	second := runAndAwaitSave(w)
	if second.Status != NotSaved || !errors.Is(second.SaveErr, storage.ErrQuotaExceeded) || len(w.Listing().Runs) != 2 {
		t.Fatalf("status %v, error %v, %d listed runs", second.Status, second.SaveErr, len(w.Listing().Runs))
	}
	fake.putErr = nil
	if err := w.DeleteRun(first.Record); err != nil || second.Status != Saved || !slices.Equal(fake.listKeys(runsPrefix), []string{runsPrefix + second.ID}) {
		t.Errorf("status %v, keys %v, error %v", second.Status, fake.listKeys(""), err)
	}
}

func TestACachedRunFollowsChangesFromAnotherTab(t *testing.T) {
	w, _ := newFakeWorkspace(Preferences{})
	run, otherTab := runAndAwaitSave(w), newWorkspace()
	err := otherTab.RenameRun(run.ID, "Pilot")
	if w.refreshListing(); err != nil || run.Name != "Pilot" {
		t.Errorf("name %q, error %v", run.Name, err)
	}
	err = otherTab.DeleteRun(run.Record)
	if w.refreshListing(); err != nil || run.Status != Deleted || len(w.Listing().Runs) != 0 {
		t.Errorf("status %v, %d listed runs, error %v", run.Status, len(w.Listing().Runs), err)
	}
}

func TestACheckpointIsRestoredAndIsDeletedInTheSavingTransaction(t *testing.T) {
	w, fake := newFakeWorkspace(Preferences{})
	record := newRecord(newFakeDataset(), recipe.New("compare"))
	interrupted := w.beginCheckpoint(record)
	interrupted.stopFlushing()
	interrupted.addOutput(worker.RowDataKeyPrefix+"c", rpc.CopyToJS([]byte(rowMarker)))
	interrupted.addOutput("a", rpc.CopyToJS([]byte("first")))
	interrupted.addOutput("b", rpc.CopyToJS([]byte("second")))
	interrupted.writePendingBatch()
	if _, isRestored := interrupted.findOutput("a"); isRestored {
		t.Error("an output of the current run counts as restored")
	}

	reloaded := newWorkspace()
	reloaded.refreshListing()
	resumed := reloaded.beginCheckpoint(record)
	resumed.stopFlushing()
	if output, isRestored := resumed.findOutput("b"); !isRestored || string(rpc.CopyToGo(output)) != "second" {
		t.Fatalf("the restored output is %v", output)
	}
	if output, _ := resumed.findOutput(worker.RowDataKeyPrefix + "c"); !output.IsUndefined() {
		t.Error("an output with row data was stored")
	}
	fake.changes = nil
	runAndAwaitSave(reloaded)
	if len(fake.changes) != 1 || len(fake.values) != 2 {
		t.Errorf("%d transactions left the keys %v, expected 1 to leave a record and a result", len(fake.changes), fake.listKeys(""))
	}
}

func TestARevisionReplacesARunOnlyIfThisBuildMadeIt(t *testing.T) {
	w, fake := newFakeWorkspace(Preferences{})
	run, revisedRecipe := runAndAwaitSave(w), recipe.New("compare")
	revisedRecipe.Settings["size"] = "3"
	revised, err := w.ReviseRun(t.Context(), run, newFakeDataset(), revisedRecipe, RunListener{})
	if stored, _ := readRecord(run.ID); err != nil || revised != run || stored.Recipe.Settings["size"] != "3" || len(fake.values) != 2 || fake.containsRowData(t) {
		t.Fatalf("the stored recipe is %+v, with the keys %v and the error %v", stored.Recipe, fake.listKeys(""), err)
	}
	run.Build = "another"
	if revised, err = w.ReviseRun(t.Context(), run, newFakeDataset(), recipe.New("compare"), RunListener{}); err != nil || revised.ID == run.ID || run.Recipe.Settings["size"] != "3" {
		t.Fatalf("another build's run was replaced, with the error %v", err)
	}
	for revised.Status == Saving {
		time.Sleep(time.Millisecond)
	}
}

func TestNothingIsStoredAfterErase(t *testing.T) {
	w, fake := newFakeWorkspace(Preferences{KeepRows: true})
	runAndAwaitSave(w)
	err := w.EraseAll()
	if run := runAndAwaitSave(w); err != nil || run.Status != NotSaved || len(fake.values) != 0 || w.Preferences().KeepRows {
		t.Errorf("status %v, keys %v, %+v, error %v", run.Status, fake.listKeys(""), w.Preferences(), err)
	}
}

func TestTheWorkerCountFitsTheDevicesMemory(t *testing.T) {
	setNavigator := func(value any) {
		js.Global().Get("Object").Call("defineProperty", js.Global(), "navigator", map[string]any{"value": value, "configurable": true})
	}
	defer setNavigator(js.Global().Get("navigator"))
	dataset := &Dataset{blob: js.ValueOf(map[string]any{"size": 100 << 20})} // 400 MiB per worker
	for expected, navigator := range map[int]map[string]any{
		12: {"hardwareConcurrency": 16, "deviceMemory": 8},
		5:  {"hardwareConcurrency": 16, "maxTouchPoints": 0},
		1:  {"hardwareConcurrency": 16, "maxTouchPoints": 5},
		2:  {"hardwareConcurrency": 2, "deviceMemory": 8},
	} {
		if setNavigator(navigator); ComputeWorkerCount(dataset) != expected {
			t.Errorf("with %v there are %d workers, expected %d", navigator, ComputeWorkerCount(dataset), expected)
		}
	}
}

func TestRestoredTasksDoNotShortenTheEstimatedRemainingTime(t *testing.T) {
	estimateRemaining := func(restoredCount int) time.Duration {
		estimator := newETAEstimator(1)
		estimator.startTime = time.Now().Add(-time.Hour)
		for range restoredCount {
			estimator.recordResumedTask()
		}
		estimator.recordProgress(task.Progress{Done: 40, Total: 100, DoneCost: 40, TotalCost: 100})
		estimator.recordProgress(task.Progress{Done: 50, Total: 100, DoneCost: 50, TotalCost: 100})
		return estimator.estimateProgress().Remaining.Round(time.Hour)
	}
	// 50 tasks remain. An hour computed 50 tasks, or only 10 if 40 were restored; the prior adds 3.
	if fresh, resumed := estimateRemaining(0), estimateRemaining(40); fresh != time.Hour || resumed != 4*time.Hour {
		t.Errorf("the remaining times are %v and %v, expected 1h and 4h", fresh, resumed)
	}
}

func ExampleWorkspace_Listing() {
	w, _ := newFakeWorkspace(Preferences{})
	fmt.Println(runAndAwaitSave(w).DescribeStatus())
	for _, run := range w.Listing().Runs {
		fmt.Println(strings.Join([]string{run.Name, run.Data.Name, run.Headline}, " | "))
	}
	// Output:
	// Saved in this browser
	// Outliers | trial.csv | One row is an outlier.
}
