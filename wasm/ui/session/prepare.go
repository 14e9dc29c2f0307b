//go:build js && wasm

package session

import (
	"context"
	"slices"

	"pare/core/estimator"
	"pare/core/format/recipe"
	"pare/core/result"
	"pare/core/run"
	"pare/wasm/workspace"
)

// positiveSetting is the study setting that names the positive class.
const positiveSetting = "positive"

// ChangeView applies change to a copy of the view, and adopts the copy if a worker can prepare the
// table with it. A filter that holds row data is replaced by excluded rows, since a recipe is stored
// and shared. Calls are serialised, so each change sees the result of the previous one.
func (s *Session) ChangeView(change func(view *recipe.View)) error {
	s.viewLock.Lock()
	defer s.viewLock.Unlock()
	for s.Data != nil {
		data, revision, view := s.Data, s.Revision, s.View
		view.Steps = view.CloneSteps()
		change(&view)
		report, err := workspace.RunTask(context.Background(), s.Workspace, data, view, run.CheckTask, struct{}{})
		switch {
		case s.Data != data:
			return nil
		case s.Revision != revision: // a role or an exclusion may have changed meanwhile
			continue
		case err != nil && s.rolesReport.Err != nil && view.CountSteps() < s.View.CountSteps():
			return s.SetView(view) // one of several invalid steps was removed
		case err != nil:
			return err
		}
		if filters := report.Preparation.RowDataFilters; len(filters) > 0 {
			s.ShowInfo("The filter “" + filters[0] + "” names particular rows. It was applied as excluded row numbers, so that no stored recipe holds their values.")
		}
		if positive := s.GetPositiveClass(); positive != "" && !slices.Contains(report.Classes, positive) {
			s.SetPositiveClass("")
		}
		if err := s.SetView(view.ReplaceRowDataFilters(report.Preparation)); err != nil {
			return err
		}
		s.rolesReport.Value, s.rolesReport.Err = report, nil
		s.AnnounceText(result.FormatCount(report.Preparation.RowCount, "row") + " in use.")
		break
	}
	return nil
}

// GetPreparationError returns why the current view cannot be applied to the table, or nil.
func (s *Session) GetPreparationError() error { return s.rolesReport.Err }

// GetPositiveClass returns the positive class that the user chose for predicting, or "".
func (s *Session) GetPositiveClass() string {
	return s.GetDraftRecipe("compare").Settings[positiveSetting]
}

// SetPositiveClass sets the positive class in the set-up of every study that has one. "" restores the default.
// It records the table's choices.
func (s *Session) SetPositiveClass(class string) {
	isPositiveParam := func(p estimator.Param) bool { return p.Name == positiveSetting }
	for _, study := range run.Studies {
		if draft := s.GetDraftRecipe(study.ID); slices.ContainsFunc(study.Params, isPositiveParam) && draft.Settings[positiveSetting] != class {
			if draft.Settings[positiveSetting] = class; class == "" {
				delete(draft.Settings, positiveSetting)
			}
			s.SetRecipe(draft)
		}
	}
	s.recordChoices()
}

// adoptView makes view, which may come from any recipe, the current one.
func (s *Session) adoptView(view recipe.View) error {
	if view.CountSteps() == 0 {
		return s.SetView(view)
	}
	return s.ChangeView(func(current *recipe.View) { *current = view })
}
