package decompose_test

import (
	"context"
	"fmt"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/decompose"
)

// x3 is the sum of x1 and x2, so two dimensions hold the whole table.
func Example() {
	d := dataset.FromRows([][]float64{{1, 2, 3}, {2, 1, 3}, {3, 4, 7}, {4, 3, 7}, {5, 7, 12}})
	ctx := &estimator.FitContext{Context: context.Background()}
	settings := estimator.Settings{"keep": "0.999", "center": "true"}
	for _, method := range []*estimator.Method{decompose.PCAMethod, decompose.SPQRMethod} {
		model, _ := method.Fit(ctx, d, settings)
		reduced, _ := model.(estimator.Transformer).Transform(ctx, d.Features)
		fmt.Println(reduced.ColumnNames())
	}
	// Output:
	// [PC1 PC2]
	// [x3 x1]
}
