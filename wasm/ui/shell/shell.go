//go:build js && wasm

// Package shell provides routing, rendering, event dispatch, banners and screen reader announcements.
// Each screen owns its state and renders all of its content; the shell patches the DOM to match.
package shell

import (
	"strconv"
	"syscall/js"
	"time"

	g "maragu.dev/gomponents"

	"pare/wasm/dom"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
)

// App is the root state of the user interface.
type App struct {
	// RenderStatus, if non-nil, returns the status bar above every screen.
	RenderStatus func() g.Node
	// OnFilesReceived, if non-nil, is called with files that are dropped or pasted anywhere in the
	// document.
	OnFilesReceived func(files []js.Value)

	// Confirmation is the prompt for a destructive action. Navigation cancels it.
	Confirmation components.Confirmation

	screens       []Screen
	currentScreen *Screen
	routeArgument string
	banners       []Banner

	page                *on.Page
	isRenderPending     bool
	lastRenderTime      time.Time
	focusSelector       string
	shouldScrollToFocus bool
	isDragging          bool
	// firstClickTarget identifies the screen and the control that the latest single click hit.
	firstClickTarget string
}

// minRenderInterval throttles rendering, so that frequent progress updates cannot saturate the main thread.
const minRenderInterval = 30 * time.Millisecond

// StartRouter installs the event listeners and shows the screen for the current fragment. screens[0] is the
// home screen.
func (a *App) StartRouter(screens ...Screen) {
	a.screens, a.page = screens, new(on.Page)
	dom.Document().AddEventListener("click", a.dropStrayClick)
	for _, eventType := range on.EventTypes {
		dom.Document().AddEventListener(eventType, func(e dom.Event) { a.dispatchEvent(eventType, e) })
	}
	a.addFileListeners()
	dom.Window().AddEventListener("hashchange", func(dom.Event) { a.applyRoute() })
	a.applyRoute()
	a.focusSelector = "" // on page load, focus stays at the start of the document
}

// ScheduleRender requests a render. Calls are coalesced, so call it after any state change outside a handler.
func (a *App) ScheduleRender() {
	if !a.isRenderPending && a.currentScreen != nil {
		a.isRenderPending = true
		dom.SetTimeout(max(0, minRenderInterval-time.Since(a.lastRenderTime)), a.renderPage)
	}
}

// RunAsync runs body, which may block, in a goroutine, and schedules a render before and after it.
func (a *App) RunAsync(body func()) {
	a.ScheduleRender()
	go func() {
		defer a.ScheduleRender()
		defer a.recoverPanic()
		body()
	}()
}

// FocusElement focuses the element that matches selector after the next render.
func (a *App) FocusElement(selector string) {
	a.focusSelector, a.shouldScrollToFocus = selector, false
	a.ScheduleRender()
}

// RequestConfirmation shows the prompt for the action with that id, with the focus
// on Cancel. It blocks briefly, so it must be the last call of an event handler.
func (a *App) RequestConfirmation(id string) {
	a.FocusElement(components.CancelSelector)
	a.Confirmation.RequestAction(id)
}

// ScrollToElement is FocusElement, and also scrolls the element into view.
func (a *App) ScrollToElement(selector string) {
	a.FocusElement(selector)
	a.shouldScrollToFocus = true
}

func (a *App) renderPage() {
	a.isRenderPending = false
	page := on.RenderPage(a.renderLayout())
	dom.GetElementByID("app").PatchContent(page.HTML())
	a.page, a.lastRenderTime = page, time.Now()
	if heading := dom.Document().QuerySelector("main h1"); heading.IsPresent() && a.currentScreen != &a.screens[0] {
		dom.SetTitle(heading.Get("textContent").String() + " · Pare")
	} else {
		dom.SetTitle("Pare: find the few columns that matter")
	}
	if a.focusSelector != "" {
		if target := dom.Document().QuerySelector(a.focusSelector); target.IsPresent() && a.shouldScrollToFocus {
			target.ScrollIntoView()
		} else if target.IsPresent() {
			target.SetFocus()
		}
		a.focusSelector = ""
	}
	defer a.recoverPanic()
	for _, f := range page.AfterRenderCallbacks {
		f()
	}
}

// dropStrayClick cancels the second click of a double click if the first one changed
// the screen or the control under the pointer, which may now be Cancel or a confirmation.
func (a *App) dropStrayClick(e dom.Event) {
	target := a.currentScreen.Path
	if control := e.Target().FindClosest("a, button, label, summary"); control.IsPresent() {
		target += "\n" + control.GetAttribute("aria-label") + "\n" + control.Get("textContent").String()
	}
	if e.ClickCount() == 1 {
		a.firstClickTarget = target
	} else if e.ClickCount() > 1 && target != a.firstClickTarget {
		e.PreventDefault()
		e.Call("stopImmediatePropagation")
	}
}

func (a *App) dispatchEvent(eventType string, e dom.Event) {
	attribute := on.GetAttributeName(eventType)
	element := e.Target().FindClosest("[" + attribute + "]")
	if !element.IsPresent() || element.GetAttribute("aria-disabled") == "true" {
		return
	}
	if i, err := strconv.Atoi(element.GetAttribute(attribute)); err == nil && i < len(a.page.Handlers) {
		handler := a.page.Handlers[i]
		a.RunAsync(func() { handler(e) })
	}
}

// MountElement returns the attributes of an element, such as a chart, whose children are managed by a script
// and never patched. onMount, which must not block, is called when the element is inserted and
// whenever version changes.
func MountElement(id, version string, onMount func(element js.Value)) g.Node {
	return g.Group{g.Attr("id", id), g.Attr("data-keep"), on.RunAfterRender(func() {
		if e := dom.GetElementByID(id); e.IsPresent() && !e.Get("pareVersion").Equal(js.ValueOf(version)) {
			e.Set("pareVersion", version)
			onMount(e.Value)
		}
	})}
}
