//go:build js && wasm

package data

import (
	"errors"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/format/recipe"
	"pare/core/table/prepare"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
)

// operation is one way to derive a column. Its expression is prefix, the first operand, separator, the second operand and suffix.
type operation struct {
	title, firstLabel, secondLabel string
	prefix, separator, suffix      string
}

var operations = []operation{
	{"Ratio", "Numerator", "Denominator", "", " / ", ""},
	{"Sum", "Column", "Plus", "", " + ", ""},
	{"Difference", "Column", "Minus", "", " - ", ""},
	{"Product", "Column", "Times", "", " * ", ""},
	{"Age from a date", "Date of birth", "At (column or date)", "age(", ", ", ")"},
	{"Cut into classes", "Column", "Cut points (25, 30)", "cut(", ", ", ")"},
}

// The element ids of the form that derives a column.
const (
	deriveID       = "prepare-derive"
	deriveNameID   = deriveID + "-name"
	deriveFirstID  = deriveID + "-first"
	deriveSecondID = deriveID + "-second"
)

func (s *screen) getOperation() operation {
	return operations[max(0, slices.IndexFunc(operations, func(o operation) bool { return o.title == s.form.inputs[deriveID] }))]
}

func (s *screen) renderDerivations() g.Node {
	inputs, chosen := s.form.inputs, s.getOperation()
	var options []components.Option
	for _, o := range operations {
		options = append(options, components.Option{Value: o.title, Label: o.title})
	}
	renderInput := func(id, label string, attributes ...g.Node) g.Node {
		return h.Label(h.Span(h.Class("hint"), g.Text(label)),
			components.RenderTextInput(inputs[id], h.ID(id), g.Group(attributes), on.HandleInput(func(text string) { inputs[id] = text })))
	}
	return h.FieldSet(h.Class("stack tight"), h.Legend(g.Text("Derived column")),
		h.Div(h.Class("derivation"),
			h.Label(h.Span(h.Class("hint"), g.Text("Operation")), components.RenderSelect(chosen.title, options, func(title string) { inputs[deriveID] = title }, h.ID(deriveID))),
			renderInput(deriveNameID, "New name"),
			renderInput(deriveFirstID, chosen.firstLabel, h.List("prepare-columns")),
			renderInput(deriveSecondID, chosen.secondLabel, h.List("prepare-columns")),
		),
		components.RenderRow(components.RenderButton("Add the column", h.ID(deriveID+"-add"), on.HandleEvent("click", func(event on.Event) {
			if event.ClickCount() <= 1 {
				s.addDerivation()
			}
		}))),
		s.renderFieldError(deriveID),
		s.renderChips(deriveID, s.View.Derive, func(view *recipe.View, text string) {
			if index := slices.Index(view.Derive, text); index >= 0 {
				*view = s.WithoutDerivation(index)
			}
		}),
	)
}

func (s *screen) addDerivation() {
	inputs, chosen := s.form.inputs, s.getOperation()
	name, first, second := strings.TrimSpace(inputs[deriveNameID]), strings.TrimSpace(inputs[deriveFirstID]), strings.TrimSpace(inputs[deriveSecondID])
	if name == "" || first == "" || second == "" {
		s.form.errors[deriveID] = errors.New("fill in “New name”, “" + chosen.firstLabel + "” and “" + chosen.secondLabel + "”")
		return
	}
	// Text that is no column's name stays unquoted, so that it may be a number, a date or several operands.
	quoteColumn := func(text string) string {
		if slices.Contains(s.ColumnNames(), text) {
			return prepare.QuoteName(text)
		}
		return text
	}
	definition := prepare.QuoteName(name) + " = " + chosen.prefix + quoteColumn(first) + chosen.separator + quoteColumn(second) + chosen.suffix
	if s.changeView(deriveID, func(view *recipe.View) { view.Derive = append(view.Derive, definition) }) {
		inputs[deriveNameID], inputs[deriveFirstID], inputs[deriveSecondID] = "", "", ""
	}
}
