//go:build js && wasm

package workspace

import (
	"context"
	"math/rand/v2"

	"pare/core/format"
	"pare/core/format/recipe"
	"pare/wasm/worker"
)

// SaveValidation stores reply.Validation, the report of applying a model to files, as a run without row data,
// and returns it. If replaced is not nil, the new run takes its place. A failure to store it is in its Status.
//
// The run's recipe has no study, since a validation is repeated from the model file.
func (w *Workspace) SaveValidation(ctx context.Context, reply *worker.ApplyReply, files []File, replaced *Run) (*Run, error) {
	run := &Run{Record: newRecord(nil, &recipe.Recipe{Version: recipe.Version})}
	// A Key marks the data as private, so that row data is not stored.
	run.Data, run.Data.Key = reply.Data, format.ComputeKey(reply.Data.Hash, rand.Uint64())
	for _, file := range files {
		run.Data.Files = append(run.Data.Files, format.File{Name: file.Name, Part: string(file.Part)})
	}
	encoded, err := w.encodeResult(ctx, reply.Validation)
	if err == nil {
		_, err = run.decodeReply(encoded)
	}
	if err == nil && replaced != nil {
		err = w.DeleteRun(replaced.Record)
	}
	if err != nil {
		return nil, err
	}
	w.registerRun(run, nil)
	_ = w.SaveRuns(run) // its Status reports a failure
	return run, nil
}

// IsValidation reports whether the run is that of SaveValidation, which cannot be run again from its recipe.
func (r *Run) IsValidation() bool { return r.Recipe.Study == "" }
