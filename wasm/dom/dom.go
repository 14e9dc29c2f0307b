//go:build js && wasm

// Package dom is a thin wrapper on syscall/js for the DOM APIs that the interface uses.
package dom

import (
	"syscall/js"
	"time"
)

// Element is a DOM node, or null: see IsPresent.
type Element struct{ js.Value }

// Window returns the global object, as an event target.
func Window() Element { return Element{js.Global()} }

// Document returns the document node.
func Document() Element { return Element{js.Global().Get("document")} }

// GetElementByID returns the element with that id.
func GetElementByID(id string) Element { return Element{Document().Call("getElementById", id)} }

// IsPresent reports whether e is not null.
func (e Element) IsPresent() bool { return e.Truthy() }

// QuerySelector returns the first descendant that matches a CSS selector.
func (e Element) QuerySelector(selector string) Element {
	return Element{e.Call("querySelector", selector)}
}

// FindClosest returns the element or its nearest ancestor that matches a CSS selector.
func (e Element) FindClosest(selector string) Element {
	if !e.Get("closest").Truthy() {
		return Element{js.Null()}
	}
	return Element{e.Call("closest", selector)}
}

// GetAttribute returns the value of the named attribute, or "" if it is absent.
func (e Element) GetAttribute(name string) string { return toString(e.Call("getAttribute", name)) }

// isUnfocusedFrame reports whether the document is in an iframe that the user is not working in. It must then neither
// take the focus from its parent page nor scroll it.
func isUnfocusedFrame() bool {
	return !Window().Get("parent").Equal(Window().Value) && !Document().Call("hasFocus").Bool()
}

// SetFocus gives the element keyboard focus without scrolling.
func (e Element) SetFocus() {
	if !isUnfocusedFrame() {
		e.Call("focus", map[string]any{"preventScroll": true})
	}
}

// ScrollIntoView scrolls the element to the top of the viewport and focuses it. It also opens a details
// element.
func (e Element) ScrollIntoView() {
	if !isUnfocusedFrame() {
		e.Call("scrollIntoView")
	}
	if e.Get("tagName").String() == "DETAILS" {
		e.Set("open", true)
		e = e.QuerySelector("summary")
	}
	e.SetFocus()
}

// PatchContent updates the element's children to match html, with as few DOM mutations as possible.
func (e Element) PatchContent(html string) { js.Global().Call("parePatch", e.Value, html) }

// AddEventListener calls handle, which must not block, for each event of eventType on the element or its
// descendants. The listener is never removed. It uses the capture phase, so it also receives events
// that do not bubble.
func (e Element) AddEventListener(eventType string, handle func(Event)) {
	e.Call("addEventListener", eventType, js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(Event{args[0]})
		return nil
	}), true)
}

// SetTimeout calls onTimeout, which must not block, from the browser's event loop after delay, when all
// goroutines are blocked.
func SetTimeout(delay time.Duration, onTimeout func()) {
	var jsCallback js.Func
	jsCallback = js.FuncOf(func(js.Value, []js.Value) any {
		jsCallback.Release()
		onTimeout()
		return nil
	})
	js.Global().Call("setTimeout", jsCallback, delay.Milliseconds())
}

// SetTitle sets document.title.
func SetTitle(title string) { Document().Set("title", title) }

// GetFragment returns the URL's fragment, including "#" and still percent-encoded.
func GetFragment() string { return js.Global().Get("location").Get("hash").String() }

// PushFragment adds a history entry with that fragment. It fires no event.
func PushFragment(fragment string) { js.Global().Get("history").Call("pushState", nil, "", fragment) }

// ReplaceFragment replaces the fragment of the current history entry. It fires no event.
func ReplaceFragment(fragment string) {
	js.Global().Get("history").Call("replaceState", nil, "", fragment)
}

// ScrollToTop scrolls the window to its origin.
func ScrollToTop() { js.Global().Call("scrollTo", 0, 0) }

func toString(v js.Value) string {
	if v.Type() != js.TypeString {
		return ""
	}
	return v.String()
}
