package svm

import (
	"math"
	"slices"

	"pare/core/estimator"
	"pare/core/kernel"
	"pare/core/methods/internal/numeric"
	"pare/core/methods/internal/scaled"
)

// The values of the setting "kernel".
const (
	linearKernel     = "linear"
	polynomialKernel = "polynomial"
	rbfKernel        = "rbf"
)

// kernelFunction is the inner product of two rows in the feature space.
type kernelFunction struct {
	Kind   string  `json:"kind"`
	Gamma  float64 `json:"gamma,omitempty"`
	Degree int     `json:"degree,omitempty"`
}

// newKernelFunction resolves the settings for the scaled training rows x.
func newKernelFunction(x *scaled.Matrix, settings estimator.Settings) kernelFunction {
	if settings["kernel"] == linearKernel {
		return kernelFunction{Kind: linearKernel}
	}
	function := kernelFunction{settings["kernel"], settings.Float("gamma"), settings.Int("degree")}
	if settings["gamma"] != numeric.Auto {
		return function
	}
	meanSquare, center := kernel.Dot(x.Values, x.Values)/float64(x.Rows), make([]float64, x.Columns)
	if function.Kind == rbfKernel {
		for i := range x.Rows {
			x.AddRow(i, 1/float64(x.Rows), center)
		}
	}
	function.Gamma = settings.Float("gamma-factor")
	if meanSquare -= kernel.Dot(center, center); meanSquare > 0 {
		function.Gamma /= meanSquare
	}
	return function
}

// computePolynomial returns the polynomial kernel of two rows with that dot product.
func (f kernelFunction) computePolynomial(product float64) float64 {
	base := f.Gamma*product + 1
	value := base
	for range f.Degree - 1 {
		value *= base
	}
	return value
}

// isDenseFaster reports whether SIMD over all cells of x beats a loop over the stored ones.
func isDenseFaster(x *scaled.Matrix) bool {
	return float64(x.Rows)*float64(x.Columns) <= 10*float64(len(x.Values))
}

// prepareRows returns a function that computes row i of the kernel matrix of the given rows of x, and that matrix's diagonal.
func (f kernelFunction) prepareRows(x *scaled.Matrix, rows []int) (computeRow func(i int, row []float64), diagonal []float64) {
	diagonal = slices.Repeat([]float64{1}, len(rows))
	if f.Kind == rbfKernel && len(rows) >= minLargeSize && isDenseFaster(x) {
		return newRBFRows(x, rows, f.Gamma).computeRow, diagonal
	}
	x = x.TakeRows(rows)
	evaluator := f.newEvaluator(x)
	for i := 0; i < x.Rows && f.Kind == polynomialKernel; i++ {
		diagonal[i] = f.computePolynomial(evaluator.squaredNorms[i])
	}
	return func(i int, row []float64) { copy(row, evaluator.computeValues(x, i)) }, diagonal
}

// rbfRows computes rows of the RBF kernel matrix in float32, from direct differences.
type rbfRows struct {
	// blocks holds the rows times sqrt(gamma): for each kernel.L2BlockSize rows, one entry per element of query.
	blocks    []kernel.L2BlockAxis
	query     []kernel.Entry32
	distances []float32
}

func newRBFRows(x *scaled.Matrix, rows []int, gamma float64) *rbfRows {
	width, factor := numeric.RoundUp(max(1, x.Columns), kernel.L2AxisStep), math.Sqrt(gamma)
	length := numeric.RoundUp(len(rows), kernel.L2BlockSize)
	r := &rbfRows{make([]kernel.L2BlockAxis, length/kernel.L2BlockSize*width), make([]kernel.Entry32, width), make([]float32, length)}
	for i, row := range rows {
		values, columns := x.SliceRow(row)
		for j, value := range values {
			if columns != nil {
				j = int(columns[j])
			}
			r.blocks[i/kernel.L2BlockSize*width+j][i%kernel.L2BlockSize] = float32(value * factor)
		}
	}
	return r
}

func (r *rbfRows) computeRow(i int, row []float64) {
	const maxExponent = 17 // exp(−17) is below the rounding error of float32
	width := len(r.query)
	for j := range r.query {
		r.query[j] = kernel.Entry32{Index: uint32(j), Value: r.blocks[i/kernel.L2BlockSize*width+j][i%kernel.L2BlockSize]}
	}
	for block := range len(r.blocks) / width {
		distances := (*kernel.L2BlockAxis)(r.distances[block*kernel.L2BlockSize:])
		if !kernel.RunL2Prefilter(r.query, r.blocks[block*width:][:width], maxExponent, distances) {
			for k := range distances {
				distances[k] = maxExponent
			}
		}
	}
	kernel.ComputeExpNeg32(r.distances, maxExponent, row)
}

// kernelEvaluator computes, in float64, the kernel between one row at a time and all rows of x.
type kernelEvaluator struct {
	kernelFunction
	x *scaled.Matrix
	// columns holds x by column, or is nil if x is too small, too sparse or too wide for that to pay.
	columns                              [][]float64
	squaredNorms, query, values, scratch []float64
}

func (f kernelFunction) newEvaluator(x *scaled.Matrix) *kernelEvaluator {
	vectors := kernel.NewVectors(3, x.Rows)
	e := &kernelEvaluator{kernelFunction: f, x: x, squaredNorms: vectors[0], values: vectors[1], scratch: vectors[2], query: make([]float64, x.Columns)}
	if hasLongRows := x.Start == nil && x.Columns >= minLargeSize; x.Rows >= minLargeSize && isDenseFaster(x) && !hasLongRows {
		e.columns = kernel.NewVectors(x.Columns, x.Rows)
	}
	for i := range x.Rows {
		if e.squaredNorms[i] = x.ComputeSquaredNorm(i); e.columns == nil {
			continue
		}
		clear(e.query)
		x.AddRow(i, 1, e.query)
		for j, value := range e.query {
			e.columns[j][i] = value
		}
	}
	return e
}

// computeValues returns the kernel between row i of other and each row of x. The result is valid until the next call.
func (e *kernelEvaluator) computeValues(other *scaled.Matrix, i int) []float64 {
	clear(e.query)
	if other.AddRow(i, 1, e.query); e.columns != nil {
		clear(e.values)
		kernel.AddCombination(e.query, e.columns, e.values)
	} else {
		e.x.MultiplyRows(0, e.x.Rows, e.query, 1, e.values)
	}
	if e.Kind == polynomialKernel {
		for k, product := range e.values {
			e.values[k] = e.computePolynomial(product)
		}
		return e.values
	}
	kernel.ShiftScale(e.squaredNorms, -other.ComputeSquaredNorm(i), 1, e.scratch)
	kernel.Axpy(-2, e.values, e.scratch)
	kernel.ShiftScale(e.scratch, 0, e.Gamma, e.values)
	if low, _ := kernel.FindMinMax(e.values); low < 0 { // by rounding
		for k, exponent := range e.values {
			if exponent < 0 {
				e.values[k] = 0
			}
		}
	}
	kernel.ComputeExpNeg(e.values)
	return e.values
}
