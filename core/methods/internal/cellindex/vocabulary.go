package cellindex

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/internal/classprob"
	"pare/core/methods/internal/numeric"
	"pare/core/result"
	"pare/core/table"
)

// Vocabulary holds the user's names for what a tree or a list of rules mentions.
type Vocabulary struct {
	Classes []string `json:"classes"`
	// Columns and Levels are keyed by column index.
	Columns map[int]string   `json:"columns"`
	Levels  map[int][]string `json:"levels,omitempty"`
	// Weighted marks row counts that are sums of weights.
	Weighted bool `json:"weighted,omitempty"`
}

func NewVocabulary(d *dataset.Dataset) Vocabulary {
	return Vocabulary{d.Classes, map[int]string{}, map[int][]string{}, d.Weights != nil}
}

func (v Vocabulary) RecordColumn(d *dataset.Dataset, column int) {
	if v.Columns[column] = d.Columns[column].Name; d.Columns[column].Kind == table.Categorical {
		v.Levels[column] = d.Columns[column].Levels
	}
}

// The relations between a column and a value.
const (
	Equal   = "="
	AtMost  = "≤"
	AtLeast = "≥"
	Above   = ">"
)

func (v Vocabulary) FormatCondition(column int, relation string, value float64) string {
	if relation == Equal {
		return v.Columns[column] + " = " + v.Levels[column][int(value)]
	}
	return v.Columns[column] + " " + relation + " " + table.FormatNumber(value)
}

// FormatOutcome writes "yes (40 rows, 2 wrong)" for the class weights in a leaf or a rule.
func (v Vocabulary) FormatOutcome(weights []float64) string {
	rows := formatWeight(numeric.SumValues(weights)) + " rows"
	if rows == "1 rows" {
		rows = "1 row"
	}
	if errorWeight := formatWeight(SumMisclassifiedWeight(weights)); errorWeight != "0" {
		rows += ", " + errorWeight + " wrong"
	}
	return v.Classes[classprob.FindArgmax(weights)] + " (" + rows + ")"
}

// formatWeight formats a row count, which weights and missing values can make fractional.
func formatWeight(rows float64) string {
	tenths := int(math.Round(rows * 10))
	if tenths%10 == 0 || tenths >= 1000 {
		return result.FormatInteger(int(math.Round(rows)))
	}
	return fmt.Sprintf("%d.%d", tenths/10, tenths%10)
}

// BuildListing joins at most 2,000 of lines, and appends summary. groupWeights holds the
// class weights of each leaf or rule. Weighted rows cannot be counted, so their listing is row data.
func (v Vocabulary) BuildListing(lines []string, summary string, groupWeights ...[]float64) estimator.Explanation {
	const maxLineCount = 2000
	if len(lines) > maxLineCount {
		lines = append(lines[:maxLineCount], "… and "+result.FormatCount(len(lines)-maxLineCount, "more line"))
	}
	if summary += " The counts are of training rows"; v.Weighted {
		summary += ", by their weights"
	}
	hasSmallGroup := slices.ContainsFunc(groupWeights, func(weights []float64) bool {
		total := numeric.SumValues(weights)
		return total > 0 && (v.Weighted || total < result.MinSummaryRowCount)
	})
	return estimator.Explanation{Listing: strings.Join(lines, "\n") + "\n\n" + summary + ".\n", IsListingRowData: hasSmallGroup}
}

// SumMisclassifiedWeight returns the weight of the rows outside the largest class.
func SumMisclassifiedWeight(weights []float64) float64 {
	return numeric.SumValues(weights) - slices.Max(weights)
}
