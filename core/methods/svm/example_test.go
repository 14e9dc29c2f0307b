package svm_test

import (
	"context"
	"fmt"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/svm"
)

// The RBF kernel separates exclusive or, which no line does.
func Example() {
	d := dataset.FromRows([][]float64{{0, 0}, {0, 1}, {1, 0}, {1, 1}})
	d.Labels, d.Classes = []int{0, 1, 1, 0}, []string{"equal", "different"}
	ctx := &estimator.FitContext{Context: context.Background(), Rand: estimator.NewRand(1)}
	settings, _ := svm.SVM.Params.CompleteSettings(estimator.Settings{"kernel": "rbf", "scaling": "standard"})
	model, _ := svm.SVM.Fit(ctx, d, settings)
	prediction, _ := model.(estimator.Predictor).Predict(ctx, dataset.FromRows([][]float64{{0.9, 0.1}, {0.9, 0.8}}).Features)
	fmt.Println(d.Classes[prediction.DecideLabel(0)], d.Classes[prediction.DecideLabel(1)])
	// Output: different equal
}
