package linear

import (
	"pare/core/dataset"
	"pare/core/internal/linearmodel"
)

// Seconds in a browser for one multiplication and addition: within a product of matrices,
// of a matrix and a vector, and of a sparse matrix and a vector.
const secondsPerTiledProduct, secondsPerProduct, secondsPerSparseProduct = 1.6e-10, 2.5e-10, 2e-9

// isSparse reports whether a design of that shape keeps sparse columns.
func isSparse(shape dataset.Shape) bool {
	cellCount := shape.RowCount * shape.ColumnCount
	return shape.CellCount < cellCount && cellCount > linearmodel.MaxExpandedCells
}

// countOutputs returns the number of linear outputs: one, unless there are more than two classes.
func countOutputs(shape dataset.Shape) float64 {
	if shape.ClassCount > 2 {
		return shape.ClassCount
	}
	return 1
}

// estimatePassCost returns the seconds of one product of the design and a vector.
func estimatePassCost(shape dataset.Shape) float64 {
	if isSparse(shape) {
		return shape.CellCount*secondsPerSparseProduct + shape.ColumnCount*1e-8
	}
	// A design of more than about a million cells is read from memory, not from the CPU cache.
	cellCount := (shape.RowCount + 20) * shape.ColumnCount
	return cellCount * secondsPerProduct * max(1, min(2, cellCount/1e6))
}

// estimateDesignCost returns the seconds of scaling the columns, and of predicting.
func estimateDesignCost(shape dataset.Shape) float64 {
	return 5e-5 + 12*estimatePassCost(shape) + shape.RowCount*2e-8 + shape.ColumnCount*3e-7
}

// estimateGramCost returns the seconds of the Gram matrix on the smaller side of a dense design.
func estimateGramCost(shape dataset.Shape) float64 {
	return shape.RowCount * shape.ColumnCount * min(shape.RowCount, shape.ColumnCount) / 2 * secondsPerTiledProduct
}

// estimateLogisticCost returns the seconds of turning all rows' scores into probabilities.
func estimateLogisticCost(shape dataset.Shape) float64 {
	if shape.ClassCount == 0 {
		return 0
	}
	return 2e-6 + shape.RowCount*countOutputs(shape)*1e-8
}
