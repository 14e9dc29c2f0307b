package kernel_test

import (
	"fmt"

	"pare/core/kernel"
)

func ExampleMulMatrices() {
	columns := [][]float64{{1, 2, 3}, {4, 5, 6}}
	weights, scores := []float64{10, 1}, make([]float64, 3)
	kernel.MulMatrices(kernel.ViewRowMajor(scores, 3, 1), kernel.ViewColumns(columns, 3), kernel.ViewRowMajor(weights, 2, 1))
	fmt.Println(scores)
	// Output: [14 25 36]
}
