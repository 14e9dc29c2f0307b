//go:build js

package worker

import (
	"context"
	"syscall/js"

	"pare/core/format/recipe"
	"pare/core/result"
	"pare/core/run"
	"pare/core/task"
	"pare/wasm/rpc"
)

// RunReply is the Body of the reply to OpRunRecipe and OpOpenResult. The reply's two Blobs are the result's
// JSON with and without row data.
type RunReply struct {
	Result *result.Result
	Recipe *recipe.Recipe
	// IsRestored says that Result is the request's stored result, with recomputed row data.
	IsRestored bool
}

// RowDataKeyPrefix starts the Key of a task whose output is row data, which must never be stored.
const RowDataKeyPrefix = "rows/"

// remoteRunner is a task.Runner that forwards each call, through the main thread, to another worker.
type remoteRunner struct{ page *rpc.PageConnection }

func (r remoteRunner) Start(_ context.Context, call task.Call, done func([]byte, error)) {
	m := rpc.Message{Op: OpRunTask, Name: call.Kind, Body: rpc.CopyToJS(call.Input), Key: call.ComputeKey()}
	if call.PerRow {
		m.Key = RowDataKeyPrefix + m.Key
	}
	r.page.SendRequest(m, func(response rpc.Message) {
		if err := response.Err(); err != nil {
			done(nil, err)
		} else {
			done(rpc.CopyToGo(response.Body), nil)
		}
	})
}

func (r remoteRunner) sendProgress(p task.Progress) {
	r.page.SendNotification(rpc.Message{Op: OpProgress, Numbers: []float64{float64(p.Done), float64(p.Total), p.DoneCost, p.TotalCost}})
}

// DecodeProgress decodes the OpProgress message of a run.
func DecodeProgress(m rpc.Message) task.Progress {
	return task.Progress{Done: int(m.Numbers[0]), Total: int(m.Numbers[1]), DoneCost: m.Numbers[2], TotalCost: m.Numbers[3]}
}

// runRecipe executes the recipe in request.Body. If request.Blobs holds a stored result
// of that recipe, the reply has it with its row data restored, where the two agree.
func (e *server) runRecipe(page *rpc.PageConnection, request rpc.Message) (rpc.Message, error) {
	r, err := rpc.DecodeBody[*recipe.Recipe](request)
	if err != nil {
		return rpc.Message{}, err
	}
	env, err := e.loadEnv(request.Data)
	if err != nil {
		return rpc.Message{}, err
	}
	runner := remoteRunner{page}
	res, planned, err := run.ExecuteRecipe(task.NewWorkerContext(), env, r, runner, run.Watcher{
		Progress: runner.sendProgress,
		Partial: func(res *result.Result) {
			page.SendNotification(rpc.Message{Op: OpPartialResult, Body: rpc.EncodeBody(res)})
		},
	})
	if err != nil {
		return rpc.Message{}, err
	}
	if len(request.Blobs) > 0 {
		stored, err := parseStoredResult(request.Blobs[0])
		if err != nil {
			return rpc.Message{}, err
		}
		if restored, ok := stored.RestoreRowData(res); ok {
			return RunReply{Result: restored, IsRestored: true}.encodeMessage()
		}
	}
	return RunReply{Result: res, Recipe: planned}.encodeMessage()
}

func (r RunReply) encodeMessage() (rpc.Message, error) {
	m := rpc.Message{Body: rpc.EncodeBody(r), Blobs: make([]js.Value, 2)}
	for i, res := range []*result.Result{r.Result, r.Result.WithoutRows()} {
		var err error
		if m.Blobs[i], err = encodeResult(res); err != nil {
			return rpc.Message{}, err
		}
	}
	return m, nil
}
