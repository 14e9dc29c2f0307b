//go:build js

package workspace

import (
	"context"

	"pare/core/format/recipe"
	"pare/core/result"
	"pare/wasm/rpc"
	"pare/wasm/worker"
)

// ExportFile makes one of the files that a result offers, from the run's data and recipe.
func (w *Workspace) ExportFile(ctx context.Context, d *Dataset, r *recipe.Recipe, e result.Export) (File, error) {
	request := rpc.Message{Op: worker.OpExport, Body: rpc.EncodeBody(worker.ExportRequest{Recipe: r, Export: e}), Data: d.newTableReference(r.View)}
	reply, err := w.coordinateRequest(ctx, d, request, RunListener{}, nil)
	if err != nil {
		return File{}, err
	}
	return File{Name: reply.Name, Blob: reply.Blobs[0]}, nil
}
