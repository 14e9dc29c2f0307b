package components

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

func renderButtonWithClass(class, label string, children []g.Node) g.Node {
	return h.Button(h.Type("button"), h.Class(class), g.Group(children), g.Text(label))
}

// RenderButton returns a default button. children may be event handlers, other attributes or an icon.
func RenderButton(label string, children ...g.Node) g.Node {
	return renderButtonWithClass("button", label, children)
}

// RenderPrimaryButton returns the button for a screen's main action.
func RenderPrimaryButton(label string, children ...g.Node) g.Node {
	return renderButtonWithClass("button primary", label, children)
}

// RenderTextButton returns a small borderless button, for secondary actions.
func RenderTextButton(label string, children ...g.Node) g.Node {
	return renderButtonWithClass("button quiet", label, children)
}

// RenderDangerButton returns the button for a destructive action.
func RenderDangerButton(label string, children ...g.Node) g.Node {
	return renderButtonWithClass("button danger", label, children)
}

// RenderIconButton returns a button that shows only icon. label is its accessible name and tooltip.
func RenderIconButton(icon Icon, label string, children ...g.Node) g.Node {
	return renderButtonWithClass("button quiet icon-only", "", append(children, h.Aria("label", label), h.Title(label), icon.RenderSVG()))
}

// RenderLink returns a link that is styled as a button.
func RenderLink(label, href string, children ...g.Node) g.Node {
	return h.A(h.Class("button"), h.Href(href), g.Group(children), g.Text(label))
}

// RenderFileButton returns a button that opens the file picker. attributes are set on the file input.
func RenderFileButton(label string, attributes ...g.Node) g.Node {
	return h.Label(h.Class("button"), h.Input(h.Type("file"), h.Class("visually-hidden"), g.Group(attributes)), g.Text(label))
}

// DisableIf sets aria-disabled if isDisabled. Unlike the disabled attribute, that preserves keyboard focus.
func DisableIf(isDisabled bool) g.Node { return g.If(isDisabled, h.Aria("disabled", "true")) }

// RenderTile returns a small card that is a link.
func RenderTile(href, title, text string, children ...g.Node) g.Node {
	return h.A(h.Class("tile"), h.Href(href), h.Strong(g.Text(title)), h.Span(h.Class("hint"), g.Text(text)), g.Group(children))
}

// RenderTileButton returns a small card that is a button.
func RenderTileButton(title, text string, children ...g.Node) g.Node {
	return h.Button(h.Type("button"), h.Class("tile"), h.Strong(g.Text(title)), h.Span(h.Class("hint"), g.Text(text)), g.Group(children))
}

// RenderTileGrid returns a responsive grid of tiles.
func RenderTileGrid(tiles ...g.Node) g.Node { return h.Div(h.Class("tiles"), g.Group(tiles)) }
