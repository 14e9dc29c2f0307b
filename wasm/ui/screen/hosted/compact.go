//go:build js && wasm

package hosted

import (
	"syscall/js"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/wasm/dom"
)

// applyCompactView switches to the compact view if the URL's query has the key "embed". It returns a function that
// renders the links that replace the top bar, or nil in the full view.
func applyCompactView() (renderBar func() g.Node) {
	location := dom.Window().Get("location")
	if !js.Global().Get("URLSearchParams").New(location.Get("search")).Call("has", "embed").Bool() {
		return func() g.Node { return nil }
	}
	dom.Document().Get("documentElement").Get("classList").Call("add", "compact")
	// The frame's later fragments refer to its own storage, which browsers partition from that of a tab.
	fullViewURL := location.Get("pathname").String() + dom.GetFragment()
	return func() g.Node {
		return h.Nav(h.ID("compact-bar"), h.Aria("label", "Main"),
			h.A(h.Href("#/"), g.Text("Pare")),
			h.A(h.Href(fullViewURL), h.Target("_blank"), g.Text("Open in a new tab")),
		)
	}
}
