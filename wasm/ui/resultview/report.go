//go:build js && wasm

package resultview

import (
	"cmp"

	"pare/wasm/chart"
	"pare/wasm/report"
	"pare/wasm/ui/components"
	"pare/wasm/workspace"
)

// NewReportInput returns the input for a run's report, with or without its row data.
func NewReportInput(run *workspace.Run, withRows bool) report.Input {
	data := run.Data
	if !withRows {
		data = data.WithoutRows()
	}
	return report.Input{
		Title: run.Name, Result: run.Result, Recipe: run.Recipe, WithRows: withRows, RenderChart: chart.RenderSVG,
		Version: cmp.Or(run.Build, "(build not recorded)"), CreatedAt: components.ConvertToLocalTime(run.Date),
		Data: report.Data{Name: data.Name, Hash: data.Hash, RowCount: data.Rows, ColumnCount: data.Columns},
	}
}
