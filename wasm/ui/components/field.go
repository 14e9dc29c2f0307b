package components

import (
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/estimator"
	"pare/wasm/ui/on"
)

// RenderFieldGrid returns a responsive grid of labelled fields.
func RenderFieldGrid(fields ...g.Node) g.Node { return h.Div(h.Class("fields"), g.Group(fields)) }

// RenderField wraps control, whose element id is id, with a label above and help text below.
func RenderField(id, label, help string, control ...g.Node) g.Node {
	return h.Div(h.Class("field"),
		h.Label(h.For(id), g.Text(label)),
		g.Group(control),
		h.P(h.ID(id+"-help"), h.Class("hint"), g.Text(help)),
	)
}

func linkToHelp(id string) g.Node { return g.Group{h.ID(id), h.Aria("describedby", id+"-help")} }

// RenderTextField returns a labelled text input. onChange is called on Enter or on blur.
func RenderTextField(id, label, help, value string, onChange func(string), attributes ...g.Node) g.Node {
	return RenderField(id, label, help, RenderTextInput(value, linkToHelp(id), on.HandleChange(onChange), g.Group(attributes)))
}

// RenderTextInput returns an unlabelled text input. attributes must include an accessible name and a
// handler.
func RenderTextInput(value string, attributes ...g.Node) g.Node {
	return h.Input(h.Type("text"), h.Value(value), h.AutoComplete("off"), g.Attr("spellcheck", "false"), g.Group(attributes))
}

// Option is one option of a select element.
type Option struct{ Value, Label string }

// NewOptions returns options whose labels equal their values.
func NewOptions[T ~string](values ...T) []Option {
	options := make([]Option, len(values))
	for i, v := range values {
		options[i] = Option{string(v), string(v)}
	}
	return options
}

// RenderSelectField returns a labelled select element.
func RenderSelectField(id, label, help, value string, options []Option, onChange func(string)) g.Node {
	return RenderField(id, label, help, RenderSelect(value, options, onChange, linkToHelp(id)))
}

// RenderSelect returns an unlabelled select element; attributes must include an accessible name. If value is
// not among options it is prepended, so the selection always shows the real value.
func RenderSelect(value string, options []Option, onChange func(string), attributes ...g.Node) g.Node {
	if !slices.ContainsFunc(options, func(o Option) bool { return o.Value == value }) {
		options = append([]Option{{value, value}}, options...)
	}
	return h.Select(g.Group(attributes), on.HandleChange(onChange), g.Map(options, func(o Option) g.Node {
		return h.Option(h.Value(o.Value), g.If(o.Value == value, h.Selected()), g.Text(o.Label))
	}))
}

// RenderCheckbox returns a checkbox inside its label.
func RenderCheckbox(id, label string, checked bool, onChange func(bool)) g.Node {
	return h.Label(h.Class("check"),
		h.Input(h.ID(id), h.Type("checkbox"), g.If(checked, h.Checked()), on.HandleCheck(onChange)), h.Span(g.Text(label)))
}

// Form edits the settings of a method or a study.
type Form struct {
	// ID is the prefix of each field's element id, which is ID-NAME for the setting NAME.
	ID     string
	Params estimator.Params
	// Values holds the settings that differ from their defaults.
	Values estimator.Settings
	// Resolved, if non-nil, holds the concrete values of settings such as "auto".
	Resolved estimator.Settings
	OnChange func(name, value string)
	// Columns and Classes are the options for settings of type Column and Class.
	Columns, Classes []string
	// ChildOptions are the options for a setting of type Child.
	ChildOptions []Option
}

// MaxOptionCount is the maximum length of a select element. A longer list becomes a text input.
const MaxOptionCount = 500

// RenderFields returns a field for each of Params, followed by extraFields.
func (f Form) RenderFields(extraFields ...g.Node) g.Node {
	return RenderFieldGrid(g.Map(f.Params, f.renderParam), g.Group(extraFields))
}

func (f Form) renderParam(p estimator.Param) g.Node {
	id, onChange := f.ID+"-"+p.Name, func(value string) { f.OnChange(p.Name, value) }
	value, isSet := f.Values[p.Name]
	if !isSet {
		value = p.Default
	}
	resolvedLabel := ""
	if resolved := f.Resolved[p.Name]; resolved != value && value == p.Default {
		resolvedLabel = FormatChoice(p, resolved)
	}
	if options := f.listOptions(p); options != nil {
		if i := slices.IndexFunc(options, func(o Option) bool { return o.Value == value }); i >= 0 && resolvedLabel != "" {
			options[i].Label += " (" + resolvedLabel + ")"
		}
		return RenderSelectField(id, p.Title, p.Help, value, options, onChange)
	}
	if resolvedLabel != "" {
		p.Help += " Here that is " + resolvedLabel + "."
	}
	if _, err := (estimator.Params{p}).CompleteSettings(estimator.Settings{p.Name: value}); err != nil {
		return RenderTextField(id, p.Title, "Give "+p.DescribeAllowedValues()+".", value, onChange, h.Aria("invalid", "true"))
	}
	return RenderTextField(id, p.Title, p.Help, value, onChange, h.Placeholder(p.Default))
}

// listOptions returns the options of p's select element, or nil if p needs a text input.
func (f Form) listOptions(p estimator.Param) []Option {
	names := map[estimator.Type][]string{estimator.Column: f.Columns, estimator.Class: f.Classes}[p.Type]
	switch {
	case p.Type == estimator.Choice:
		return newChoiceOptions(p, p.Choices...)
	case p.Type == estimator.Bool:
		return newChoiceOptions(p, slices.Concat(p.Choices, []string{"true", "false"})...)
	case p.Type == estimator.Child:
		return slices.Clone(f.ChildOptions)
	case len(names) == 0 || len(names) > MaxOptionCount:
		return nil
	}
	options := slices.Concat(newChoiceOptions(p, p.Choices...), NewOptions(names...))
	if p.Default == "" {
		return slices.Insert(options, 0, Option{"", "Automatic"})
	}
	return options
}
