package estimator

import (
	"fmt"

	"pare/core/result"
)

// CheckRowCount returns an error if rowCount exceeds the method's MaxRowCount.
func (s Spec) CheckRowCount(rowCount int) error {
	if s.Method.MaxRowCount == nil || rowCount <= s.Method.MaxRowCount(s.Settings) {
		return nil
	}
	return fmt.Errorf("%s takes at most %s, and the table has %s: choose another method, or use fewer rows",
		s.Method.ID, result.FormatCount(s.Method.MaxRowCount(s.Settings), "row"), result.FormatInteger(rowCount))
}
