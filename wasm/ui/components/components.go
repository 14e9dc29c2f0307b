// Package components renders the HTML components that the screens and the report share. All text is
// escaped by gomponents. The package also compiles natively, and its CSS classes are defined in
// site/styles.
package components

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

// RenderHeading returns a screen's h1, with an optional lead sentence and a row of actions.
func RenderHeading(title, lead string, actions ...g.Node) g.Node {
	return h.Div(h.Class("heading"),
		h.Div(h.H1(h.TabIndex("-1"), g.Text(title)), g.If(lead != "", h.P(h.Class("lead"), g.Text(lead)))),
		g.If(len(actions) > 0, RenderRow(actions...)),
	)
}

// RenderCard returns a section with an optional h2 title.
func RenderCard(title string, children ...g.Node) g.Node {
	return h.Section(h.Class("card stack"), g.If(title != "", h.H2(g.Text(title))), g.Group(children))
}

// RenderCollapsedCard returns a collapsible card that is initially closed. A stable id preserves its state across
// renders.
func RenderCollapsedCard(id, title, hint string, children ...g.Node) g.Node {
	return RenderCollapsibleCard(false, id, title, hint, children...)
}

// RenderCollapsibleCard returns a collapsible card that is initially open if isOpen.
func RenderCollapsibleCard(isOpen bool, id, title, hint string, children ...g.Node) g.Node {
	return h.Details(h.ID(id), h.Class("card fold"), g.If(isOpen, g.Attr("open")),
		h.Summary(h.H2(g.Text(title)), g.If(hint != "", h.Span(h.Class("hint"), g.Text(hint)))),
		h.Div(h.Class("stack"), g.Group(children)),
	)
}

// RenderRow lays out children horizontally, wrapping at the container's width.
func RenderRow(children ...g.Node) g.Node { return h.Div(h.Class("row"), g.Group(children)) }

// RenderStack lays out children vertically, with even spacing.
func RenderStack(children ...g.Node) g.Node { return h.Div(h.Class("stack"), g.Group(children)) }

// RenderParagraph returns a p element, or nil if text is empty.
func RenderParagraph(text string) g.Node { return g.If(text != "", h.P(g.Text(text))) }

// RenderHint returns a paragraph of secondary text, or nil if text is empty.
func RenderHint(text string) g.Node { return g.If(text != "", h.P(h.Class("hint"), g.Text(text))) }

// RenderBulletList returns an unordered list of sentences.
func RenderBulletList(sentences []string) g.Node {
	return h.Ul(h.Class("bullets"), g.Map(sentences, func(s string) g.Node { return h.Li(g.Text(s)) }))
}

// RenderEmptyState returns the placeholder for a screen with no content, with actions below text.
func RenderEmptyState(text string, actions ...g.Node) g.Node {
	return h.Div(h.Class("empty"), h.P(g.Text(text)), RenderRow(actions...))
}

// RenderListing returns preformatted text, such as a decision tree, with a caption.
func RenderListing(title, text string) g.Node {
	return h.Figure(h.Class("listing"), h.FigCaption(g.Text(title)), h.Pre(h.TabIndex("0"), g.Text(text)))
}

// Severity classifies a message, and selects both its icon and its colour.
type Severity string

// The severities. Each value is also a CSS class.
const (
	Info    Severity = "info"
	Success Severity = "good"
	Warning Severity = "warning"
	Failure Severity = "bad"
)

var severityIcons = map[Severity]Icon{Info: InfoIcon, Success: CheckIcon, Warning: AlertIcon, Failure: AlertIcon}

// RenderCallout wraps children in a message box. A Failure has the ARIA role alert.
func RenderCallout(severity Severity, children ...g.Node) g.Node {
	return h.Div(h.Class("callout "+string(severity)), g.If(severity == Failure, h.Role("alert")), severityIcons[severity].RenderSVG(), g.Group(children))
}

// RenderMessage returns a callout with one sentence or a list of them, or nil if there are none.
func RenderMessage(severity Severity, sentences ...string) g.Node {
	switch len(sentences) {
	case 0:
		return nil
	case 1:
		return RenderCallout(severity, RenderParagraph(sentences[0]))
	}
	return RenderCallout(severity, RenderBulletList(sentences))
}

// RenderError returns a callout with err's text, or nil if err is nil.
func RenderError(err error) g.Node {
	if err == nil {
		return nil
	}
	return RenderMessage(Failure, FormatSentence(err.Error()))
}

// RenderBadge returns a short inline status label.
func RenderBadge(severity Severity, text string) g.Node {
	return h.Span(h.Class("badge "+string(severity)), g.Text(text))
}

// RenderProgressBar returns a progress bar at fraction in [0, 1], or an indeterminate one if fraction is
// negative.
func RenderProgressBar(label string, fraction float64) g.Node {
	return h.Progress(h.Aria("label", label), g.If(fraction >= 0, h.Value(strconv.FormatFloat(min(fraction, 1), 'f', 3, 64))))
}

// RenderHelpPopover returns a "?" button with a popover that defines term. id must be unique in the document.
func RenderHelpPopover(id, term, definition string) g.Node {
	if definition == "" {
		return nil
	}
	return g.Group{
		h.Button(h.Type("button"), h.Class("explain"), g.Attr("popovertarget", id), h.Aria("label", "Explain "+term), g.Text("?")),
		h.Span(h.ID(id), h.Class("explanation"), g.Attr("popover"), h.Strong(g.Text(term)), g.Text(definition)),
	}
}

// FormatSentence capitalises text and appends a full stop. A first word that looks like a file or setting
// name keeps its case.
func FormatSentence(text string) string {
	if text == "" {
		return ""
	}
	if word, _, _ := strings.Cut(text, " "); !strings.ContainsAny(word, "._=") {
		first, size := utf8.DecodeRuneInString(text)
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	if !strings.ContainsAny(text[len(text)-1:], ".?!") {
		text += "."
	}
	return text
}
