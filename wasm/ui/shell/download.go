//go:build js && wasm

package shell

import (
	"bytes"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/result"
	"pare/wasm/dom"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
)

// RenderCSVButton returns the button for t's header that downloads t as CSV at full precision.
func RenderCSVButton(t *result.Table) g.Node {
	return components.RenderTextButton("CSV", components.DownloadIcon.RenderSVG(), h.Aria("label", "Download "+t.Title+" as CSV"), on.HandleClick(func() {
		var csv bytes.Buffer
		_ = t.WriteCSV(&csv) // writing to memory cannot fail
		dom.DownloadBytes(t.Name+".csv", csv.Bytes())
	}))
}
