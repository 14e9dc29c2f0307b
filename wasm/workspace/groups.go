//go:build js && wasm

package workspace

import (
	"context"
	"encoding/json"
	"io"
	"syscall/js"

	"pare/core/result"
	"pare/wasm/rpc"
	"pare/wasm/worker"
)

// RenameGroups gives the clusters of a loaded run new names, in its result and its
// recipe, and stores the run again if it is saved. On an error, run is unchanged.
func (w *Workspace) RenameGroups(ctx context.Context, run *Run, names []string) error {
	res, err := run.Result.RenameGroups(names)
	if err != nil {
		return err
	}
	return w.editResult(ctx, run, res, result.GroupNamesSetting, result.FormatGroupNames(res.GroupNames))
}

// editResult gives run the result res, which is what its recipe would give with one setting changed to value.
func (w *Workspace) editResult(ctx context.Context, run *Run, res *result.Result, setting, value string) error {
	reply, err := w.encodeResult(ctx, res)
	if err != nil {
		return err
	}
	editedRecipe := run.Recipe.Clone()
	editedRecipe.Settings[setting] = value
	return w.replaceResult(run, editedRecipe, reply)
}

// encodeResult returns res as the reply that Run.decodeReply takes.
func (w *Workspace) encodeResult(ctx context.Context, res *result.Result) (rpc.Message, error) {
	blob, err := rpc.WriteBlob(func(out io.Writer) error { return json.NewEncoder(out).Encode(res) })
	if err != nil {
		return rpc.Message{}, err
	}
	return w.interactivePool.RunRequest(ctx, rpc.Message{Op: worker.OpOpenResult, Blobs: []js.Value{blob}}, nil)
}
