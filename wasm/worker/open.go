//go:build js

package worker

import (
	"encoding/hex"
	"errors"
	"io"
	"slices"
	"syscall/js"
	"time"

	"pare/core/example"
	"pare/core/format"
	"pare/core/table"
	"pare/core/table/load"
	"pare/core/table/worksheet"
	"pare/core/task"
	"pare/wasm/rpc"
)

// OpenRequest is the Body of an Open request. It names an example, or the files in
// the request's Blobs, or else the Key of a table whose encoding is the one Blob.
type OpenRequest struct {
	Example string
	Files   []format.File
	Import  table.Import
	Key     string
}

// OpenReply is the Body of the reply, whose one Blob is the encoded table.
type OpenReply struct {
	Data        format.Data
	Notices     []string
	NoticeFixes map[string][]table.Fix
	Head        [][]string
	// Report and Fixes may come with an error.
	Report *load.Report
	Fixes  []table.Fix
}

const (
	headRows, headColumns = 20, 50
	// summariesPerMessage bounds the time that the page spends decoding one message.
	summariesPerMessage = 2000
	// maxDigestBytes is the size of the largest file that is passed whole to the browser for hashing.
	maxDigestBytes = 512 << 20
)

func (e *server) openTable(page *rpc.PageConnection, request rpc.Message) (rpc.Message, error) {
	o, err := rpc.DecodeBody[OpenRequest](request)
	if err != nil {
		return rpc.Message{}, err
	}
	var opened OpenReply
	var blob js.Value
	if o.Key != "" {
		blob = request.Blobs[0]
		err = e.decodeTable(o.Key, blob)
	} else if opened.Report, err = e.readSource(page, o, request.Blobs); err == nil {
		blob, err = rpc.WriteBlob(func(w io.Writer) error { return table.Encode(w, e.table) })
	}
	if err != nil {
		if fixable := (*table.FixError)(nil); errors.As(err, &fixable) {
			opened.Fixes = fixable.Fixes
		}
		return rpc.Message{Body: rpc.EncodeBody(opened)}, err
	}
	t, from := e.table, 0
	for columns := range slices.Chunk(t.SummarizeColumns(), summariesPerMessage) {
		page.SendNotification(rpc.Message{Op: OpColumnSummaries, ID: from, Body: rpc.EncodeBody(columns)})
		from += len(columns)
	}
	opened.Data = format.Data{Name: t.Name, Hash: t.Hash, Rows: t.RowCount, Columns: len(t.Columns), Example: o.Example, Files: o.Files, Key: e.key}
	opened.Notices, opened.NoticeFixes, opened.Head = t.Notices, t.NoticeFixes, t.FormatHead(headRows, headColumns)
	return rpc.Message{Body: rpc.EncodeBody(opened), Blobs: []js.Value{blob}}, nil
}

func (e *server) readSource(page *rpc.PageConnection, o OpenRequest, blobs []js.Value) (*load.Report, error) {
	files, size := make([]load.File, len(blobs)), int64(0)
	for i, blob := range blobs {
		files[i] = load.File{Name: o.Files[i].Name, Part: load.Part(o.Files[i].Part), Size: rpc.GetBlobSize(blob),
			Open: func() (io.ReadCloser, error) { return io.NopCloser(rpc.ReadBlob(blob)), nil }}
		size += files[i].Size
	}
	e.releaseTable(size)
	var t *table.Table
	var report *load.Report
	var err error
	if o.Example != "" {
		t, err = readExample(o.Example)
	} else {
		t, report, err = load.ReadTable(task.NewWorkerContext(), files, o.Import,
			load.Options{Limits: load.PageLimits, Progress: newProgressReporter(page), Workbook: newWorkbookReader(page), Hashes: computeDigests(blobs)})
	}
	if err == nil {
		e.key, e.table = format.ComputeKey(t.Hash, o.Example, o.Files, o.Import), t
	}
	return report, err
}

func readExample(id string) (*table.Table, error) {
	e, err := example.FindByID(id)
	if err != nil {
		return nil, err
	}
	return e.LoadTable()
}

func newProgressReporter(page *rpc.PageConnection) func(done, total int64) {
	lastReport := time.Now()
	return func(done, total int64) {
		if time.Since(lastReport) > 300*time.Millisecond { // each makes the page redraw
			lastReport = time.Now()
			page.SendNotification(rpc.Message{Op: OpProgress, Numbers: []float64{float64(done), float64(total)}})
		}
	}
}

// newWorkbookReader returns a load.Workbook that sends each request to the page, which runs the xlsx program in
// another worker.
func newWorkbookReader(page *rpc.PageConnection) load.Workbook {
	return func(book []byte, request worksheet.Request) (worksheet.Sheet, error) {
		replies := make(chan rpc.Message, 1)
		page.SendRequest(rpc.NewWorkbookMessage(book, request), func(m rpc.Message) { replies <- m })
		response := <-replies
		if response.Body.IsUndefined() {
			return worksheet.Sheet{}, response.Err()
		}
		sheet, err := rpc.DecodeBody[worksheet.Sheet](response)
		return sheet, errors.Join(response.Err(), err)
	}
}

// computeDigests returns the SHA-256 of each blob from Web Crypto, which is many times faster than WebAssembly. It
// returns nil if that is unavailable, and the reader then hashes the files.
func computeDigests(blobs []js.Value) []string {
	subtle := js.Global().Get("crypto").Get("subtle")
	var hashes []string
	for _, blob := range blobs {
		if subtle.IsUndefined() || rpc.GetBlobSize(blob) > maxDigestBytes {
			return nil
		}
		value, err := rpc.AwaitPromise(blob.Call("arrayBuffer"))
		if err == nil {
			value, err = rpc.AwaitPromise(subtle.Call("digest", "SHA-256", value))
		}
		if err != nil {
			return nil
		}
		hashes = append(hashes, hex.EncodeToString(rpc.CopyToGo(js.Global().Get("Uint8Array").New(value))))
	}
	return hashes
}
