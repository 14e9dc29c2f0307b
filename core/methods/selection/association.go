package selection

import (
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/table"
)

// variable is a column or a target, prepared for measuring its association with another. A
// missing number counts as the column's mean, and a missing level as one more level. Row weights
// are ignored, since the null distributions hold for unweighted rows.
type variable struct {
	// The standardized values of a numeric variable, with mean 0 and norm 1, are those of
	// column minus offset. offset is 0 unless column is sparse. A constant variable has no values.
	column table.Column
	offset float64
	// levels[i] is the level of row i in a categorical variable, and levelCounts[l] > 0 the row count of level l.
	levels      []int32
	levelCounts []float64
}

// degreesOfFreedom returns the number of dimensions that the variable spans.
func (v *variable) degreesOfFreedom() float64 {
	if v.levels == nil {
		return 1
	}
	return float64(len(v.levelCounts) - 1)
}

func newColumnVariable(d *dataset.Dataset, j int) *variable {
	if c := &d.Columns[j]; c.Kind == table.Categorical {
		return newCategoricalVariable(c.Values, len(c.Levels))
	}
	return newNumericVariable(d.Columns[j], d.RowCount)
}

func newTargetVariable(d *dataset.Dataset) *variable {
	if d.Values != nil {
		return newNumericVariable(table.Column{Values: d.Values}, d.RowCount)
	}
	return newCategoricalVariable(d.Labels, len(d.Classes))
}

func newNumericVariable(column table.Column, rowCount int) *variable {
	v := new(variable)
	v.setNumbers(&column, rowCount)
	return v
}

// setNumbers makes v, a numeric variable, describe column. It reuses the memory of v.
func (v *variable) setNumbers(column *table.Column, rowCount int) {
	summary := stats.SummarizeColumn(column, rowCount)
	deviation := summary.ComputePopulationDeviation()
	if v.offset = 0; deviation == 0 {
		v.column.Sparse, v.column.Index, v.column.Values = true, nil, v.column.Values[:0]
		return
	}
	shift, scale := summary.Mean, 1/(deviation*math.Sqrt(float64(summary.Count)))
	if column.Sparse {
		shift, v.offset = 0, summary.Mean*scale
	}
	v.column.Sparse, v.column.Index, v.column.Values = column.Sparse, column.Index, slices.Grow(v.column.Values[:0], len(column.Values))[:len(column.Values)]
	kernel.ShiftScale(column.Values, shift, scale, v.column.Values)
	for k := 0; summary.Count < rowCount && k < len(column.Values); k++ {
		if math.IsNaN(column.Values[k]) {
			v.column.Values[k] = v.offset
		}
	}
}

// newCategoricalVariable renumbers the levels that occur in codes, which are NaN or in [0, levelCount).
func newCategoricalVariable[T int | float64](codes []T, levelCount int) *variable {
	v, newLevels := &variable{levels: make([]int32, len(codes))}, slices.Repeat([]int32{-1}, levelCount+1)
	for i, code := range codes {
		level := &newLevels[levelCount]
		if !math.IsNaN(float64(code)) {
			level = &newLevels[int(code)]
		}
		if *level < 0 {
			*level, v.levelCounts = int32(len(v.levelCounts)), append(v.levelCounts, 0)
		}
		v.levels[i] = *level
		v.levelCounts[*level]++
	}
	return v
}

// associator measures the association of one variable, the reference, with any other.
type associator struct {
	reference *variable
	rowCount  int
	// values holds a numeric reference's standardized values, and rowsByLevel a categorical one's rows.
	values      []float64
	rowsByLevel [][]int32
	scratch     []float64
	// numbers is the variable of measureColumn.
	numbers variable
}

func newAssociator(reference *variable, rowCount int) *associator {
	a := &associator{reference: reference, rowCount: rowCount, rowsByLevel: make([][]int32, len(reference.levelCounts))}
	if reference.levels == nil {
		a.values = make([]float64, rowCount)
		kernel.ShiftScale(reference.column.DenseValues(rowCount), reference.offset, 1, a.values)
	}
	for i, level := range reference.levels {
		a.rowsByLevel[level] = append(a.rowsByLevel[level], int32(i))
	}
	return a
}

// measureAssociation returns the fraction of the reference's variance that v explains: the squared
// correlation, the correlation ratio or Cramér's V squared. For a categorical v of more than two
// levels it returns the fraction that would be as significant for a numeric one, so that many levels
// give no advantage.
func (a *associator) measureAssociation(v *variable) float64 {
	referenceDimensions, dimensions := a.reference.degreesOfFreedom(), v.degreesOfFreedom()
	sharedDimensions := min(referenceDimensions, dimensions)
	if sharedDimensions == 0 {
		return 0
	}
	fraction := min(1, max(0, a.sumSquaredCorrelations(v)/sharedDimensions))
	if dimensions == 1 {
		return fraction
	}
	totalDegrees := float64(a.rowCount - 1)
	return matchSignificance(fraction, betaNull{referenceDimensions * dimensions, sharedDimensions * totalDegrees}, betaNull{referenceDimensions, totalDegrees})
}

// measureColumn is measureAssociation for column j of d.
func (a *associator) measureColumn(d *dataset.Dataset, j int) float64 {
	if d.Columns[j].Kind == table.Categorical {
		return a.measureAssociation(newColumnVariable(d, j))
	}
	a.numbers.setNumbers(&d.Columns[j], d.RowCount)
	return a.measureAssociation(&a.numbers)
}

// sumSquaredCorrelations returns the sum of the squared canonical correlations of v and the reference.
func (a *associator) sumSquaredCorrelations(v *variable) (total float64) {
	switch {
	case v.levels != nil && a.values == nil:
		return a.computeMeanSquareContingency(v)
	case v.levels != nil:
		return a.computeCorrelationRatio(&variable{column: table.Column{Values: a.values}}, v)
	case a.values == nil:
		return a.computeCorrelationRatio(v, a.reference)
	case !v.column.Sparse:
		total = kernel.Dot(v.column.Values, a.values)
	}
	for k, i := range v.column.Index { // a.values sums to 0, so v.offset adds nothing
		total += v.column.Values[k] * a.values[i]
	}
	return total * total
}

func (a *associator) computeCorrelationRatio(numeric, categorical *variable) (ratio float64) {
	a.scratch = resizeAndClear(a.scratch, len(categorical.levelCounts))
	sums := a.scratch
	for k, value := range numeric.column.Values {
		if numeric.column.Sparse {
			k = int(numeric.column.Index[k])
		}
		sums[categorical.levels[k]] += value
	}
	for level, count := range categorical.levelCounts {
		deviation := sums[level] - count*numeric.offset
		ratio += deviation * deviation / count
	}
	return ratio
}

// computeMeanSquareContingency returns χ²/n, in time and memory linear in the rows and the levels.
func (a *associator) computeMeanSquareContingency(v *variable) (total float64) {
	a.scratch = resizeAndClear(a.scratch, len(v.levelCounts))
	counts := a.scratch
	for _, rows := range a.rowsByLevel {
		for _, i := range rows {
			counts[v.levels[i]]++
		}
		for _, i := range rows {
			level := v.levels[i]
			total += counts[level] * counts[level] / (v.levelCounts[level] * float64(len(rows)))
			counts[level] = 0
		}
	}
	return total - 1
}

// betaNull is the null distribution of an explained fraction, Beta(modelDegrees/2, (totalDegrees − modelDegrees)/2).
type betaNull struct{ modelDegrees, totalDegrees float64 }

func (b betaNull) mean() float64 { return b.modelDegrees / b.totalDegrees }

// computeDeviance returns −2 log of the Chernoff bound on the tail beyond fraction, which unlike a p-value cannot underflow.
func (b betaNull) computeDeviance(fraction float64) float64 {
	return b.modelDegrees*math.Log(b.mean()/fraction) + (b.totalDegrees-b.modelDegrees)*math.Log((1-b.mean())/max(1-fraction, minResidualFraction))
}

// minResidualFraction keeps the statistics of a perfect fit finite.
const minResidualFraction = 1e-14

// matchSignificance returns the fraction whose deviance under target equals that of fraction under source.
func matchSignificance(fraction float64, source, target betaNull) float64 {
	if fraction <= source.mean() || source.mean() >= 1 {
		return target.mean() * fraction / source.mean()
	}
	deviance, low, high := source.computeDeviance(fraction), target.mean(), 1.0
	for range 50 {
		if middle := (low + high) / 2; target.computeDeviance(middle) < deviance {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
