package modelcard

import (
	"context"
	"math"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/evidence"
	"pare/core/inference"
	"pare/core/internal/linearmodel"
	"pare/core/internal/stats"
	"pare/core/kernel"
)

// Sample is the outcomes of rows that a model was not fitted on. Its methods return 95 % intervals that allow for dependent rows.
type Sample struct {
	dataset.Target
	// units and unitCount are those of evidence.AssignUnits.
	units     []int
	unitCount int
}

// NewSample returns the sample of d's rows, which must be labelled. d needs no columns.
func NewSample(d *dataset.Dataset) Sample {
	units, unitCount := evidence.AssignUnits(d)
	return Sample{d.Target, units, unitCount}
}

// ExtractClassScores returns each row's number for class.
func ExtractClassScores(prediction estimator.Prediction, class int) []float64 {
	scores := make([]float64, prediction.RowCount())
	for i := range scores {
		scores[i] = prediction.Row(i)[class]
	}
	return scores
}

func (s Sample) computeStandardError(influences []float64) float64 {
	return math.Sqrt(stats.ComputeClusterVariance(influences, s.units, s.unitCount))
}

// EstimateProportion returns the Wilson interval for the fraction of the rows with isIncluded
// that have isSuccess. For dependent rows it uses the effective sample size.
func (s Sample) EstimateProportion(isIncluded, isSuccess func(i int) bool) inference.Interval {
	var count, successCount float64
	for i := range s.Labels {
		if isIncluded(i) {
			if count++; isSuccess(i) {
				successCount++
			}
		}
	}
	proportion := successCount / count
	if s.units == nil {
		return inference.ComputeWilsonInterval(proportion, count)
	}
	influences, includedUnits := make([]float64, len(s.Labels)), map[int]bool{}
	for i, unit := range s.units {
		if isIncluded(i) {
			if isSuccess(i) {
				influences[i] = 1
			}
			influences[i], includedUnits[unit] = (influences[i]-proportion)/count, true
		}
	}
	effectiveCount := float64(len(includedUnits))
	if standardError := s.computeStandardError(influences); standardError > 1e-12 {
		effectiveCount = min(count, proportion*(1-proportion)/(standardError*standardError))
	}
	return inference.ComputeWilsonInterval(proportion, effectiveCount)
}

// EstimateAUC returns the mean one-versus-rest ROC AUC of classes, with DeLong's interval on the
// logit scale. It leaves out a class that has no rows or all of them.
func (s Sample) EstimateAUC(prediction estimator.Prediction, classes []int) inference.Interval {
	rowCount := float64(len(s.Labels))
	influences, aucSum, classCount, smallestCount := make([]float64, len(s.Labels)), 0.0, 0.0, float64(s.unitCount)
	for _, class := range classes {
		indicators := encodeClass(s.Labels, class)
		counts := [2]float64{rowCount - kernel.SumVector(indicators), kernel.SumVector(indicators)}
		if min(counts[0], counts[1]) == 0 {
			continue
		}
		placements := computePlacements(ExtractClassScores(prediction, class), indicators, counts)
		auc := kernel.Dot(placements, indicators) / counts[1]
		for i, placement := range placements {
			count := counts[int(indicators[i])]
			// DeLong's variance has the divisor count − 1 in each class, which replaces the overall one of computeStandardError.
			influences[i] += (placement - auc) / math.Sqrt(count*(count-1)*rowCount/(rowCount-1))
		}
		aucSum, classCount, smallestCount = aucSum+auc, classCount+1, min(smallestCount, counts[0], counts[1])
	}
	auc, standardError := aucSum/classCount, s.computeStandardError(influences)/classCount
	if standardError < 1e-12 {
		// Perfect separation shows no variance, but it is smallestCount independent pairs in the right order.
		return inference.ComputeWilsonInterval(auc, smallestCount)
	}
	interval := inference.ComputeWaldInterval(math.Log(auc/(1-auc)), standardError/(auc*(1-auc)), countDegreesOfFreedom(s.units, s.unitCount))
	return mapInterval(interval, func(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) })
}

// computePlacements returns, for each row, the fraction of the other class's rows with which it is in
// the right order, with ties as half. counts holds the number of indicators that are 0 and 1.
func computePlacements(scores, indicators []float64, counts [2]float64) []float64 {
	placements, order := make([]float64, len(scores)), dataset.ArgsortValues(scores)
	var below [2]float64
	for len(order) > 0 {
		var tied [2]float64
		tieCount := 0
		for ; tieCount < len(order) && (tieCount == 0 || scores[order[tieCount]] == scores[order[0]]); tieCount++ {
			tied[int(indicators[order[tieCount]])]++
		}
		byClass := [2]float64{1 - (below[1]+tied[1]/2)/counts[1], (below[0] + tied[0]/2) / counts[0]}
		for _, i := range order[:tieCount] {
			placements[i] = byClass[int(indicators[i])]
		}
		below, order = [2]float64{below[0] + tied[0], below[1] + tied[1]}, order[tieCount:]
	}
	return placements
}

// EstimateErrors returns R², RMSE and MAE for a numeric target. Their intervals are by the
// delta method on the logarithms of 1 − R², of the mean squared error and of MAE.
func (s Sample) EstimateErrors(predicted []float64) (rSquared, rmse, mae inference.Interval) {
	mean, vectors := stats.SummarizeValues(s.Values).Mean, kernel.NewVectors(5, len(s.Values))
	squaredErrors, absoluteErrors, squaredDeviations, ones, influences := vectors[0], vectors[1], vectors[2], vectors[3], vectors[4]
	for i, value := range s.Values {
		absoluteErrors[i], squaredDeviations[i], ones[i] = math.Abs(predicted[i]-value), (value-mean)*(value-mean), 1
		squaredErrors[i] = absoluteErrors[i] * absoluteErrors[i]
	}
	estimateRatio := func(numerators, denominators []float64) inference.Interval {
		numerator, denominator := kernel.SumVector(numerators), kernel.SumVector(denominators)
		if denominator == 0 {
			return undefinedInterval
		}
		for i := range influences {
			influences[i] = numerators[i]/numerator - denominators[i]/denominator
		}
		return mapInterval(inference.ComputeWaldInterval(math.Log(numerator/denominator), s.computeStandardError(influences), float64(s.unitCount-1)), math.Exp)
	}
	return mapInterval(estimateRatio(squaredErrors, squaredDeviations), func(ratio float64) float64 { return 1 - ratio }),
		mapInterval(estimateRatio(squaredErrors, ones), math.Sqrt), estimateRatio(absoluteErrors, ones)
}

// EstimateCalibrationSlope returns the coefficient of the log odds of probabilities in a logistic regression for class, or NaN.
func (s Sample) EstimateCalibrationSlope(ctx context.Context, probabilities []float64, class int) inference.Interval {
	logOdds := make([]float64, len(probabilities))
	for i, p := range probabilities {
		logOdds[i] = math.Log((p + 1e-12) / (1 - p + 1e-12))
	}
	slopes, standardErrors, err := linearmodel.FitUnpenalizedLogistic(ctx, [][]float64{logOdds}, encodeClass(s.Labels, class), s.units, s.unitCount)
	if err != nil {
		return undefinedInterval
	}
	return inference.ComputeWaldInterval(slopes[0], standardErrors[0], countDegreesOfFreedom(s.units, s.unitCount))
}

// CalibrationBin compares the mean probability of some rows with the fraction of them that have the class.
type CalibrationBin struct {
	Predicted float64
	Observed  inference.Interval
	RowCount  int
}

// minBinRowCount keeps a bin's fraction meaningful, and keeps it from describing single rows.
const minBinRowCount, maxBinCount = 15, 10

// ComputeCalibrationBins divides the rows by their probabilities of class into bins of about equal size. Ties share a bin.
func (s Sample) ComputeCalibrationBins(probabilities []float64, class int) (bins []CalibrationBin) {
	sorted := make([]float64, len(probabilities))
	for rank, i := range dataset.ArgsortValues(probabilities) {
		sorted[rank] = probabilities[i]
	}
	size := max(minBinRowCount, len(sorted)/maxBinCount)
	for len(sorted) >= minBinRowCount {
		end := min(size, len(sorted))
		for end < len(sorted) && sorted[end] == sorted[end-1] {
			end++
		}
		if len(sorted)-end < max(minBinRowCount, size/2) {
			end = len(sorted)
		}
		low, high := sorted[0], sorted[end-1]
		observed := s.EstimateProportion(func(i int) bool { return probabilities[i] >= low && probabilities[i] <= high }, func(i int) bool { return s.Labels[i] == class })
		bins, sorted = append(bins, CalibrationBin{kernel.SumVector(sorted[:end]) / float64(end), observed, end}), sorted[end:]
	}
	return bins
}

// OperatingPoint is the performance of predicting the positive class where its probability is above Threshold.
type OperatingPoint struct {
	Threshold, Sensitivity, Specificity, PPV, NPV float64
	// NetBenefit is the true positives per row, less the false positives per row times the odds of Threshold.
	NetBenefit float64
}

// ComputeOperatingPoint counts the rows by whether their probability of class is above threshold.
func (s Sample) ComputeOperatingPoint(probabilities []float64, class int, threshold float64) OperatingPoint {
	var truePositives, falsePositives, trueNegatives, falseNegatives float64
	for i, p := range probabilities {
		switch isFlagged, isPositive := p > threshold, s.Labels[i] == class; {
		case isFlagged && isPositive:
			truePositives++
		case isFlagged:
			falsePositives++
		case isPositive:
			falseNegatives++
		default:
			trueNegatives++
		}
	}
	return OperatingPoint{
		Threshold: threshold, Sensitivity: truePositives / (truePositives + falseNegatives), Specificity: trueNegatives / (trueNegatives + falsePositives),
		PPV: truePositives / (truePositives + falsePositives), NPV: trueNegatives / (trueNegatives + falseNegatives),
		NetBenefit: (truePositives - falsePositives*threshold/(1-threshold)) / float64(len(probabilities)),
	}
}
