//go:build js

// Package pool schedules requests on Web Workers. It cancels a request by terminating its worker, and
// replaces a worker that crashes.
package pool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall/js"
	"time"

	"pare/wasm/rpc"
)

// ErrOutOfMemory is returned for a request whose worker ran out of memory. It is not retried.
var ErrOutOfMemory = errors.New("this needs more memory than the 4 GB that a browser gives a worker: leave out some rows or columns, or use Pare's command line")

// maxAttempts is the number of worker crashes after which a request fails.
const maxAttempts = 3

// Listener receives the messages that a worker sends before its reply, and must not block. It may call
// respond later; if transferBody is true, the response's Body is transferred to the worker.
type Listener func(message rpc.Message, respond func(message rpc.Message, transferBody bool))

type job struct {
	ctx                 context.Context
	request             rpc.Message
	listener            Listener
	onDone              func(rpc.Message, error)
	crashCount          int
	stopWatchingContext func() bool
}

type worker struct {
	handle   js.Value
	receiver js.Func
	// job is the running request, or nil if the worker is idle.
	job         *job
	memoryBytes float64
}

// Pool is a request queue and the workers that serve it.
type Pool struct {
	program     string
	gracePeriod time.Duration

	mu      sync.Mutex
	size    int
	workers []*worker
	queue   []*job
}

// New returns a pool of size 1 whose workers run program, "main" or "xlsx". A cancelled request may
// run for gracePeriod before its worker is terminated.
func New(program string, gracePeriod time.Duration) *Pool {
	return &Pool{program: program, gracePeriod: gracePeriod, size: 1}
}

// SubmitRequest queues request. Unless ctx ends first, onDone is called exactly once, and must not block.
// listener may be nil.
func (p *Pool) SubmitRequest(ctx context.Context, request rpc.Message, listener Listener, onDone func(rpc.Message, error)) {
	p.updateAndDispatch(func() {
		p.queue = append(p.queue, &job{ctx: ctx, request: request, listener: listener, onDone: onDone})
	})
}

// RunRequest submits request, and blocks until its reply arrives or ctx ends.
func (p *Pool) RunRequest(ctx context.Context, request rpc.Message, listener Listener) (rpc.Message, error) {
	var reply rpc.Message
	errChannel := make(chan error, 1)
	p.SubmitRequest(ctx, request, listener, func(message rpc.Message, err error) { reply = message; errChannel <- err })
	select {
	case err := <-errChannel:
		return reply, err
	case <-ctx.Done():
		return rpc.Message{}, ctx.Err()
	}
}

// PreloadWorkers sets the pool's size, starts that many workers, and posts request to each idle one.
func (p *Pool) PreloadWorkers(size int, request rpc.Message) {
	p.updateAndDispatch(func() {
		p.size = size
		for _, w := range slices.Clone(p.workers) {
			if len(p.workers) > size && w.job == nil {
				p.terminateWorker(w)
			}
		}
		for len(p.workers) < size {
			p.spawnWorker()
		}
		for _, w := range p.workers {
			if w.job == nil {
				p.postJob(w, &job{ctx: context.Background(), request: request, crashCount: maxAttempts, onDone: func(rpc.Message, error) {}})
			}
		}
	})
}

// TerminateIdleWorkers terminates the idle workers whose memory exceeds maxBytes, because WebAssembly memory never
// shrinks.
func (p *Pool) TerminateIdleWorkers(maxBytes float64) {
	p.updateAndDispatch(func() {
		for _, w := range slices.Clone(p.workers) {
			if w.job == nil && w.memoryBytes > maxBytes {
				p.terminateWorker(w)
			}
		}
	})
}

// updateAndDispatch calls update under the lock, then dispatches queued jobs to available workers.
func (p *Pool) updateAndDispatch(update func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	update()
	for len(p.queue) > 0 {
		if j := p.queue[0]; j.ctx.Err() == nil {
			w := p.findAvailableWorker()
			if w == nil {
				return
			}
			p.postJob(w, j)
		}
		p.queue[0], p.queue = nil, p.queue[1:]
	}
}

// findAvailableWorker returns an idle or new worker, or nil if the next job must wait. A busy worker is sent nothing,
// because a job posted behind a long one could not move to a worker that becomes idle.
func (p *Pool) findAvailableWorker() *worker {
	if i := slices.IndexFunc(p.workers, func(w *worker) bool { return w.job == nil }); i >= 0 {
		return p.workers[i]
	}
	if len(p.workers) < p.size {
		return p.spawnWorker()
	}
	return nil
}

func (p *Pool) spawnWorker() *worker {
	w := &worker{}
	w.receiver = rpc.NewReceiver(func(message rpc.Message) { p.handleMessage(w, message) })
	w.handle = js.Global().Get("pare").Call("spawnWorker", p.program, w.receiver)
	p.workers = append(p.workers, w)
	return w
}

func (p *Pool) postJob(w *worker, j *job) {
	w.job = j
	j.request.PostTo(w.handle, false) // not transferred, so that it can be resent after a crash
	j.stopWatchingContext = context.AfterFunc(j.ctx, func() {
		time.Sleep(p.gracePeriod)
		p.updateAndDispatch(func() {
			if w.job == j {
				p.terminateWorker(w)
			}
		})
	})
}

// terminateWorker terminates w and requeues its job at the front of the queue.
func (p *Pool) terminateWorker(w *worker) {
	w.handle.Call("terminate")
	w.receiver.Release()
	p.workers = slices.DeleteFunc(p.workers, func(other *worker) bool { return other == w })
	if w.job != nil {
		p.queue = slices.Insert(p.queue, 0, w.job)
		w.releaseJob()
	}
}

func (p *Pool) handleMessage(w *worker, message rpc.Message) {
	var j *job
	err := message.Err()
	p.updateAndDispatch(func() {
		j = w.job
		switch message.Op {
		case rpc.OpDone:
			w.memoryBytes = message.Numbers[0]
			w.releaseJob()
		case rpc.OpCrashed:
			if err = j.recordCrash(message.Error); err != nil {
				w.releaseJob()
			}
			p.terminateWorker(w)
		}
	})
	switch {
	case j == nil || j.ctx.Err() != nil:
	case message.Op == rpc.OpDone || message.Op == rpc.OpCrashed && err != nil:
		j.onDone(message, err)
	case message.Op != rpc.OpCrashed && j.listener != nil:
		j.listener(message, func(respond rpc.Message, transferBody bool) {
			respond.Op, respond.ID = rpc.OpResponse, message.ID
			respond.PostTo(w.handle, transferBody)
		})
	}
}

func (w *worker) releaseJob() {
	w.job.stopWatchingContext()
	w.job = nil
}

// recordCrash records a crash of the job's worker. It returns the error with which the job fails, or nil if j
// is nil or may be retried.
func (j *job) recordCrash(reason string) error {
	if j == nil {
		return nil
	}
	// The Go runtime prints the first message for the heap, and the second for its own metadata.
	if lowerReason := strings.ToLower(reason); strings.Contains(lowerReason, "out of memory") || strings.Contains(lowerReason, "cannot allocate memory") {
		return ErrOutOfMemory
	}
	if j.crashCount++; j.crashCount < maxAttempts {
		return nil
	}
	cause, _, _ := strings.Cut(strings.TrimSpace(reason), "\n")
	return fmt.Errorf("a worker crashed %d times on this request (%s): close other tabs or reload the page, and try again", maxAttempts, cause)
}
