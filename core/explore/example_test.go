package explore_test

import (
	"context"
	"fmt"

	"pare/core/example"
	"pare/core/explore"
	"pare/core/task"
)

func Example() {
	wine, err := example.FindByID("wine")
	if err != nil {
		panic(err)
	}
	data, err := wine.LoadTable()
	if err != nil {
		panic(err)
	}
	env := task.NewEnv(data)
	model, err := explore.FetchModel(explore.Settings{Scaling: "standardize", Components: 3}, func(call task.Call) ([]byte, error) {
		return task.ExecuteCall(context.Background(), env, call)
	})
	if err != nil {
		panic(err)
	}
	beyondT2, _, _ := model.FindOutliers(0.99)
	fmt.Printf("%.3f %v\n", model.VarianceRatios[:3], beyondT2)
	// Output: [0.362 0.192 0.111] [59 121]
}
