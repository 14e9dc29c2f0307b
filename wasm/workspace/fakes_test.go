//go:build js

package workspace

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"syscall/js"
	"testing"
	"time"

	"pare/core/format"
	"pare/core/format/recipe"
	"pare/core/result"
	"pare/wasm/pool/pooltest"
	"pare/wasm/rpc"
	"pare/wasm/storage"
	"pare/wasm/worker"
)

// rowMarker occurs in the fake table and in the fake result's row data, and nowhere else.
const rowMarker = "patient-17"

// fakeDatabase is an in-memory replacement for IndexedDB.
type fakeDatabase struct {
	values map[string]js.Value
	// changes lists the committed changes.
	changes []storage.Change
	// putErr, if non-nil, fails every change that writes a value.
	putErr error
}

func (d *fakeDatabase) CommitChange(change storage.Change) error {
	if d.putErr != nil && len(change.PutValues) > 0 {
		return d.putErr
	}
	for _, prefix := range change.DeletePrefixes {
		maps.DeleteFunc(d.values, func(key string, _ js.Value) bool { return strings.HasPrefix(key, prefix) })
	}
	maps.Copy(d.values, change.PutValues)
	d.changes = append(d.changes, change)
	return nil
}

func (d *fakeDatabase) listKeys(prefix string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(d.values)), func(key string) bool { return !strings.HasPrefix(key, prefix) })
}

func (d *fakeDatabase) ListValues(prefix string) (values []js.Value, err error) {
	for _, key := range d.listKeys(prefix) {
		values = append(values, d.values[key])
	}
	return values, nil
}

func (d *fakeDatabase) GetValue(key string) (js.Value, error) {
	if value, ok := d.values[key]; ok {
		return value, nil
	}
	return js.Undefined(), storage.ErrNotFound
}

func (d *fakeDatabase) DeleteDatabase() error {
	clear(d.values)
	return nil
}

// containsRowData reports whether any stored string or Blob contains rowMarker.
func (d *fakeDatabase) containsRowData(t *testing.T) bool {
	text, err := rpc.AwaitPromise(rpc.NewBlob(toAnySlice(slices.Collect(maps.Values(d.values)))...).Call("text"))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Contains(text.String(), rowMarker)
}

func toAnySlice(values []js.Value) (elements []any) {
	for _, value := range values {
		elements = append(elements, value)
	}
	return elements
}

// newFakeWorkspace returns a workspace with an empty fake database, and with
// fake workers whose every run has a headline that names a row.
func newFakeWorkspace(preferences Preferences) (*Workspace, *fakeDatabase) {
	res := &result.Result{Title: "Outliers", Verdict: []string{rowMarker + " is an outlier."}}
	res.MarkSentenceAsRowData(res.Verdict[0], "One row is an outlier.")
	encodeBlob := func(res *result.Result) js.Value {
		text, _ := json.Marshal(res) // a Result always encodes
		return rpc.NewBlob(string(text))
	}
	pooltest.InstallFakeWorkers(func(fake pooltest.Worker, request rpc.Message) {
		var reply rpc.Message
		if request.Op == worker.OpRunRecipe {
			reply = rpc.Message{Body: rpc.EncodeBody(worker.RunReply{Result: res}), Blobs: []js.Value{encodeBlob(res), encodeBlob(res.WithoutRows())}}
		}
		go fake.SendReply(reply, 0)
	})
	fake := &fakeDatabase{values: map[string]js.Value{}}
	database = fake
	w := newWorkspace()
	w.SetPreferences(preferences)
	return w, fake
}

func newFakeDataset() *Dataset {
	return &Dataset{Data: format.Data{Name: "trial.csv", Hash: "hash", Rows: 50, Key: format.ComputeKey("trial")}, blob: rpc.NewBlob(rowMarker)}
}

// runAndAwaitSave runs a recipe on the fake dataset, and waits until saving has succeeded or failed.
func runAndAwaitSave(w *Workspace) *Run {
	run, err := w.RunRecipe(context.Background(), newFakeDataset(), recipe.New("compare"), RunListener{})
	if err != nil {
		panic(err)
	}
	for run.Status == Saving {
		time.Sleep(time.Millisecond)
	}
	return run
}
