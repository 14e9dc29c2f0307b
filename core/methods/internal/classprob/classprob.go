// Package classprob converts class weights and log scores to probabilities.
package classprob

import (
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/kernel"
	"pare/core/methods/internal/numeric"
)

// ListClassRows returns the row indices of each class, without the rows of zero weight.
func ListClassRows(d *dataset.Dataset) [][]int {
	rows := d.RowsByClass()
	for c := 0; c < len(rows) && d.Weights != nil; c++ {
		rows[c] = slices.DeleteFunc(rows[c], func(i int) bool { return d.Weights[i] == 0 })
	}
	return rows
}

// ComputeWeightPerRow returns the total weight over the effective number of rows (Kish,
// 1965). It is 1 without weights, and more where a few rows carry much of the weight.
func ComputeWeightPerRow(d *dataset.Dataset) float64 {
	if d.Weights == nil {
		return 1
	}
	return kernel.Dot(d.Weights, d.Weights) / kernel.SumVector(d.Weights)
}

// ListPresentClasses lists the classes that have training rows. The rest are never predicted.
func ListPresentClasses(d *dataset.Dataset) []int {
	weights := d.ClassWeightTotals()
	return slices.DeleteFunc(dataset.ListIndices(len(weights)), func(c int) bool { return weights[c] == 0 })
}

// FindArgmax returns the index of the largest value. A later value must exceed an earlier one by a relative 1e-9.
func FindArgmax(values []float64) int {
	best := 0
	for c, v := range values {
		if v > values[best]+1e-9*math.Abs(values[best]) {
			best = c
		}
	}
	return best
}

// NormalizeSum scales values, in place, to sum to 1, and returns them.
func NormalizeSum(values []float64) []float64 {
	total := numeric.SumValues(values)
	for c := range values {
		values[c] /= total
	}
	return values
}

// ApplyLaplaceSmoothing converts the class weights of a leaf, rule or cluster to probabilities, in place. It adds
// one pseudo-row, divided among the classes with positive classTotals, so that a large pure group ranks above a
// small one.
func ApplyLaplaceSmoothing(weights, classTotals []float64) {
	present := 0.0
	for _, w := range classTotals {
		if w > 0 {
			present++
		}
	}
	for c, w := range classTotals {
		if w > 0 {
			weights[c] += 1 / present
		}
	}
	NormalizeVotes(weights)
}

// NormalizeVotes converts class weights to fractions, in place. A tie within rounding goes to the first class.
func NormalizeVotes(weights []float64) {
	weights[FindArgmax(weights)] = slices.Max(weights)
	NormalizeSum(weights)
}

// ConvertLogScores converts row-major log scores to probabilities, in place. Log odds beyond 20 are compressed to
// below 34, where float64 still distinguishes the probabilities, so that very confident rows keep their order on a
// ROC curve.
func ConvertLogScores(scores []float64, classCount int) []float64 {
	const threshold, maxExcess = 20, 14
	SubtractFromRowMax(scores, classCount)
	for index, difference := range scores {
		if difference > threshold && difference <= math.MaxFloat64 {
			scores[index] = threshold + maxExcess - maxExcess*maxExcess/(maxExcess+difference-threshold)
		}
	}
	return ApplySoftmax(scores, classCount)
}

// SubtractFromRowMax replaces each score by its row's maximum minus that score.
func SubtractFromRowMax(scores []float64, classCount int) {
	for ; len(scores) > 0; scores = scores[classCount:] {
		row, maxScore := scores[:classCount], scores[0]
		for _, score := range row {
			if score > maxScore {
				maxScore = score
			}
		}
		for c := range row {
			row[c] = maxScore - row[c]
		}
	}
}

// ApplySoftmax converts the output of SubtractFromRowMax to probabilities, in place.
func ApplySoftmax(differences []float64, classCount int) []float64 {
	kernel.ComputeExpNeg(differences)
	for rest := differences; len(rest) > 0; rest = rest[classCount:] {
		NormalizeSum(rest[:classCount])
	}
	return differences
}

// ExpandClassScores turns rows of log scores for the present classes into
// probabilities for all classes.
func ExpandClassScores(scores []float64, present []int, classCount int) []float64 {
	ConvertLogScores(scores, len(present))
	if len(present) == classCount {
		return scores
	}
	expanded := make([]float64, len(scores)/len(present)*classCount)
	for index, p := range scores {
		expanded[index/len(present)*classCount+present[index%len(present)]] = p
	}
	return expanded
}

// DropZeroWeightRows returns the rows of d whose weight is positive, or d itself if all are.
func DropZeroWeightRows(d *dataset.Dataset) *dataset.Dataset {
	if !slices.Contains(d.Weights, 0) {
		return d
	}
	return d.TakeRows(slices.DeleteFunc(dataset.ListIndices(d.RowCount), func(i int) bool { return d.Weights[i] == 0 }))
}
