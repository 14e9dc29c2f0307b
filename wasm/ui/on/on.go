// Package on attaches Go event handlers to elements as attributes. Only RenderPage collects them. With
// any other writer, as for a report, they render nothing, so the same components serve the live page
// and static files.
//
// The shell runs each handler in its own goroutine, so it may block, and renders the page when it
// starts and when it returns.
package on

import (
	"io"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
)

// Event is the part of a DOM event that handlers can read.
type Event interface {
	// TargetValue returns the value of the event's target.
	TargetValue() string
	IsChecked() bool
	HasShiftKey() bool
	// ClickCount returns 2 for the second click of a double click.
	ClickCount() int
}

// EventTypes lists the DOM event types that the shell dispatches.
var EventTypes = []string{"click", "change", "input", "submit", "toggle"}

// GetAttributeName returns the name of the attribute that holds the handler index for eventType.
func GetAttributeName(eventType string) string { return "data-on-" + eventType }

// HandleClick registers handler for a click by pointer or keyboard.
func HandleClick(handler func()) g.Node { return HandleEvent("click", func(Event) { handler() }) }

// HandleChange registers handler for a field's committed value.
func HandleChange(handler func(value string)) g.Node {
	return HandleEvent("change", func(e Event) { handler(e.TargetValue()) })
}

// HandleInput registers handler for a field's value after each keystroke.
func HandleInput(handler func(value string)) g.Node {
	return HandleEvent("input", func(e Event) { handler(e.TargetValue()) })
}

// HandleCheck registers handler for a change of a checkbox or radio button.
func HandleCheck(handler func(checked bool)) g.Node {
	return HandleEvent("change", func(e Event) { handler(e.IsChecked()) })
}

// HandleEvent registers handler for eventType, which is one of EventTypes.
func HandleEvent(eventType string, handler func(Event)) g.Node {
	return pageAttribute(func(p *Page) {
		p.html.WriteString(" " + GetAttributeName(eventType) + `="` + strconv.Itoa(len(p.Handlers)) + `"`)
		p.Handlers = append(p.Handlers, handler)
	})
}

// RunAfterRender registers callback, which must not block, to run after each DOM update that includes this
// element.
func RunAfterRender(callback func()) g.Node {
	return pageAttribute(func(p *Page) { p.AfterRenderCallbacks = append(p.AfterRenderCallbacks, callback) })
}

// Page is the output of one render: HTML, and the callbacks that it references.
type Page struct {
	// Handlers is indexed by the values of the data-on attributes in the HTML.
	Handlers             []func(Event)
	AfterRenderCallbacks []func()
	html                 strings.Builder
}

// RenderPage renders node, and collects its handlers.
func RenderPage(node g.Node) *Page {
	p := new(Page)
	_ = node.Render(p) // writing to memory cannot fail
	return p
}

// Write implements io.Writer.
func (p *Page) Write(b []byte) (int, error) { return p.html.Write(b) }

// WriteString implements io.StringWriter.
func (p *Page) WriteString(s string) (int, error) { return p.html.WriteString(s) }

// HTML returns the rendered markup.
func (p *Page) HTML() string { return p.html.String() }

// pageAttribute is an attribute node that has an effect only when it is rendered to a Page.
type pageAttribute func(*Page)

func (pageAttribute) Type() g.NodeType { return g.AttributeType }

func (h pageAttribute) Render(w io.Writer) error {
	if p, isLivePage := w.(*Page); isLivePage {
		h(p)
	}
	return nil
}
