//go:build js && wasm

package session

import (
	"errors"
	"maps"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/format/recipe"
	"pare/core/result"
	"pare/core/run"
	"pare/core/table"
	"pare/core/table/load"
	"pare/wasm/state"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/workspace"
)

// OpenSource reads source, makes it the open table, and reports whether it succeeded. On failure the open table
// stays, and Reader shows the error. It applies a pending recipe, or else the user's earlier choices for these
// files.
func (s *Session) OpenSource(source workspace.Source) bool {
	var imp table.Import
	if s.pendingRecipe != nil && source.Example == "" {
		imp = s.pendingRecipe.Import
	}
	return s.Reader.ReadSource(source, imp, func(d *workspace.Dataset) {
		s.SetDataset(d, recipe.View{})
		s.AnnounceText("Opened " + d.Name + ": " + FormatShape(d.Rows, d.Columns) + ".")
		if r := s.pendingRecipe; r != nil && source.Example == "" {
			s.pendingRecipe = nil
			s.UseRecipe(r)
		} else if source.Example == "" {
			s.restoreChoices(s.choices.FindLatestChoices(d.Hash))
		}
	})
}

// FormatShape returns text such as "150 rows × 5 columns".
func FormatShape(rows, columns int) string {
	return result.FormatCount(rows, "row") + " × " + result.FormatCount(columns, "column")
}

// SetDataset makes d, which may be nil, the open table under view, and discards every study's draft recipe.
func (s *Session) SetDataset(d *workspace.Dataset, view recipe.View) {
	s.Reader.cancelRead()
	if s.Data != nil && s.isUserTable(s.Data) && (d == nil || d.Hash != s.Data.Hash) {
		s.previousTable = &previousTable{s.Data, s.View, s.drafts}
	}
	s.Reader.failure = nil
	s.inheritedStudyID = ""
	s.drafts, s.plans = map[string]*recipe.Recipe{}, map[string]*AsyncResult[Plan]{}
	s.replaceData(d, view)
}

// replaceData makes d the open table under view, and keeps every study's set-up.
func (s *Session) replaceData(d *workspace.Dataset, view recipe.View) {
	s.Data, s.TableView, s.rolesReport = d, state.TableView{}, new(AsyncResult[run.TableReport])
	if s.Revision++; d != nil {
		s.TableView = state.NewTableView(d.Name, d.Summaries)
		s.ReportError(s.TableView.SetView(view))
	}
}

type previousTable struct {
	data   *workspace.Dataset
	view   recipe.View
	drafts map[string]*recipe.Recipe
}

// RenderPreviousTableButton returns a button that restores the user's previous table with its view and drafts, or
// nil if there is none.
func (s *Session) RenderPreviousTableButton() g.Node {
	e := s.previousTable
	if e == nil || s.Data != nil && s.Data.Hash == e.data.Hash {
		return nil
	}
	return components.RenderTextButton("Back to "+e.data.Name, h.ID("earlier"), components.PreviousIcon.RenderSVG(), on.HandleClick(func() {
		s.SetDataset(e.data, e.view)
		s.drafts = e.drafts
		s.FocusElement("main h1")
	}))
}

// ReloadSource reads the open table again from source with the settings imp. Each sheet has its own settings, roles
// and excluded rows.
func (s *Session) ReloadSource(source workspace.Source, imp table.Import) {
	if len(source.Files) == 0 && source.Example == "" {
		s.ReportError(errors.New("these rows were kept with a saved run: open the file itself to change how it is read"))
		return
	}
	var sheetChoices *state.Choices
	if imp.Sheet != s.Data.Import.Sheet {
		s.recordChoices()
		choices := s.choices.FindSheetChoices(s.Data.Hash, imp)
		imp, sheetChoices = choices.Import, &choices
	} else if imp.Transpose != s.Data.Import.Transpose {
		imp.Kinds, imp.Join = nil, "" // they name columns that become rows
	}
	s.pendingImport = &imp
	defer func() {
		if s.pendingImport == &imp {
			s.pendingImport = nil
		}
	}()
	s.Reader.ReadSource(source, imp, func(d *workspace.Dataset) {
		isOtherFile := d.Hash != s.Data.Hash
		if sheetChoices != nil {
			s.replaceData(d, sheetChoices.View)
			s.SetPositiveClass(sheetChoices.PositiveClass)
		} else {
			s.replaceData(d, s.carryView(d))
		}
		earlierChoices := s.choices.FindLatestChoices(d.Hash)
		if s.recordChoices(); isOtherFile && earlierChoices.HasView() && !s.getCurrentChoices().HasView() {
			s.restoreChoices(earlierChoices)
		}
	})
}

// carryView returns the part of the view that applies to d, a new reading of the open table.
func (s *Session) carryView(d *workspace.Dataset) recipe.View {
	view, droppedSteps := s.CarryView(d.Summaries, !maps.Equal(d.Import.Kinds, s.Data.Import.Kinds))
	if d.Import.ColumnSheet == "" && !slices.ContainsFunc(d.Source.Files, func(f workspace.File) bool { return f.Part == load.Columns }) {
		view.ColumnWhere, view.ColumnLabel = nil, ""
	}
	if len(droppedSteps) > 0 {
		s.ShowInfo("The columns have changed, so these steps of preparation were removed: " + strings.Join(droppedSteps, "; ") + ".")
	}
	if d.Rows == s.Data.Rows && d.Import.Transpose == s.Data.Import.Transpose {
		view.Exclude = s.View.Exclude
	} else if len(s.View.Exclude) > 0 {
		s.ShowInfo("The rows have changed, so those that you had excluded are included again.")
	}
	return view
}

// ImportSettings returns the settings to which a further change applies: those of a reload in progress, or else
// those of the open table.
func (s *Session) ImportSettings() table.Import {
	if s.pendingImport != nil {
		return *s.pendingImport
	}
	return s.Data.Import
}

// DescribeTable returns one line with the open table's shape, feature count, excluded row count and outcome.
func (s *Session) DescribeTable() string {
	preparation := s.GetRolesReport().Preparation // the call also updates the roles that depend on the outcome
	featureCount := 0
	for j := range s.Columns {
		if s.Columns[j].Role == table.Feature {
			featureCount++
		}
	}
	text := FormatShape(s.Data.Rows, len(s.Columns)) + " · " + result.FormatCount(featureCount, "column") + " used"
	if n := len(s.View.Exclude); n > 0 {
		text += " · " + result.FormatCount(n, "row") + " excluded"
	}
	if len(s.View.Where) > 0 && preparation.RowCount > 0 {
		text += " · " + result.FormatCount(preparation.RowCount, "row") + " after filters"
	}
	if c := s.Outcome(); c != nil {
		text += " · outcome: " + c.Name
	}
	return text
}
