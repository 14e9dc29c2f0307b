//go:build js

package rpc

import "pare/core/table/worksheet"

// OpReadWorkbook is the only operation that both worker programs know. The Body of
// the request is a WorkbookRequest, and that of the reply is a worksheet.Sheet.
const OpReadWorkbook = "workbook"

// WorkbookRequest asks for one sheet of the xlsx file in Content.
type WorkbookRequest struct {
	Content []byte
	Sheet   worksheet.Request
}

// NewWorkbookMessage returns the request for one sheet of the xlsx file in content.
func NewWorkbookMessage(content []byte, sheet worksheet.Request) Message {
	return Message{Op: OpReadWorkbook, Body: EncodeBody(WorkbookRequest{content, sheet})}
}
