//go:build js && wasm

package session

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/result"
	"pare/core/table"
	"pare/core/table/roles"
	"pare/wasm/ui/components"
)

// RenderOutcomePicker returns the control that selects the outcome. It calls onChange after each change.
func (s *Session) RenderOutcomePicker(onChange func(), actions ...g.Node) g.Node {
	value, helpText := "", "Without an outcome, Pare looks for clusters. Choose one to learn which columns predict it."
	if c := s.Outcome(); c != nil {
		value, helpText = c.Name, "What to predict"+describeClasses(c.Name, s.GetRolesReport().Report)+"."
	}
	setOutcome := func(name string) {
		if name == "" {
			s.clearOutcome()
		} else {
			s.SetRole([]string{name}, table.Outcome)
		}
		onChange()
	}
	return h.Div(h.Class("card outcome"),
		h.Label(h.For("outcome"), g.Text("Outcome")),
		components.RenderSelect(value, append([]components.Option{{Label: "None"}}, components.NewOptions(s.ListOutcomeCandidates(components.MaxOptionCount)...)...), setOutcome, h.ID("outcome"), h.Aria("describedby", "outcome-help")),
		h.P(h.ID("outcome-help"), h.Class("hint"), g.Text(helpText)),
		g.Group(actions),
	)
}

// describeClasses returns the outcome's classes with their row counts, or "" while report is about another outcome.
func describeClasses(outcome string, report roles.Report) string {
	switch {
	case report.Outcome == outcome && report.IsNumeric:
		return ": a number"
	case report.Outcome != outcome || len(report.Classes) == 0:
		return ""
	}
	labels := make([]string, len(report.Classes))
	for k, class := range report.Classes {
		labels[k] = class + " (" + result.FormatCount(report.Counts[k], "row") + ")"
	}
	return ": " + result.FormatList(labels, 3)
}

// clearOutcome leaves the table without an outcome. The previous outcome is ignored, since as a feature it would
// leak into the clusters.
func (s *Session) clearOutcome() {
	// Removing the user's outcome restores the default one, so there may be two to remove.
	for range 2 {
		if c := s.Outcome(); c != nil {
			s.SetRole([]string{c.Name}, table.Ignored)
		}
	}
}
