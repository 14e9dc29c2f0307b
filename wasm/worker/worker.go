//go:build js

// Package worker is the request server that runs in each Web Worker. Any worker can serve any request:
// read files, run a task, or coordinate a run whose tasks run on other workers.
package worker

import (
	"encoding/json"
	"syscall/js"

	"pare/core/format/recipe"
	"pare/core/run"
	"pare/core/table"
	"pare/core/task"
	"pare/wasm/rpc"
)

// The operations that a worker serves. Each handler documents its request and reply.
const (
	OpPreload      = "warm"
	OpRunTask      = "task"
	OpOpenTable    = "open"
	OpRunRecipe    = "run"
	OpExport       = "export"
	OpApplyModel   = "apply"
	OpPublish      = "publish"
	OpOpenResult   = "open-result"
	OpWriteProject = "pack-project"
	OpReadProject  = "open-project"
)

// The notifications that a worker sends during a request. It also sends OpRunTask and
// rpc.OpReadWorkbook as requests.
const (
	OpProgress        = "progress" // Numbers: a task.Progress, or the bytes read and the total
	OpPartialResult   = "partial"  // Body: a result
	OpColumnSummaries = "columns"  // Body: the column summaries from ID on
)

// NewTableReference returns a value for Message.Data: the table with that key, encoded in blob, with view applied.
func NewTableReference(key string, blob js.Value, view recipe.View) js.Value {
	text, _ := json.Marshal(view) // a View always encodes
	// The view's JSON may be long, so a worker parses it only when viewKey changes.
	return js.ValueOf(map[string]any{"key": key, "blob": blob, "view": string(text), "viewKey": task.Call{Input: text}.ComputeKey()})
}

// server caches the most recent table and view, which consecutive requests usually share.
type server struct {
	key, viewKey string
	table        *table.Table
	env          *task.Env
}

// ServeRequests serves the main thread's requests, and never returns.
func ServeRequests() {
	e := &server{}
	rpc.ServeRequests(map[string]rpc.Handler{
		OpPreload: e.preloadTable, OpRunTask: e.runTask, OpOpenTable: e.openTable, OpRunRecipe: e.runRecipe, OpExport: e.exportFile, OpApplyModel: e.applyModel,
		OpOpenResult: openResult, OpWriteProject: writeProject, OpReadProject: readProject, OpPublish: e.publishRun,
	})
}

// releaseTable drops the cached table before one of about nextTableBytes is read.
func (e *server) releaseTable(nextTableBytes int64) {
	*e = server{}
	task.CollectGarbage()
	task.ConfigureGC(nextTableBytes)
}

// loadEnv returns the Env for a table reference, which is undefined if there is no table.
func (e *server) loadEnv(data js.Value) (env *task.Env, err error) {
	key, viewKey := "", "none"
	if !data.IsUndefined() {
		key, viewKey = data.Get("key").String(), data.Get("viewKey").String()
	}
	if key == "" {
		if e.viewKey != viewKey {
			e.viewKey, e.env = viewKey, task.NewEnv(nil)
		}
		return e.env, nil
	}
	if key != e.key {
		if err := e.decodeTable(key, data.Get("blob")); err != nil {
			return nil, err
		}
	}
	if viewKey != e.viewKey {
		e.viewKey, e.env = "", nil
		task.CollectGarbage()
		var view recipe.View
		if err := json.Unmarshal([]byte(data.Get("view").String()), &view); err != nil {
			return nil, err
		}
		if env, err = run.NewEnv(e.table, view); err != nil {
			return nil, err
		}
		e.viewKey, e.env = viewKey, env
	}
	return e.env, nil
}

func (e *server) decodeTable(key string, blob js.Value) error {
	e.releaseTable(rpc.GetBlobSize(blob))
	t, err := table.Decode(rpc.ReadBlob(blob))
	if err == nil {
		e.key, e.table = key, t
	}
	return err
}

// preloadTable decodes the table in request.Data into the cache.
func (e *server) preloadTable(_ *rpc.PageConnection, request rpc.Message) (rpc.Message, error) {
	_, err := e.loadEnv(request.Data)
	return rpc.Message{}, err
}

// runTask executes the task whose kind is request.Name on the input request.Body. The reply's Body is its
// output.
func (e *server) runTask(_ *rpc.PageConnection, request rpc.Message) (rpc.Message, error) {
	env, err := e.loadEnv(request.Data)
	if err != nil {
		return rpc.Message{}, err
	}
	output, err := task.ExecuteCall(task.NewWorkerContext(), env, task.Call{Kind: request.Name, Input: rpc.CopyToGo(request.Body)})
	return rpc.Message{Body: rpc.CopyToJS(output)}, err
}
