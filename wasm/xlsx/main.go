//go:build js

// Xlsx is the worker program that extracts a sheet from a workbook. Its library
// is large, so the page fetches it only when a workbook is opened.
package main

import (
	"pare/core/table/xlsx"
	"pare/wasm/rpc"
)

func main() {
	rpc.ServeRequests(map[string]rpc.Handler{rpc.OpReadWorkbook: handleWorkbook})
}

func handleWorkbook(_ *rpc.PageConnection, message rpc.Message) (rpc.Message, error) {
	request, err := rpc.DecodeBody[rpc.WorkbookRequest](message)
	if err != nil {
		return rpc.Message{}, err
	}
	sheet, err := xlsx.ExtractSheet(request.Content, request.Sheet)
	return rpc.Message{Body: rpc.EncodeBody(sheet)}, err
}
