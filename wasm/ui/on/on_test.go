package on

import (
	"strings"
	"testing"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

func TestHandlersAreNumberedInThePageAndAbsentElsewhere(t *testing.T) {
	var clicked string
	node := h.Div(
		h.Button(HandleClick(func() { clicked = "first" })),
		g.Group{h.Button(HandleClick(func() { clicked = "second" }))},
	)
	page := RenderPage(node)
	if expected := `<div><button data-on-click="0"></button><button data-on-click="1"></button></div>`; page.HTML() != expected {
		t.Fatalf("the page is %s, expected %s", page.HTML(), expected)
	}
	if page.Handlers[1](nil); clicked != "second" {
		t.Errorf("handler 1 belongs to the %s button", clicked)
	}
	var static strings.Builder
	if err := node.Render(&static); err != nil || strings.Contains(static.String(), "data-on") {
		t.Errorf("a static rendering gave %s, %v", static.String(), err)
	}
}
