package metric

import (
	"math"

	"pare/core/dataset"
)

// Accumulator sums row statistics, with one element for each class or a single
// one for a numeric target. Residuals round, so callers add in a fixed order.
type Accumulator []Sums

// Sums holds the sums of one class. All but PredictedCount are over the rows that truly belong to it.
type Sums struct {
	ActualCount, PredictedCount, TruePositives float64
	Placement, Precision, SquaredError         float64
	// The rest are for a numeric target. Deviations are from a constant near its mean, which avoids cancellation.
	AbsoluteError, Deviation, SquaredDeviation float64
}

// NewAccumulator returns an empty accumulator for the target.
func NewAccumulator(target *dataset.Target) Accumulator {
	return make(Accumulator, max(1, len(target.Classes)))
}

// AddClassRow adds row i of s, whose true class is label.
func (a Accumulator) AddClassRow(s *RowStatistics, i, label int) {
	sums := &a[label]
	sums.ActualCount++
	a[s.Predicted[i]].PredictedCount++
	if int(s.Predicted[i]) == label {
		sums.TruePositives++
	}
	sums.Placement += float64(s.Placement[i]) / fractionScale
	sums.Precision += float64(s.Precision[i]) / fractionScale
	if s.SquaredError == nil {
		sums.SquaredError = math.NaN()
	} else {
		sums.SquaredError += float64(s.SquaredError[i]) / fractionScale
	}
}

// AddNumericRow adds a row with that residual, whose measured value is deviation above the accumulator's constant.
func (a Accumulator) AddNumericRow(residual, deviation float64) {
	sums := &a[0]
	sums.ActualCount++
	sums.SquaredError += residual * residual
	sums.AbsoluteError += math.Abs(residual)
	sums.Deviation += deviation
	sums.SquaredDeviation += deviation * deviation
}

// AddScaled adds scale × other. The scale may be negative.
func (a Accumulator) AddScaled(scale float64, other Accumulator) {
	for class := range other {
		to, from := &a[class], &other[class]
		to.ActualCount += scale * from.ActualCount
		to.PredictedCount += scale * from.PredictedCount
		to.TruePositives += scale * from.TruePositives
		to.Placement += scale * from.Placement
		to.Precision += scale * from.Precision
		to.SquaredError += scale * from.SquaredError
		to.AbsoluteError += scale * from.AbsoluteError
		to.Deviation += scale * from.Deviation
		to.SquaredDeviation += scale * from.SquaredDeviation
	}
}

// RowCount returns the number of rows added.
func (a Accumulator) RowCount() float64 {
	return a.sumOverClasses(func(s *Sums) float64 { return s.ActualCount })
}

// IsDegenerate reports whether the rows have one class or one value, so that a constant prediction would be perfect.
func (a Accumulator) IsDegenerate() bool {
	if len(a) == 1 {
		return !(a[0].computeTotalSquares() > 1e-12*a[0].SquaredDeviation)
	}
	return a.sumOverClasses(func(s *Sums) float64 { return min(1, s.ActualCount) }) < 2
}

func (s *Sums) computeTotalSquares() float64 {
	return s.SquaredDeviation - s.Deviation*s.Deviation/s.ActualCount
}

func (a Accumulator) sumOverClasses(statistic func(*Sums) float64) (total float64) {
	for class := range a {
		total += statistic(&a[class])
	}
	return total
}

// EveryClass, in place of a positive class, asks for the mean over the classes that occur.
const EveryClass = -1

// computeForClass returns a statistic of the positive class, or its mean over the classes.
func (a Accumulator) computeForClass(positiveClass int, statistic func(*Sums) float64) float64 {
	if positiveClass != EveryClass {
		return statistic(&a[positiveClass])
	}
	total, classCount := 0.0, 0.0
	for class := range a {
		if a[class].ActualCount > 0 {
			total, classCount = total+statistic(&a[class]), classCount+1
		}
	}
	return total / classCount
}
