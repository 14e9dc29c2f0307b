//go:build js

// Wasm is Pare's WebAssembly binary. It runs the user interface on the main thread, and the request
// server in a Web Worker.
package main

import (
	"syscall/js"

	"pare/core/task"
	"pare/wasm/ui"
	"pare/wasm/worker"
	"pare/wasm/workspace"
)

func main() {
	task.ConfigureGC(0)
	if js.Global().Get("document").IsUndefined() {
		worker.ServeRequests()
		return
	}
	ui.Start(workspace.New())
	select {}
}
