package evidence

import (
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/internal/stats"
	"pare/core/kernel"
	"pare/core/table"
)

// countTimeBlocks balances the degrees of freedom of a test against the slow variation that blocks remove.
func countTimeBlocks(rowCount int) int { return max(1, min(40, int(math.Sqrt(float64(rowCount))))) }

// AssignUnits partitions the rows of d into unitCount sets that are independent of each other:
// its groups, or contiguous blocks of time that keep groups whole. units is nil if the rows are independent.
func AssignUnits(d *dataset.Dataset) (units []int, unitCount int) {
	if d.Groups == nil && d.Times == nil {
		return nil, d.RowCount
	}
	order, groups, blockCount := dataset.ListIndices(d.RowCount), d.Groups, countTimeBlocks(d.RowCount)
	if groups == nil {
		groups = dataset.ListIndices(d.RowCount)
	}
	if d.Times != nil {
		for rank, i := range dataset.ArgsortValues(d.Times) {
			order[rank] = int(i)
		}
	}
	units = make([]int, d.RowCount)
	groupIndices := map[int]int{}
	for _, i := range order {
		if _, exists := groupIndices[groups[i]]; !exists {
			groupIndices[groups[i]] = len(groupIndices)
		}
		units[i] = groupIndices[groups[i]]
	}
	if unitCount = len(groupIndices); d.Times == nil && unitCount == d.RowCount {
		return nil, unitCount
	} else if d.Times == nil || unitCount <= blockCount {
		return units, unitCount
	}
	for i := range units {
		units[i] = units[i] * blockCount / unitCount
	}
	return units, blockCount
}

// groupMeanTest applies the independent tests to the groups' means, where each group has one outcome.
type groupMeanTest struct {
	independentTest
	rowsByGroup [][]int
}

// newGroupMeanTest returns nil if the outcome varies within a group.
func newGroupMeanTest(d *dataset.Dataset, groups []int, groupCount int) *groupMeanTest {
	rowsByGroup, firstRows := make([][]int, groupCount), make([]int, groupCount)
	for i, group := range groups {
		rowsByGroup[group] = append(rowsByGroup[group], i)
		first := rowsByGroup[group][0]
		if firstRows[group] = first; d.Values != nil && d.Values[i] != d.Values[first] || d.Values == nil && d.Labels[i] != d.Labels[first] {
			return nil
		}
	}
	return &groupMeanTest{newIndependentTest(d.TakeTarget(firstRows), 0), rowsByGroup}
}

func (t *groupMeanTest) testValues(values []float64) float64 {
	means := slices.Repeat([]float64{math.NaN()}, len(t.rowsByGroup))
	for group, rows := range t.rowsByGroup {
		if moments := stats.ComputeRowMoments(values, nil, rows); moments.Weight > 0 {
			means[group] = moments.Mean
		}
	}
	return t.testNumeric(&table.Column{Values: means}).P
}

// scoreTest is a cluster-robust score test. Each independent unit contributes the sum, over its
// rows, of the products of the centred column and the outcome's residuals, and those sums are
// tested for a mean of zero. For matched pairs it is the paired t-test.
type scoreTest struct {
	units     []int
	unitCount int
	// residuals has one vector for a number or two classes, and otherwise one for each class.
	residuals [][]float64
	// rank is the dimension of the space that residuals span.
	rank int
}

func newScoreTest(d *dataset.Dataset, units []int, unitCount int) *scoreTest {
	t := &scoreTest{units: units, unitCount: unitCount, rank: max(1, len(d.Classes)-1)}
	if d.Values != nil {
		t.residuals = [][]float64{slices.Clone(d.Values)}
	} else {
		t.residuals = encodeIndicators(d.Labels, len(d.Classes))
	}
	for _, residuals := range t.residuals {
		if centerValues(residuals); d.Times != nil {
			removeBlockTrends(residuals, dataset.ArgsortValues(d.Times))
		}
	}
	return t
}

// encodeIndicators returns an indicator for each code, divided by the root of its count so that all directions have
// equal variance, or only the first of two. A negative code gives NaN.
func encodeIndicators(codes []int, codeCount int) [][]float64 {
	indicators := kernel.NewVectors(codeCount, len(codes))
	if codeCount == 2 {
		indicators = indicators[:1]
	}
	for code, indicator := range indicators {
		count := 0.0
		for i := range codes {
			if codes[i] == code {
				indicator[i], count = 1, count+1
			} else if codes[i] < 0 {
				indicator[i] = math.NaN()
			}
		}
		kernel.ScaleVector(1/math.Sqrt(max(1, count)), indicator)
	}
	return indicators
}

// centerValues subtracts the mean from values, and replaces NaN by 0.
func centerValues(values []float64) {
	mean := stats.SummarizeValues(values).Mean
	for i, value := range values {
		if values[i] = value - mean; math.IsNaN(value) {
			values[i] = 0
		}
	}
}

// removeBlockTrends subtracts from values a straight line in each block of time. The
// products of two random walks are then independent between blocks, with a mean of zero.
func removeBlockTrends(values []float64, order []int32) {
	blockCount := countTimeBlocks(len(order))
	for block := range blockCount {
		rows := order[(block*len(order)+blockCount-1)/blockCount : ((block+1)*len(order)+blockCount-1)/blockCount]
		var sum, product, sumOfSquares float64
		center := float64(len(rows)-1) / 2
		for k, i := range rows {
			offset := float64(k) - center
			sum, product, sumOfSquares = sum+values[i], product+offset*values[i], sumOfSquares+offset*offset
		}
		for k, i := range rows {
			values[i] -= sum/float64(len(rows)) + (float64(k)-center)*product/max(sumOfSquares, 1e-300)
		}
	}
}

func (t *scoreTest) testNumeric(values []float64) float64 {
	return t.testVectors([][]float64{slices.Clone(values)}, 1)
}

func (t *scoreTest) testCategorical(codes []int, levelCount int) float64 {
	return t.testVectors(encodeIndicators(codes, levelCount), levelCount-1)
}

// maxSatterthwaiteSize bounds the number of score vectors whose covariance matrix is computed.
const maxSatterthwaiteSize = 64

// testVectors returns the p-value of Box's ANOVA-type statistic for vectors, which span rank dimensions. It overwrites them.
func (t *scoreTest) testVectors(vectors [][]float64, rank int) float64 {
	var scores [][]float64
	var squaredTotals, trace float64
	for _, vector := range vectors {
		centerValues(vector)
		for _, residuals := range t.residuals {
			unitScores := make([]float64, t.unitCount)
			for i, unit := range t.units {
				unitScores[unit] += vector[i] * residuals[i]
			}
			total := kernel.SumVector(unitScores)
			kernel.ShiftScale(unitScores, total/float64(t.unitCount), 1, unitScores)
			squaredTotals, trace = squaredTotals+total*total, trace+kernel.Dot(unitScores, unitScores)
			if len(vectors)*len(t.residuals) <= maxSatterthwaiteSize {
				scores = append(scores, unitScores)
			}
		}
	}
	unitDF, dimension := float64(t.unitCount-1), float64(rank*t.rank)
	if len(scores) > 1 && unitDF > 1 {
		// The Huynh–Feldt estimate of Satterthwaite's degrees of freedom, for scores of unequal variance.
		squaredNorm := 0.0
		for _, a := range scores {
			for _, b := range scores {
				squaredNorm += math.Pow(kernel.Dot(a, b)/trace, 2)
			}
		}
		dimension = max(1, min(dimension, (unitDF+1-2*squaredNorm)/max(1e-12, unitDF*squaredNorm-1)))
	}
	return computeFTail(squaredTotals/trace*unitDF/float64(t.unitCount), dimension, dimension*unitDF)
}
