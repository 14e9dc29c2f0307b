package task

import (
	"context"
	"sync"
)

// Runner executes calls asynchronously, starting them in submission order.
type Runner interface {
	// Start enqueues call and returns immediately. Unless ctx is cancelled first, onDone is called exactly once, from
	// any goroutine, and must not block.
	Start(ctx context.Context, call Call, onDone func(output []byte, err error))
}

// Progress holds task counts and their estimated cost in single-core seconds.
type Progress struct {
	Done, Total         int
	DoneCost, TotalCost float64
}

// Scheduler submits tasks to a Runner and delivers their outputs to the single goroutine that owns it. A callback
// may submit tasks that depend on its output. Callbacks run in any order, so each should store its output by index.
type Scheduler struct {
	ctx          context.Context
	runner       Runner
	onProgress   func(Progress)
	progress     Progress
	expectedCost float64

	mu               sync.Mutex
	pendingCallbacks []func()
	wakeSignal       chan struct{}
}

// NewScheduler returns a scheduler with no tasks. onProgress, if not nil, is called as tasks complete.
func NewScheduler(ctx context.Context, runner Runner, onProgress func(Progress)) *Scheduler {
	return &Scheduler{ctx: ctx, runner: runner, onProgress: onProgress, wakeSignal: make(chan struct{}, 1)}
}

// SetExpectedCost sets the estimated seconds of the tasks not yet submitted, so that progress does not decrease when
// they are.
func (g *Scheduler) SetExpectedCost(seconds float64) { g.expectedCost = seconds }

// SubmitTask starts a task with an estimated cost of seconds. WaitForTasks calls onResult with its output or error;
// a failed task does not affect the others.
func (k Kind[In, Out]) SubmitTask(g *Scheduler, in In, seconds float64, onResult func(Out, error)) {
	g.progress.Total++
	g.progress.TotalCost += seconds
	g.expectedCost = max(0, g.expectedCost-seconds)
	onDone := func(output []byte, err error) {
		g.enqueueCallback(func() {
			var out Out
			if err == nil {
				out, err = k.DecodeOutput(output)
			}
			g.progress.Done++
			g.progress.DoneCost += seconds
			onResult(out, err)
		})
	}
	if call, err := k.NewCall(in); err != nil {
		onDone(nil, err)
	} else {
		g.runner.Start(g.ctx, call, onDone)
	}
}

// RunTask submits one task, waits for all submitted tasks, and returns that task's output.
func (k Kind[In, Out]) RunTask(g *Scheduler, in In, seconds float64) (out Out, err error) {
	k.SubmitTask(g, in, seconds, func(o Out, e error) { out, err = o, e })
	if waitErr := g.WaitForTasks(); waitErr != nil {
		return out, waitErr
	}
	return out, err
}

func (g *Scheduler) enqueueCallback(callback func()) {
	g.mu.Lock()
	g.pendingCallbacks = append(g.pendingCallbacks, callback)
	g.mu.Unlock()
	select {
	case g.wakeSignal <- struct{}{}:
	default:
	}
}

// WaitForTasks runs callbacks until all tasks have completed. It returns an error only if the context is cancelled.
func (g *Scheduler) WaitForTasks() error {
	for g.progress.Done < g.progress.Total && g.ctx.Err() == nil {
		select {
		case <-g.ctx.Done():
		case <-g.wakeSignal:
		}
		g.mu.Lock()
		callbacks := g.pendingCallbacks
		g.pendingCallbacks = nil
		g.mu.Unlock()
		for _, callback := range callbacks {
			callback()
		}
		if g.onProgress != nil {
			p := g.progress
			p.TotalCost += g.expectedCost
			g.onProgress(p)
		}
	}
	return g.ctx.Err()
}
