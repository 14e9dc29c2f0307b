//go:build js && wasm

package shell

import (
	"strings"
	"syscall/js"

	g "maragu.dev/gomponents"

	"pare/wasm/dom"
	"pare/wasm/ui/on"
)

// HandleFileSelection registers handler for the File objects selected in a file input.
func HandleFileSelection(handler func(files []js.Value)) g.Node {
	return on.HandleEvent("change", func(e on.Event) {
		if files := e.(dom.Event).ExtractFiles(); len(files) > 0 {
			handler(files)
		}
	})
}

func (a *App) addFileListeners() {
	page := dom.Document()
	page.AddEventListener("dragover", func(e dom.Event) {
		if e.HasFiles() {
			e.PreventDefault()
			a.setDragging(true)
		}
	})
	page.AddEventListener("dragleave", func(e dom.Event) {
		if hasLeftWindow := !e.Get("relatedTarget").Truthy(); hasLeftWindow {
			a.setDragging(false)
		}
	})
	page.AddEventListener("drop", func(e dom.Event) {
		a.setDragging(false)
		if e.HasFiles() {
			e.PreventDefault()
			a.deliverFiles(e.ExtractFiles())
		}
	})
	page.AddEventListener("paste", a.handlePaste)
}

// handlePaste opens multi-line text or files from the clipboard. Text has priority, because spreadsheets
// also copy an image of the cells.
func (a *App) handlePaste(e dom.Event) {
	if e.Target().FindClosest("input:not([type=file]), textarea").IsPresent() {
		return
	}
	if text := e.PastedText(); strings.Contains(strings.TrimSpace(text), "\n") {
		a.deliverFiles([]js.Value{dom.NewFile("Pasted cells", []byte(text))})
	} else {
		a.deliverFiles(e.ExtractFiles())
	}
}

func (a *App) deliverFiles(files []js.Value) {
	if a.OnFilesReceived != nil && len(files) > 0 {
		a.RunAsync(func() { a.OnFilesReceived(files) })
	}
}

func (a *App) setDragging(isDragging bool) {
	if a.isDragging != isDragging {
		a.isDragging = isDragging
		a.ScheduleRender()
	}
}
