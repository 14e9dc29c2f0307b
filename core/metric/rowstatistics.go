// Package metric scores clusterings and predictions.
package metric

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"pare/core/dataset"
	"pare/core/estimator"
)

// Fraction is a number from 0 to 1 in steps of 2⁻²⁴. Sums of fractions are exact in
// a float64, so a split can be subtracted from a total without rounding.
type Fraction uint32

const fractionScale = 1 << 24

func quantizeFraction(v float64) Fraction {
	return Fraction(math.Round(max(0, min(1, v)) * fractionScale))
}

// RowStatistics says how a predictor did on each row of one test set. Every metric
// is a function of their sums, so any rows can be pooled or resampled.
type RowStatistics struct {
	// Residuals holds predicted minus measured for a numeric target. The other fields are for classes.
	Residuals []float64

	Predicted []int32
	// Placement is the fraction of other classes' rows that score below this row
	// for its class, ties counting half. Its mean over a class is the ROC AUC.
	Placement []Fraction
	// Precision is that of the threshold which just admits this row to its
	// class. Its mean over a class is the average precision.
	Precision []Fraction
	// SquaredError is the mean over the row's probabilities. It is nil for decision scores.
	SquaredError []Fraction
}

// CurvePointCount is the length of a curve: its X runs from 0 to 1 in steps of 0.01.
const CurvePointCount = 101

// Curves holds the true-positive rate by false-positive rate, and precision by recall.
type Curves struct {
	ROC, PR [CurvePointCount]float64
}

// AddScaled adds scale × other.
func (c *Curves) AddScaled(scale float64, other *Curves) {
	floats.AddScaled(c.ROC[:], scale, other.ROC[:])
	floats.AddScaled(c.PR[:], scale, other.PR[:])
}

// ComputeRowStatistics compares a prediction with the target of the same rows. For
// classes it also returns the sum of each class's one-against-rest curves, weighted
// by curveWeights[class] for every row of the class; a class of weight 0 is not ranked.
func ComputeRowStatistics(prediction estimator.Prediction, target dataset.Target, curveWeights []float64) (RowStatistics, *Curves) {
	if prediction.Kind == estimator.NumericValues {
		return RowStatistics{Residuals: floats.SubTo(make([]float64, len(target.Values)), prediction.Values, target.Values)}, nil
	}
	rowCount := len(target.Labels)
	s := RowStatistics{Predicted: make([]int32, rowCount), Placement: make([]Fraction, rowCount), Precision: make([]Fraction, rowCount)}
	for i := range s.Predicted {
		s.Predicted[i] = int32(prediction.DecideLabel(i))
	}
	if prediction.Kind == estimator.Probabilities {
		s.SquaredError = make([]Fraction, rowCount)
		for i, label := range target.Labels {
			sumOfSquares := 0.0
			for class, p := range prediction.Row(i) {
				if class == label {
					p--
				}
				sumOfSquares += p * p
			}
			s.SquaredError[i] = quantizeFraction(sumOfSquares / float64(prediction.Width))
		}
	}
	sum := new(Curves)
	ranked, scores := make([]scoredRow, 0, rowCount), make([]float64, rowCount)
	for class, count := range target.ClassCounts() {
		if count == 0 || curveWeights == nil || curveWeights[class] == 0 {
			continue
		}
		for i := range scores {
			scores[i] = -prediction.Values[i*prediction.Width+class] // so that the highest sorts first
		}
		ranked = ranked[:0]
		for _, i := range dataset.ArgsortValues(scores) {
			ranked = append(ranked, scoredRow{scores[i], i, target.Labels[i] == class})
		}
		sum.AddScaled(curveWeights[class]*float64(count), s.sweepThreshold(ranked, float64(count)))
	}
	return s, sum
}

type scoredRow struct {
	score      float64
	row        int32
	isPositive bool
}

// sweepThreshold lowers the threshold through one run of tied scores at a time.
func (s *RowStatistics) sweepThreshold(ranked []scoredRow, positiveCount float64) *Curves {
	var curves Curves
	negativeCount := float64(len(ranked)) - positiveCount
	truePositives, predictedPositives, lastTPR, lastFPR := 0.0, 0.0, 0.0, 0.0
	rocIndex, prIndex := 0, 0
	for len(ranked) > 0 {
		size := 1
		for size < len(ranked) && ranked[size].score == ranked[0].score {
			size++
		}
		tied := ranked[:size]
		ranked, predictedPositives = ranked[size:], predictedPositives+float64(size)
		for _, r := range tied {
			if r.isPositive {
				truePositives++
			}
		}
		tpr, fpr := truePositives/positiveCount, truePositives/positiveCount // with no negatives, the diagonal
		if negativeCount > 0 {
			fpr = (predictedPositives - truePositives) / negativeCount
		}
		precision := truePositives / predictedPositives
		for _, r := range tied {
			if r.isPositive {
				s.Placement[r.row], s.Precision[r.row] = quantizeFraction(1-(lastFPR+fpr)/2), quantizeFraction(precision)
			}
		}
		for ; rocIndex < CurvePointCount && ComputeCurveX(rocIndex) < fpr; rocIndex++ {
			curves.ROC[rocIndex] = lastTPR + (tpr-lastTPR)*(ComputeCurveX(rocIndex)-lastFPR)/(fpr-lastFPR)
		}
		for ; prIndex < CurvePointCount && truePositives > 0 && ComputeCurveX(prIndex) <= tpr; prIndex++ {
			curves.PR[prIndex] = precision
		}
		lastTPR, lastFPR = tpr, fpr
	}
	curves.ROC[CurvePointCount-1] = 1
	return &curves
}

// ComputeCurveX returns the X of the curve's point at pointIndex.
func ComputeCurveX(pointIndex int) float64 { return float64(pointIndex) / (CurvePointCount - 1) }
