package groups

import (
	"math"

	"pare/core/kernel"
)

// A valley counts only if its density is at most maxValleyDensity times that of
// the modes on both sides, so that a large sample does not make a ripple significant.
const maxValleyDensity = 0.75

// windowWidths lists the widths, in bins, of the windows that are compared.
var windowWidths = [...]int{2, 3, 4, 6, 8, 11, 15, 20, 28}

// histogram counts values in equal bins between low and high.
type histogram struct {
	low, high float64
	counts    []float64
}

func newHistogram(low, high float64, binCount int) histogram {
	return histogram{low, high, make([]float64, binCount)}
}

// locateValue returns the position of value in units of bins.
func (h histogram) locateValue(value float64) float64 {
	return (value - h.low) / (h.high - h.low) * float64(len(h.counts))
}

// addValue counts value, unless it is outside the range.
func (h histogram) addValue(value float64) {
	if position := h.locateValue(value); position >= 0 && position < float64(len(h.counts)) {
		h.counts[int(position)]++
	}
}

// accumulateCounts returns the number of values before each bin edge.
func (h histogram) accumulateCounts() []float64 {
	totals := make([]float64, len(h.counts)+1)
	for bin, count := range h.counts {
		totals[bin+1] = totals[bin] + count
	}
	return totals
}

// scoreValley returns the evidence, as a z score, that the density has a valley
// of at least minWidth bins whose centre is between from and to, or 0 if it has none.
//
// A unimodal density is nowhere lower than it is on both sides. So each window of
// valleys is compared with the fullest window of modes to its left and to its right
// by a binomial likelihood ratio, and scores the lesser of the two. The result is
// the maximum over windows, so it is not standard normal: see MinSeparation.
// Both histograms have the same bins, and may be the same.
func scoreValley(modes, valleys histogram, from, to float64, minWidth int) float64 {
	binCount, modeTotals, valleyTotals := len(modes.counts), modes.accumulateCounts(), valleys.accumulateCounts()
	// before[edge][w] and after[edge][w] are the largest counts in a window of windowWidths[w] on that side of edge.
	before, after := make([][len(windowWidths)]float64, binCount+1), make([][len(windowWidths)]float64, binCount+1)
	for edge := 1; edge <= binCount; edge++ {
		mirrored := binCount - edge
		for w, width := range windowWidths {
			before[edge][w] = max(before[edge-1][w], modeTotals[edge]-modeTotals[max(0, edge-width)])
			after[mirrored][w] = max(after[mirrored+1][w], modeTotals[min(binCount, mirrored+width)]-modeTotals[mirrored])
		}
	}
	from, to = modes.locateValue(from), modes.locateValue(to)
	maxDeviance := 0.0
	for _, width := range windowWidths {
		for start := 1; width >= minWidth && start+width < binCount; start++ {
			if center := float64(start) + float64(width)/2; center < from || center > to {
				continue
			}
			count := valleyTotals[start+width] - valleyTotals[start]
			lesser, greater := &before[start], &after[start+width]
			if lesser[0] > greater[0] {
				lesser, greater = greater, lesser
			}
			if deviance := compareWithModes(count, width, lesser); deviance > maxDeviance {
				maxDeviance = max(maxDeviance, min(deviance, compareWithModes(count, width, greater)))
			}
		}
	}
	return math.Sqrt(maxDeviance)
}

// compareWithModes returns the largest binomial deviance, against equal densities,
// of a window with valleyCount values in valleyWidth bins and one of modeCounts.
func compareWithModes(valleyCount float64, valleyWidth int, modeCounts *[len(windowWidths)]float64) (deviance float64) {
	valleyDensity := valleyCount / float64(valleyWidth)
	for w, modeCount := range modeCounts {
		modeDensity := modeCount / float64(windowWidths[w])
		if valleyDensity >= maxValleyDensity*modeDensity {
			continue
		}
		commonDensity := (modeCount + valleyCount) / float64(windowWidths[w]+valleyWidth)
		logRatio := modeCount * math.Log(modeDensity/commonDensity)
		if valleyCount > 0 {
			logRatio += valleyCount * math.Log(valleyDensity/commonDensity)
		}
		deviance = max(deviance, 2*logRatio)
	}
	return deviance
}

// screenMultimodal returns the indices of the numeric coordinates whose own
// distribution has a valley. The threshold grows with the number of coordinates,
// as a Bonferroni correction does.
func (s *sample) screenMultimodal() (indices []int) {
	const binCount, baseThreshold = 64, 3.2
	threshold := math.Sqrt(baseThreshold*baseThreshold + 1.5*math.Log(float64(len(s.encoding))))
	for j, values := range s.dithered {
		if s.encoding[j].Nominal {
			continue
		}
		low, high := kernel.FindMinMax(values)
		h := newHistogram(low, high+1e-9*(high-low), binCount)
		for _, value := range values {
			h.addValue(value)
		}
		if scoreValley(h, h, low, high, 2) > threshold {
			indices = append(indices, j)
		}
	}
	return indices
}
