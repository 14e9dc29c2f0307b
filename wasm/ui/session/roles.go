//go:build js && wasm

package session

import (
	"context"

	"pare/core/format/recipe"
	"pare/core/run"
	"pare/core/table"
	"pare/wasm/state"
	"pare/wasm/workspace"
)

// SetView changes the roles and the excluded rows, unless they do not fit the open table.
func (s *Session) SetView(view recipe.View) error {
	if s.Revision++; s.Data == nil {
		return nil
	}
	defer s.recordChoices()
	return s.TableView.SetView(view)
}

// SetRole gives role to the named columns. It may block.
func (s *Session) SetRole(names []string, role table.Role) {
	previousView := s.View
	if s.ReportError(s.AssignRole(names, role)) {
		return
	}
	s.Revision++
	if s.recordChoices(); role == table.Outcome {
		s.SetPositiveClass("")
		s.detachDraftsFromOutcome(previousView)
	}
}

// detachDraftsFromOutcome keeps every study's set-up for a new outcome, except for what
// belongs to the outcome of previousView: settings that name a class and, in a set-up
// inherited from a finished run, the defaults that planning wrote out.
func (s *Session) detachDraftsFromOutcome(previousView recipe.View) {
	for id, draft := range s.drafts {
		if study, err := run.FindStudy(id); err == nil {
			state.RemoveClassSettings(draft, study.Params)
		}
	}
	data, draft := s.Data, s.drafts[s.inheritedStudyID]
	if s.inheritedStudyID = ""; draft == nil {
		return
	}
	edits := state.RemovePlannedDefaults(draft, func(r *recipe.Recipe) (*recipe.Recipe, error) {
		plan, err := workspace.RunTask(context.Background(), s.Workspace, data, previousView, run.PlanTask, r)
		return plan.Recipe, err
	})
	if s.drafts[draft.Study] == draft { // the user has not edited it meanwhile
		s.SetRecipe(edits)
	}
}
