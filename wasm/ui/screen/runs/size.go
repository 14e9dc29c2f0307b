//go:build js && wasm

package runs

import (
	"cmp"
	"context"
	"strconv"

	g "maragu.dev/gomponents"

	"pare/core/result"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/ui/session"
	"pare/wasm/workspace"
)

// sizeState tracks the refit that follows a choice on the size curve.
type sizeState struct {
	// dataset is the run's data, once a choice has needed it.
	dataset    *workspace.Dataset
	isChoosing bool
	// cancelSearch is not nil while the search is repeated, because its task outputs are no longer in memory.
	cancelSearch   func()
	searchFraction float64
}

// chooseSize shows the precomputed score of size at once, and then revises the run. Of the
// choices that arrive meanwhile, as from a held arrow key, only the latest is fitted.
func (s *resultScreen) chooseSize(size int) {
	if s.viewer.PendingSize = size; s.isChoosing {
		return
	}
	s.isChoosing = true
	defer func() { s.isChoosing, s.viewer.PendingSize = false, 0 }()
	if s.dataset == nil {
		s.RequestData(s.run.Record, func(dataset *workspace.Dataset) {
			// If the user had to supply the file, the call that asked for it has returned.
			if s.dataset = dataset; !s.isChoosing {
				s.chooseSize(size)
			}
		})
	}
	for fittedSize := s.run.Result.Answer.Size; s.dataset != nil && s.viewer.PendingSize != fittedSize; {
		if fittedSize = s.viewer.PendingSize; !s.reviseSize(fittedSize) {
			return
		}
	}
}

// reviseSize reports whether it has given the run that size.
func (s *resultScreen) reviseSize(size int) bool {
	revisedRecipe := s.run.Recipe.Clone()
	if revisedRecipe.Settings[result.SizeSetting] = strconv.Itoa(size); size == s.run.Result.Answer.RecommendedSize {
		revisedRecipe.Settings[result.SizeSetting] = result.RecommendedSize
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer func() { cancel(); s.cancelSearch = nil }()
	if !s.run.HasCachedTasks() {
		s.cancelSearch, s.searchFraction = cancel, 0
	}
	s.ScheduleRender()
	revised, err := s.Workspace.ReviseRun(ctx, s.run, s.dataset, revisedRecipe, workspace.RunListener{OnProgress: func(p workspace.Progress) {
		s.searchFraction = p.Fraction
		s.ScheduleRender()
	}})
	if s.ReportError(err) {
		return false
	}
	if revised != s.run {
		s.NavigateTo(session.GetRunAddress(revised.ID))
		s.ShowInfo("Another version of Pare made that run, so your choice is a new run. The earlier one is unchanged, under Saved runs.")
		return false
	}
	s.AnnounceText(revised.Result.Verdict[0] + " " + revised.Result.Verdict[1])
	return true
}

func (s *resultScreen) renderSearchProgress() g.Node {
	return g.If(s.cancelSearch != nil, session.RenderActivity("Repeating the search once, for the reopened run…", "", cmp.Or(s.searchFraction, -1),
		components.RenderButton("Cancel", on.HandleClick(s.cancelSearch))))
}
