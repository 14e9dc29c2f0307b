package linear_test

import (
	"context"
	"fmt"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/linear"
)

func Example() {
	d := dataset.FromRows([][]float64{{1, 5, 0}, {2, 3, 1}, {3, 8, 0}, {4, 1, 1}, {5, 9, 1}, {6, 2, 0}})
	d.Values = []float64{2, 5, 6, 9, 11, 12} // 2 × x1 + x3
	ctx := &estimator.FitContext{Context: context.Background()}

	selection, _ := linear.Forward.Fit(ctx, d, estimator.Settings{"keep": "2"})
	d = d.SelectColumns(selection.(estimator.Selector).KeptColumns())
	settings, _ := linear.Ridge.Params.CompleteSettings(nil)
	model, _ := linear.Ridge.Fit(ctx, d, settings)
	prediction, _ := model.(estimator.Predictor).Predict(ctx, dataset.FromRows([][]float64{{10, 1}}).Features)
	fmt.Printf("%v %.1f\n", d.ColumnNames(), prediction.Values)
	// Output: [x1 x3] [21.0]
}
