//go:build js

package worker

import (
	"encoding/json"
	"fmt"
	"io"
	"syscall/js"

	"pare/core/format"
	"pare/core/result"
	"pare/wasm/rpc"
)

// openResult parses the stored result in request.Blobs[0], which would block the main thread for too
// long.
func openResult(_ *rpc.PageConnection, request rpc.Message) (rpc.Message, error) {
	res, err := parseStoredResult(request.Blobs[0])
	if err != nil {
		return rpc.Message{}, err
	}
	return RunReply{Result: res}.encodeMessage()
}

func parseStoredResult(blob js.Value) (*result.Result, error) {
	res, err := format.ParseResult(rpc.ReadBlob(blob))
	if err != nil {
		return nil, fmt.Errorf("this run's stored result is damaged (%w): run it again from Saved runs", err)
	}
	return res, nil
}

func encodeResult(res *result.Result) (js.Value, error) {
	return rpc.WriteBlob(func(w io.Writer) error { return json.NewEncoder(w).Encode(res) })
}

// redactResults removes row data from the results of the records that do not
// include it, so that none enters or leaves storage in a project file. parts
// holds format.Parts(records...), and is modified in place.
func redactResults(records []format.Record, parts []js.Value) error {
	mustRedact := map[string]bool{}
	for _, record := range records {
		mustRedact[record.ResultPartName()] = !record.IncludesRowData()
	}
	for i, name := range format.ListPartNames(records...) {
		if !mustRedact[name] {
			continue
		}
		res, err := parseStoredResult(parts[i])
		if err == nil && res.HasRowData() {
			parts[i], err = encodeResult(res.WithoutRows())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// writeProject returns a project file as the reply's Blobs[0]. request.Body holds the records, and
// request.Blobs their parts.
func writeProject(_ *rpc.PageConnection, request rpc.Message) (rpc.Message, error) {
	records, err := rpc.DecodeBody[[]format.Record](request)
	if err == nil {
		err = redactResults(records, request.Blobs)
	}
	if err != nil {
		return rpc.Message{}, err
	}
	contents := make([]io.Reader, len(request.Blobs))
	for i, blob := range request.Blobs {
		contents[i] = rpc.ReadBlob(blob)
	}
	file, err := rpc.WriteBlob(func(w io.Writer) error { return format.WriteProject(w, records, contents) })
	return rpc.Message{Blobs: []js.Value{file}}, err
}

// readProject validates the project file in request.Blobs[0]. The reply's Body holds the records, and
// its Blobs their parts.
func readProject(_ *rpc.PageConnection, request rpc.Message) (reply rpc.Message, err error) {
	records, err := format.ReadProject(rpc.ReadBlob(request.Blobs[0]), func(write func(io.Writer) error) error {
		part, err := rpc.WriteBlob(write)
		reply.Blobs = append(reply.Blobs, part)
		return err
	})
	if err == nil {
		err = redactResults(records, reply.Blobs)
	}
	if err != nil {
		return rpc.Message{}, err
	}
	reply.Body = rpc.EncodeBody(records)
	return reply, nil
}
