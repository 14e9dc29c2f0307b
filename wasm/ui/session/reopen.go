//go:build js && wasm

package session

import (
	"cmp"
	"context"
	"errors"
	"reflect"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/format"
	"pare/core/format/recipe"
	"pare/core/result"
	"pare/wasm/dom"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
	"pare/wasm/workspace"
)

// fileRequest asks the user for the files of a run whose rows were not stored.
type fileRequest struct {
	record    format.Record
	onOpened  func(*workspace.Dataset)
	address   string
	err       error
	isReading bool
	progress  float64
}

// isOnCurrentScreen reports whether the current screen is the one that made the request.
func (w *fileRequest) isOnCurrentScreen() bool { return w.address == dom.GetFragment() }

// RequestData calls onOpened with the data of record, which is nil for a simulation. If the rows were not stored, it
// first asks the user for the files and verifies their hash.
func (s *Session) RequestData(record format.Record, onOpened func(*workspace.Dataset)) {
	if s.Data != nil && s.Data.Key == record.Data.Key {
		onOpened(s.Data)
		return
	}
	d, err := s.Workspace.LoadRunData(context.Background(), record)
	if errors.Is(err, workspace.ErrNeedsFile) {
		d, _, err = s.ReopenHostedData(record)
	}
	if errors.Is(err, workspace.ErrNeedsFile) {
		s.fileRequest = &fileRequest{record: record, onOpened: onOpened, address: dom.GetFragment()}
		s.ScrollToElement("#required-data")
	} else if !s.ReportError(err) {
		onOpened(d)
	}
}

// RerunRecord runs a recipe, usually the record's own or one made from it, on the record's data.
func (s *Session) RerunRecord(record format.Record, r *recipe.Recipe) {
	s.RequestData(record, func(d *workspace.Dataset) {
		if s.Data == nil {
			s.SetDataset(d, r.View)
		}
		s.RunAndShow(d, r)
	})
}

// EditRecipe opens d with the view of r and shows the set-up of r. If they are already current, it keeps the other
// drafts too.
func (s *Session) EditRecipe(d *workspace.Dataset, r *recipe.Recipe) {
	if d != s.Data || !reflect.DeepEqual(r.Clone(), s.GetDraftRecipe(r.Study).Clone()) {
		s.SetDataset(d, r.View)
		s.SetRecipe(r)
		s.inheritedStudyID = r.Study
	}
	s.NavigateTo(FormatStudyAddress(r.Study))
}

func (s *Session) reopenFiles(files []workspace.File) {
	w := s.fileRequest
	w.isReading, w.progress, w.err = true, -1, nil
	s.ScheduleRender()
	d, err := s.Workspace.ReopenRunFiles(context.Background(), w.record, files, func(fraction float64) {
		w.progress = fraction
		s.ScheduleRender()
	})
	if w.isReading, w.err = false, err; err == nil && s.fileRequest == w {
		s.fileRequest = nil
		w.onOpened(d)
	}
}

func (s *Session) renderFileRequest() g.Node {
	w := s.fileRequest
	if w == nil || !w.isOnCurrentScreen() {
		return nil
	}
	dismiss := components.RenderButton("Cancel", on.HandleClick(func() { s.fileRequest = nil }))
	if w.isReading {
		return RenderActivity("Reading "+w.record.Data.Name+"…", "", w.progress, dismiss)
	}
	var names []string
	for _, f := range w.record.Data.Files {
		names = append(names, f.Name)
	}
	if w.record.Data.IsRedacted() {
		names = []string{"the same " + w.record.Data.Name}
	}
	return h.Div(h.ID("required-data"), h.TabIndex("-1"), components.RenderCallout(components.Info, components.RenderStack(
		h.P(h.Strong(g.Text("Open "+result.FormatList(names, 3)+" again to go on. ")),
			g.Text("Pare kept this run's results but not your rows. It will check that the data is the same.")),
		components.RenderError(w.err),
		components.RenderRow(RenderFileButton("required-files", "Choose the file", s.reopenFiles, h.Multiple()), dismiss),
	)))
}

// FormatProvenance returns one line with the name of a run's data and its date.
func FormatProvenance(r format.Record) string {
	return cmp.Or(r.Data.Name, "Simulated data") + " · " + components.FormatDateTime(r.Date)
}
