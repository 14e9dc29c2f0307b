//go:build js

package workspace

import (
	"context"
	"encoding/json"
	"fmt"
	"syscall/js"

	"pare/core/format/bundle"
	"pare/core/publish"
	"pare/wasm/rpc"
	"pare/wasm/worker"
)

// PublishRun returns, as a Blob, a copy of this site that has the run of request on d as its one example.
func (w *Workspace) PublishRun(ctx context.Context, d *Dataset, request publish.Request) (js.Value, error) {
	layout, err := loadLayout()
	if err != nil {
		return js.Value{}, err
	}
	message := rpc.Message{Op: worker.OpPublish, Body: rpc.EncodeBody(worker.PublishRequest{Request: request, Layout: layout}), Data: d.newTableReference(request.Recipe.View)}
	for _, name := range layout.ListAssetNames() {
		asset, err := loadAsset(name)
		if err != nil {
			return js.Value{}, err
		}
		message.Blobs = append(message.Blobs, asset.Blob)
	}
	defer w.interactivePool.TerminateIdleWorkers(maxWorkerBytes)
	reply, err := w.interactivePool.RunRequest(ctx, message, nil)
	if err != nil {
		return js.Value{}, err
	}
	return reply.Blobs[0], nil
}

const maxLayoutBytes = 1 << 20

func loadLayout() (*bundle.Layout, error) {
	file, err := loadAsset(js.Global().Get("document").Call("querySelector", "meta[name=layout]").Get("content").String())
	if err != nil {
		return nil, err
	}
	text, err := file.ReadPrefix(maxLayoutBytes)
	layout := new(bundle.Layout)
	if err != nil || json.Unmarshal(text, layout) != nil {
		return nil, fmt.Errorf("this copy of Pare has a damaged %s: publish from pare.html, or from another host", file.Name)
	}
	return layout, nil
}

func loadAsset(name string) (File, error) {
	blob, err := rpc.AwaitPromise(js.Global().Get("pare").Call("loadAsset", name))
	if err != nil {
		return File{}, fmt.Errorf("the program file %s could not be fetched: reload the page while online, and publish again", name)
	}
	return File{Name: name, Blob: blob}, nil
}
