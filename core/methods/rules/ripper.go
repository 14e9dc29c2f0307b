// Package rules implements the RIPPER rule learner.
package rules

import (
	"cmp"
	"context"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/internal/cellindex"
	"pare/core/methods/internal/classprob"
	"pare/core/methods/internal/numeric"
	"pare/core/result"
)

// RIPPER is Cohen's rule learner.
var RIPPER = &estimator.Method{
	ID:    "ripper",
	Title: "Rules (RIPPER)",
	Help: "Learns a short list of if–then rules, starting with the rarest class; the most frequent class is the default. " +
		"Each rule is grown on some rows and pruned on others. The rules can be read, need no scaling, and take categories and missing values as they are.",
	Citation:   "Cohen (1995), Fast effective rule induction",
	Kind:       estimator.PredictorKind,
	HasListing: true,
	Params: estimator.Params{
		{
			Name: "folds", Title: "Folds", Type: estimator.Int, Default: "3", Min: 2, Max: 20,
			Help: "One of this many parts of the rows prunes a rule, and the rest grow it.",
		},
		{
			Name: "optimisations", Title: "Optimisations", Type: estimator.Int, Default: "2", Min: 0, Max: 20,
			Help: "How many times each rule is compared with a replacement and with a revision of itself.",
		},
		{
			Name: "cover", Title: "Minimum coverage", Type: estimator.Int, Default: "2", Min: 1, Max: 1e6,
			Help: "A growing rule must cover at least this many rows of its class.",
		},
	},
	Accepts:  dataset.Categories | dataset.MissingValues | dataset.Sparse,
	Targets:  dataset.ClassTarget,
	Fit:      fitRIPPER,
	NewModel: func() estimator.Model { return new(ruleList) },
	Cost: func(shape dataset.Shape, s estimator.Settings) float64 {
		rules := max(1, shape.ClassCount/2) * math.Sqrt(shape.RowCount) / 6
		return shape.CellCount * (1e-7 + rules*(1+2*s.Float("optimisations"))*1.5e-8)
	},
}

type ruleList struct {
	estimator.Notes
	Vocabulary cellindex.Vocabulary `json:"words"`
	Rules      []*rule              `json:"rules"`
	// DefaultWeights holds the class weights of the training rows that no rule covers, and TotalWeights those of all
	// rows.
	DefaultWeights result.Numbers `json:"otherwise"`
	TotalWeights   result.Numbers `json:"whole"`
}

type rule struct {
	Conditions []condition `json:"conditions"`
	// Weights holds the class weights of the training rows for which this is the first matching rule.
	Weights result.Numbers `json:"weights"`

	// covered lists the rows that the rule matches, while its class is being learned.
	covered []int32
}

// condition compares a column with a number, or with the index of a level.
type condition struct {
	Column   int     `json:"column"`
	Relation string  `json:"relation"`
	Value    float64 `json:"value"`
}

// filterRows returns the rows that satisfy the condition, in buffer, which must be as long as rows and may be rows.
func (c condition) filterRows(d *dataset.Features, buffer, rows []int32) []int32 {
	low, high := c.Value, c.Value
	switch c.Relation {
	case cellindex.AtMost:
		low = math.Inf(-1)
	case cellindex.AtLeast:
		high = math.Inf(1)
	}
	values, kept, n := d.Columns[c.Column].DenseValues(d.RowCount), buffer[:len(rows)], 0
	for _, i := range rows {
		v := values[i]
		kept[n] = i
		n += numeric.BoolToInt(v >= low) & numeric.BoolToInt(v <= high)
	}
	return kept[:n]
}

// filterRows returns the rows that satisfy every condition of the rule: rows itself if it has none, and otherwise part of buffer.
func (r *rule) filterRows(d *dataset.Features, buffer, rows []int32) []int32 {
	for _, c := range r.Conditions {
		rows = c.filterRows(d, buffer, rows)
	}
	return rows
}

// removeSubsequence removes the elements of removed, a subsequence, from rows in place.
func removeSubsequence[T comparable](rows, removed []T) []T {
	kept := rows[:0]
	for _, i := range rows {
		if len(removed) > 0 && removed[0] == i {
			removed = removed[1:]
		} else {
			kept = append(kept, i)
		}
	}
	return kept
}

func fitRIPPER(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
	index, err := cellindex.BuildIndex(ctx, d.Features)
	if err != nil {
		return nil, err
	}
	m := &ruleList{Vocabulary: cellindex.NewVocabulary(d), TotalWeights: d.ClassWeightTotals()}
	order, counts := classprob.ListPresentClasses(d), d.ClassCounts()
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(counts[a], counts[b]) })
	learner, remainingRows := newRuleLearner(d, index, s, numeric.Shuffler(ctx.Rand.Uint64())), numeric.ListIndices(d.RowCount)
	for _, class := range order[:len(order)-1] {
		for _, r := range learnClass(ctx, learner, class, remainingRows, s.Int("optimisations")) {
			coveredRows := r.filterRows(d.Features, learner.filteredRows, remainingRows)
			if r.Weights, r.covered = sumClassWeights(d, coveredRows), nil; len(coveredRows) > 0 {
				m.appendRule(d, r)
				remainingRows = removeSubsequence(remainingRows, coveredRows)
			}
		}
	}
	if m.DefaultWeights = sumClassWeights(d, remainingRows); len(remainingRows) == 0 {
		m.DefaultWeights[order[len(order)-1]] = cellindex.Tolerance // makes the most frequent class the argmax
	}
	return m, ctx.Err()
}

// appendRule appends r, without the conditions that its later conditions make redundant.
func (m *ruleList) appendRule(d *dataset.Dataset, r *rule) {
	var needed []condition
	for k, c := range r.Conditions {
		if !slices.ContainsFunc(r.Conditions[k+1:], func(later condition) bool { return later.Column == c.Column && later.Relation == c.Relation }) {
			needed = append(needed, c)
			m.Vocabulary.RecordColumn(d, c.Column)
		}
	}
	r.Conditions, m.Rules = needed, append(m.Rules, r)
}

func sumClassWeights(d *dataset.Dataset, rows []int32) []float64 {
	weights := make([]float64, len(d.Classes))
	for _, i := range rows {
		weights[d.Labels[i]] += d.RowWeight(int(i))
	}
	return weights
}

// Predict implements estimator.Predictor.
func (m *ruleList) Predict(ctx context.Context, d *dataset.Features) (estimator.Prediction, error) {
	p, remainingRows := make([]float64, d.RowCount*len(m.TotalWeights)), numeric.ListIndices(d.RowCount)
	buffer := make([]int32, d.RowCount)
	for _, r := range append(slices.Clip(m.Rules), &rule{Weights: m.DefaultWeights}) {
		probabilities, coveredRows := slices.Clone(r.Weights), r.filterRows(d, buffer, remainingRows)
		classprob.ApplyLaplaceSmoothing(probabilities, m.TotalWeights)
		for _, i := range coveredRows {
			copy(p[int(i)*len(probabilities):], probabilities)
		}
		remainingRows = removeSubsequence(remainingRows, coveredRows)
	}
	return estimator.NewProbabilities(p, len(m.DefaultWeights)), ctx.Err()
}
