//go:build js && wasm

package runs

import (
	"context"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/result"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
)

// thresholdState holds the position of the threshold slider until it is saved.
type thresholdState struct {
	// draftThreshold is the index of a row of result.ThresholdsTable in draftResult. It is stale once the run has another result.
	draftThreshold int
	draftResult    *result.Result
}

// renderThresholdControl returns a slider over the rows of result.ThresholdsTable with the scores of the current one, or nil.
func (s *resultScreen) renderThresholdControl() g.Node {
	res := s.run.Result
	savedIndex, thresholds := res.FindChosenThreshold(), res.Table(result.ThresholdsTable)
	if savedIndex < 0 {
		return nil
	}
	index := savedIndex
	if s.draftResult == res {
		index = s.draftThreshold
	}
	var scores g.Group
	var descriptions []string
	for _, name := range []string{"threshold", "sensitivity", "specificity", "ppv", "npv"} {
		if column := thresholds.Column(name); column != nil {
			scores = append(scores, h.Div(g.If(column.Help != "", h.Title(column.Help)), h.Dt(g.Text(column.Title)), h.Dd(g.Text(column.FormatCell(index)))))
			descriptions = append(descriptions, column.Title+" "+column.FormatCell(index))
		}
	}
	saveThreshold := func(index int) {
		if s.run.Result == res && !s.ReportError(s.Workspace.SetThreshold(context.Background(), s.run, index)) {
			s.AnnounceText("The model now has the threshold " + thresholds.Columns[0].FormatCell(index) + ".")
		}
	}
	defaultIndex, status := slices.Index(thresholds.Column(result.DefaultThresholdColumn).Text, "yes"), "The exported model and the recipe have this threshold."
	if index != savedIndex {
		status = "Not saved yet: the model has " + thresholds.Columns[0].FormatCell(savedIndex) + "."
	}
	return h.Div(h.ID("threshold-control"), h.Class("stack threshold"),
		h.Label(h.For("threshold"), g.Text("Decision threshold")),
		h.Input(h.ID("threshold"), h.Type("range"), h.Min("0"), h.Max(strconv.Itoa(thresholds.Len()-1)), h.Value(strconv.Itoa(index)),
			h.Aria("valuetext", strings.Join(descriptions, ", ")), on.HandleInput(func(value string) {
				if position, err := strconv.Atoi(value); err == nil && position >= 0 && position < thresholds.Len() {
					s.draftThreshold, s.draftResult = position, res
				}
			})),
		h.Dl(scores),
		components.RenderRow(
			components.RenderPrimaryButton("Save with the model", h.ID("save-threshold"), components.DisableIf(index == savedIndex), on.HandleClick(func() { saveThreshold(index) })),
			components.RenderButton("Use the default", h.ID("reset-threshold"), components.DisableIf(defaultIndex < 0 || index == defaultIndex && index == savedIndex),
				on.HandleClick(func() { saveThreshold(defaultIndex) })),
			components.RenderHint(status),
		),
	)
}
