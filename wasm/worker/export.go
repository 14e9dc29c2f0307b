//go:build js

package worker

import (
	"syscall/js"

	"pare/core/format/recipe"
	"pare/core/result"
	"pare/core/run"
	"pare/core/task"
	"pare/wasm/rpc"
)

// ExportRequest is the Body of an Export request. The reply has the file's Name, and the file as its one Blob.
type ExportRequest struct {
	Recipe *recipe.Recipe
	Export result.Export
}

func (e *server) exportFile(page *rpc.PageConnection, request rpc.Message) (rpc.Message, error) {
	x, err := rpc.DecodeBody[ExportRequest](request)
	if err != nil {
		return rpc.Message{}, err
	}
	env, err := e.loadEnv(request.Data)
	if err != nil {
		return rpc.Message{}, err
	}
	file, err := run.ExportFile(task.NewWorkerContext(), env, x.Recipe, remoteRunner{page}, x.Export)
	if err != nil {
		return rpc.Message{}, err
	}
	blob, err := rpc.WriteBlob(file.Write)
	return rpc.Message{Name: file.Name, Blobs: []js.Value{blob}}, err
}
