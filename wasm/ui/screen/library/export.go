//go:build js

package library

import (
	"context"

	"pare/wasm/dom"
	"pare/wasm/ui/session"
)

// isExporting makes a double click download one file.
var isExporting bool

// DownloadRuns downloads a project file of only the runs with those ids. It blocks.
func DownloadRuns(s *session.Session, ids ...string) {
	if isExporting {
		return
	}
	isExporting = true
	defer func() { isExporting = false }()
	file, hasRowData, err := s.Workspace.ExportProject(context.Background(), ids...)
	if s.ReportError(err) {
		return
	}
	dom.DownloadBlob(file.Name, file.Blob)
	if hasRowData {
		s.ShowInfo("The project file includes the rows that you chose to keep. Share it as you would the data.")
	}
}
