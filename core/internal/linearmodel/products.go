package linearmodel

import (
	"math"
	"slices"

	"pare/core/kernel"
	"pare/core/table"
)

// minTiledCount is the number of vectors from which kernel.Mul is faster than one pass per vector.
const minTiledCount = 3

// addCombinations adds to results[k] the sum over j of coefficients[k][j] × vectors[j].
func addCombinations(coefficients, vectors, results [][]float64) {
	if length := len(results[0]); len(results) >= minTiledCount && len(vectors) > 0 {
		kernel.MulAdd(kernel.ViewRows(results, length), 1, kernel.ViewRows(coefficients, len(vectors)), kernel.ViewRows(vectors, length))
		return
	}
	for k, result := range results {
		kernel.AddCombination(coefficients[k][:len(vectors)], vectors, result)
	}
}

// computeDots sets dots[k][j] to the dot product of inputs[k] and vectors[j].
func computeDots(inputs, vectors, dots [][]float64) {
	if len(inputs) >= minTiledCount && len(vectors) > 0 {
		length := len(inputs[0])
		kernel.MulMatrices(kernel.ViewRows(dots, len(vectors)), kernel.ViewRows(inputs, length), kernel.ViewColumns(vectors, length))
		return
	}
	for k, input := range inputs {
		kernel.ComputeDots(input, vectors, dots[k])
	}
}

// assignColumns makes d a view, for products, of the given columns of source. It reuses the memory of d.
func (d *Design) assignColumns(source *Design, indices []int) {
	*d = Design{
		rowCount: source.rowCount, rootWeights: source.rootWeights, rowIndices: table.TakeElements(source.rowIndices, indices),
		columns: slices.Grow(d.columns[:0], len(indices)), multipliers: slices.Grow(d.multipliers[:0], len(indices)), offsets: slices.Grow(d.offsets[:0], len(indices)),
	}
	for _, j := range indices {
		d.columns, d.multipliers, d.offsets = append(d.columns, source.columns[j]), append(d.multipliers, source.multipliers[j]), append(d.offsets, source.offsets[j])
	}
}

// addProducts adds Z × coefficients[k] to results[k].
func (d *Design) addProducts(coefficients, results [][]float64) {
	p := len(d.columns)
	if len(d.scratch) < len(results) {
		d.scratch = kernel.NewVectors(len(results), p)
	}
	scaled := d.scratch[:len(results)]
	for k, result := range results {
		kernel.MultiplyElements(coefficients[k][:p], d.multipliers, scaled[k])
		kernel.Axpy(-kernel.Dot(scaled[k], d.offsets), d.rootWeights, result)
	}
	if d.isDense() {
		addCombinations(scaled, d.columns, results)
		return
	}
	for k, result := range results {
		for j, column := range d.columns {
			switch coefficient := scaled[k][j]; {
			case coefficient == 0:
			case d.rowIndices[j] == nil:
				kernel.Axpy(coefficient, column, result)
			default:
				for entry, i := range d.rowIndices[j] {
					result[i] += coefficient * column[entry]
				}
			}
		}
	}
}

// multiplyTransposed sets results[k] to Zᵀ × inputs[k].
func (d *Design) multiplyTransposed(inputs, results [][]float64) {
	if d.isDense() {
		computeDots(inputs, d.columns, results)
	}
	for k, input := range inputs {
		result := results[k][:len(d.columns)]
		for j, rows := range d.rowIndices[:min(len(d.rowIndices), len(result))] {
			if rows == nil {
				result[j] = kernel.Dot(d.columns[j], input)
				continue
			}
			column, sum := d.columns[j], 0.0
			for entry, i := range rows {
				sum += column[entry] * input[i]
			}
			result[j] = sum
		}
		kernel.Axpy(-kernel.Dot(input, d.rootWeights), d.offsets[:len(result)], result)
		kernel.MultiplyElements(result, d.multipliers, result)
	}
}

// copyColumn writes all n values of column j of Z to destination.
func (d *Design) copyColumn(j int, destination []float64) {
	if d.isDense() || d.rowIndices[j] == nil {
		kernel.ShiftScale(d.columns[j], d.offsets[j], d.multipliers[j], destination) // a weighted column has no offset
		return
	}
	kernel.ShiftScale(d.rootWeights, 0, -d.offsets[j], destination)
	for entry, i := range d.rowIndices[j] {
		destination[i] += d.columns[j][entry]
	}
}

// computeGramRows returns rows first to p − 1 of Zᵀ × diag(curvatures) × Z. Nil curvatures are all 1.
func (d *Design) computeGramRows(first int, curvatures []float64) [][]float64 {
	p := len(d.columns)
	if first == 0 && curvatures == nil && d.isDense() {
		return splitRows(d.computeColumnGram(), p)
	}
	// Batches bound the memory of the weighted copies. Each is multiplied only by the
	// columns up to its own last one, and symmetry gives the rest.
	const maxBatchSize = 24
	rows, batch := kernel.NewVectors(p-first, p), kernel.NewVectors(min(p-first, maxBatchSize), d.rowCount)
	for start := first; start < p; start += len(batch) {
		batch = batch[:min(len(batch), p-start)]
		for k, weighted := range batch {
			if d.copyColumn(start+k, weighted); curvatures != nil {
				kernel.MultiplyElements(weighted, curvatures, weighted)
			}
		}
		prefix := *d
		prefix.columns = d.columns[:start+len(batch)]
		prefix.multiplyTransposed(batch, rows[start-first:][:len(batch)])
	}
	for k, row := range rows {
		for other := range k {
			rows[other][first+k] = row[first+other]
		}
	}
	return rows
}

// splitRows views a row-major matrix with the given row length as a slice of rows.
func splitRows(data []float64, length int) [][]float64 {
	rows := make([][]float64, len(data)/max(1, length))
	for i := range rows {
		rows[i] = data[i*length : (i+1)*length : (i+1)*length]
	}
	return rows
}

// computeColumnGram returns ZᵀZ for a dense design.
func (d *Design) computeColumnGram() []float64 {
	gram := kernel.ComputeGram(kernel.ViewColumns(d.columns, d.rowCount).WithMeansSubtracted(d.offsets))
	for j, row := range splitRows(gram, len(d.columns)) {
		for k, product := range row {
			row[k] = product * (d.multipliers[j] * d.multipliers[k])
		}
	}
	return gram
}

// computeSmallerGram returns ZᵀZ for a tall design, and ZZᵀ for another dense one.
func (d *Design) computeSmallerGram() (gram []float64, size int) {
	n, p := d.rowCount, len(d.columns)
	if d.isTall() {
		return d.computeColumnGram(), p
	}
	const maxBatchSize = 1024
	gram, batch := make([]float64, n*n), kernel.NewVectors(min(p, maxBatchSize), n)
	for start := 0; start < p; start += len(batch) {
		batch = batch[:min(len(batch), p-start)]
		for k, column := range batch {
			d.copyColumn(start+k, column)
		}
		kernel.Axpy(1, kernel.ComputeGram(kernel.ViewRows(batch, n)), gram)
	}
	return gram, n
}

// normalizeVector scales vector to unit length, unless it is zero, and returns its former length.
func normalizeVector(vector []float64) float64 {
	length := math.Sqrt(kernel.Dot(vector, vector))
	if length > 0 {
		kernel.ScaleVector(1/length, vector)
	}
	return length
}
