package preprocess

import (
	"context"
	"errors"
	"math"
	"slices"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/methods/internal/numeric"
	"pare/core/result"
)

// DropIncomplete drops the columns, or the training rows, that have missing values.
var DropIncomplete = &estimator.Method{
	ID:    "drop-incomplete",
	Title: "Complete cases",
	Help: "Leaves out every column that has a missing value in the training rows, or every training row that has one. " +
		"Nothing is imputed, but much can be lost. Rows that are being tested are never dropped.",
	Citation:       Impute.Citation,
	Kind:           estimator.TransformerKind,
	Accepts:        dataset.AnyInput,
	KeepsDistances: true,
	Params: estimator.Params{{
		Name: "what", Title: "Drop", Type: estimator.Choice, Default: "columns", Choices: []string{"columns", "rows"},
		Help: "Whether to drop the columns or the rows that have missing values.",
	}},
	Fit:      fitDropIncomplete,
	NewModel: func() estimator.Model { return new(CompleteCases) },
}

// CompleteCases is the model of DropIncomplete. It is a Resampler as well as a Selector.
type CompleteCases struct {
	estimator.Selection
	DropsRows bool `json:"dropsRows,omitempty"`
}

func fitDropIncomplete(ctx *estimator.FitContext, d *dataset.Dataset, s estimator.Settings) (estimator.Model, error) {
	m := &CompleteCases{DropsRows: s["what"] == "rows"}
	var droppedNames []string
	for j := range d.Columns {
		if c := &d.Columns[j]; !m.DropsRows && slices.ContainsFunc(c.Values, math.IsNaN) {
			droppedNames = append(droppedNames, c.Name)
		} else {
			m.Columns = append(m.Columns, j)
		}
	}
	if len(m.Columns) == 0 {
		return nil, errors.New("every column has a missing value: use impute, or drop-incomplete:what=rows")
	}
	if len(droppedNames) > 0 {
		m.AddNoticef("Dropped %s with missing values: %s.", result.FormatCount(len(droppedNames), "column"), result.FormatList(droppedNames, maxListedNames))
	}
	if m.DropsRows {
		switch complete := len(listCompleteRows(d)); {
		case complete == 0:
			return nil, errors.New("every row has a missing value: use impute, or drop-incomplete:what=columns")
		case complete < d.RowCount:
			m.AddNoticef("Dropped %s with missing values, which leaves %s.", result.FormatCount(d.RowCount-complete, "training row"), result.FormatInteger(complete))
		}
	}
	return m, ctx.Err()
}

// Resample implements estimator.Resampler.
func (m *CompleteCases) Resample(ctx context.Context, d *dataset.Dataset) (*dataset.Dataset, error) {
	if m.DropsRows {
		d = d.TakeRows(listCompleteRows(d))
	}
	return d, ctx.Err()
}

func listCompleteRows(d *dataset.Dataset) []int {
	hasMissing := make([]bool, d.RowCount)
	for j := range d.Columns {
		c := &d.Columns[j]
		for k, v := range c.Values {
			if math.IsNaN(v) {
				hasMissing[numeric.FindRowIndex(c, k)] = true
			}
		}
	}
	return slices.DeleteFunc(dataset.ListIndices(d.RowCount), func(i int) bool { return hasMissing[i] })
}
