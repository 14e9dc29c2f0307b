//go:build js

package workspace

import (
	"context"
	"syscall/js"

	"pare/core/format"
	"pare/core/table"
	"pare/wasm/rpc"
	"pare/wasm/worker"
)

// DescribeModel opens a model file, and fails if it is damaged.
func (w *Workspace) DescribeModel(ctx context.Context, model File) (worker.ModelDescription, error) {
	reply, err := w.ApplyModel(ctx, model, nil, table.Import{}, nil, nil)
	return reply.Model, err
}

// Application is a worker's reply to ApplyModel.
type Application struct {
	worker.ApplyReply
	// CSV is a Blob of the whole table of Result, if that is not nil.
	CSV js.Value
}

// ApplyModel reads files with the model's schema and applies the model. mapping
// maps the model's column names to those in the files. progress receives the
// fraction that has been read. A failure in the worker is an *OpenError.
func (w *Workspace) ApplyModel(ctx context.Context, model File, files []File, settings table.Import, mapping map[string]string, progress func(fraction float64)) (Application, error) {
	request, blobs := worker.ApplyRequest{OpenRequest: worker.OpenRequest{Import: settings}, Mapping: mapping}, []js.Value{model.Blob}
	for _, file := range files {
		request.Files, blobs = append(request.Files, format.File{Name: file.Name, Part: string(file.Part)}), append(blobs, file.Blob)
	}
	w.interactivePool.TerminateIdleWorkers(maxWorkerBytes)
	message, err := w.interactivePool.RunRequest(ctx, rpc.Message{Op: worker.OpApplyModel, Body: rpc.EncodeBody(request), Blobs: blobs}, func(m rpc.Message, answer func(rpc.Message, bool)) {
		handleReadMessage(ctx, m, answer, progress)
	})
	if message.Body.IsUndefined() {
		return Application{}, err
	}
	body, decodeErr := rpc.DecodeBody[worker.ApplyReply](message)
	reply := Application{ApplyReply: body}
	if len(message.Blobs) > 0 {
		reply.CSV = message.Blobs[0]
	}
	if err != nil {
		return reply, &OpenError{table.FixError{Message: err.Error(), Fixes: reply.Fixes}, reply.Report}
	}
	return reply, decodeErr
}
