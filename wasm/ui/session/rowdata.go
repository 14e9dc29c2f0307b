//go:build js && wasm

package session

import (
	"context"
	"slices"

	"pare/wasm/workspace"
)

// RestoreRows recomputes the row data that run's result lacks, and stays on the
// current screen. If shouldStore, it stores that and the table with the run.
func (s *Session) RestoreRows(run *workspace.Run, shouldStore bool) {
	s.RequestData(run.Record, func(dataset *workspace.Dataset) {
		restored := run
		if slices.ContainsFunc(run.Result.Sections, run.Result.IsMissingRowData) {
			err := s.runAsJob(dataset, run.Recipe, func(ctx context.Context, watcher workspace.RunListener) (err error) {
				restored, err = s.Workspace.RestoreRows(ctx, run, dataset, watcher)
				return err
			})
			if s.ReportError(err) {
				return
			}
		}
		if restored != run {
			s.NavigateTo(GetRunAddress(restored.ID))
			s.ShowInfo("This version of Pare gives other numbers than those that were saved, so this is a new run. The earlier one is unchanged, under Saved runs.")
		}
		if shouldStore {
			s.ReportError(s.Workspace.KeepRows(restored, dataset))
		}
	})
}
