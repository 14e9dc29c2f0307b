//go:build js && wasm

// Package manual shows the pages under docs/, which site/build renders into one asset that is fetched on demand.
package manual

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall/js"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/wasm/rpc"
	"pare/wasm/ui/components"
	"pare/wasm/ui/shell"
)

// page is one element of the asset. HTML comes from the build, never from a user, and has no h1.
type page struct{ Name, Title, HTML string }

type screen struct {
	app     *shell.App
	pages   []page
	current *page
	err     error
}

// New returns the screen at "#/manual", "#/manual/PAGE" and "#/manual/PAGE/ANCHOR".
func New(app *shell.App) shell.Screen {
	s := &screen{app: app}
	return shell.Screen{Path: "manual", NavLabel: "Manual", OnEnter: s.openPage, Render: s.renderScreen}
}

func (s *screen) openPage(argument string) {
	if s.current, s.err = nil, s.loadPages(); s.err != nil {
		return
	}
	name, anchor, _ := strings.Cut(argument, "/")
	index := slices.IndexFunc(s.pages, func(p page) bool { return p.Name == cmp.Or(name, s.pages[0].Name) })
	if s.current = &s.pages[max(0, index)]; index < 0 {
		s.app.ShowInfo("The manual has no such page, so this is its first.")
	}
	if anchor == "" {
		s.app.FocusElement("main h1")
	} else {
		s.app.ScrollToElement("[id=" + strconv.Quote("manual-"+anchor) + "]")
	}
}

func (s *screen) loadPages() error {
	if s.pages != nil {
		return nil
	}
	text, err := rpc.AwaitPromise(js.Global().Get("pare").Call("loadManual"))
	if err != nil {
		return fmt.Errorf("the manual could not be loaded (%w): check the connection, and reload the page", err)
	}
	return json.Unmarshal([]byte(text.String()), &s.pages)
}

func (s *screen) renderScreen() g.Node {
	if s.current == nil {
		return g.Group{components.RenderHeading("Manual", ""), components.RenderError(s.err), g.If(s.err == nil, components.RenderProgressBar("Loading the manual", -1))}
	}
	return h.Div(h.Class("manual"),
		h.Nav(h.Aria("label", "Manual"), g.Map(s.pages, func(p page) g.Node {
			return h.A(h.Href("#/manual/"+p.Name), g.If(p.Name == s.current.Name, h.Aria("current", "page")), g.Text(p.Title))
		})),
		h.Article(h.ID("manual-page-"+s.current.Name), h.Class("card"), h.H1(h.TabIndex("-1"), g.Text(s.current.Title)), g.Raw(s.current.HTML)),
	)
}
