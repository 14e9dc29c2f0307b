package ensemble_test

import (
	"context"
	"fmt"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/registry"
)

// The class depends only on the second of three columns.
func Example() {
	var rows [][]float64
	var labels []int
	for i := range 200 {
		rows = append(rows, []float64{float64(i % 7), float64(i % 10), float64(i % 3)})
		labels = append(labels, i%10/7)
	}
	d := dataset.FromRows(rows)
	d.Labels, d.Classes = labels, []string{"low", "high"}

	p, err := registry.ParsePipeline("boosting")
	if err != nil {
		panic(err)
	}
	fitted, err := registry.FitPipeline(context.Background(), d, p, 1)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.1f\n", fitted.LastModel().(estimator.ImportanceModel).FeatureImportances()[1])
	// Output: 1.0
}
