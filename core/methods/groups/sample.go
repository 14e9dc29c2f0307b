package groups

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/table"
)

const (
	// The search uses at most maxSampleRows rows and, down to minSampleRows rows,
	// at most maxSampleCells coordinate values.
	maxSampleRows  = 3000
	minSampleRows  = 500
	maxSampleCells = 3_000_000
	// A missing value is copied from one of at least minDonorCount rows. A large sample needs more
	// donors, so that few rows copy the same one: up to half of its rows, and maxDonorCells values.
	minDonorCount = 300
	maxDonorCells = 30_000
)

// sample holds the rows on which groups are searched for, in random order. Both
// matrices have one vector per coordinate of encoding, and no missing values.
type sample struct {
	encoding Encoding
	// rows[i] is the input row of sample row i.
	rows []int
	// exact holds the encoded values. In dithered, ties are spread so that a
	// discrete column has a density; a vector without ties is shared with exact.
	exact, dithered [][]float64
}

// drawSample encodes a random sample of at most maxRows rows. The encoding is not empty.
func drawSample(ctx context.Context, encoding Encoding, columns []table.Column, rowCount, maxRows int, rng *rand.Rand) (*sample, error) {
	sampleSize := min(rowCount, maxRows, max(minSampleRows, maxSampleCells/len(encoding)))
	s := &sample{encoding: encoding, rows: rng.Perm(rowCount)[:sampleSize]}
	s.exact = make([][]float64, len(encoding))
	for start, end := range encoding.iterateColumns { // one column at a time, so that the sampled table is never copied whole
		values := table.TakeElements(columns[encoding[start].Column].DenseValues(rowCount), s.rows)
		for j := start; j < end; j++ {
			s.exact[j] = encoding[j].encodeValues(values)
		}
	}
	s.dropDuplicateRecords()
	if err := imputeFromNeighbors(ctx, s.exact); err != nil {
		return nil, err
	}
	for start, end := range encoding.iterateColumns {
		if end-start > 1 {
			s.dithered = append(s.dithered, ditherIndicators(s.exact[start:end], encoding[start:end], rng)...)
		} else {
			s.dithered = append(s.dithered, ditherTies(s.exact[start], rng))
		}
	}
	for j, values := range s.dithered {
		if dithered := stats.ComputeMoments(values, len(values)); dithered.SumOfSquares > 0 && &values[0] != &s.exact[j][0] {
			kernel.ShiftScale(values, dithered.Mean, math.Sqrt(stats.ComputeMoments(s.exact[j], len(values)).SumOfSquares/dithered.SumOfSquares), values)
		}
	}
	return s, ctx.Err()
}

// dropDuplicateRecords keeps one of each set of equal rows if the table has a
// continuous column. There, equal rows are repeated records and not independent
// evidence; among discrete columns they coincide by chance.
func (s *sample) dropDuplicateRecords() {
	const minDistinctValues = 10
	distinctRows, _ := kernel.FindDistinctRows(s.exact)
	isContinuous := func(values []float64) bool {
		return len(slices.Compact(sortObserved(values))) > max(minDistinctValues, len(distinctRows)/2)
	}
	if len(distinctRows) < len(s.rows) && slices.ContainsFunc(s.exact, isContinuous) {
		s.rows, s.exact = table.TakeElements(s.rows, distinctRows), takeRows(s.exact, distinctRows)
	}
}

// takeRows returns the given rows of a matrix that is stored by column.
func takeRows(columns [][]float64, rows []int) [][]float64 {
	taken := make([][]float64, len(columns))
	for j, values := range columns {
		taken[j] = table.TakeElements(values, rows)
	}
	return taken
}

// imputeFromNeighbors replaces each NaN in place by the value of the nearest
// donor row that has one. A mean or median would put all incomplete rows at one
// point between the groups, where they would form a group of their own.
func imputeFromNeighbors(ctx context.Context, columns [][]float64) error {
	if !slices.ContainsFunc(columns, hasMissing) {
		return nil
	}
	rowCount := len(columns[0])
	donors, donorCount := make([][]float64, len(columns)), max(minDonorCount, min(rowCount/2, maxDonorCells/len(columns)))
	for j, values := range columns {
		donors[j] = slices.Clone(values[:min(donorCount, rowCount)])
	}
	filledDonors := fillWithMeans(donors)
	squaredNorms, distances := kernel.NewVectors(len(columns), len(donors[0])), make([]float64, len(donors[0]))
	for j, values := range filledDonors {
		for donor, value := range values {
			// A donor's missing value adds a column's variance, its expected squared deviation.
			if squaredNorms[j][donor] = value * value; math.IsNaN(donors[j][donor]) {
				squaredNorms[j][donor] = 1
			}
		}
	}
	// Each row sees a part of the donors, so that neighbouring rows do not copy one value and form a clump.
	stride := min(max(len(distances)/20, 1), 4)
	var missing []int
	for i := 0; i < rowCount && ctx.Err() == nil; i++ {
		missing = missing[:0]
		for j, values := range columns {
			if math.IsNaN(values[i]) {
				missing = append(missing, j)
			}
		}
		if len(missing) == 0 {
			continue
		}
		clear(distances) // squared distances, less the row's own squared norm
		for j, values := range columns {
			if !math.IsNaN(values[i]) {
				kernel.Axpy(1, squaredNorms[j], distances)
				kernel.Axpy(-2*values[i], filledDonors[j], distances)
			}
		}
		for _, j := range missing {
			columns[j][i] = 0
			minDistance := math.Inf(1)
			for donor := i % stride; donor < len(distances); donor += stride {
				if value := donors[j][donor]; distances[donor] < minDistance-1e-9 && !math.IsNaN(value) {
					columns[j][i], minDistance = value, distances[donor]
				}
			}
		}
	}
	return ctx.Err()
}

func hasMissing(values []float64) bool { return math.IsNaN(kernel.SumVector(values)) }

// fillWithMeans returns the centred columns with 0 for NaN. It shares complete columns.
func fillWithMeans(columns [][]float64) [][]float64 {
	filled := slices.Clone(columns)
	for j, values := range columns {
		if hasMissing(values) {
			filled[j] = slices.Clone(values)
			for i, value := range values {
				if math.IsNaN(value) {
					filled[j][i] = 0
				}
			}
		}
	}
	return filled
}

// ditherTies returns a copy of values in which each run of equal values is spread
// uniformly over an interval, so that neither a discrete scale, nor heaping at
// round numbers, nor a floor or ceiling makes a mode. Without ties, it returns values itself.
//
// The interval reaches halfway to the values that lie half of the run's length
// beyond it in rank, but no more than twice as far on one side as on the other,
// which preserves a real gap. A run at an extreme extends outwards until its
// density is about that of its neighbours.
func ditherTies(values []float64, rng *rand.Rand) []float64 {
	order := argsortObserved(values)
	sorted, dithered, last := table.TakeElements(values, order), values, len(values)-1
	for start, end := range iterateTies(sorted) {
		value, length := sorted[start], end-start
		if length == 1 || length == len(values) {
			continue
		}
		if &dithered[0] == &values[0] {
			dithered = slices.Clone(values)
		}
		below, above := (value-sorted[max(0, start-(length+1)/2)])/2, (sorted[min(last, end-1+(length+1)/2)]-value)/2
		switch reach := min(length, (len(values)-length+1)/2); {
		case start == 0:
			below = sorted[end-1+reach] - value
			above = min(above, below/2)
		case end == len(values):
			above = value - sorted[start-reach]
			below = min(below, above/2)
		default:
			below, above = min(below, 2*above), min(above, 2*below)
		}
		for _, i := range order[start:end] {
			dithered[i] = value - below + (below+above)*rng.Float64()
		}
	}
	return dithered
}

// ditherIndicators replaces the indicators of one categorical column by a point
// u of the unit cube, drawn on the condition that the row's level maximises
// u[level]^(1/frequency). Over all rows u is uniform, so the levels are no modes,
// while an association with other columns remains.
func ditherIndicators(indicators [][]float64, coordinates []Coordinate, rng *rand.Rand) [][]float64 {
	dithered := kernel.NewVectors(len(indicators), len(indicators[0]))
	for i := range indicators[0] {
		logMaximum := -rng.ExpFloat64()
		for j, values := range indicators {
			if dithered[j][i] = math.Exp(logMaximum * coordinates[j].Mean); values[i] <= 0 {
				dithered[j][i] *= rng.Float64()
			}
		}
	}
	return dithered
}
