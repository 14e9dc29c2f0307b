//go:build js && wasm

// Package apply is the screen that uses a saved model on a new file.
package apply

import (
	"context"
	"fmt"
	"maps"
	"syscall/js"

	"pare/core/table"
	"pare/core/table/load"
	"pare/wasm/ui/components"
	"pare/wasm/ui/session"
	"pare/wasm/ui/shell"
	"pare/wasm/worker"
	"pare/wasm/workspace"
)

// screen reads the new files separately from the session's table, which stays open.
type screen struct {
	*session.Session
	reader session.Reader
	model  *openedModel

	// source, settings and mapping are the user's choices for the new data.
	source   workspace.Source
	settings table.Import
	mapping  map[string]string
	// reply is nil until the model has been applied with those choices.
	reply      *workspace.Application
	tableState components.TableState
	// validation is the saved run for this model and source, or nil. Reading the source in another way replaces it.
	validation *workspace.Run
}

// openedModel is a model file that is being opened while it has neither a description nor an error.
type openedModel struct {
	blob        js.Value
	description *worker.ModelDescription
	err         error
}

// New returns the screen.
func New(s *session.Session) shell.Screen {
	a := &screen{Session: s, reader: session.NewReader(s)}
	a.reader.OpenFunc = a.applyToSource
	s.DropHandlers["apply"] = a.setFiles
	return shell.Screen{Path: "apply", ParentPath: "studies", OnEnter: func(string) { a.openModel() }, Render: a.renderScreen}
}

// openModel describes the session's model, if it has changed, and applies it to any new data.
func (s *screen) openModel() {
	file := s.Model
	if file.Name == "" || s.model != nil && s.model.blob.Equal(file.Blob) {
		return
	}
	model := &openedModel{blob: file.Blob}
	s.model, s.mapping, s.reply, s.validation = model, nil, nil, nil
	s.reader.ResetStatus()
	s.ScheduleRender()
	description, err := s.Workspace.DescribeModel(context.Background(), file)
	if err != nil {
		model.err = fmt.Errorf("cannot open %s: %w", file.Name, err)
		return
	}
	if model.description = &description; s.model == model {
		s.applyModel()
	}
}

func (s *screen) setFiles(files []workspace.File) {
	s.source, s.settings, s.mapping, s.validation = workspace.Source{Files: files}, table.Import{}, nil, nil
	s.applyModel()
}

func (s *screen) changeSetting(name, value string) {
	if !s.ReportError(load.ApplySetting(&s.settings, name, value)) {
		if name != "missing" && name != "decimal" && name != "dates" { // any other can rename the columns
			s.mapping = nil
		}
		s.applyModel()
	}
}

// mapColumn uses fileColumn for modelColumn, or removes that mapping if fileColumn is empty.
func (s *screen) mapColumn(modelColumn, fileColumn string) {
	mapping := map[string]string{}
	maps.Copy(mapping, s.mapping)
	if mapping[modelColumn] = fileColumn; fileColumn == "" {
		delete(mapping, modelColumn)
	}
	s.mapping = mapping
	s.applyModel()
	s.FocusElement("#" + s.getMappingFieldID(modelColumn))
}

// applyModel reads the new data again, since the model and the mapping decide how it is read.
func (s *screen) applyModel() {
	s.reply = nil
	if s.model != nil && s.model.description != nil && len(s.source.Files) > 0 {
		s.reader.ReadSource(s.source, s.settings, func(*workspace.Dataset) {
			if s.reply.Result != nil {
				s.AnnounceText(s.reply.Result.Verdict[0])
			}
		})
	}
}

// applyToSource is the reader's OpenFunc. The reader calls it again with other
// files or settings when the user chooses a fix. It returns no dataset.
func (s *screen) applyToSource(ctx context.Context, source workspace.Source, settings table.Import, progress func(float64)) (*workspace.Dataset, error) {
	reply, err := s.Workspace.ApplyModel(ctx, s.Model, source.Files, settings, s.mapping, progress)
	if err == nil && ctx.Err() == nil && reply.Validation != nil {
		validation, saveErr := s.Workspace.SaveValidation(ctx, &reply.ApplyReply, source.Files, s.validation)
		if ctx.Err() == nil && !s.ReportError(saveErr) {
			s.validation = validation
		}
	}
	if err == nil && ctx.Err() == nil {
		s.source, s.settings, s.reply, s.tableState = source, settings, &reply, components.TableState{}
	}
	return nil, err
}
