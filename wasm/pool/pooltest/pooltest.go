//go:build js

// Package pooltest replaces Web Workers with fakes, so that tests can run in Node.js.
package pooltest

import (
	"syscall/js"

	"pare/wasm/rpc"
)

// Worker is a fake Web Worker.
type Worker struct {
	// port has a postMessage method that delivers to the pool.
	port js.Value
}

// IsTerminated reports whether the pool has terminated the worker.
func (w Worker) IsTerminated() bool { return w.port.Get("isTerminated").Bool() }

// Equal reports whether w and other are the same worker.
func (w Worker) Equal(other Worker) bool { return w.port.Equal(other.port) }

// SendMessage delivers message to the pool, as if the worker had posted it.
func (w Worker) SendMessage(message rpc.Message) { message.PostTo(w.port, false) }

// SendReply completes the worker's request with reply, and reports memoryBytes as its memory.
func (w Worker) SendReply(reply rpc.Message, memoryBytes float64) {
	reply.Op, reply.Numbers = rpc.OpDone, []float64{memoryBytes}
	w.SendMessage(reply)
}

// installScript defines globalThis.pare. The fakes are written in JavaScript, because
// a synchronous call back into Go would run other goroutines while the pool holds its lock.
const installScript = `(deliver) => globalThis.pare = {
	build: "test",
	spawnWorker(_, onMessage) {
		const port = {isTerminated: false, postMessage: onMessage};
		return {
			postMessage: (message) => setTimeout(() => deliver(port, message)),
			terminate: () => port.isTerminated = true,
		};
	},
}`

// InstallFakeWorkers makes every pool spawn fake workers. onMessage, which must not
// block, is called from the event loop with each message that is posted to one.
func InstallFakeWorkers(onMessage func(Worker, rpc.Message)) {
	js.Global().Call("eval", installScript).Invoke(js.FuncOf(func(_ js.Value, args []js.Value) any {
		onMessage(Worker{args[0]}, rpc.ParseMessage(args[1]))
		return nil
	}))
}
