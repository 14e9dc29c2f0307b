//go:build js

package storage

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall/js"
	"testing"
	"time"

	"pare/wasm/rpc"
)

// These tests need IndexedDB, so site/browser/persistence runs them in Chromium.

func createDatabase(t *testing.T, values map[string]string) Database {
	s, change := Database(t.Name()), Change{PutValues: map[string]js.Value{}}
	for key, value := range values {
		change.PutValues[key] = js.ValueOf(value)
	}
	if err := s.CommitChange(change); err != nil {
		t.Fatal(err)
	}
	return s
}

func assertValues(t *testing.T, s Database, prefix string, expected ...string) {
	t.Helper()
	values, err := s.ListValues(prefix)
	var actual []string
	for _, v := range values {
		actual = append(actual, v.String())
	}
	if err != nil || !slices.Equal(actual, expected) {
		t.Errorf("under %q: %q, %v; expected %q", prefix, actual, err, expected)
	}
}

func TestListAndDeleteMatchByPrefix(t *testing.T) {
	s := createDatabase(t, map[string]string{"a/2": "two", "a/1": "one", "a": "short", "b/1": "other"})
	assertValues(t, s, "a/", "one", "two")
	if err := s.CommitChange(Change{DeletePrefixes: []string{"a/"}, PutValues: map[string]js.Value{"a/3": js.ValueOf("three")}}); err != nil {
		t.Fatal(err)
	}
	assertValues(t, s, "", "short", "three", "other")
	if _, err := s.GetValue("a/1"); !errors.Is(err, ErrNotFound) {
		t.Errorf("a deleted key gives %v", err)
	}
}

// assertBlob checks that the only value under key is a Blob with the text expected.
func assertBlob(t *testing.T, s Database, key, expected string) {
	t.Helper()
	values, err := s.ListValues(key)
	if err != nil || len(values) != 1 {
		t.Fatalf("%d values under %q, %v; expected 1", len(values), key, err)
	}
	if text, err := rpc.AwaitPromise(values[0].Call("text")); err != nil || text.String() != expected {
		t.Errorf("%d bytes under %q, %v; they differ from the %d expected", rpc.GetBlobSize(values[0]), key, err, len(expected))
	}
}

func TestABlobRoundTripsAndReplacesALongerOne(t *testing.T) {
	defer patchPut(fmt.Sprintf(`if (value.byteLength > %d) throw new RangeError("the value exceeds chunkBytes")`, chunkBytes))()
	s := createDatabase(t, nil)
	for _, size := range []int{11*chunkBytes + 1, 2 * chunkBytes, 5, 0} {
		text := strings.Repeat("abcdefghijklm", size/13+1)[:size]
		if err := s.CommitChange(Change{PutValues: map[string]js.Value{"blob": rpc.NewBlob(text)}}); err != nil {
			t.Fatal(err)
		}
		assertBlob(t, s, "blob", text)
	}
}

func TestALongArrayBufferOfAnEarlierVersionIsRead(t *testing.T) {
	s, text := createDatabase(t, nil), strings.Repeat("pare", chunkBytes)
	if err := s.CommitChange(Change{PutValues: map[string]js.Value{"blob": rpc.CopyToJS([]byte(text)).Get("buffer")}}); err != nil {
		t.Fatal(err)
	}
	assertBlob(t, s, "blob", text)
}

func TestAFailureAfterSomeChunksChangesNothing(t *testing.T) {
	s := createDatabase(t, map[string]string{"blob": "kept"})
	restore := patchPut(`if ((this.putCount = (this.putCount ?? 0) + 1) == 3) throw new DOMException("Quota exceeded", "QuotaExceededError")`)
	err := s.CommitChange(Change{PutValues: map[string]js.Value{"blob": rpc.NewBlob(strings.Repeat("pare", chunkBytes))}})
	restore()
	if !errors.Is(err, ErrQuotaExceeded) {
		t.Errorf("err = %v, expected ErrQuotaExceeded", err)
	}
	assertValues(t, s, "", "kept")
}

func TestAFailedChangeChangesNothing(t *testing.T) {
	s := createDatabase(t, map[string]string{"old": "kept"})
	unstorable := js.Global().Get("Object") // functions cannot be cloned
	if s.CommitChange(Change{DeletePrefixes: []string{"old"}, PutValues: map[string]js.Value{"good": js.ValueOf("new"), "bad": unstorable}}) == nil {
		t.Error("the change was reported as written")
	}
	assertValues(t, s, "", "kept")
}

func TestABlobIsStoredAsAnArrayBuffer(t *testing.T) {
	restore := patchPut(`if (value instanceof Blob) throw new DOMException("Blobs are not supported", "UnknownError")`)
	defer restore()
	if err := createDatabase(t, nil).CommitChange(Change{PutValues: map[string]js.Value{"blob": rpc.NewBlob("pare")}}); err != nil {
		t.Error(err)
	}
}

// patchPut makes IDBObjectStore.put run code first, until the returned function is called.
func patchPut(code string) (restore func()) {
	restorer := js.Global().Call("eval", `{
		const {put} = IDBObjectStore.prototype;
		IDBObjectStore.prototype.put = function (value, key) { `+code+`; return put.call(this, value, key) };
		() => IDBObjectStore.prototype.put = put;
	}`)
	return func() { restorer.Invoke() }
}

func TestATransactionThatNeverEndsTimesOutAndIsAborted(t *testing.T) {
	s, originalTimeout := createDatabase(t, map[string]string{"old": "kept"}), baseTimeout
	restore := patchPut(`const spin = () => { try { this.get("nothing").onsuccess = spin } catch {} }; spin()`)
	baseTimeout = 500 * time.Millisecond
	err := s.CommitChange(Change{DeletePrefixes: []string{"old"}, PutValues: map[string]js.Value{"new": js.ValueOf("lost")}})
	baseTimeout = originalTimeout
	restore()
	if !errors.Is(err, ErrTimeout) {
		t.Errorf("err = %v, expected ErrTimeout", err)
	}
	assertValues(t, s, "", "kept")
	if err := s.DeleteDatabase(); err != nil {
		t.Error(err)
	}
}

func TestDestroyLeavesAnEmptyStoreThatWorks(t *testing.T) {
	s := createDatabase(t, map[string]string{"a": "one"})
	if err := s.DeleteDatabase(); err != nil {
		t.Fatal(err)
	}
	assertValues(t, s, "")
	assertValues(t, createDatabase(t, map[string]string{"b": "two"}), "", "two")
}

func TestAClearFlagStoresNothing(t *testing.T) {
	const flag Flag = "flag"
	if flag.SetValue(true); !flag.IsSet() {
		t.Error("the flag is not set")
	}
	if flag.SetValue(false); flag.IsSet() || js.Global().Get("localStorage").Length() != 0 {
		t.Error("the flag is still stored")
	}
}
