//go:build js && wasm

// Package explorer is the Explore screen: an exploratory analysis of the open table, in which rows can be selected
// and excluded.
package explorer

import (
	"context"

	"pare/core/explore"
	"pare/core/format/recipe"
	"pare/core/result"
	"pare/wasm/ui/components"
	"pare/wasm/ui/session"
	"pare/wasm/ui/shell"
	"pare/wasm/workspace"
)

type screen struct {
	*session.Session
	screenState
}

// screenState is reset when another table is opened.
type screenState struct {
	data     *workspace.Dataset
	settings explore.Settings
	// colourBy follows the outcome, whose name is outcomeName, until the user changes it.
	colourBy, outcomeName string

	// revision is the session's Revision when the analysis was last requested.
	revision  int
	cancel    func()
	isLoading bool
	err       error

	// analysis is displayed, and was computed under view. result is derived from it.
	analysis explore.Analysis
	view     recipe.View
	result   *result.Result

	// withRows includes row data in the report.
	withRows bool

	selection
	// undoStack holds the excluded rows before each change on this screen.
	undoStack [][]int
}

// New returns the screen.
func New(s *session.Session) shell.Screen {
	e := &screen{Session: s}
	return shell.Screen{Path: "explore", NavLabel: "Explore", Render: e.renderScreen}
}

// syncWithSession reloads the analysis if the session's table, roles or excluded rows have changed.
func (e *screen) syncWithSession() {
	if e.data != e.Data {
		e.cancelLoad()
		e.screenState = screenState{
			data: e.Data, settings: explore.Settings{Scaling: explore.Scalings[0]}, revision: -1,
			analysis: explore.Analysis{Axes: [3]int{0, 1, 2}, Ellipses: true, ConfidenceLevel: 0.99},
		}
	}
	outcomeName := ""
	if outcome := e.Outcome(); outcome != nil {
		outcomeName = outcome.Name
	}
	if e.colourBy == e.outcomeName { // the user has not chosen another column
		e.colourBy = outcomeName
	}
	e.outcomeName = outcomeName
	if e.Data != nil && e.revision != e.Revision {
		e.startLoad()
	}
}

func (e *screen) cancelLoad() {
	if e.cancel != nil {
		e.cancel()
	}
}

// startLoad requests the analysis in the background. The previous one stays until it arrives.
func (e *screen) startLoad() {
	e.cancelLoad()
	ctx, cancel := context.WithCancel(context.Background())
	e.revision, e.cancel, e.isLoading, e.err = e.Revision, cancel, true, nil
	e.RunAsync(func() {
		if err := e.fetchAnalysis(ctx, e.View); ctx.Err() == nil {
			e.isLoading, e.err = false, err
		}
	})
}

// fetchAnalysis displays the principal components as soon as they arrive, and then the slower correlations and
// rankings.
func (e *screen) fetchAnalysis(ctx context.Context, view recipe.View) error {
	model, err := explore.FetchModel(e.settings, e.Workspace.NewExecutor(ctx, e.data, view))
	if ctx.Err() != nil {
		return nil
	}
	if err != nil {
		e.result = nil
		return err
	}
	colouring := e.fetchColouring(ctx, view)
	if ctx.Err() != nil {
		return nil
	}
	e.carrySelection(model)
	e.analysis.Model, e.analysis.Colouring, e.analysis.Axes, e.view = model, colouring, model.ClampAxes(e.analysis.Axes), view
	e.analysis.Correlations, e.analysis.Rankings = nil, nil
	e.rebuildResult()
	e.fetchRows()

	correlations, err := workspace.RunTask(ctx, e.Workspace, e.data, view, explore.CorrelationsTask, e.settings.Scaling)
	if err != nil {
		return err
	}
	choices, err := workspace.RunTask(ctx, e.Workspace, e.data, view, explore.RankingsTask, e.settings.Scaling)
	if ctx.Err() == nil {
		e.analysis.Correlations, e.analysis.Rankings = correlations, choices
		e.analysis.SetColumnsSection(e.result) // a new result would repaint every chart
	}
	return err
}

// fetchColouring returns the values of the column e.colourBy, or nil.
func (e *screen) fetchColouring(ctx context.Context, view recipe.View) *explore.Colouring {
	if e.colourBy == "" {
		return nil
	}
	colouring, err := workspace.RunTask(ctx, e.Workspace, e.data, view, explore.ColouringTask, e.colourBy)
	if e.ReportError(err) && ctx.Err() == nil {
		e.colourBy = ""
	}
	return colouring
}

func (e *screen) setColour(name string) {
	e.colourBy = name
	model := e.analysis.Model
	if e.isLoading || e.result == nil {
		e.startLoad()
	} else if colouring := e.fetchColouring(context.Background(), e.view); e.analysis.Model == model {
		e.analysis.Colouring = colouring
		e.rebuildResult()
	}
}

// rebuildResult derives e.result and the outlier lists after e.analysis has changed.
func (e *screen) rebuildResult() {
	e.result = e.analysis.BuildResult()
	e.beyondT2, e.beyondQ, e.beyondBoth = e.analysis.Model.FindOutliers(e.analysis.ConfidenceLevel)
	e.ScheduleRender()
}

// selection holds the selected rows, as row indices in the model, and the table of their cells.
type selection struct {
	selected []int
	rows     *result.Table
	paging   components.TableState
	// beyondT2, beyondQ and beyondBoth are the rows past the limits, ready to be selected.
	beyondT2, beyondQ, beyondBoth []int
	findInput                     string
	findErr                       error
}
