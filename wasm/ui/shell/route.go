//go:build js && wasm

package shell

import (
	"strings"

	g "maragu.dev/gomponents"

	"pare/wasm/dom"
)

// Screen is the view for the routes "#/Path" and "#/Path/arg".
type Screen struct {
	Path string
	// NavLabel, if non-empty, is the screen's label in the navigation bar.
	NavLabel string
	// ParentPath is the Path of the navigation entry to highlight, for a screen with no NavLabel.
	ParentPath string
	// OnEnter, if non-nil, runs in a goroutine on each navigation to the screen, before the first Render.
	// arg is the rest of the fragment, still percent-encoded.
	OnEnter func(arg string)
	// Render returns the screen's content, starting with components.RenderHeading. It must not block.
	Render func() g.Node
}

// NavigateTo pushes a fragment such as "#/data" onto the history, and shows its screen.
func (a *App) NavigateTo(fragment string) {
	if fragment != dom.GetFragment() {
		dom.PushFragment(fragment)
	}
	a.applyRoute()
}

// RedirectTo replaces the current history entry with fragment, and shows its screen.
func (a *App) RedirectTo(fragment string) {
	dom.ReplaceFragment(fragment)
	a.applyRoute()
}

// CurrentRoute returns the current screen's Path and the rest of the fragment.
func (a *App) CurrentRoute() (path, arg string) { return a.currentScreen.Path, a.routeArgument }

func (a *App) applyRoute() {
	path, arg, _ := strings.Cut(strings.TrimLeft(dom.GetFragment(), "#/"), "/")
	a.currentScreen, a.routeArgument = &a.screens[0], arg
	for i := range a.screens {
		if a.screens[i].Path == path {
			a.currentScreen = &a.screens[i]
		}
	}
	a.dropTransientBanners()
	a.Confirmation.CancelAction()
	if a.currentScreen.Path != path {
		a.ShowInfo("There is no page at that address, so this is the start page.")
	}
	dom.ScrollToTop()
	a.FocusElement("main h1")
	if onEnter := a.currentScreen.OnEnter; onEnter != nil {
		a.RunAsync(func() { onEnter(arg) })
	}
}
