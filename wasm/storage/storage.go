//go:build js

// Package storage wraps the browser's IndexedDB, local storage and session storage.
//
// A database has one fixed object store and is never upgraded: records carry
// their own versions. Each call opens its own connection, so no tab blocks
// another, and each call has a timeout.
package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall/js"
	"time"

	"github.com/hack-pad/go-indexeddb/idb"

	"pare/wasm/rpc"
)

// The errors that a Database returns for known causes.
var (
	ErrQuotaExceeded = errors.New("the browser has no room left for this site: delete some saved runs or free some disk space")
	ErrBlocked       = errors.New("this browser does not let Pare store anything: allow site data for this site")
	ErrNotFound      = errors.New("it is no longer stored here: it may have been deleted in another tab")
	ErrTimeout       = errors.New("the browser's storage timed out: close Pare's other tabs and try again")
)

const objectStoreName = "records"

// baseTimeout limits every operation. Tests shorten it.
var baseTimeout = 15 * time.Second

// minBytesPerSecond is the disk throughput for which a transfer's timeout is extended.
const minBytesPerSecond = 5 << 20

// Database is the name of a database that maps string keys to JavaScript values.
type Database string

// Change is a set of writes that is committed atomically.
type Change struct {
	// DeletePrefixes lists key prefixes. Every matching key is deleted before PutValues is written.
	DeletePrefixes []string
	// PutValues maps keys, which must not contain chunkSeparator, to Blobs or to values that structured cloning accepts.
	PutValues map[string]js.Value
}

// CommitChange commits change, and returns nil only once it is durable. It stores a
// Blob as ArrayBuffers, because WebKit rejects Blobs in a private window.
func (s Database) CommitChange(change Change) error {
	var byteCount int64
	for _, value := range change.PutValues {
		if isBlob(value) {
			byteCount += rpc.GetBlobSize(value)
		}
	}
	return runWithTimeout(byteCount, func(ctx context.Context) error {
		values, deletedPrefixes := map[string]js.Value{}, slices.Clone(change.DeletePrefixes)
		for key, value := range change.PutValues {
			if !isBlob(value) {
				values[key] = value
				continue
			}
			deletedPrefixes = append(deletedPrefixes, key+chunkSeparator) // the previous value may have more chunks
			if err := addChunks(values, key, value); err != nil {
				return err
			}
		}
		return s.runTransaction(ctx, idb.TransactionReadWrite, func(transaction *idb.Transaction, objectStore *idb.ObjectStore) error {
			// Blocking on anything but its own requests would let the browser commit the transaction early.
			if err := issueRequests(objectStore, deletedPrefixes, values); err != nil {
				return cmp.Or(transaction.Err(), err) // a request of an aborted transaction does not name the cause
			}
			return transaction.Await(context.Background())
		})
	})
}

func isBlob(value js.Value) bool {
	return value.Type() == js.TypeObject && value.Get("arrayBuffer").Truthy()
}

const (
	// chunkBytes is the maximum size of a stored ArrayBuffer. The main thread copies each in one task.
	chunkBytes = 2 << 20
	// chunkSeparator precedes the index in the key of each chunk but the first.
	chunkSeparator = "#"
)

// addChunks adds the bytes of blob to values as ArrayBuffers, under keys that start with key and sort in order.
func addChunks(values map[string]js.Value, key string, blob js.Value) (err error) {
	for index := range max(1, (rpc.GetBlobSize(blob)+chunkBytes-1)/chunkBytes) {
		chunkKey := key
		if index > 0 {
			chunkKey = fmt.Sprintf("%s%s%05d", key, chunkSeparator, index)
		}
		if values[chunkKey], err = rpc.AwaitPromise(blob.Call("slice", index*chunkBytes, (index+1)*chunkBytes).Call("arrayBuffer")); err != nil {
			return err
		}
	}
	return nil
}

// issueRequests waits for each put, so that the next runs in a new task of the main thread.
func issueRequests(objectStore *idb.ObjectStore, deletedPrefixes []string, values map[string]js.Value) error {
	for _, prefix := range deletedPrefixes {
		if _, err := objectStore.Delete(js.Global().Get("IDBKeyRange").Call("bound", prefix, prefix+"\uffff")); err != nil {
			return err
		}
	}
	for key, value := range values {
		request, err := objectStore.PutKey(js.ValueOf(key), value)
		if err == nil {
			_, err = request.Await(context.Background())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ListValues returns the values whose keys start with prefix, in key order. A value
// stored as ArrayBuffers or as a Blob is returned as one Blob.
func (s Database) ListValues(prefix string) ([]js.Value, error) { return s.readValues(prefix, 0) }

// maxValueBytes is the size that GetValue assumes for its timeout: that of a large table.
const maxValueBytes = 256 << 20

// GetValue returns the value under key, which must be no other key's prefix, as ListValues does.
func (s Database) GetValue(key string) (js.Value, error) {
	values, err := s.readValues(key, maxValueBytes)
	if err != nil {
		return js.Undefined(), err
	}
	if len(values) == 0 {
		return js.Undefined(), ErrNotFound
	}
	return values[0], nil
}

func (s Database) readValues(prefix string, expectedBytes int64) ([]js.Value, error) {
	var values []js.Value
	err := runWithTimeout(expectedBytes, func(ctx context.Context) error {
		return s.runTransaction(ctx, idb.TransactionReadOnly, func(_ *idb.Transaction, objectStore *idb.ObjectStore) error {
			keyRange, err := idb.NewKeyRangeBound(js.ValueOf(prefix), js.ValueOf(prefix+"\uffff"), false, false)
			if err != nil {
				return err
			}
			request, err := objectStore.OpenCursorRange(keyRange, idb.CursorNext)
			if err != nil {
				return err
			}
			return request.Iter(context.Background(), func(cursor *idb.CursorWithValue) error {
				value, err := cursor.Value()
				if err != nil {
					return err
				}
				key, err := cursor.Key()
				switch last := len(values) - 1; {
				case !value.InstanceOf(js.Global().Get("ArrayBuffer")):
					values = append(values, value)
				case last >= 0 && strings.Contains(key.String(), chunkSeparator):
					values[last] = rpc.NewBlob(values[last], value)
				default:
					values = append(values, rpc.NewBlob(value))
				}
				return err
			})
		})
	})
	if err != nil {
		return nil, err
	}
	return values, nil
}

// DeleteDatabase deletes the database.
func (s Database) DeleteDatabase() error {
	return runWithTimeout(0, func(context.Context) error {
		factory, err := getFactory()
		if err != nil {
			return err
		}
		request, err := factory.DeleteDatabase(string(s))
		if err != nil {
			return err
		}
		return request.Await(context.Background())
	})
}

// runWithTimeout returns the translated error of operation, or ErrTimeout if it
// takes too long for byteCount bytes. The operation must not pass its context to
// go-indexeddb, which reports a cancelled request as successful.
func runWithTimeout(byteCount int64, operation func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), baseTimeout+time.Duration(byteCount/minBytesPerSecond)*time.Second)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- operation(ctx) }()
	select {
	case err := <-done:
		return translateError(err)
	case <-ctx.Done():
		return ErrTimeout
	}
}

func getFactory() (*idb.Factory, error) {
	factory := rpc.GetOptional(js.Global(), "indexedDB")
	if !factory.Truthy() {
		return nil, ErrBlocked
	}
	return idb.WrapFactory(factory)
}

func (s Database) openDatabase() (*idb.Database, error) {
	factory, err := getFactory()
	if err != nil {
		return nil, err
	}
	request, err := factory.Open(context.Background(), string(s), 1, func(database *idb.Database, _, _ uint) error {
		// The library panics on an error here. A missing object store fails the transaction instead.
		_, _ = database.CreateObjectStore(objectStoreName, idb.ObjectStoreOptions{})
		return nil
	})
	if err != nil {
		return nil, err
	}
	return request.Await(context.Background())
}

// runTransaction calls body in a new transaction, which it aborts if body fails
// or ctx ends. WebKit can leave a failed transaction open, and it would block all later ones.
func (s Database) runTransaction(ctx context.Context, mode idb.TransactionMode, body func(*idb.Transaction, *idb.ObjectStore) error) error {
	database, err := s.openDatabase()
	if err != nil {
		return err
	}
	defer database.Close()
	if ctx.Err() != nil {
		return ErrTimeout
	}
	transaction, err := database.TransactionWithOptions(idb.TransactionOptions{Mode: mode, Durability: idb.DurabilityStrict}, objectStoreName)
	if err != nil {
		return err
	}
	abort := func() { _ = transaction.Abort() } // it fails only if the transaction has already ended
	defer context.AfterFunc(ctx, abort)()
	objectStore, err := transaction.ObjectStore(objectStoreName)
	if err == nil {
		err = body(transaction, objectStore)
	}
	if err != nil {
		abort()
	}
	return err
}

// translateError maps a DOMException to an error that tells the user what to do.
func translateError(err error) error {
	if err == nil || errors.Is(err, ErrBlocked) || errors.Is(err, ErrTimeout) {
		return err
	}
	switch cause := err.Error(); {
	case strings.Contains(cause, "Quota"):
		return ErrQuotaExceeded
	case strings.Contains(cause, "SecurityError"), strings.Contains(cause, "denied"):
		return ErrBlocked
	}
	return fmt.Errorf("the browser's storage failed (%w): try again, or download a project file", err)
}
