//go:build js && wasm

package session

import (
	"context"
	"encoding/json"
	"reflect"
	"time"

	g "maragu.dev/gomponents"

	"pare/core/format/recipe"
	"pare/core/run"
	"pare/core/study"
	"pare/wasm/dom"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/shell"
	"pare/wasm/workspace"
)

// GetDraftRecipe returns a copy of the study's draft recipe, with the current view and import settings.
func (s *Session) GetDraftRecipe(studyID string) *recipe.Recipe {
	r := recipe.New(studyID)
	if draft := s.drafts[studyID]; draft != nil {
		r = draft.Clone()
	}
	if r.View = s.View; s.Data != nil {
		r.Import = s.Data.Import
	}
	return r
}

// SetRecipe replaces the draft of r's study. r's view and import settings are ignored.
func (s *Session) SetRecipe(r *recipe.Recipe) {
	s.drafts[r.Study] = r.Clone()
	s.Revision++
}

// UseRecipe applies r, with its view and import settings, to the open table and navigates to its study. If no table
// is open, r becomes the pending recipe.
func (s *Session) UseRecipe(r *recipe.Recipe) {
	st, err := run.FindStudy(r.Study)
	if s.ReportError(err) {
		return
	}
	applyRecipe := func() {
		if err := s.adoptView(r.View); err != nil {
			s.pendingRecipe = r
			s.showPendingRecipeBanner(components.Failure, "The recipe does not fit this table ("+err.Error()+"). Open the file that it was made for.")
			return
		}
		s.SetRecipe(r)
		s.NavigateTo(FormatStudyAddress(r.Study))
		if s.pendingRecipe == r {
			s.showPendingRecipeBanner(components.Info, "The recipe is loaded. Run it on this table, or open the data to use it on.")
		} else {
			s.ShowInfo("The recipe is loaded. Check it, then run it.")
		}
	}
	switch {
	case s.Data == nil && !st.CanSimulate:
		s.pendingRecipe = r
		s.NavigateTo("#/data")
		s.showPendingRecipeBanner(components.Info, "The recipe is loaded. Now open the data to use it on.")
	case s.Data == nil || reflect.DeepEqual(s.Data.Import, r.Import):
		applyRecipe()
	default:
		s.NavigateTo("#/data")
		s.Reader.ReadSource(s.Data.Source, r.Import, func(d *workspace.Dataset) { s.SetDataset(d, recipe.View{}); applyRecipe() })
	}
}

// showPendingRecipeBanner shows a banner about the recipe that will apply to the next file opened.
func (s *Session) showPendingRecipeBanner(severity components.Severity, text string) {
	s.ShowBanner(shell.Banner{Severity: severity, Text: text, ActionLabel: "Do not use it on the next file", OnAction: func() { s.pendingRecipe = nil }})
}

// FormatStudyAddress returns the address of a study's set-up.
func FormatStudyAddress(id string) string { return "#/study/" + id }

// RenderRecipeButton downloads a recipe under the name of its study.
func RenderRecipeButton(label string, r *recipe.Recipe) g.Node {
	return components.RenderButton(label, components.DownloadIcon.RenderSVG(), on.HandleClick(func() { DownloadRecipe(r.Study, r) }))
}

// DownloadRecipe downloads r as fileStem.recipe.json, which the page and the command line can open.
func DownloadRecipe(fileStem string, r *recipe.Recipe) {
	text, _ := json.MarshalIndent(r, "", "  ") // plain data always encodes
	dom.DownloadBytes(fileStem+".recipe.json", append(text, '\n'))
}

// Plan is the plan for a study's current draft.
type Plan struct {
	run.Plan
	// Description is the summary, with the time on this computer's cores.
	Description string
}

// GetPlan returns the latest plan of a study, and whether it is up to date. It does not block.
func (s *Session) GetPlan(st *study.Study) (*AsyncResult[Plan], bool) {
	if s.plans[st.ID] == nil {
		s.plans[st.ID] = new(AsyncResult[Plan])
	}
	asyncPlan := s.plans[st.ID]
	return asyncPlan, asyncPlan.RefreshIfStale(s, func() (Plan, error) {
		plan, err := workspace.RunTask(context.Background(), s.Workspace, s.Data, s.View, run.PlanTask, s.GetDraftRecipe(st.ID))
		duration := time.Duration(plan.Seconds / float64(workspace.ComputeWorkerCount(s.Data)) * float64(time.Second))
		return Plan{plan, plan.Summary + " It should take " + components.FormatDurationEstimate(duration) + "."}, err
	})
}
