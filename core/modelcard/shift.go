package modelcard

import (
	"cmp"
	"math"
	"slices"

	"pare/core/inference"
	"pare/core/internal/stats"
	"pare/core/table"
)

// Distribution summarises a numeric or categorical column. It is part of the model file: see docs/formats.md before changing its JSON.
type Distribution struct {
	RowCount     int `json:"rows"`
	MissingCount int `json:"missing,omitempty"`
	// Mean and Deviation are set for numbers, and LevelCounts for categories.
	Mean        float64 `json:"mean,omitempty"`
	Deviation   float64 `json:"deviation,omitempty"`
	LevelCounts []int   `json:"levelCounts,omitempty"`
}

// DescribeDistribution summarises rowCount rows of column. It returns nil for text, or where a moment overflows.
func DescribeDistribution(column *table.Column, rowCount int) *Distribution {
	if column.Kind == table.Text {
		return nil
	}
	d := &Distribution{RowCount: rowCount, MissingCount: column.MissingCount()}
	if column.Kind == table.Categorical {
		d.LevelCounts = column.LevelCounts()
		return d
	}
	summary := stats.SummarizeColumn(column, rowCount)
	if d.Mean, d.Deviation = summary.Mean, summary.ComputeDeviation(); !(math.Abs(d.Mean)+d.Deviation <= math.MaxFloat64) {
		return nil
	}
	return d
}

// ShiftKind says which property of a column a Shift compares.
type ShiftKind int

// The kinds of shift.
const (
	MeanShift ShiftKind = iota
	DeviationShift
	LevelShift
	MissingShift
)

// Shift compares one property of a column between the training rows and new rows.
type Shift struct {
	Kind ShiftKind
	// Level is the index of the level whose fraction a LevelShift compares.
	Level         int
	Training, New float64
	// Size is the difference in pooled standard deviations or, for a DeviationShift, half the logarithm of the ratio.
	Size float64
	// IsNotable says that Size is both large and beyond chance.
	IsNotable bool
}

// minNotableSize is the standardised mean difference from which two samples are conventionally called unbalanced.
const minNotableSize = 0.25

// FindShift returns the largest notable difference between two distributions of one column, or else that
// of its mean or a level. Chance is judged with a Bonferroni correction for columnCount columns.
func FindShift(training, fresh *Distribution, columnCount int) Shift {
	counts := [2]float64{float64(training.RowCount - training.MissingCount), float64(fresh.RowCount - fresh.MissingCount)}
	maxP := inference.Alpha / float64(columnCount*(1+max(2, len(training.LevelCounts))))
	compareMeans := func(kind ShiftKind, level int, means, variances, counts [2]float64) Shift {
		difference, size := means[1]-means[0], 0.0
		if difference != 0 {
			size = difference / math.Sqrt((variances[0]+variances[1])/2)
		}
		// A small new sample may show no variance by chance, so it gets at least that of the training rows.
		statistic := difference / math.Sqrt(variances[0]/counts[0]+max(variances[0], variances[1], 1e-300)/counts[1])
		return Shift{kind, level, means[0], means[1], size, math.Abs(size) >= minNotableSize && inference.ComputeWaldInterval(statistic, 1, min(counts[0], counts[1])-1).P < maxP}
	}
	compareFractions := func(kind ShiftKind, level, trainingCount, newCount int, totals [2]float64) Shift {
		a, b := float64(trainingCount)/totals[0], float64(newCount)/totals[1]
		return compareMeans(kind, level, [2]float64{a, b}, [2]float64{a * (1 - a), b * (1 - b)}, totals)
	}
	var shifts []Shift
	for level, count := range training.LevelCounts[:min(len(training.LevelCounts), len(fresh.LevelCounts))] {
		shifts = append(shifts, compareFractions(LevelShift, level, count, fresh.LevelCounts[level], counts))
	}
	if shifts == nil {
		shifts = []Shift{compareMeans(MeanShift, 0, [2]float64{training.Mean, fresh.Mean}, [2]float64{training.Deviation * training.Deviation, fresh.Deviation * fresh.Deviation}, counts)}
		// A skewed column's deviation varies widely by chance, so it needs a factor of 3 and at least 30 values.
		if ratio := fresh.Deviation / training.Deviation; min(counts[0], counts[1]) >= 30 && (ratio > 3 || ratio < 1.0/3) {
			shifts = append(shifts, Shift{DeviationShift, 0, training.Deviation, fresh.Deviation, math.Log(ratio) / 2, true})
		}
	}
	missing := compareFractions(MissingShift, 0, training.MissingCount, fresh.MissingCount, [2]float64{float64(training.RowCount), float64(fresh.RowCount)})
	if counts[1] == 0 {
		return missing
	} else if missing.IsNotable {
		shifts = append(shifts, missing)
	}
	return slices.MinFunc(shifts, CompareShifts)
}

// CompareShifts orders notable shifts first, and then larger ones.
func CompareShifts(a, b Shift) int {
	if a.IsNotable != b.IsNotable {
		return map[bool]int{true: -1, false: 1}[a.IsNotable]
	}
	return cmp.Compare(math.Abs(b.Size), math.Abs(a.Size))
}
