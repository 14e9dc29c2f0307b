package task

import (
	"context"
	"sync"
)

// LocalRunner is a Runner backed by goroutines that share one Env.
type LocalRunner struct {
	env *Env

	mu              sync.Mutex
	idleWorkerCount int
	queue           []func()
}

// NewLocalRunner returns a runner that executes at most workerCount tasks concurrently.
func NewLocalRunner(env *Env, workerCount int) *LocalRunner {
	return &LocalRunner{env: env, idleWorkerCount: max(1, workerCount)}
}

// Start implements Runner.
func (l *LocalRunner) Start(ctx context.Context, call Call, onDone func([]byte, error)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.queue = append(l.queue, func() {
		if ctx.Err() == nil {
			onDone(ExecuteCall(ctx, l.env, call))
		}
	})
	if l.idleWorkerCount > 0 {
		l.idleWorkerCount--
		go func() {
			for job := l.dequeueJob(); job != nil; job = l.dequeueJob() {
				job()
			}
		}()
	}
}

// dequeueJob removes and returns the oldest job. If the queue is empty, it counts the calling worker as idle and
// returns nil.
func (l *LocalRunner) dequeueJob() func() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.queue) == 0 {
		l.idleWorkerCount++
		return nil
	}
	job := l.queue[0]
	l.queue = l.queue[1:]
	return job
}
