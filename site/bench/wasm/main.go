//go:build js && wasm

// Command wasm runs Pare's workloads in a browser's worker. It defines the global object "pare", whose functions
// worker.ts declares.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"syscall/js"

	"pare/core/bench"
	"pare/core/task"
)

var (
	input bench.Input
	env   *task.Env
)

func main() {
	js.Global().Set("pare", map[string]any{"loadInput": wrapAsync(loadInput), "resetCaches": wrapAsync(resetCaches), "measureWorkload": wrapAsync(measureWorkload), "executeTask": wrapAsync(executeTask)})
	select {}
}

// wrapAsync returns a function that runs f on a new goroutine, and passes its result and error message to the
// callback in the last argument.
func wrapAsync(f func(args []js.Value) (any, error)) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any {
		go func() {
			value, err := f(args)
			errorMessage := ""
			if err != nil {
				errorMessage = err.Error()
			}
			args[len(args)-1].Invoke(value, errorMessage)
		}()
		return nil
	})
}

func loadInput(args []js.Value) (_ any, err error) {
	task.ConfigureGC(int64(args[1].Length()))
	input, err = bench.NewInput(args[0].String(), copyToGo(args[1]))
	return nil, err
}

func resetCaches([]js.Value) (any, error) {
	env = task.NewEnv(input.Table)
	return nil, nil
}

func measureWorkload(args []js.Value) (any, error) {
	var workload bench.Workload
	if err := json.Unmarshal([]byte(args[0].String()), &workload); err != nil {
		return nil, err
	}
	measurement, err := json.Marshal(bench.MeasureWorkload(task.NewWorkerContext(), workload, input, func(env *task.Env) task.Runner {
		if args[1].IsNull() {
			return task.NewLocalRunner(env, 1)
		}
		return workerRunner{args[1]}
	}))
	return string(measurement), err
}

func executeTask(args []js.Value) (any, error) {
	output, err := task.ExecuteCall(task.NewWorkerContext(), env, task.Call{Kind: args[0].String(), Input: copyToGo(args[1])})
	return copyToJS(output), err
}

// workerRunner is a task.Runner that sends tasks to other workers.
type workerRunner struct{ startTask js.Value }

func (h workerRunner) Start(_ context.Context, call task.Call, done func([]byte, error)) {
	var callback js.Func
	callback = js.FuncOf(func(_ js.Value, args []js.Value) any {
		callback.Release()
		if errorMessage := args[1].String(); errorMessage != "" {
			done(nil, errors.New(errorMessage))
		} else {
			done(copyToGo(args[0]), nil)
		}
		return nil
	})
	h.startTask.Invoke(call.Kind, copyToJS(call.Input), callback)
}

func copyToGo(array js.Value) []byte {
	b := make([]byte, array.Length())
	js.CopyBytesToGo(b, array)
	return b
}

func copyToJS(b []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(b))
	js.CopyBytesToJS(array, b)
	return array
}
