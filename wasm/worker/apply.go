//go:build js

package worker

import (
	"errors"
	"io"
	"syscall/js"

	"pare/core/result"
	"pare/core/run"
	"pare/core/run/schema"
	"pare/core/table"
	"pare/core/table/load"
	"pare/core/task"
	"pare/wasm/rpc"
)

// ApplyRequest is the Body of an Apply request. Its first Blob is the model file
// and the others are the new data's Files. With no Files, the model is only described.
type ApplyRequest struct {
	OpenRequest
	Mapping map[string]string
}

// ModelDescription is what the Apply screen shows of a model file.
type ModelDescription struct {
	Title, Outcome        string
	Classes, NeededInputs []string
}

// ApplyReply is the Body of the reply. With an error, it holds what was found until then. With a Result, the reply's one
// Blob is the whole of its table as CSV.
type ApplyReply struct {
	Model ModelDescription
	// Opened describes the new data. It has no Head.
	OpenReply
	// Result is nil if MissingColumns is not. A long table has only its first rows.
	Result         *result.Result
	MissingColumns *schema.MissingColumnsError
	// Validation is that of run.Application.
	Validation *result.Result
}

// maxShownCellCount bounds the time that the page spends decoding the table of an ApplyReply.
const maxShownCellCount = 200_000

func (e *server) applyModel(page *rpc.PageConnection, message rpc.Message) (rpc.Message, error) {
	var reply ApplyReply
	err := e.fillApplyReply(page, message, &reply)
	if fixable, ok := errors.AsType[*table.FixError](err); ok {
		reply.Fixes = fixable.Fixes
	}
	if missing, ok := errors.AsType[*schema.MissingColumnsError](err); ok {
		reply.MissingColumns, err = missing, nil
	}
	var blobs []js.Value
	if reply.Result != nil && err == nil {
		blobs = make([]js.Value, 1)
		blobs[0], err = rpc.WriteBlob(reply.Result.Tables[0].WriteCSV)
		truncateTable(reply.Result.Tables[0])
	}
	return rpc.Message{Body: rpc.EncodeBody(reply), Blobs: blobs}, err
}

func truncateTable(t *result.Table) {
	const minRowCount = 10
	rowCount := max(maxShownCellCount/len(t.Columns), minRowCount)
	if rowCount >= t.Len() {
		return
	}
	t.Note = "These are the first " + result.FormatInteger(rowCount) + " of " + result.FormatCount(t.Len(), "row") + ". The CSV file has them all."
	for j := range t.Columns {
		c := &t.Columns[j]
		c.Text, c.Numbers = c.Text[:min(rowCount, len(c.Text))], c.Numbers[:min(rowCount, len(c.Numbers))]
	}
}

func (e *server) fillApplyReply(page *rpc.PageConnection, message rpc.Message, reply *ApplyReply) error {
	request, err := rpc.DecodeBody[ApplyRequest](message)
	if err != nil {
		return err
	}
	modelText, err := io.ReadAll(rpc.ReadBlob(message.Blobs[0]))
	if err != nil {
		return err
	}
	model, err := run.ParseModel(task.NewWorkerContext(), modelText)
	if err != nil {
		return err
	}
	if reply.Model = describeModel(model); len(request.Files) == 0 {
		return nil
	}
	// A table read for a model differs from an ordinary reading, so it must not stay cached under that key.
	defer e.releaseTable(0)
	options := run.ApplyOptions{Import: request.Import, Mapping: request.Mapping}
	t, report, err := model.NewMatcher(options).ReadTable(func(settings table.Import) (*table.Table, *load.Report, error) {
		report, err := e.readSource(page, OpenRequest{Files: request.Files, Import: settings}, message.Blobs[1:])
		return e.table, report, err
	})
	if reply.Report = report; err != nil {
		return err
	}
	reply.Data.Name, reply.Data.Rows, reply.Data.Columns = t.Name, t.RowCount, len(t.Columns)
	reply.Notices, reply.NoticeFixes = t.Notices, t.NoticeFixes
	application, err := model.ApplyToTable(task.NewWorkerContext(), t, options)
	if err != nil {
		return err
	}
	reply.Validation, reply.Data.Hash = application.Validation, t.Hash
	reply.Result, reply.Notices, reply.NoticeFixes = application.Result, application.Notices, application.NoticeFixes
	return nil
}

func describeModel(model *run.Model) ModelDescription {
	description := ModelDescription{Title: model.File.Title}
	if model.PredictsOutcome() {
		description.Outcome, description.Classes = model.File.Outcome, model.File.Classes
	}
	for _, input := range model.File.ListNeededInputs() {
		description.NeededInputs = append(description.NeededInputs, input.Name)
	}
	return description
}
