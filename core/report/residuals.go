package report

import (
	"math"

	"pare/core/result"
)

// maxPlottedRowCount bounds the scatter plots, which then show evenly spaced rows.
const maxPlottedRowCount = 3000

// addResidualCharts plots a regression's out-of-fold predictions of the first repeat.
func (r *Report) addResidualCharts(res *result.Result, c Candidate) []result.Chart {
	heading, formatID := r.Table.NewRowNamer()
	t := addResidualTable(res, "Out-of-fold predictions and residuals", heading)
	d := r.Plan.Data
	for i := 0; i < d.RowCount; i += 1 + d.RowCount/maxPlottedRowCount {
		if excess := float64(c.Residuals[i]); !math.IsNaN(excess) {
			t.AddRow(formatID(d.SourceRowIndex[i]), d.Values[i], d.Values[i]+excess, -excess)
		}
	}
	return describeResidualCharts(t)
}

// addResidualTable adds an empty table for each row's id, measured value, predicted value and residual.
func addResidualTable(res *result.Result, title, idTitle string) *result.Table {
	t := res.AddTable("residuals", title, result.AsText.NewColumn("row", idTitle),
		result.AsNumber.NewColumn("measured", "Measured"), result.AsNumber.NewColumn("predicted", "Predicted"), result.AsNumber.NewColumn("residual", "Measured − predicted"))
	t.PerRow = true
	return t
}

func describeResidualCharts(t *result.Table) []result.Chart {
	return []result.Chart{
		{Kind: result.Scatter, Title: "Predicted against measured", Table: t.Name, X: "measured", Y: "predicted", Label: "row",
			Note: "Each row is predicted by a model that has not seen it.", Guides: []result.Guide{{Label: "Perfect", Axis: "diagonal"}}},
		{Kind: result.Scatter, Title: "Residuals", Table: t.Name, X: "predicted", Y: "residual", Label: "row",
			Note: "A curve or a funnel means that the errors depend on the predicted value.", Guides: []result.Guide{{Label: "No error", Axis: "y"}}},
	}
}
