package evidence

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"pare/core/dataset"
	"pare/core/internal/stats"
	"pare/core/table"
)

// independentTest holds the textbook tests, which assume independent rows. Each leaves out the column's missing values.
type independentTest struct {
	target        dataset.Target
	positiveClass int
	rowsByClass   [][]int
}

func newIndependentTest(target dataset.Target, positiveClass int) independentTest {
	return independentTest{target, positiveClass, target.RowsByClass()}
}

func newAssociation(measure Measure) Association {
	return Association{Measure: measure, Effect: math.NaN(), P: math.NaN(), Log2FoldChange: math.NaN(), Class: -1, Level: -1}
}

// computeFTail returns the upper tail probability of f in the F distribution, or NaN if an argument is invalid.
func computeFTail(f, numeratorDF, denominatorDF float64) float64 {
	if !(f >= 0 && numeratorDF > 0 && denominatorDF > 0) {
		return math.NaN()
	}
	return mathext.RegIncBeta(denominatorDF/2, numeratorDF/2, denominatorDF/(denominatorDF+numeratorDF*f))
}

// testNumeric uses Welch's t-test for two classes, one-way ANOVA for more, and Pearson's correlation for a numeric outcome.
func (t *independentTest) testNumeric(column *table.Column) Association {
	if t.target.Values != nil {
		return testCorrelation(column.DenseValues(len(t.target.Values)), t.target.Values)
	}
	moments := make([]stats.Moments, len(t.rowsByClass))
	if column.Sparse {
		valuesByClass, missingCounts := make([][]float64, len(moments)), make([]int, len(moments))
		for k, i := range column.Index {
			if label := t.target.Labels[i]; math.IsNaN(column.Values[k]) {
				missingCounts[label]++
			} else {
				valuesByClass[label] = append(valuesByClass[label], column.Values[k])
			}
		}
		for class, rows := range t.rowsByClass {
			moments[class] = stats.ComputeMoments(valuesByClass[class], len(rows)-missingCounts[class])
		}
	} else {
		for class, rows := range t.rowsByClass {
			moments[class] = stats.ComputeRowMoments(column.Values, nil, rows)
		}
	}
	a, highest := analyzeVariance(moments)
	if a.Class = highest; len(moments) != 2 {
		return a
	}
	if a.Measure = CohensD; math.IsNaN(a.Effect) {
		return a
	}
	positive, negative := moments[t.positiveClass], moments[1-t.positiveClass]
	difference := positive.Mean - negative.Mean
	a.Effect = difference / math.Sqrt((positive.SumOfSquares+negative.SumOfSquares)/(positive.Weight+negative.Weight-2))
	if positive.Mean > 0 && negative.Mean > 0 && !slices.ContainsFunc(column.Values, func(v float64) bool { return v < 0 }) {
		a.Log2FoldChange = math.Log2(positive.Mean / negative.Mean)
	}
	// A class that is constant, as a rare indicator is, has no variance of its own, so the pooled test of a.P stays.
	if positive.SumOfSquares > 0 && negative.SumOfSquares > 0 {
		u, v := positive.Variance()/(positive.Weight-1), negative.Variance()/(negative.Weight-1)
		a.P = computeFTail(difference*difference/(u+v), 1, (u+v)*(u+v)/(u*u/(positive.Weight-1)+v*v/(negative.Weight-1)))
	}
	return a
}

// analyzeVariance returns the one-way ANOVA of samples, and the index of the one with the highest mean, or -1.
func analyzeVariance(samples []stats.Moments) (a Association, highest int) {
	var total stats.Moments
	withinSum, sampleCount, highest := 0.0, 0.0, -1
	for k, sample := range samples {
		if sample.Weight > 0 {
			total.MergeWith(sample)
			withinSum, sampleCount = withinSum+sample.SumOfSquares, sampleCount+1
			if highest < 0 || sample.Mean > samples[highest].Mean {
				highest = k
			}
		}
	}
	if a = newAssociation(Eta); sampleCount < 2 || total.Weight <= sampleCount || isConstant(total) {
		return a, -1
	}
	betweenSum := max(0, total.SumOfSquares-withinSum)
	a.Effect = math.Sqrt(betweenSum / total.SumOfSquares)
	a.P = computeFTail(betweenSum/(sampleCount-1)/(withinSum/(total.Weight-sampleCount)), sampleCount-1, total.Weight-sampleCount)
	return a, highest
}

// isConstant reports whether the values differ only by rounding error.
func isConstant(m stats.Moments) bool { return !(m.Variance() > 1e-26*m.Mean*m.Mean) }

func testCorrelation(x, y []float64) Association {
	var count, meanX, meanY, sumXX, sumYY, sumXY float64
	for i, value := range x {
		if !math.IsNaN(value) {
			count, meanX, meanY = count+1, meanX+value, meanY+y[i]
		}
	}
	meanX, meanY = meanX/count, meanY/count
	for i, value := range x {
		if !math.IsNaN(value) {
			dx, dy := value-meanX, y[i]-meanY
			sumXX, sumYY, sumXY = sumXX+dx*dx, sumYY+dy*dy, sumXY+dx*dy
		}
	}
	a := newAssociation(PearsonR)
	if count > 2 && sumXX > 1e-22*count*meanX*meanX && sumYY > 0 {
		a.Effect = max(-1, min(1, sumXY/math.Sqrt(sumXX*sumYY)))
		a.P = computeFTail((count-2)*a.Effect*a.Effect/(1-a.Effect*a.Effect), 1, count-2)
	}
	return a
}

// testCategorical uses Pearson's chi-squared test for classes, and one-way ANOVA for a numeric outcome.
// codes[i] is below levelCount, or -1 for a missing value.
func (t *independentTest) testCategorical(codes []int, levelCount int) Association {
	if t.target.Values != nil {
		rowsByLevel, moments := make([][]int, levelCount), make([]stats.Moments, levelCount)
		for i, code := range codes {
			if code >= 0 {
				rowsByLevel[code] = append(rowsByLevel[code], i)
			}
		}
		for level, rows := range rowsByLevel {
			moments[level] = stats.ComputeRowMoments(t.target.Values, nil, rows)
		}
		a, highest := analyzeVariance(moments)
		a.Level = highest
		return a
	}
	classCount, total := len(t.rowsByClass), 0.0
	counts, levelTotals, classTotals := make([]float64, levelCount*classCount), make([]float64, levelCount), make([]float64, classCount)
	for i, code := range codes {
		if label := t.target.Labels[i]; code >= 0 {
			counts[code*classCount+label]++
			levelTotals[code]++
			classTotals[label]++
			total++
		}
	}
	a, chiSquared, largestResidual, presentCount := newAssociation(CramersV), 0.0, 0.0, 0
	for class, classTotal := range classTotals {
		if classTotal == 0 {
			continue
		}
		presentCount++
		for level, levelTotal := range levelTotals {
			expected := levelTotal * classTotal / total
			residual := (counts[level*classCount+class] - expected) / math.Sqrt(expected)
			if chiSquared += residual * residual; residual > largestResidual && (classCount > 2 || class == t.positiveClass) {
				largestResidual, a.Class, a.Level = residual, class, level
			}
		}
	}
	if smaller := min(levelCount, presentCount); smaller > 1 {
		a.Effect = math.Sqrt(chiSquared / total / float64(smaller-1))
		a.P = mathext.GammaIncRegComp(float64((levelCount-1)*(presentCount-1))/2, chiSquared/2)
	}
	return a
}
