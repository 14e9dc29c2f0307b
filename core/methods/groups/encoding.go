package groups

import (
	"cmp"
	"math"
	"slices"

	"pare/core/internal/stats"
	"pare/core/table"
)

const (
	// A level gets an indicator if it is among the maxIndicatorCount most frequent
	// and holds minLevelFraction of the rows, so the cost of a column does not
	// grow with its level count.
	maxIndicatorCount = 16
	minLevelFraction  = 0.01
	// A non-negative column is log-transformed if its 95th percentile is
	// logSkewRatio times as far from the median as its 5th.
	logSkewRatio = 2
)

// Coordinate computes one centred and scaled coordinate from one input column.
type Coordinate struct {
	// Column is the index of the input column.
	Column int `json:"column"`
	// Level is the level index that an indicator tests for, or nil for a numeric column.
	Level *int `json:"level,omitempty"`
	// A numeric value is clamped to [Min, Max]. If LogOffset is positive, the
	// result x is then replaced by log(x + LogOffset).
	Min       float64 `json:"min,omitempty"`
	Max       float64 `json:"max,omitempty"`
	LogOffset float64 `json:"logOffset,omitempty"`
	Mean      float64 `json:"mean"`
	Scale     float64 `json:"scale"`
	// Nominal is true for an indicator and for a numeric column with two values.
	Nominal bool `json:"nominal,omitempty"`
}

// Encoding maps numeric and categorical columns to coordinates in which
// Euclidean distance weighs the columns evenly. The total variance of a column's
// coordinates is at most the probability that two random rows differ in it: 1 for
// a continuous column, and less for a categorical or mostly constant one.
// Coordinates of one column are adjacent. A constant column has none.
type Encoding []Coordinate

// FitEncoding fits an Encoding to numeric and categorical columns of rowCount rows.
func FitEncoding(columns []table.Column, rowCount int) Encoding {
	encoding := make(Encoding, 0, CountMaxCoordinates(columns))
	for j := range columns {
		if column := &columns[j]; column.Kind == table.Categorical {
			encoding = append(encoding, fitIndicators(j, column)...)
		} else if coordinate, varies := fitNumeric(j, column.DenseValues(rowCount)); varies {
			encoding = append(encoding, coordinate)
		}
	}
	return encoding
}

// CountMaxCoordinates returns an upper bound on the length of an Encoding of columns.
func CountMaxCoordinates(columns []table.Column) (count int) {
	for j := range columns {
		count += max(1, min(len(columns[j].Levels), maxIndicatorCount))
	}
	return count
}

// fitUniformEncoding centres the columns and divides them all by one factor, so
// that their relative scales stay. Categorical columns are encoded as by FitEncoding.
func fitUniformEncoding(columns []table.Column, rowCount int) Encoding {
	var encoding Encoding
	maxVariance := 0.0
	for j := range columns {
		if columns[j].Kind == table.Categorical {
			encoding = append(encoding, fitIndicators(j, &columns[j])...)
		} else if sorted := sortObserved(columns[j].DenseValues(rowCount)); len(sorted) > 0 && sorted[0] < sorted[len(sorted)-1] {
			isBinary := len(slices.Compact(slices.Clone(sorted))) == 2
			moments := stats.ComputeMoments(sorted, len(sorted))
			encoding = append(encoding, Coordinate{Column: j, Min: -math.MaxFloat64, Max: math.MaxFloat64, Mean: moments.Mean, Nominal: isBinary})
			maxVariance = max(maxVariance, moments.Variance())
		}
	}
	for j := range encoding {
		if encoding[j].Level == nil {
			encoding[j].Scale = 1 / math.Sqrt(maxVariance)
		}
	}
	return encoding
}

func fitIndicators(columnIndex int, column *table.Column) (indicators []Coordinate) {
	counts, total := make([]float64, len(column.Levels)), 0.0
	for _, value := range column.Values {
		if !math.IsNaN(value) {
			counts[int(value)]++
			total++
		}
	}
	var levels []int
	for level, count := range counts {
		if count >= max(2, minLevelFraction*total) && count < total {
			levels = append(levels, level)
		}
	}
	slices.SortStableFunc(levels, func(a, b int) int { return cmp.Compare(counts[b], counts[a]) })
	scale := 1.0
	if len(levels) == 2 && counts[levels[0]]+counts[levels[1]] == total {
		levels, scale = levels[:1], math.Sqrt2 // gives the same distances as both indicators
	}
	for _, level := range levels[:min(len(levels), maxIndicatorCount)] {
		indicators = append(indicators, Coordinate{Column: columnIndex, Level: new(level), Mean: counts[level] / total, Scale: scale, Nominal: true})
	}
	return indicators
}

func fitNumeric(columnIndex int, values []float64) (c Coordinate, varies bool) {
	sorted := sortObserved(values)
	if len(sorted) < 2 {
		return c, false
	}
	// The clamp is one central range beyond the 1st and 99th percentiles. It keeps a
	// few extreme values from compressing the rest, and leaves a remote group remote.
	trimmed := max(len(sorted)/100, min(1, len(sorted)/20))
	low, high := sorted[trimmed], sorted[len(sorted)-1-trimmed]
	if !(high-low > 1e-12*max(math.Abs(low), math.Abs(high))) {
		return c, false
	}
	c = Coordinate{Column: columnIndex, Min: low - (high - low), Max: high + (high - low), Scale: 1}
	distinctCount, impurity := 0, 1.0
	for start, end := range iterateTies(sorted) {
		fraction := float64(end-start) / float64(len(sorted))
		distinctCount, impurity = distinctCount+1, impurity-fraction*fraction
	}
	if c.Nominal = distinctCount == 2; !c.Nominal && isRightSkewed(sorted) {
		firstPositive, _ := slices.BinarySearch(sorted, math.SmallestNonzeroFloat64)
		// With a smaller offset, the logarithm turns a density that decreases from 0 into one with two modes.
		c.LogOffset, c.Min = getQuantile(sorted[firstPositive:], 0.5), max(c.Min, 0)
	}
	moments := stats.ComputeMoments(c.encodeValues(sorted), len(sorted))
	c.Mean, c.Scale = moments.Mean, math.Sqrt(impurity/moments.Variance())
	return c, c.Scale > 0 && !math.IsInf(c.Scale, 0)
}

func isRightSkewed(sorted []float64) bool {
	median := getQuantile(sorted, 0.5)
	return sorted[0] >= 0 && getQuantile(sorted, 0.95)-median > logSkewRatio*(median-getQuantile(sorted, 0.05))
}

// getQuantile returns the nearest-rank quantile of non-empty ascending values.
func getQuantile(sorted []float64, probability float64) float64 {
	return sorted[int(probability*float64(len(sorted)-1)+0.5)]
}

// sortObserved returns an ascending copy of the values that are not NaN.
func sortObserved(values []float64) []float64 {
	return table.TakeElements(values, argsortObserved(values))
}

// iterateTies yields the index range [start, end) of each run of equal values.
func iterateTies(sorted []float64) func(yield func(start, end int) bool) {
	return func(yield func(start, end int) bool) {
		for start, end := 0, 0; start < len(sorted); start = end {
			for end < len(sorted) && sorted[end] == sorted[start] {
				end++
			}
			if !yield(start, end) {
				return
			}
		}
	}
}

// encodeValues returns the coordinate of each value. NaN stays NaN.
func (c *Coordinate) encodeValues(values []float64) []float64 {
	encoded := make([]float64, len(values))
	for i, value := range values {
		switch {
		case math.IsNaN(value):
		case c.Level != nil && int(value) == *c.Level:
			value = 1
		case c.Level != nil:
			value = 0
		case c.LogOffset > 0:
			value = math.Log(min(max(value, c.Min), c.Max) + c.LogOffset)
		default:
			value = min(max(value, c.Min), c.Max)
		}
		encoded[i] = (value - c.Mean) * c.Scale
	}
	return encoded
}

// EncodeColumns returns one vector of rowCount values per coordinate, with NaN for a missing value.
func (e Encoding) EncodeColumns(columns []table.Column, rowCount int) [][]float64 {
	coordinates := make([][]float64, len(e))
	for j := range e {
		coordinates[j] = e[j].encodeValues(columns[e[j].Column].DenseValues(rowCount))
	}
	return coordinates
}

// iterateColumns yields the coordinate range [start, end) of each input column.
func (e Encoding) iterateColumns(yield func(start, end int) bool) {
	for start, end := 0, 0; start < len(e); start = end {
		for end < len(e) && e[end].Column == e[start].Column {
			end++
		}
		if !yield(start, end) {
			return
		}
	}
}
