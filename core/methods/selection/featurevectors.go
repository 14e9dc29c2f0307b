package selection

import (
	"context"
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/methods/cluster"
)

// featureVectors holds columns as points with the pairwise distances of the standardized columns: a small distance
// means a positive correlation.
type featureVectors struct {
	// columns lists the non-constant columns. vectors[k] belongs to columns[k].
	columns []int
	vectors [][]float64
	points  *cluster.Points
	// isSketched marks distances that are estimated by a count sketch of the rows.
	isSketched bool
}

// maxDenseCellCount bounds the memory for dense copies of sparse columns.
const maxDenseCellCount = 8 << 20

// buildFeatureVectors memoizes the vectors for all cluster counts. d must have no missing values.
func buildFeatureVectors(ctx context.Context, d *dataset.Dataset) (*featureVectors, error) {
	type key struct{}
	return d.Memoize(key{}, func() (*featureVectors, error) {
		p := new(featureVectors)
		var means, factors []float64
		for j := range d.Columns {
			if s := stats.SummarizeColumn(&d.Columns[j], d.RowCount); s.Range() > 0 {
				p.columns, means, factors = append(p.columns, j), append(means, s.Mean), append(factors, 1/s.ComputeDeviation())
			}
		}
		if len(p.columns) == 0 {
			return p, nil
		}
		varying := d.SelectColumns(p.columns)
		dims := int(computeVectorLength(varying.Shape()))
		switch p.isSketched = isSketched(varying.Shape()); {
		case p.isSketched:
			p.vectors = computeCountSketches(varying, means, factors, dims)
		case dims < d.RowCount:
			p.vectors = reduceToCholeskyRows(standardizeColumns(varying, means, factors))
		default:
			p.vectors = standardizeColumns(varying, means, factors)
		}
		p.points = cluster.NewPointsFromVectors(p.vectors, nil)
		return p, ctx.Err()
	})
}

func isSketched(shape dataset.Shape) bool {
	all := shape.RowCount * shape.ColumnCount
	return all > maxDenseCellCount && all > 4*shape.CellCount && shape.RowCount > 128
}

// computeVectorLength returns the length of each feature vector.
func computeVectorLength(shape dataset.Shape) float64 {
	switch {
	case isSketched(shape):
		return math.Floor(max(128, min(1024, maxDenseCellCount/2/shape.ColumnCount)))
	case shape.RowCount > 2*shape.ColumnCount:
		return shape.ColumnCount
	}
	return shape.RowCount
}

func standardizeColumns(d *dataset.Dataset, means, factors []float64) [][]float64 {
	vectors := kernel.NewVectors(len(d.Columns), d.RowCount)
	for j, vector := range vectors {
		kernel.ShiftScale(d.Columns[j].DenseValues(d.RowCount), means[j], factors[j], vector)
	}
	return vectors
}

// reduceToCholeskyRows returns vectors with the same pairwise distances in len(vectors) dimensions: the rows of the
// Cholesky factor of their Gram matrix.
func reduceToCholeskyRows(vectors [][]float64) [][]float64 {
	p := len(vectors)
	products, rows := kernel.ComputeGram(kernel.ViewColumns(vectors, len(vectors[0]))), kernel.NewVectors(p, p)
	for j, pivot := range rows {
		residual := products[j*p+j] - kernel.Dot(pivot[:j], pivot)
		if residual <= 1e-9*products[j*p+j] {
			continue // vector j is in the span of the earlier ones
		}
		pivot[j] = math.Sqrt(residual)
		for i := j + 1; i < p; i++ {
			rows[i][j] = (products[j*p+i] - kernel.Dot(pivot[:j], rows[i])) / pivot[j]
		}
	}
	return rows
}

// computeCountSketches adds each row, with a random sign, to one of dims buckets. That preserves squared distances
// in expectation, in time linear in the stored cells.
func computeCountSketches(d *dataset.Dataset, means, factors []float64, dims int) [][]float64 {
	rng := estimator.NewRand(0, "sketch")
	buckets, signs, ones := rng.Perm(d.RowCount), make([]float64, d.RowCount), make([]float64, dims)
	for i := range buckets {
		buckets[i], signs[i] = buckets[i]%dims, float64(2*rng.IntN(2)-1)
		ones[buckets[i]] += signs[i]
	}
	vectors := kernel.NewVectors(len(d.Columns), dims)
	for j, vector := range vectors {
		c := &d.Columns[j]
		for i, v := range c.Values {
			if c.Sparse {
				i = int(c.Index[i])
			}
			vector[buckets[i]] += signs[i] * v
		}
		kernel.Axpy(-means[j], ones, vector)
		kernel.ScaleVector(factors[j], vector)
	}
	return vectors
}

func (p *featureVectors) addSketchNotice(notes *estimator.Notes) {
	if p.isSketched {
		notes.AddNoticef("The table is large and sparse, so its columns were compared through %d random sums of their rows, which estimate their correlations.", len(p.vectors[0]))
	}
}
