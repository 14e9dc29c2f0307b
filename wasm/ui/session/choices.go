//go:build js && wasm

package session

import (
	"reflect"

	"pare/wasm/state"
	"pare/wasm/ui/components"
	"pare/wasm/ui/shell"
	"pare/wasm/workspace"
)

// GetSheetName returns the name of the sheet that d was read from, or "".
func GetSheetName(d *workspace.Dataset) string {
	for _, decision := range d.Report.Decisions {
		if decision.Name == "sheet" {
			return decision.Value
		}
	}
	return ""
}

func (s *Session) getCurrentChoices() state.Choices {
	return state.Choices{Import: s.Data.Import, View: s.View, PositiveClass: s.GetPositiveClass()}
}

// recordChoices remembers the open table's choices, unless it is an example or a run's stored rows.
func (s *Session) recordChoices() {
	if s.Data != nil && s.Data.Report != nil {
		s.choices.RecordChoices(s.Data.Hash, GetSheetName(s.Data), s.getCurrentChoices())
	}
}

// applyChoices opens the files of the open table with choices, and reports whether it could.
func (s *Session) applyChoices(choices state.Choices) bool {
	if reflect.DeepEqual(choices.Import, s.Data.Import) {
		defer s.SetPositiveClass(choices.PositiveClass)
		return !s.ReportError(s.SetView(choices.View))
	}
	return s.Reader.ReadSource(s.Data.Source, choices.Import, func(d *workspace.Dataset) {
		s.replaceData(d, choices.View)
		s.SetPositiveClass(choices.PositiveClass)
	})
}

// restoreChoices applies the earlier choices for the files that have just been opened, and
// offers to undo that. If the user has since chosen other import settings, it only offers them.
func (s *Session) restoreChoices(earlier state.Choices) {
	hash, current := s.Data.Hash, s.getCurrentChoices()
	showOffer := func(text, action string, choices state.Choices) {
		s.ShowBanner(shell.Banner{Severity: components.Info, Text: text, ActionLabel: action, OnAction: func() {
			if s.Data != nil && s.Data.Hash == hash {
				s.applyChoices(choices)
			}
		}})
	}
	hasEqualImport := reflect.DeepEqual(earlier.Import, current.Import)
	switch {
	case earlier.IsDefault() || hasEqualImport && !earlier.HasView():
	case !current.IsDefault() && !hasEqualImport:
		showOffer("You had other import settings, roles or preparation for this file.", "Restore them", earlier)
	case s.applyChoices(earlier):
		showOffer("Your earlier import settings, roles and preparation for this file were restored.", "Use the defaults", current)
	}
}
