//go:build js && wasm

package shell

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
)

func (a *App) renderLayout() g.Node {
	return g.Group{
		h.Header(h.ID("top"), h.Class("top-bar"),
			h.Button(h.Type("button"), h.Class("skip"), g.Text("Skip to content"), on.HandleClick(func() { a.FocusElement("main h1") })),
			h.A(h.Class("brand"), h.Href("#/"), components.LogoIcon.RenderSVG(), g.Text("Pare")),
			h.Nav(h.Aria("label", "Main"), g.Map(a.screens, a.renderNavLink)),
		),
		h.Main(h.ID("main"),
			h.Div(h.ID("banners"), h.Class("banners"), g.Map(a.banners, a.renderBanner)),
			h.Div(h.ID("status"), g.Iff(a.RenderStatus != nil, a.RenderStatus)),
			// A distinct id makes the DOM patcher replace the elements on a route change, and not reuse them.
			h.Div(h.ID("screen-"+a.currentScreen.Path), h.Class("screen"), a.renderScreen()),
			h.Div(h.ID("announcer"), h.Class("visually-hidden"), h.Aria("live", "polite"), g.Attr("data-keep")),
			g.If(a.isDragging, h.Div(h.Class("drop-overlay"), h.P(g.Text("Drop to open")))),
		),
	}
}

func (a *App) renderScreen() (view g.Node) {
	defer func() {
		if recovered := recover(); recovered != nil {
			view = g.Group{components.RenderHeading("Something went wrong", ""), components.RenderMessage(components.Failure, formatPanic(recovered))}
		}
	}()
	return a.currentScreen.Render()
}

func (a *App) renderNavLink(s Screen) g.Node {
	if s.NavLabel == "" {
		return nil
	}
	isCurrent := s.Path == a.currentScreen.Path || s.Path == a.currentScreen.ParentPath && s.Path != ""
	return h.A(h.Href("#/"+s.Path), g.If(isCurrent, h.Aria("current", "page")), g.Text(s.NavLabel))
}
