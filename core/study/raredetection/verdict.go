package raredetection

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mathext"

	"pare/core/inference"
	"pare/core/result"
)

// addVerdict describes chosen, the best of settingCount cross-validated settings, and searched,
// which is the same setting on the search rows, or nil.
func (s *search) addVerdict(res *result.Result, chosen detection, settingCount int, searched *detection) {
	// Flagging rows at random has the class's prevalence as its precision. The Bonferroni correction is for the choice among settings.
	minPrecision, _ := computeBinomialInterval(chosen.truePositives, len(chosen.rows), inference.Alpha/float64(settingCount))
	if !(minPrecision > float64(s.countPositives(foldScope))/float64(len(s.trainingRows))) {
		res.AddSummary("No detector is shown to find “%s” better than flagging rows at random.", s.data.Classes[rareClass])
	}
	setting := fmt.Sprintf("With %s, “%s”", result.FormatCount(chosen.dimensions, "component"), getDetectorTitle(chosen.detector))
	choice := fmt.Sprintf("the fewest components within 0.02 of the best F1 of %s, so that is a little flattering", result.FormatCount(settingCount, "setting"))
	leading := chosen
	if searched == nil {
		res.AddSummary("%s %s.", setting, s.formatDetection(chosen))
		res.AddSummary("That is %s of them. It has %s.", s.formatRecall(chosen), choice)
	} else {
		leading = *searched
		res.AddSummary("%s %s.", setting, s.formatDetection(leading))
		if positiveCount := s.countPositives(searchScope); positiveCount > 0 {
			res.AddSummary("Of the %s labelled as that class, it finds %s.", result.FormatCount(positiveCount, "row"), s.formatRecall(leading))
		}
		res.AddDetail("It was chosen by cross-validation within the training rows, where it %s. It has %s.", s.formatDetection(chosen), choice)
	}
	if s.signalToNoise != nil {
		res.AddSummary("Keeping only rows with %s above %v leaves %s, of which %d are known to be true.",
			s.signalToNoise.Name, s.minSignalToNoise, result.FormatCount(leading.aboveCutCount, "candidate"), leading.aboveCutTruePositives)
	}
	s.addBasisSummary(res)
}

// formatDetection says what d found, as a predicate.
func (s *search) formatDetection(d detection) string {
	name, rowCount := s.data.Classes[rareClass], len(s.listTestRows(d.scope))
	if positiveCount := s.countPositives(d.scope); positiveCount > 0 && d.countUnchecked() == 0 {
		return fmt.Sprintf("finds %d of the %s among %s, with %s", d.truePositives, result.FormatCount(positiveCount, "“"+name+"” row"),
			result.FormatInteger(rowCount), result.FormatCount(d.falsePositives, "false candidate"))
	}
	phrase := fmt.Sprintf("flags %s of the %s searched as “%s”", result.FormatInteger(len(d.rows)), result.FormatCount(rowCount, "row"), name)
	switch d.countUnchecked() {
	case 0:
		if d.falsePositives > 0 {
			phrase += ", though all of those are labelled otherwise"
		}
	case len(d.rows):
		phrase += ", which cannot be checked without labels"
	default:
		phrase += fmt.Sprintf(": %d known to be true, %d known to be false, and %s unchecked", d.truePositives, d.falsePositives, result.FormatInteger(d.countUnchecked()))
	}
	return phrase
}

func (s *search) formatRecall(d detection) string {
	positiveCount := s.countPositives(d.scope)
	low, high := computeBinomialInterval(d.truePositives, positiveCount, inference.Alpha)
	return fmt.Sprintf("%.0f %% (95 %% interval %.0f to %.0f %%)", 100*float64(d.truePositives)/float64(positiveCount), 100*low, 100*high)
}

// addBasisSummary compares the bases of the main scope, each at its own best setting there.
func (s *search) addBasisSummary(res *result.Result) {
	const minPositiveCount = 5 // with fewer, the best of many settings is perfect by chance
	var scores []float64
	for _, b := range s.listBases() {
		if detections := s.poolFolds(sweepKey{b, s.mainScope}, res); len(detections) > 0 && s.countPositives(s.mainScope) >= minPositiveCount {
			scores = append(scores, s.computeF1(s.chooseSmallest(detections)))
		}
	}
	if len(scores) == 3 {
		res.AddDetail("Each at its best on the labelled rows searched, a basis from the rare class alone gives an F1 of %.3f against ordinary PCA's %.3f, and %.3f if it is also shown the rows being sought.",
			scores[1], scores[0], scores[2])
	}
}

// computeBinomialInterval returns the Clopper–Pearson interval for successCount in trialCount, or NaN if there is no trial.
func computeBinomialInterval(successCount, trialCount int, alpha float64) (low, high float64) {
	if trialCount == 0 {
		return math.NaN(), math.NaN()
	}
	if high = 1; successCount < trialCount {
		high = mathext.InvRegIncBeta(float64(successCount+1), float64(trialCount-successCount), 1-alpha/2)
	}
	if successCount > 0 {
		low = mathext.InvRegIncBeta(float64(successCount), float64(trialCount-successCount+1), alpha/2)
	}
	return low, high
}
