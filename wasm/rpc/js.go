//go:build js

package rpc

import (
	"errors"
	"io"
	"syscall/js"
)

var uint8Array = js.Global().Get("Uint8Array")

// CatchException calls body, and returns any JavaScript exception that it throws as an error.
func CatchException(body func()) (err error) {
	defer func() {
		recovered := recover()
		if exception, ok := recovered.(js.Error); ok {
			err = exception
		} else if recovered != nil {
			panic(recovered)
		}
	}()
	body()
	return nil
}

// GetOptional returns object's property, or undefined if reading it throws, as
// it does for a storage API that the user has blocked.
func GetOptional(object js.Value, property string) (value js.Value) {
	// Only exceptions from a call can be recovered, so js.Value.Get will not do.
	_ = CatchException(func() { value = js.Global().Get("Reflect").Call("get", object, property) })
	return value
}

// AwaitPromise blocks until promise settles, and returns its value or its rejection reason.
func AwaitPromise(promise js.Value) (value js.Value, err error) {
	settled := make(chan struct{})
	onFulfilled := js.FuncOf(func(_ js.Value, args []js.Value) any { value = args[0]; close(settled); return nil })
	onRejected := js.FuncOf(func(_ js.Value, args []js.Value) any { err = js.Error{Value: args[0]}; close(settled); return nil })
	defer onFulfilled.Release()
	defer onRejected.Release()
	promise.Call("then", onFulfilled, onRejected)
	<-settled
	return value, err
}

// CopyToJS copies bytes into a new Uint8Array.
func CopyToJS(b []byte) js.Value {
	array := uint8Array.New(len(b))
	js.CopyBytesToJS(array, b)
	return array
}

// CopyToGo copies a Uint8Array into Go.
func CopyToGo(array js.Value) []byte {
	b := make([]byte, array.Length())
	js.CopyBytesToGo(b, array)
	return b
}

// NewBlob concatenates strings, buffers and Blobs into a Blob. It sets a MIME type, without which some
// browsers append ".txt" to a download's name.
func NewBlob(parts ...any) js.Value {
	return js.Global().Get("Blob").New(parts, map[string]any{"type": "application/octet-stream"})
}

// GetBlobSize returns the length of blob in bytes.
func GetBlobSize(blob js.Value) int64 { return int64(blob.Get("size").Float()) }

// chunkBytes is the number of bytes of a Blob that are buffered at a time.
const chunkBytes = 4 << 20

// WriteBlob returns a Blob of the bytes that write produces. At most chunkBytes of them are in Go's
// heap at once.
func WriteBlob(write func(io.Writer) error) (js.Value, error) {
	var w blobWriter
	err := write(&w)
	return NewBlob(append(w.parts, CopyToJS(w.buffer))...), err
}

type blobWriter struct {
	parts  []any
	buffer []byte
}

func (w *blobWriter) Write(b []byte) (int, error) {
	if len(w.buffer)+len(b) < chunkBytes {
		w.buffer = append(w.buffer, b...)
	} else {
		w.parts, w.buffer = append(w.parts, NewBlob(CopyToJS(w.buffer), CopyToJS(b))), w.buffer[:0]
	}
	return len(b), nil
}

var errUnreadable = errors.New("the file can no longer be read, perhaps because it was changed or moved: open it again")

// ReadBlob returns a reader of a Blob or File. It works only in a worker, and is fastest for sequential reads.
func ReadBlob(blob js.Value) *io.SectionReader {
	return io.NewSectionReader(&blobReader{blob: blob}, 0, GetBlobSize(blob))
}

// blobReader buffers the bytes [start, end) of blob, up to chunkBytes, because each read is an inter-process call.
type blobReader struct {
	blob, buffer js.Value
	start, end   int64
	// stream, unless it is undefined, is a ReadableStreamBYOBReader positioned at end.
	stream js.Value
}

func (r *blobReader) ReadAt(b []byte, offset int64) (n int, err error) {
	for n < len(b) {
		if offset < r.start || offset >= r.end {
			if err := r.readChunk(offset); err != nil {
				return n, err
			}
		}
		copied := js.CopyBytesToGo(b[n:], r.buffer.Call("subarray", offset-r.start))
		n, offset = n+copied, offset+int64(copied)
	}
	return n, nil
}

func (r *blobReader) readChunk(offset int64) error {
	chunk, err := r.readStream(offset)
	if err != nil {
		// WebKit may lack byte streams, and the workers of a page that it opened from disk can read no Blob at all.
		r.stream = js.Undefined()
		if chunk, err = AwaitPromise(js.Global().Call("readOnMainThread", r.blob.Call("slice", offset, offset+chunkBytes))); err == nil {
			chunk = uint8Array.New(chunk)
		}
	}
	if err != nil || !chunk.Truthy() || chunk.Length() == 0 {
		r.start, r.end, r.buffer, r.stream = 0, 0, js.Undefined(), js.Undefined()
		return errUnreadable
	}
	r.buffer, r.start, r.end = chunk, offset, offset+int64(chunk.Length())
	return nil
}

// readStream returns some bytes from offset on. One stream into one buffer is several times as fast as reading slices.
func (r *blobReader) readStream(offset int64) (chunk js.Value, err error) {
	var promise js.Value
	err = CatchException(func() {
		if r.stream.IsUndefined() || offset != r.end {
			if !r.stream.IsUndefined() {
				r.stream.Call("cancel")
			}
			r.stream = r.blob.Call("slice", offset).Call("stream").Call("getReader", map[string]any{"mode": "byob"})
			r.buffer = uint8Array.New(min(chunkBytes, GetBlobSize(r.blob)-offset))
		}
		promise = r.stream.Call("read", uint8Array.New(r.buffer.Get("buffer")))
	})
	if err == nil {
		chunk, err = AwaitPromise(promise)
	}
	if err != nil {
		return chunk, err
	}
	return chunk.Get("value"), nil
}
