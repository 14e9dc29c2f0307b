package task_test

import (
	"context"
	"fmt"
	"log"

	"pare/core/task"
)

var squareTask = task.DefineKind("example-square", func(_ context.Context, _ *task.Env, n int) (int, error) { return n * n, nil })

// Callbacks run in any order, so each stores its output by index.
func Example() {
	scheduler := task.NewScheduler(context.Background(), task.NewLocalRunner(task.NewEnv(nil), 2), nil)
	squares := make([]int, 5)
	for n := range squares {
		squareTask.SubmitTask(scheduler, n, 0.001, func(square int, _ error) { squares[n] = square })
	}
	if err := scheduler.WaitForTasks(); err != nil {
		log.Fatal(err)
	}
	fmt.Println(squares)
	// Output: [0 1 4 9 16]
}
