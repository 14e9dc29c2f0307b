//go:build js && wasm

// Package data is the screen that shows the open table, offers the main
// questions about it, and lets the user change its columns and how it was read.
package data

import (
	"maps"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/example"
	"pare/core/table"
	"pare/core/table/load"
	"pare/wasm/ui/components"
	"pare/wasm/ui/editor/columns"
	"pare/wasm/ui/editor/importing"
	"pare/wasm/ui/on"
	"pare/wasm/ui/resultview"
	"pare/wasm/ui/session"
	"pare/wasm/ui/shell"
)

type screen struct {
	*session.Session
	columns columns.Editor
	form    preparationForm
}

// New returns the screen.
func New(s *session.Session) shell.Screen {
	d := &screen{Session: s}
	d.columns = columns.Editor{SetRole: s.SetRole, SetKind: d.setKind}
	return shell.Screen{Path: "data", NavLabel: "Data", Render: d.renderScreen}
}

func (s *screen) renderScreen() g.Node {
	if s.Data == nil {
		return g.Group{
			components.RenderHeading("Your data", "Open a table with one row for each sample and one column for each measurement.", s.RenderPreviousTableButton()),
			s.Reader.RenderStatus(),
			g.If(!s.Reader.IsBusy(), g.Group{s.RenderDropZone(), h.P(h.Class("hint"), g.Text("No file to hand? "), h.A(h.Href("#/studies"), g.Text("Try an example")))}),
		}
	}
	s.columns.SetColumns(s.Columns, s.Data.Rows)
	return g.Group{
		components.RenderHeading(s.Data.Name, s.DescribeTable(), s.RenderPreviousTableButton(), session.RenderFileButton("open-files", "Open other files", s.HandleFiles, h.Multiple())),
		h.Div(h.ID("reader"), h.Class("pinned"), s.Reader.RenderStatus()),
		h.Div(h.ID("table"), h.Class("screen"), g.If(s.Reader.IsBusy(), h.Aria("busy", "true")),
			s.RenderOutcomePicker(func() {}, components.RenderTextButton("Choose the columns", on.HandleClick(func() { s.ScrollToElement("#column-card") }))),
			s.renderPreparation(),
			resultview.RenderNotices("warnings", components.Warning, s.GetRolesReport().Warnings),
			s.renderStudyCards(),
			s.renderNotices(),
			s.renderImportCard(),
			components.RenderCard("Columns", h.ID("column-card"), h.TabIndex("-1"),
				components.RenderHint("Ignore other outcomes, and anything that would not yet be known when a prediction is needed."), s.columns.RenderTable()),
			s.renderCredit(),
		),
	}
}

// renderNotices lists the automatic roles and the reader's decisions, each with its undo.
func (s *screen) renderNotices() g.Node {
	const roleSetting = "feature" // the Fix of an automatic role; its Value is the explanation's index
	var notices []string
	explanations, fixes := s.GetRolesReport().Explanations, map[string][]table.Fix{}
	for k, explanation := range explanations {
		if notices = append(notices, explanation.Text); explanation.CanUseAsFeatures() {
			title := "Use as a feature"
			if len(explanation.Columns) > 1 {
				title = "Use as features"
			}
			fixes[explanation.Text] = []table.Fix{{Title: title, Setting: roleSetting, Value: strconv.Itoa(k)}}
		}
	}
	notices = slices.Concat(s.Data.Notices, notices)
	maps.Copy(fixes, s.Data.NoticeFixes)
	return h.Section(h.ID("data-check"), h.Class("stack tight"), g.If(len(notices) > 0, g.Group{
		h.Div(h.Class("shelf-head"), h.H2(h.Class("eyebrow"), g.Text("What Pare decided"))),
		importing.RenderNotices("notices", notices, fixes, func(fix table.Fix) {
			if k, _ := strconv.Atoi(fix.Value); fix.Setting == roleSetting {
				s.SetRole(explanations[k].Columns, table.Feature)
				s.FocusElement("main h1")
			} else {
				s.applyFix(fix)
			}
		}),
	}))
}

// applyFix reads the files again with one import setting changed. The clicked
// button disappears with its notice, so the focus moves to the heading.
func (s *screen) applyFix(fix table.Fix) {
	if imp := s.ImportSettings(); !s.ReportError(load.ApplySetting(&imp, fix.Setting, fix.Value)) {
		s.ReloadSource(s.Data.Source, imp)
		s.FocusElement("main h1")
	}
}

func (s *screen) renderCredit() g.Node {
	e, err := example.FindByID(s.Data.Example)
	if err != nil {
		return nil
	}
	return components.RenderHint(e.Credit)
}

func (s *screen) setKind(names []string, kind table.Kind) {
	imp := s.ImportSettings()
	imp.Kinds = map[string]table.Kind{}
	maps.Copy(imp.Kinds, s.ImportSettings().Kinds)
	for _, name := range names {
		imp.Kinds[name] = kind
	}
	for _, c := range s.Columns[s.Data.Columns:] { // a derived column's type follows from its definition
		delete(imp.Kinds, c.Name)
	}
	s.ReloadSource(s.Data.Source, imp)
}
