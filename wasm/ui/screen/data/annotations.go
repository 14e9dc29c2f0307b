//go:build js && wasm

package data

import (
	"cmp"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/format/recipe"
	"pare/core/result"
	"pare/core/table/load"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/session"
	"pare/wasm/workspace"
)

// renderAnnotations returns the controls that join column annotations and, once there are some, label and filter by them.
func (s *screen) renderAnnotations() g.Node {
	const labelID = "prepare-label"
	report := s.GetRolesReport().Preparation
	if report.AnnotationNames == nil && len(s.View.ColumnWhere) == 0 && s.View.ColumnLabel == "" {
		return s.renderAnnotationSource()
	}
	filterHelp := "A condition on " + result.FormatList(report.AnnotationNames, 6) + ", then Enter."
	if len(s.View.ColumnWhere) > 0 {
		filterHelp = "This ignores " + result.FormatCount(report.AnnotationFilteredCount, "column") + "."
	}
	labelOptions := append([]components.Option{{Label: "Their own names"}}, components.NewOptions(report.AnnotationNames...)...)
	return g.Group{
		s.renderAnnotationSource(),
		s.renderField(labelID, "Name columns by", "", components.RenderSelect(s.View.ColumnLabel, labelOptions, func(name string) {
			s.changeView(labelID, func(view *recipe.View) { view.ColumnLabel = name })
		}, h.ID(labelID))),
		s.renderListField("prepare-column-where", "Annotation filter", filterHelp, func(view *recipe.View) *[]string { return &view.ColumnWhere }, h.Placeholder("QC_RSD < 20")),
	}
}

// renderAnnotationSource returns the choice of a sheet or a file, or nil for a table that cannot be read again.
func (s *screen) renderAnnotationSource() g.Node {
	const id = "prepare-annotations"
	files, report := s.Data.Source.Files, s.Data.Report
	if report == nil || len(files) == 0 {
		return nil
	}
	var control g.Node
	if k := slices.IndexFunc(files, func(f workspace.File) bool { return f.Part == load.Columns }); k >= 0 {
		control = components.RenderRow(h.Span(g.Text(files[k].Name)),
			components.RenderTextButton("Remove", h.Aria("label", "Remove the column annotations"), on.HandleClick(func() {
				s.setAnnotations(nil, "")
				s.FocusElement("#prepare-missing")
			})))
	} else {
		options := []components.Option{{Label: "No sheet"}}
		for _, sheet := range report.Sheets {
			if sheet != session.GetSheetName(s.Data) {
				options = append(options, components.Option{Value: sheet, Label: "Sheet " + sheet})
			}
		}
		control = components.RenderRow(
			g.If(len(options) > 1, components.RenderSelect(s.ImportSettings().ColumnSheet, options, func(sheet string) { s.setAnnotations(nil, sheet) },
				h.ID(id), h.Aria("label", "Sheet of column annotations"))),
			session.RenderFileButton(id+"-file", "Choose a file", func(chosen []workspace.File) { s.setAnnotations(chosen, "") }),
		)
	}
	return h.FieldSet(h.Class("stack tight"), h.Legend(g.Text("Column annotations")), control,
		components.RenderHint("A table with one row for each column, such as a peak list."))
}

// setAnnotations reads the table again with the annotations in files or in its own sheet, or with
// none, and names the columns by an annotation called "label" if there is one.
func (s *screen) setAnnotations(files []workspace.File, sheet string) {
	for i := range files {
		files[i].Part = load.Columns
	}
	otherFiles := slices.DeleteFunc(slices.Clone(s.Data.Source.Files), func(f workspace.File) bool { return f.Part == load.Columns })
	imp, previous := s.ImportSettings(), s.Data
	imp.ColumnSheet, imp.ColumnEncoding = sheet, ""
	if s.ReloadSource(workspace.Source{Files: slices.Concat(otherFiles, files)}, imp); s.Data == previous || !s.changeView("prepare-label", func(*recipe.View) {}) {
		return
	}
	names := s.GetRolesReport().Preparation.AnnotationNames
	if k := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, "label") }); k >= 0 {
		s.changeView("prepare-label", func(view *recipe.View) { view.ColumnLabel = cmp.Or(view.ColumnLabel, names[k]) })
	}
}
