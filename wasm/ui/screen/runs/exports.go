//go:build js && wasm

package runs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/result"
	"pare/wasm/chart"
	"pare/wasm/dom"
	"pare/wasm/report"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/resultview"
	"pare/wasm/ui/screen/library"
	"pare/wasm/ui/session"
	"pare/wasm/workspace"
)

func (s *resultScreen) renderExports() g.Node {
	res := s.run.Result
	renderGroup := func(title string, children ...g.Node) g.Node {
		return components.RenderStack(h.H3(g.Text(title)), g.Group(children))
	}
	return components.RenderCard("", h.ID("exports"), h.H2(h.Class("visually-hidden"), g.Text("Export")),
		h.Div(h.Class("grid exports"),
			renderGroup("Report",
				components.RenderHint("One file with the verdict, charts, methods and seed, to read, print or send."),
				components.RenderPrimaryButton("Download the report", components.DownloadIcon.RenderSVG(), on.HandleClick(s.downloadReport)),
				g.If(res.HasRowData() || s.run.Data.HasRowData(),
					components.RenderCheckbox("with-rows", "Include data rows", s.withRows, func(isChecked bool) { s.withRows = isChecked })),
			),
			g.If(len(res.Exports) > 0, renderGroup("Data and models",
				components.RenderHint("These files are row data: the tables list your rows, and a model such as k-nearest neighbours contains its training rows."),
				g.Map(res.Exports, s.renderExportButton), s.renderApplyButton())),
			renderGroup("Reproduce",
				g.If(!s.run.IsValidation(), g.Group{
					components.RenderHint("The recipe holds every setting and none of your rows. With the same file it gives the same numbers."),
					components.RenderButton("Download the recipe", components.DownloadIcon.RenderSVG(), on.HandleClick(func() { session.DownloadRecipe(s.formatFileStem(), s.run.Recipe) })),
				}),
				components.RenderButton("Download this run", h.ID("download-run"), components.DownloadIcon.RenderSVG(), on.HandleClick(func() { library.DownloadRuns(s.Session, s.run.ID) })),
				g.If(s.run.Data.Key != "" && !s.run.IsValidation(), g.Group{
					components.RenderLink("Publish, with the data", "#/publish/"+s.run.ID, h.ID("publish")),
					g.If(s.run.Data.Example != "" || len(s.ListHostedCandidates(s.run.Record)) > 0, components.RenderLink("Make a lesson link", "#/make-lesson/"+s.run.ID)),
				}),
				g.If(s.run.Data.IsPrivate() && !s.run.IsValidation() && s.run.Status == workspace.Saved, components.RenderCheckbox("keep-with-run", "Keep my rows in this browser with this run", s.run.KeepsRows, s.setKeepRows)),
				g.If(s.Confirmation.IsPending("drop rows"), library.RenderDropRowsPrompt(s.Session, s.run.ID, "#keep-with-run")),
			),
		),
		g.If(s.exportTitle != "", session.RenderActivity("Exporting “"+s.exportTitle+"”…", "", -1, components.RenderButton("Cancel", on.HandleClick(s.cancelExport)))),
		g.If(res.Methods != "", g.Group{h.H3(g.Text("Methods, for a paper")), h.P(h.ID("methods"), h.Class("methods"), g.Text(res.Methods))}),
		g.If(len(res.References) > 0, h.Details(h.ID("references"), h.Summary(g.Text("References")), h.Div(h.Class("hint"), components.RenderBulletList(res.References)))),
	)
}

// formatFileStem returns the start of the names of the run's exports: the name that
// the user gave the run, or else its data's name and its local start time.
func (s *resultScreen) formatFileStem() string {
	if s.run.Name != s.run.Result.Title {
		return chart.FormatFileName(s.run.Name)
	}
	dataName, _, _ := strings.Cut(s.run.Data.WithoutRows().Name, ".")
	return chart.FormatFileName(cmp.Or(dataName, "simulation")) + components.ConvertToLocalTime(s.run.Date).Format("-2006-01-02-150405")
}

func (s *resultScreen) downloadReport() {
	reportInput := resultview.NewReportInput(s.run, s.withRows)
	dom.DownloadBytes(chart.FormatFileName(reportInput.Title)+".html", report.RenderHTML(reportInput))
}

func (s *resultScreen) renderExportButton(e result.Export) g.Node {
	return components.RenderButton(e.Title, h.Data("export", string(e.Kind)), components.DownloadIcon.RenderSVG(), components.DisableIf(s.exportTitle != ""), on.HandleClick(func() {
		s.runExport(e, func(f workspace.File) { dom.DownloadBlob(f.Name, f.Blob) })
	}))
}

// renderApplyButton returns a button that exports the result's first model and opens it on the Apply screen.
func (s *resultScreen) renderApplyButton() g.Node {
	exports := s.run.Result.Exports
	index := slices.IndexFunc(exports, func(e result.Export) bool { return e.Kind == result.FittedModel })
	return g.If(index >= 0, components.RenderButton("Apply it to a new file", h.ID("apply"), components.NextIcon.RenderSVG(), components.DisableIf(s.exportTitle != ""), on.HandleClick(func() {
		s.runExport(exports[index], func(f workspace.File) {
			s.Model = f
			s.NavigateTo("#/apply")
		})
	})))
}

func (s *resultScreen) runExport(e result.Export, onDone func(workspace.File)) {
	s.RequestData(s.run.Record, func(dataset *workspace.Dataset) {
		ctx, cancel := context.WithCancel(context.Background())
		defer cancel()
		s.exportTitle, s.cancelExport = e.Title, cancel
		s.ScheduleRender()
		file, err := s.Workspace.ExportFile(ctx, dataset, s.run.Recipe, e)
		if s.exportTitle = ""; !s.ReportError(err) {
			file.Name = s.formatFileStem() + "." + file.Name
			s.AnnounceText(file.Name + " is ready.")
			onDone(file)
		}
	})
}

func (s *resultScreen) setKeepRows(shouldKeep bool) {
	if shouldKeep {
		s.RestoreRows(s.run, true)
		return
	}
	s.RequestConfirmation("drop rows")
}
