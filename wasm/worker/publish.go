//go:build js

package worker

import (
	"io"
	"syscall/js"

	"pare/core/format/bundle"
	"pare/core/publish"
	"pare/core/task"
	"pare/wasm/rpc"
)

// PublishRequest is the Body of an OpPublish request, whose Blobs are the assets of Layout.ListAssetNames. The reply's
// one Blob is the published file.
type PublishRequest struct {
	Request publish.Request
	Layout  *bundle.Layout
}

func (e *server) publishRun(_ *rpc.PageConnection, request rpc.Message) (rpc.Message, error) {
	body, err := rpc.DecodeBody[PublishRequest](request)
	if err != nil {
		return rpc.Message{}, err
	}
	env, err := e.loadEnv(request.Data)
	if err != nil {
		return rpc.Message{}, err
	}
	assets := bundle.Files{}
	for index, name := range body.Layout.ListAssetNames() {
		if assets[name], err = io.ReadAll(rpc.ReadBlob(request.Blobs[index])); err != nil {
			return rpc.Message{}, err
		}
	}
	blob, err := rpc.WriteBlob(func(w io.Writer) error {
		return publish.WritePublication(task.NewWorkerContext(), w, env, body.Request, body.Layout, assets)
	})
	if err != nil {
		return rpc.Message{}, err
	}
	return rpc.Message{Blobs: []js.Value{blob}}, nil
}
