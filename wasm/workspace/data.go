//go:build js

package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"syscall/js"

	"pare/core/format"
	"pare/core/format/recipe"
	"pare/core/table"
	"pare/core/table/load"
	"pare/core/task"
	"pare/wasm/pool"
	"pare/wasm/rpc"
	"pare/wasm/worker"
)

// File is a JavaScript File or Blob with a name.
type File struct {
	Name string
	Blob js.Value
	Part load.Part
}

// ReadPrefix returns up to maxBytes bytes from the start of the file.
func (f File) ReadPrefix(maxBytes int64) ([]byte, error) {
	buffer, err := rpc.AwaitPromise(f.Blob.Call("slice", 0, maxBytes).Call("arrayBuffer"))
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read, perhaps because it was changed or moved: choose it again", f.Name)
	}
	return rpc.CopyToGo(js.Global().Get("Uint8Array").New(buffer)), nil
}

// Source is where a table comes from: files, or the id of an example.
type Source struct {
	Files   []File
	Example string
}

// NewFilesFromList returns the files of a FileList. The list may be cleared afterwards.
func NewFilesFromList(list js.Value, part load.Part) []File {
	var files []File
	for _, f := range rpc.ListElements(list) {
		files = append(files, File{f.Get("name").String(), f, part})
	}
	return files
}

// NewPastedSource returns the source for text from the clipboard.
func NewPastedSource(text string) Source {
	return Source{Files: []File{{Name: "Pasted data", Blob: rpc.NewBlob(text)}}}
}

// Dataset describes an open table. Its cells stay outside the page's Go memory.
type Dataset struct {
	// Data has the Name, Hash, Rows, number of Columns and any Example's id.
	format.Data
	// Report is nil for an example and for stored rows, which cannot be read under
	// other import settings. Stored rows have no Source either.
	Source    Source
	Import    table.Import
	Report    *load.Report
	Summaries []table.Summary
	Notices   []string
	// NoticeFixes maps a notice to the changes of import settings that undo it.
	NoticeFixes map[string][]table.Fix
	// Head has the first rows of the first columns, as text.
	Head [][]string

	blob js.Value
}

func (d *Dataset) blobSize() int64 {
	if d == nil {
		return 0
	}
	return rpc.GetBlobSize(d.blob)
}

func (d *Dataset) newTableReference(view recipe.View) js.Value {
	if d == nil {
		return js.Undefined()
	}
	return worker.NewTableReference(d.Key, d.blob, view)
}

// OpenError is a failure to read files, with the setting changes that may resolve it.
type OpenError struct {
	table.FixError
	// Report describes what was read before the error. It may be nil.
	Report *load.Report
}

// OpenSource reads source in a worker. progress, if not nil, receives the fraction of bytes read. A file that cannot
// be read gives an *OpenError.
func (w *Workspace) OpenSource(ctx context.Context, source Source, imp table.Import, progress func(fraction float64)) (*Dataset, error) {
	request := worker.OpenRequest{Example: source.Example, Import: imp}
	var blobs []js.Value
	for _, f := range source.Files {
		request.Files, blobs = append(request.Files, format.File{Name: f.Name, Part: string(f.Part)}), append(blobs, f.Blob)
	}
	return w.requestOpen(ctx, &Dataset{Source: source, Import: imp}, request, blobs, progress)
}

func (w *Workspace) requestOpen(ctx context.Context, d *Dataset, request worker.OpenRequest, blobs []js.Value, progress func(float64)) (*Dataset, error) {
	w.interactivePool.TerminateIdleWorkers(maxWorkerBytes)
	var columnsErr error
	reply, err := w.interactivePool.RunRequest(ctx, rpc.Message{Op: worker.OpOpenTable, Body: rpc.EncodeBody(request), Blobs: blobs}, func(m rpc.Message, answer func(rpc.Message, bool)) {
		if m.Op != worker.OpColumnSummaries {
			handleReadMessage(ctx, m, answer, progress)
			return
		}
		columns, err := rpc.DecodeBody[[]table.Summary](m)
		d.Summaries, columnsErr = append(d.Summaries[:m.ID], columns...), errors.Join(columnsErr, err)
	})
	if reply.Body.IsUndefined() {
		return nil, err
	}
	response, decodeErr := rpc.DecodeBody[worker.OpenReply](reply)
	if err := errors.Join(columnsErr, decodeErr); err != nil {
		return nil, err
	}
	if err != nil {
		return nil, &OpenError{table.FixError{Message: err.Error(), Fixes: response.Fixes}, response.Report}
	}
	d.Data, d.Report, d.Notices, d.Head, d.blob = response.Data, response.Report, response.Notices, response.Head, reply.Blobs[0]
	d.NoticeFixes = response.NoticeFixes
	w.runLocked(func() { w.latestDataset = d })
	go w.preloadWorkers(d)
	return d, nil
}

// handleReadMessage serves a worker that is reading files: it converts a workbook,
// or passes the fraction read to progress, which may be nil.
func handleReadMessage(ctx context.Context, m rpc.Message, answer func(rpc.Message, bool), progress func(float64)) {
	switch {
	case m.Op == rpc.OpReadWorkbook:
		go func() { answer(readWorkbook(ctx, m), true) }()
	case progress != nil:
		progress(min(1, m.Numbers[0]/max(1, m.Numbers[1])))
	}
}

// readWorkbook runs the xlsx program, which is fetched only now, for one sheet.
func readWorkbook(ctx context.Context, request rpc.Message) rpc.Message {
	reader := pool.New("xlsx", 0)
	defer reader.TerminateIdleWorkers(0)
	reply, err := reader.RunRequest(ctx, request, nil)
	return rpc.Message{Body: reply.Body}.WithError(err)
}

// ErrNeedsFile reports that a run's rows were not stored.
var ErrNeedsFile = errors.New("the rows of this run were not kept: open its file again")

// LoadRunData returns the data of a run without asking the user: the table that is
// open, an example, or stored rows. It is nil for a study that simulated its own.
// On ErrNeedsFile, ask for the files and call Reopen.
func (w *Workspace) LoadRunData(ctx context.Context, r format.Record) (*Dataset, error) {
	var latest *Dataset
	w.runLocked(func() { latest = w.latestDataset })
	switch {
	case r.Data.Key == "":
		return nil, nil
	case latest != nil && latest.Key == r.Data.Key:
		return latest, nil
	case r.Data.Example != "":
		return w.OpenSource(ctx, Source{Example: r.Data.Example}, r.Recipe.Import, nil)
	}
	blob, err := w.readPart(r.Data.TablePartName())
	if err != nil {
		return nil, ErrNeedsFile
	}
	request := worker.OpenRequest{Key: r.Data.Key, Files: r.Data.Files}
	return w.requestOpen(ctx, &Dataset{Import: r.Recipe.Import}, request, []js.Value{blob}, nil)
}

// ReopenRunFiles reads the files of a run again, and refuses any that differ from the originals.
func (w *Workspace) ReopenRunFiles(ctx context.Context, r format.Record, files []File, progress func(fraction float64)) (*Dataset, error) {
	if len(files) != len(r.Data.Files) {
		return nil, fmt.Errorf("this run read %d files, and you chose %d: choose them all at once", len(r.Data.Files), len(files))
	}
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Name
	}
	files = table.TakeElements(files, r.Data.MatchFiles(names))
	for i, original := range r.Data.Files {
		// A copy under another name is still the same file.
		files[i].Name, files[i].Part = cmp.Or(original.Name, files[i].Name), load.Part(original.Part)
	}
	d, err := w.OpenSource(ctx, Source{Files: files}, r.Recipe.Import, progress)
	if openErr := (*OpenError)(nil); errors.As(err, &openErr) || err == nil && d.Hash != r.Data.Hash {
		return nil, fmt.Errorf("this is not the file that the run used, since its contents differ from those of %s: choose the original, or start a new run on this one", r.Data.Name)
	}
	return d, err
}

// RunTask runs one task on d, which may be nil, under view. It uses the interactive worker, so it does not wait for
// a run in progress.
func RunTask[In, Out any](ctx context.Context, w *Workspace, d *Dataset, view recipe.View, kind task.Kind[In, Out], in In) (out Out, err error) {
	return kind.RunWith(w.NewExecutor(ctx, d, view), in)
}

// NewExecutor returns a function that runs a task's call as RunTask does.
func (w *Workspace) NewExecutor(ctx context.Context, d *Dataset, view recipe.View) func(task.Call) ([]byte, error) {
	return func(call task.Call) ([]byte, error) {
		reply, err := w.interactivePool.RunRequest(ctx, rpc.Message{Op: worker.OpRunTask, Name: call.Kind, Body: rpc.CopyToJS(call.Input), Data: d.newTableReference(view)}, nil)
		if err != nil {
			return nil, err
		}
		return rpc.CopyToGo(reply.Body), nil
	}
}
