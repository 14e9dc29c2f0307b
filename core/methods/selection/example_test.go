package selection_test

import (
	"context"
	"fmt"
	"slices"

	"pare/core/dataset"
	"pare/core/registry"
)

// The target is the product of x2 and x4, so neither is correlated with it alone.
func Example() {
	var rows [][]float64
	var products []float64
	for i := range 625 {
		row := []float64{float64(i % 5), float64(i/5%5 - 2), float64(i / 25 % 5), float64(i/125 - 2)}
		rows, products = append(rows, row), append(products, row[1]*row[3])
	}
	d := dataset.FromRows(rows)
	d.Values = products

	elimination, _ := registry.ParsePipeline("rfe:keep=2")
	fitted, err := registry.FitPipeline(context.Background(), d, elimination, 1)
	fmt.Println(slices.Sorted(slices.Values(fitted.Output.ColumnNames())), err)
	// Output: [x2 x4] <nil>
}
