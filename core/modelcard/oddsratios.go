package modelcard

import (
	"context"
	"fmt"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/evidence"
	"pare/core/inference"
	"pare/core/internal/linearmodel"
	"pare/core/internal/stats"
)

// OddsRatios is an unpenalised, unweighted logistic regression on the terms of an Equation.
type OddsRatios struct {
	// RowCount is the number of rows with a value in every column of the equation, which are those fitted.
	RowCount int
	// UnitCount is the number of groups or time blocks that the intervals treat as independent, or 0 for rows.
	UnitCount int
	// Ratios has the odds ratio for one unit of each term in order, and Deviations the term's standard deviation.
	Ratios     []inference.Interval
	Deviations []float64
}

// maxOddsRatioCount bounds the refit, whose cost grows with the square of the number of terms.
const maxOddsRatioCount = 50

// FitOddsRatios refits the terms of e on d, which has two classes. The error says why there is no estimate.
// A term that is constant in the fitted rows gets NaN.
func FitOddsRatios(ctx context.Context, e *Equation, d *dataset.Dataset, positiveClass int) (*OddsRatios, error) {
	var columnIndices []int
	termCount := 0
	for _, c := range e.Columns {
		columnIndices, termCount = append(columnIndices, c.ColumnIndex), termCount+len(c.Terms)
	}
	if termCount > maxOddsRatioCount {
		return nil, fmt.Errorf("the equation has %d terms, and at most %d are refitted", termCount, maxOddsRatioCount)
	}
	d = d.SelectColumns(columnIndices)
	d = d.TakeRows(slices.DeleteFunc(dataset.ListIndices(d.RowCount), func(i int) bool {
		for j := range d.Columns {
			if math.IsNaN(d.Columns[j].At(i)) {
				return true
			}
		}
		return false
	}))
	if d.RowCount <= termCount+1 {
		return nil, fmt.Errorf("only %d rows have a value for all %d terms", d.RowCount, termCount)
	}
	fit := &OddsRatios{RowCount: d.RowCount}
	var termValues [][]float64
	for j, c := range e.Columns {
		for _, term := range c.Terms {
			values := slices.Clone(d.Columns[j].DenseValues(d.RowCount))
			for i, cell := range values {
				values[i] = c.ComputeValue(term, cell)
			}
			deviation := stats.SummarizeValues(values).ComputeDeviation()
			if fit.Deviations = append(fit.Deviations, deviation); deviation > 0 {
				termValues = append(termValues, values)
			}
		}
	}
	units, unitCount := evidence.AssignUnits(d)
	coefficients, standardErrors, err := linearmodel.FitUnpenalizedLogistic(ctx, termValues, encodeClass(d.Labels, positiveClass), units, unitCount)
	if err != nil {
		return nil, err
	}
	if units != nil {
		fit.UnitCount = unitCount
	}
	for _, deviation := range fit.Deviations {
		interval := undefinedInterval
		if deviation > 0 {
			interval = inference.ComputeWaldInterval(coefficients[0], standardErrors[0], countDegreesOfFreedom(units, unitCount))
			coefficients, standardErrors = coefficients[1:], standardErrors[1:]
		}
		fit.Ratios = append(fit.Ratios, mapInterval(interval, math.Exp))
	}
	return fit, nil
}

var undefinedInterval = inference.ComputeWaldInterval(math.NaN(), 0, 0)

// countDegreesOfFreedom returns +Inf, for a normal interval, where rows are independent.
func countDegreesOfFreedom(units []int, unitCount int) float64 {
	if units == nil {
		return math.Inf(1)
	}
	return float64(unitCount - 1)
}

// mapInterval applies a monotonic function to an estimate and its limits.
func mapInterval(interval inference.Interval, transform func(float64) float64) inference.Interval {
	low, high := transform(interval.Low), transform(interval.High)
	return inference.Interval{Mean: transform(interval.Mean), Low: min(low, high), High: max(low, high), P: interval.P}
}

// encodeClass returns 1 for each label that is class, and 0 for the others.
func encodeClass(labels []int, class int) []float64 {
	indicators := make([]float64, len(labels))
	for i, label := range labels {
		if label == class {
			indicators[i] = 1
		}
	}
	return indicators
}
