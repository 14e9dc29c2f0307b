//go:build js && wasm

package session

import (
	"context"
	"errors"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/result"
	"pare/core/table"
	"pare/core/table/load"
	"pare/wasm/ui/components"
	"pare/wasm/ui/editor/importing"
	"pare/wasm/ui/on"
	"pare/wasm/workspace"
)

// Reader reads one source at a time, and shows its progress or why it failed.
type Reader struct {
	// OpenFunc reads a source. It defaults to the workspace's Open.
	OpenFunc func(context.Context, workspace.Source, table.Import, func(fraction float64)) (*workspace.Dataset, error)

	session   *Session
	operation *readOperation
	failure   *readFailure
}

type readOperation struct {
	name     string
	progress float64
	cancel   func()
}

// readFailure holds a read error and the arguments for a retry.
type readFailure struct {
	err      error
	source   workspace.Source
	settings table.Import
	onOpened func(*workspace.Dataset)
}

// NewReader returns an idle reader.
func NewReader(s *Session) Reader { return Reader{OpenFunc: s.Workspace.OpenSource, session: s} }

// IsBusy reports whether a source is being read.
func (r *Reader) IsBusy() bool { return r.operation != nil }

// ResetStatus cancels any reading and dismisses any failure.
func (r *Reader) ResetStatus() {
	r.cancelRead()
	r.failure = nil
}

func (r *Reader) cancelRead() {
	if r.operation != nil {
		r.operation.cancel()
	}
}

// ReadSource cancels any read in progress, reads source, and reports whether it succeeded. onOpened receives the
// table, either now or after the user has applied a fix.
func (r *Reader) ReadSource(source workspace.Source, imp table.Import, onOpened func(*workspace.Dataset)) bool {
	r.cancelRead()
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	operation := &readOperation{describeSource(source), -1, cancel}
	r.operation, r.failure = operation, nil
	r.session.ScheduleRender()
	d, err := r.OpenFunc(ctx, source, imp, func(fraction float64) {
		operation.progress = fraction
		r.session.ScheduleRender()
	})
	if r.operation == operation {
		r.operation = nil
	}
	switch {
	case ctx.Err() != nil:
		return false
	case err == nil:
		onOpened(d)
		return true
	}
	r.failure = &readFailure{err, source, imp, onOpened}
	r.session.ScrollToElement("#read-failure")
	return false
}

func describeSource(source workspace.Source) string {
	switch len(source.Files) {
	case 0:
		return "the example"
	case 1:
		return source.Files[0].Name
	}
	return result.FormatCount(len(source.Files), "file")
}

// RenderStatus returns the progress of the current read, the last failure, or nil.
func (r *Reader) RenderStatus() g.Node {
	switch {
	case r.operation != nil:
		return h.Div(h.ID("reading"), RenderActivity("Reading "+r.operation.name+"…", "", r.operation.progress, components.RenderButton("Cancel", on.HandleClick(r.operation.cancel))))
	case r.failure != nil:
		return r.renderFailure(r.failure)
	}
	return nil
}

func (r *Reader) renderFailure(f *readFailure) g.Node {
	openErr := new(workspace.OpenError)
	errors.As(f.err, &openErr)
	retry := func(setting, value string) {
		if imp := f.settings; !r.session.ReportError(load.ApplySetting(&imp, setting, value)) {
			r.ReadSource(f.source, imp, f.onOpened)
		}
	}
	fixes := g.Map(openErr.Fixes, func(fix table.Fix) g.Node {
		return components.RenderButton(fix.Title, on.HandleClick(func() { retry(fix.Setting, fix.Value) }))
	})
	if len(fixes) == 0 {
		fixes = r.renderLabelFileButtons(f)
	}
	return h.Div(h.ID("read-failure"), h.Class("stack"), h.TabIndex("-1"),
		components.RenderCallout(components.Failure,
			components.RenderStack(components.RenderParagraph(components.FormatSentence(f.err.Error())), components.RenderRow(fixes)),
			components.RenderIconButton(components.CloseIcon, "Dismiss", on.HandleClick(func() { r.failure = nil; r.session.FocusElement("main h1") })),
		),
		g.Iff(openErr.Report != nil && len(openErr.Report.Decisions) > 0, func() g.Node {
			return components.RenderCollapsedCard("retry-settings", "Try other settings", "", importing.RenderDecisions("retry", openErr.Report, retry), importing.RenderRawLines(openErr.Report))
		}),
	)
}

// renderLabelFileButtons offers to use one file as the label file, where files that were dropped together cannot be
// concatenated: two tables, or spectra and a table.
func (r *Reader) renderLabelFileButtons(f *readFailure) (buttons g.Group) {
	for i, file := range f.source.Files {
		if file.Part != load.Data {
			return nil
		}
		if !IsFITS(file.Name) {
			buttons = append(buttons, components.RenderButton("Use "+file.Name+" as labels", on.HandleClick(func() {
				files := slices.Clone(f.source.Files)
				files[i].Part = load.Labels
				r.ReadSource(workspace.Source{Files: files}, f.settings, f.onOpened)
			})))
		}
	}
	if len(f.source.Files) < 2 || len(buttons) > 2 {
		return nil
	}
	return buttons
}

// RenderActivity returns a card with a progress bar. fraction is in [0, 1], or negative if unknown.
func RenderActivity(title, detail string, fraction float64, actions ...g.Node) g.Node {
	return h.Div(h.Class("card activity"),
		h.P(h.Strong(g.Text(title)), h.Span(h.Class("hint"), g.Text(detail))),
		components.RenderProgressBar(title, fraction),
		components.RenderRow(actions...),
	)
}
