package preprocess_test

import (
	"context"
	"fmt"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/preprocess"
)

// A scaler learns from the training rows only, so a new row may fall outside 0 to 1.
func Example() {
	train, test := dataset.FromRows([][]float64{{10}, {20}, {30}}), dataset.FromRows([][]float64{{15}, {40}})
	ctx := &estimator.FitContext{Context: context.Background()}
	model, _ := preprocess.MinMax.Fit(ctx, train, nil)
	scaled, _ := model.(estimator.Transformer).Transform(ctx, test.Features)
	fmt.Println(scaled.Columns[0].Values)
	// Output: [0.25 1.5]
}
