package csv

import (
	"math"
	"slices"
	"strings"

	"pare/core/table/cell"
)

const (
	// minBodyRows is the fewest rows from which a column's range and levels are estimated.
	minBodyRows = 5
	// minProbability bounds the weight of one piece of evidence. The cells of an
	// outlying row are correlated, so no single property of it can make it a header.
	minProbability = 0.02
)

// rowContrast measures how unlike the rows below it a row is.
type rowContrast struct {
	// probability estimates the chance that a row of data differs as much.
	probability float64
	// isFar reports distinct numbers that are nearly all ten ranges away from their
	// columns, or are years where the columns hold none.
	isFar bool
	// isInRange reports numbers that are all within half a range of their columns.
	isInRange bool
}

func (c rowContrast) isHeader() bool { return c.isFar || c.probability <= 3e-3 }

// compareWithBody compares r, cell by cell, with a sample of the rows below it. The
// evidence is each token that is new to its column, whole numbers above fractions,
// and numbers outside the ranges of their columns. Their order plays no part.
func (l *layout) compareWithBody(r record, below []record) rowContrast {
	const maxRows, maxColumns = 100, 100
	body := slices.DeleteFunc(slices.Clone(below), func(other record) bool { return len(other.cells) != l.width })
	shift := l.width - len(r.cells) // 1 where the first column has no name
	if len(body) < minBodyRows || shift < 0 || shift > 1 {
		return rowContrast{probability: 1}
	}
	rowStep, columnStep := 1+len(body)/maxRows, (1+l.width/maxColumns)|1
	contrast, numbers := rowContrast{probability: 1}, numberEvidence{distinct: map[float64]bool{}, formatProbability: 1}
	var column []string
	for j := 0; j < len(r.cells); j += columnStep {
		column = column[:0]
		for i := 0; i < len(body); i += rowStep {
			if text := body[i].cells[j+shift]; !cell.IsMissing(text) {
				column = append(column, text)
			}
		}
		switch text := r.cells[j]; {
		case len(column) < minBodyRows || cell.IsMissing(text):
		case l.isValueColumn[j+shift] && cell.IsNumber(text):
			numbers.addNumber(text, column)
		case !l.isValueColumn[j+shift] || !cell.IsValue(text) && !cell.IsCensored(text):
			contrast.probability *= max(estimateTokenProbability(text, column), minProbability)
		}
	}
	contrast.isInRange = numbers.count > 0 && numbers.outsideCount == 0
	if numbers.count < 2 || 2*len(numbers.distinct) < numbers.count || len(numbers.distinct) < 2 {
		return contrast
	}
	contrast.isFar = numbers.yearCount == numbers.count || numbers.count > 2 && 5*numbers.farCount >= 4*numbers.count
	if !numbers.hasFraction {
		contrast.probability *= max(numbers.formatProbability, minProbability)
	}
	if 2*numbers.outsideCount >= numbers.count {
		contrast.probability *= minProbability
	}
	return contrast
}

// estimateTokenProbability estimates the chance that a further cell of column is a
// new token (the Good-Turing estimate), or is like text in having a digit or none.
func estimateTokenProbability(text string, column []string) float64 {
	hasDigit := func(s string) bool { return strings.ContainsAny(s, "0123456789") }
	counts, alikeCount, singletonCount := map[string]int{}, 0, 0
	for _, other := range column {
		if counts[other]++; hasDigit(other) == hasDigit(text) {
			alikeCount++
		}
	}
	if counts[text] > 0 {
		return 1
	}
	for _, count := range counts {
		if count == 1 {
			singletonCount++
		}
	}
	return float64(min(alikeCount, singletonCount)+1) / float64(len(column)+1)
}

// numberEvidence accumulates the comparison of a row's numbers with their columns.
type numberEvidence struct {
	distinct map[float64]bool
	// Of count numbers, outsideCount are half a range from their column, farCount ten
	// ranges, and yearCount are years outside it.
	count, outsideCount, farCount, yearCount int
	hasFraction                              bool
	// formatProbability is the chance that a row of data has only whole numbers.
	formatProbability float64
}

func (e *numberEvidence) addNumber(text string, column []string) {
	decimalSeparator, _ := cell.DetectDecimalSeparator(slices.Values(append(column, text)))
	low, high, wholeCount := math.Inf(1), math.Inf(-1), 0
	for _, other := range column {
		if v, _, ok := cell.ParseNumber(other, decimalSeparator); ok {
			if low, high = min(low, v), max(high, v); v == math.Floor(v) {
				wholeCount++
			}
		}
	}
	v, _, ok := cell.ParseNumber(text, decimalSeparator)
	if !ok || low >= high {
		return
	}
	e.count, e.distinct[v] = e.count+1, true
	e.hasFraction = e.hasFraction || v != math.Floor(v)
	e.formatProbability *= float64(wholeCount+1) / float64(len(column)+1)
	distance := max(low-v, v-high) / (high - low)
	if distance > 0.5 {
		e.outsideCount++
	}
	if distance > 10 {
		e.farCount++
	}
	if isYear(text) && (high < 1800 || low > 2200 || high-low > 1000) {
		e.yearCount++
	}
}
