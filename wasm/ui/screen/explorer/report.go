//go:build js && wasm

package explorer

import (
	"time"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/format/recipe"
	"pare/wasm/chart"
	"pare/wasm/dom"
	"pare/wasm/report"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/workspace"
)

func (e *screen) renderReportCard() g.Node {
	return components.RenderCard("Report",
		components.RenderHint("One file with these charts and the methods paragraph. Scores and outliers show single rows, so they need “Include data rows”."),
		components.RenderRow(
			components.RenderButton("Download the report", h.ID("explore-report"), components.DownloadIcon.RenderSVG(), components.DisableIf(e.isLoading), on.HandleClick(e.downloadReport)),
			components.RenderCheckbox("explore-with-rows", "Include data rows", e.withRows, func(isChecked bool) { e.withRows = isChecked }),
		),
	)
}

func (e *screen) downloadReport() {
	data := e.data.Data
	if !e.withRows {
		data = data.WithoutRows()
	}
	title := "Exploration of " + data.Name
	dom.DownloadBytes(chart.FormatFileName(title)+".html", report.RenderHTML(report.Input{
		Title: title, Result: e.result, Recipe: &recipe.Recipe{View: e.view}, WithRows: e.withRows, RenderChart: chart.RenderSVG,
		Version: workspace.GetBuildID(), CreatedAt: components.ConvertToLocalTime(time.Now()),
		Data: report.Data{Name: data.Name, Hash: data.Hash, RowCount: data.Rows, ColumnCount: data.Columns},
	}))
}
