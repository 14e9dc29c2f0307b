//go:build js && wasm

package data

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/result"
	"pare/core/table"
	"pare/core/table/load"
	"pare/wasm/ui/components"
	"pare/wasm/ui/editor/importing"
	"pare/wasm/ui/on"
	"pare/wasm/ui/session"
	"pare/wasm/workspace"
)

// renderImportCard returns the preview and, for a table read from files, every import setting.
func (s *screen) renderImportCard() g.Node {
	preview, report := importing.RenderPreview(s.ColumnNames()[:s.Data.Columns], s.Data.Head), s.Data.Report
	if report == nil || len(s.Data.Source.Files) == 0 {
		return components.RenderCollapsedCard("import", "Preview", "The first rows", preview)
	}
	hint := []string{report.Format, "check the first rows, change how they were read, or add labels"}
	if len(report.Sheets) > 1 {
		hint = slices.Insert(hint, 1, result.FormatCount(len(report.Sheets), "sheet"))
	}
	return components.RenderCollapsedCard("import", "Preview and import settings", strings.Join(hint, " · "),
		preview,
		components.RenderHint(importing.FormatRowCounts(report)),
		importing.RenderDecisions("import", report, func(setting, value string) {
			if imp := s.ImportSettings(); !s.ReportError(load.ApplySetting(&imp, setting, value)) {
				s.ReloadSource(s.Data.Source, imp)
			}
		}),
		h.Div(h.Class("grid"),
			s.renderExtraFiles(load.Labels, "Labels from another file", "A table of classes, matched to these rows by a name or id that both files have."),
			s.renderExtraFiles(load.Search, "Files to search", "More rows with the same columns, in which to look for a rare class that these rows teach."),
		),
		importing.RenderRawLines(report),
	)
}

// renderExtraFiles returns the controls that add or remove the files of one load.Part.
func (s *screen) renderExtraFiles(part load.Part, title, help string) g.Node {
	var names []string
	var otherFiles []workspace.File
	for _, f := range s.Data.Source.Files {
		if f.Part == part {
			names = append(names, f.Name)
		} else {
			otherFiles = append(otherFiles, f)
		}
	}
	replaceFiles := func(files []workspace.File) {
		for i := range files {
			files[i].Part = part
		}
		imp := s.ImportSettings()
		if part == load.Labels {
			imp.Join, imp.Labels = "", new(table.Import) // they were the previous label file's

		}
		s.ReloadSource(workspace.Source{Files: slices.Concat(otherFiles, files)}, imp)
	}
	action := session.RenderFileButton("add-"+string(part), "Add "+strings.ToLower(title), replaceFiles, g.If(part == load.Search, h.Multiple()))
	if len(names) > 0 {
		action = components.RenderRow(h.Span(g.Text(result.FormatList(names, 3))), components.RenderTextButton("Remove", h.Aria("label", "Remove "+strings.ToLower(title)), on.HandleClick(func() { replaceFiles(nil) })))
	}
	return h.Div(h.Class("stack tight"), h.H3(g.Text(title)), components.RenderHint(help), action)
}
