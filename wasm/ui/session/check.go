//go:build js && wasm

package session

import (
	"context"

	"pare/core/run"
	"pare/wasm/workspace"
)

// GetRolesReport returns the latest report on the open table under the user's roles, and requests a new one if it is
// stale. It is empty until a worker has answered. It does not block.
func (s *Session) GetRolesReport() run.TableReport {
	if answer := s.rolesReport; s.Data != nil {
		answer.RefreshIfStale(s, func() (run.TableReport, error) {
			report, err := workspace.RunTask(context.Background(), s.Workspace, s.Data, s.View, run.CheckTask, struct{}{})
			if s.rolesReport == answer && !s.ReportError(err) {
				s.SetExplanations(report.Explanations)
				s.SetPreparation(report.Preparation)
			}
			return report, err
		})
	}
	return s.rolesReport.Value
}
