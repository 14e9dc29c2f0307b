//go:build js

package pool_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"pare/wasm/pool"
	"pare/wasm/pool/pooltest"
	"pare/wasm/rpc"
)

// postedMessage is a message that the pool posted to a fake worker.
type postedMessage struct {
	worker pooltest.Worker
	rpc.Message
}

// fixture is a pool of fake workers, with queues of what they received and of the requests' outcomes.
type fixture struct {
	*pool.Pool
	t        *testing.T
	messages chan postedMessage
	errs     chan error
}

func newFixture(t *testing.T, gracePeriod time.Duration) *fixture {
	f := &fixture{pool.New("main", gracePeriod), t, make(chan postedMessage, 100), make(chan error, 100)}
	pooltest.InstallFakeWorkers(func(worker pooltest.Worker, message rpc.Message) { f.messages <- postedMessage{worker, message} })
	return f
}

func (f *fixture) submitNamed(ctx context.Context, name string) {
	f.SubmitRequest(ctx, rpc.Message{Op: "task", Name: name}, nil, func(_ rpc.Message, err error) { f.errs <- err })
}

// expectMessage waits for the next posted message, checks its Name and returns its worker.
func (f *fixture) expectMessage(expectedName string) pooltest.Worker {
	f.t.Helper()
	select {
	case message := <-f.messages:
		if message.Name != expectedName {
			f.t.Fatalf("the pool posted %q, expected %q", message.Name, expectedName)
		}
		return message.worker
	case <-time.After(20 * time.Second):
		f.t.Fatalf("the pool did not post %q", expectedName)
		return pooltest.Worker{}
	}
}

func TestAQueuedJobGoesToTheFirstWorkerThatBecomesIdle(t *testing.T) {
	f := newFixture(t, 0)
	f.PreloadWorkers(2, rpc.Message{Name: "preload"})
	f.expectMessage("preload") // this worker never replies
	fast := f.expectMessage("preload")
	names := strings.Split("abcdefgh", "")
	for _, name := range names {
		f.submitNamed(t.Context(), name)
	}
	for _, name := range names {
		if fast.SendReply(rpc.Message{Error: "failed"}, 0); !f.expectMessage(name).Equal(fast) {
			t.Fatalf("%q was not posted to the idle worker", name)
		}
	}
	if err := <-f.errs; err == nil || err.Error() != "failed" {
		t.Errorf("err = %v, expected that of the reply", err)
	}
}

func TestACrashedRequestIsRetriedUnlessMemoryRanOut(t *testing.T) {
	for reason, expected := range map[string]struct {
		attemptCount int
		errText      string
	}{
		"terminated by the browser\nstack": {3, "(terminated by the browser)"},
		"fatal error: Out of memory":       {1, pool.ErrOutOfMemory.Error()},
	} {
		f := newFixture(t, 0)
		f.submitNamed(t.Context(), "crashing")
		f.submitNamed(t.Context(), "next")
		for range expected.attemptCount {
			worker := f.expectMessage("crashing")
			if worker.SendMessage(rpc.Message{Op: rpc.OpCrashed, Error: reason}); !worker.IsTerminated() {
				t.Error("the crashed worker was not terminated")
			}
		}
		if err := <-f.errs; err == nil || !strings.Contains(err.Error(), expected.errText) {
			t.Errorf("err = %v, expected it to contain %q", err, expected.errText)
		}
		f.expectMessage("next")
	}
}

func TestCancellationTerminatesTheWorkerAndSkipsQueuedRequests(t *testing.T) {
	f := newFixture(t, 0)
	ctx, cancel := context.WithCancel(t.Context())
	f.submitNamed(ctx, "running")
	f.submitNamed(ctx, "queued")
	f.submitNamed(t.Context(), "unrelated")
	worker := f.expectMessage("running")
	cancel()
	if f.expectMessage("unrelated").Equal(worker) || !worker.IsTerminated() || len(f.errs) != 0 {
		t.Errorf("IsTerminated = %v with %d completions, expected a new worker and none", worker.IsTerminated(), len(f.errs))
	}
	if _, err := f.RunRequest(ctx, rpc.Message{}, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("err = %v, expected context.Canceled", err)
	}
}

func TestACancelledRequestThatEndsWithinTheGracePeriodKeepsItsWorker(t *testing.T) {
	f := newFixture(t, time.Hour)
	ctx, cancel := context.WithCancel(t.Context())
	f.submitNamed(ctx, "cancelled")
	f.submitNamed(t.Context(), "next")
	worker := f.expectMessage("cancelled")
	cancel()
	time.Sleep(10 * time.Millisecond) // lets the cancellation handler start
	worker.SendReply(rpc.Message{}, 0)
	if !f.expectMessage("next").Equal(worker) || len(f.errs) != 0 {
		t.Error("the worker was replaced, or the cancelled request was completed")
	}
}

func TestOnlyIdleWorkersAboveTheMemoryLimitAreTerminated(t *testing.T) {
	f := newFixture(t, 0)
	f.PreloadWorkers(3, rpc.Message{Name: "preload"})
	busy, small, large := f.expectMessage("preload"), f.expectMessage("preload"), f.expectMessage("preload")
	busy.SendReply(rpc.Message{}, 900)
	f.submitNamed(t.Context(), "task")
	small.SendReply(rpc.Message{}, 100)
	large.SendReply(rpc.Message{}, 900)
	f.TerminateIdleWorkers(500)
	if busy.IsTerminated() || small.IsTerminated() || !large.IsTerminated() {
		t.Errorf("IsTerminated is %v for the busy worker, %v for the small and %v for the large", busy.IsTerminated(), small.IsTerminated(), large.IsTerminated())
	}
}

func TestAResponseHasTheIDOfTheWorkersRequest(t *testing.T) {
	f := newFixture(t, 0)
	f.SubmitRequest(t.Context(), rpc.Message{Name: "run"}, func(request rpc.Message, respond func(rpc.Message, bool)) {
		respond(rpc.Message{Name: "response to " + request.Name}, false)
	}, func(rpc.Message, error) {})
	f.expectMessage("run").SendMessage(rpc.Message{Op: "task", ID: 7, Name: "fold"})
	if response := <-f.messages; response.Op != rpc.OpResponse || response.ID != 7 || response.Name != "response to fold" {
		t.Errorf("the response is %+v", response.Message)
	}
}

func ExamplePool_RunRequest() {
	pooltest.InstallFakeWorkers(func(worker pooltest.Worker, request rpc.Message) {
		go worker.SendReply(rpc.Message{Name: strings.ToUpper(request.Name)}, 0)
	})
	reply, err := pool.New("main", 0).RunRequest(context.Background(), rpc.Message{Op: "uppercase", Name: "pare"}, nil)
	fmt.Println(reply.Name, err)
	// Output: PARE <nil>
}
