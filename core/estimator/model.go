package estimator

import (
	"context"
	"fmt"
	"slices"

	"pare/core/dataset"
	"pare/core/result"
)

// Model is what Fit returns: immutable, and saved as the JSON of its exported
// fields, which makes their JSON names part of the model file's format.
//
// A model is used on features whose columns have the order, kinds and levels that
// it was fitted on. They may have missing values only if the method accepts them,
// and may hold a column sparse that was dense, or the reverse, only if the
// method accepts sparse columns.
type Model interface {
	// Notices returns what the user should know about this fit.
	Notices() []string
}

// Notes implements Model when embedded.
type Notes struct {
	Notes []string `json:"notes,omitempty"`
	// Unconverged says that a solver stopped at its iteration limit.
	Unconverged bool `json:"unconverged,omitempty"`
}

// Notices implements Model.
func (n *Notes) Notices() []string { return n.Notes }

// IsUnconverged reports whether AddConvergenceNoticef was called.
func (n *Notes) IsUnconverged() bool { return n.Unconverged }

// AddNoticef records a notice during a fit.
func (n *Notes) AddNoticef(format string, args ...any) {
	n.Notes = append(n.Notes, fmt.Sprintf(format, args...))
}

// AddConvergenceNoticef records that a solver did not converge, with a notice.
func (n *Notes) AddConvergenceNoticef(format string, args ...any) {
	n.Unconverged = true
	n.AddNoticef(format, args...)
}

// Transformer maps columns to other columns, and keeps every row. A new column
// takes the Sources of those that it is derived from; the pipeline gives one that
// has none the sources of every input.
type Transformer interface {
	Model
	Transform(ctx context.Context, features *dataset.Features) (*dataset.Features, error)
}

// Selector keeps some of the columns, unchanged.
type Selector interface {
	Transformer
	// KeptColumns returns their indices, best first where there is an order.
	KeptColumns() []int
}

// Ranking is a Selector that has scored every column. Higher is better.
type Ranking interface {
	Selector
	Scores() []float64
}

// PaddedSelector is a Selector that may keep columns without any evidence, to reach the requested count.
type PaddedSelector interface {
	Selector
	// UninformativeColumns returns those among KeptColumns.
	UninformativeColumns() []int
}

// Path is a model whose one fit serves every smaller value of its method's
// PathParameter: a feature count, or a count of trees or components. The output
// of a Transformer at a smaller value is the first columns of its own.
type Path interface {
	Model
	// ModelAt returns the model that Fit would give at value, which is at most the value of this fit.
	ModelAt(value int) Model
}

// Resampler adds, drops or weights training rows. Test rows bypass it.
type Resampler interface {
	Model
	// Resample takes the data set that the model was fitted on.
	Resample(ctx context.Context, d *dataset.Dataset) (*dataset.Dataset, error)
}

// Partition assigns rows to clusters.
type Partition interface {
	Model
	// ClusterCount returns the number of distinct clusters found.
	ClusterCount() int
	// AssignClusters returns each row's cluster index.
	AssignClusters(ctx context.Context, features *dataset.Features) ([]int, error)
}

// Fuzzy is a Partition with degrees of membership.
type Fuzzy interface {
	Partition
	// ComputeMemberships returns Clusters() values for each row, which sum to 1.
	ComputeMemberships(ctx context.Context, features *dataset.Features) ([]float64, error)
}

// Predictor predicts the target. A class prediction has one number for each of the training target's Classes.
type Predictor interface {
	Model
	Predict(ctx context.Context, features *dataset.Features) (Prediction, error)
}

// ImportanceModel is a Predictor that can weigh its inputs.
type ImportanceModel interface {
	// FeatureImportances returns one value for each input column. Higher is more
	// important, and the values of one source column's indicators can be summed.
	FeatureImportances() []float64
}

// Explainer is a model that can show what it learned, in the user's names and units.
type Explainer interface {
	Explain() Explanation
}

// Explanation holds tables, charts over them, and text such as a tree.
type Explanation struct {
	Tables  []*result.Table
	Charts  []result.Chart
	Listing string
	// IsListingRowData is true if Listing may describe fewer than result.MinSummaryRowCount rows.
	IsListingRowData bool
}

// Selection implements Selector when embedded.
type Selection struct {
	Notes
	Columns []int `json:"columns"`
}

// KeptColumns implements Selector.
func (s *Selection) KeptColumns() []int { return slices.Clone(s.Columns) }

// Transform implements Transformer.
func (s *Selection) Transform(_ context.Context, features *dataset.Features) (*dataset.Features, error) {
	return features.SelectColumns(s.Columns), nil
}
