package grid

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/pipeline"
	"pare/core/registry"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
)

// Editor edits one list of a recipe: its pipelines or its models.
type Editor struct {
	// ID starts the ids of the editor's fields.
	ID string
	// Models is the kind of method in a list of models, and empty for pipelines.
	Models estimator.Kind
	// Supervised enables the methods that need an outcome.
	Supervised bool
	// Target, if not 0, hides the methods that cannot use that kind of outcome.
	Target dataset.TargetKind
	// OnChange receives the list after each valid change. It may block.
	OnChange func(texts []string)

	// expandedNumber is the 1-based number of the family whose settings are shown, or 0.
	expandedNumber int
	isTextMode     bool
	draft          string
	err            error
	// invalidSizes holds, by the id of its field, each list of sizes that was rejected.
	invalidSizes map[string]invalidInput
	// selectedMethod is selected, but not yet added, in the picker with the id selectedPickerID.
	selectedMethod   *estimator.Method
	selectedPickerID string
}

type invalidInput struct {
	text string
	err  error
}

// RenderCard returns the editor for texts, which are pipelines in command-line syntax.
func (e *Editor) RenderCard(title, description string, texts []string) g.Node {
	families, err := groupFamilies(e.getParser(), texts)
	if err != nil {
		e.isTextMode, e.err = true, err
	}
	body, modeLabel := e.renderListMode, "Edit as text"
	if e.isTextMode {
		body, modeLabel = e.renderTextMode, "Edit as a list"
	}
	return h.Section(h.ID(e.ID), h.Class("card stack"),
		h.Div(h.Class("table-head"), h.H2(g.Text(title)),
			components.RenderTextButton(modeLabel, h.ID(e.ID+"-mode"), on.HandleClick(func() { e.isTextMode, e.draft, e.err, e.invalidSizes = !e.isTextMode, "", nil, nil }))),
		components.RenderHint(description),
		body(families, texts),
		components.RenderError(e.err),
	)
}

func (e *Editor) getParser() parser {
	if e.Models == "" {
		return registry.ParsePrefix
	}
	return registry.ParsePipeline
}

// HasInvalidInput reports whether a field shows text that was rejected.
func (e *Editor) HasInvalidInput() bool {
	return e.draft != "" && e.err != nil || len(e.invalidSizes) > 0
}

// commitFamilies calls OnChange if families are valid, and otherwise sets e.err.
func (e *Editor) commitFamilies(families []family) {
	var texts []string
	if texts, e.err = expandFamilies(e.getParser(), families); e.err == nil {
		e.draft = ""
		e.OnChange(texts)
	}
}

func (e *Editor) renderTextMode(families []family, texts []string) g.Node {
	if normalized, err := expandFamilies(e.getParser(), families); err == nil {
		texts = normalized
	}
	displayedText, id := strings.Join(texts, "\n"), e.ID+"-text"
	if e.draft != "" {
		displayedText = e.draft
	}
	return components.RenderField(id, "One per line", "Written as on the command line: steps joined by +, each with optional settings, as in method:setting=value.",
		h.Textarea(h.ID(id), h.Aria("describedby", id+"-help"), h.Rows(strconv.Itoa(min(len(texts)+2, 14))), g.Attr("spellcheck", "false"), g.Text(displayedText),
			on.HandleChange(func(input string) {
				e.draft = input
				lines := slices.DeleteFunc(strings.Split(input, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
				var parsed []family
				if parsed, e.err = groupFamilies(e.getParser(), lines); e.err == nil {
					e.commitFamilies(parsed)
				}
			})))
}

func (e *Editor) renderListMode(families []family, _ []string) g.Node {
	rows, shared := make(g.Group, len(families)), findCommonPrefix(families)
	for k := range families {
		rows[k] = e.renderFamily(families, k, len(shared))
	}
	label := "Add a method…"
	if e.Models != "" {
		label = "Add a model…"
	}
	return g.Group{
		g.If(len(findLongestSizeList(families)) > 0, e.renderSharedSizes(families)),
		h.Ul(h.Class("families"), rows),
		g.Iff(len(shared) > 0, func() g.Node {
			return h.P(h.Class("hint"), g.Text("Each starts with "+shared.Title()), components.RenderHelpPopover(e.ID+"-shared", shared[0].Method.Title, shared[0].Method.Help))
		}),
		components.RenderStack(
			e.renderMethodPicker(e.ID+"-add", label, e.Models, func(m *estimator.Method) { e.commitFamilies(append(families, newFamily(families, m))) }),
			g.If(e.Models == "" && !slices.ContainsFunc(families, func(f family) bool { return f.steps.Reducer() == nil }),
				components.RenderTextButton("Add all columns, as a baseline", on.HandleClick(func() { e.commitFamilies(append(families, family{steps: shared})) }))),
		),
	}
}

func (e *Editor) renderSharedSizes(families []family) g.Node {
	id := e.ID + "-sizes"
	return components.RenderField(id, "Feature counts to try",
		"Counts such as 5, 10, 15; percentages of the columns, such as 20%; or a fraction such as 0.9, which is of the variance for methods that measure it. This sets every method below.",
		e.renderSizesInput(id, findLongestSizeList(families), families, 0, len(families), h.Aria("describedby", id+"-help "+id+"-error")), e.renderSizesError(id))
}

// renderSizesInput returns the field, with that id, that sets the sizes of families[from:to].
// Text that is not a valid list stays in the field, and the editor has invalid input until it is corrected.
func (e *Editor) renderSizesInput(id string, sizes []string, families []family, from, to int, attributes ...g.Node) g.Node {
	invalid, isInvalid := e.invalidSizes[id]
	if !isInvalid {
		invalid.text = strings.Join(sizes, ", ")
	}
	return components.RenderTextInput(invalid.text, h.ID(id), g.If(isInvalid, h.Aria("invalid", "true")), g.Group(attributes), on.HandleChange(func(text string) {
		edited := slices.Clone(families)
		for k := from; k < to; k++ {
			edited[k].sizes = splitSizes(text)
		}
		if _, err := expandFamilies(e.getParser(), edited); err != nil {
			if e.invalidSizes == nil {
				e.invalidSizes = map[string]invalidInput{}
			}
			e.invalidSizes[id] = invalidInput{text, err}
			return
		}
		if delete(e.invalidSizes, id); to-from == len(families) {
			e.invalidSizes = nil // every family's field has just been overwritten
		}
		e.commitFamilies(edited)
	}))
}

func (e *Editor) renderSizesError(id string) g.Node {
	invalid, isInvalid := e.invalidSizes[id]
	return h.Div(h.ID(id+"-error"), g.If(!isInvalid, h.Hidden("")), g.Iff(isInvalid, func() g.Node {
		return components.RenderError(fmt.Errorf("“%s” is not a list of sizes such as 2, 3, 4 (%w)", invalid.text, invalid.err))
	}))
}

func (e *Editor) renderFamily(families []family, k, shared int) g.Node {
	f, id, isExpanded := &families[k], e.ID+"-"+strconv.Itoa(k+1), e.expandedNumber == k+1
	title := f.formatTitle(shared)
	var help string
	if len(f.steps) > shared {
		help = f.steps[len(f.steps)-1].Method.Help
	}
	return h.Li(h.ID(id),
		h.Div(h.Class("family"),
			h.Span(h.Class("name"), g.Text(title), components.RenderHelpPopover(id+"-about", title, help)),
			g.If(len(f.sizes) > 0, e.renderSizesInput(id+"-sizes", f.sizes, families, k, k+1,
				h.Aria("label", "Feature counts for "+title), h.Aria("describedby", id+"-sizes-error"))),
			components.RenderTextButton("Settings", h.Aria("label", "Settings of "+title), h.Aria("expanded", strconv.FormatBool(isExpanded)), on.HandleClick(func() {
				if e.expandedNumber = k + 1; isExpanded {
					e.expandedNumber = 0
				}
			})),
			components.RenderIconButton(components.CloseIcon, "Remove "+title, on.HandleClick(func() { e.expandedNumber, e.invalidSizes = 0, nil; e.commitFamilies(slices.Delete(families, k, k+1)) })),
		),
		e.renderSizesError(id+"-sizes"),
		g.Iff(isExpanded, func() g.Node { return e.renderSteps(id, f, func() { e.commitFamilies(families) }) }),
	)
}

// renderSteps returns each step of f with its help and its settings.
func (e *Editor) renderSteps(id string, f *family, onChange func()) g.Node {
	var nodes g.Group
	for i, step := range f.steps {
		params := step.Method.Params
		if i == findSizedStep(f.steps) {
			params = withoutSize(params)
		}
		nodes = append(nodes, components.RenderStack(
			h.Div(h.Class("table-head"), h.H3(g.Text(step.Method.Title)),
				g.If(step.Method.Kind != e.Models, components.RenderTextButton("Remove step", h.Aria("label", "Remove step "+step.Method.Title),
					on.HandleClick(func() { f.steps = slices.Delete(f.steps, i, i+1); onChange() })))),
			components.RenderHint(step.Method.Help),
			e.renderSpecFields(id+"-step"+strconv.Itoa(i+1), step, params, func(changed estimator.Spec) { f.steps[i] = changed; onChange() }),
		))
	}
	insert := func(index int) func(*estimator.Method) {
		return func(m *estimator.Method) {
			f.steps = slices.Concat(f.steps[:index], pipeline.Pipeline{newDefaultStep(m)}, f.steps[index:])
			onChange()
		}
	}
	return h.Div(h.Class("steps stack"), nodes, components.RenderStack(
		e.renderMethodPicker(id+"-before", "Add a step before…", "", insert(0)),
		g.If(e.Models == "" && len(f.steps) > 0, e.renderMethodPicker(id+"-after", "Add a step after…", "", insert(len(f.steps)))),
	))
}

// renderSpecFields returns the fields for those params of spec, and then for the settings of each child model.
func (e *Editor) renderSpecFields(id string, spec estimator.Spec, params estimator.Params, onChange func(estimator.Spec)) g.Node {
	setValue := func(name, value string) {
		var changed estimator.Spec
		if changed, e.err = changeSetting(spec, name, value); e.err == nil {
			onChange(changed)
		}
	}
	form := components.Form{ID: id, Params: params, Values: spec.Settings, OnChange: setValue}
	var childForms g.Group
	for _, p := range params {
		if p.Type != estimator.Child {
			continue
		}
		child := spec.Children[len(childForms)]
		form.Values, form.ChildOptions = form.Values.WithValue(p.Name, child.Method.ID), e.listChildOptions()
		childForms = append(childForms, g.If(len(child.Method.Params) > 0, components.RenderStack(h.H4(g.Text("Settings of its "+strings.ToLower(p.Title)+", "+child.Method.Title)),
			e.renderSpecFields(id+"-"+p.Name, child, child.Method.Params, func(changed estimator.Spec) { setValue(p.Name, changed.String()) }))))
	}
	return g.Group{form.RenderFields(), childForms}
}

// listChildOptions returns the models that can rank columns for a wrapper.
func (e *Editor) listChildOptions() (options []components.Option) {
	for _, m := range registry.Resolver {
		if m.Kind != estimator.PredictorKind || !e.suitsTarget(m) {
			continue
		}
		if _, hasImportances := m.NewModel().(estimator.ImportanceModel); hasImportances {
			options = append(options, components.Option{Value: m.ID, Label: m.Title})
		}
	}
	return options
}

func (e *Editor) suitsTarget(m *estimator.Method) bool {
	return e.Target == 0 || pipeline.CheckTarget(newDefaultStep(m), e.Target) == nil
}

// renderMethodPicker returns a list of the registry's models of that kind or, if kind is "", its transformers.
// Selecting a method only shows its help, so the list can be browsed by keyboard; the Add button calls add.
func (e *Editor) renderMethodPicker(id, label string, kind estimator.Kind, add func(*estimator.Method)) g.Node {
	isOffered := func(m *estimator.Method) bool {
		if kind != "" {
			return m.Kind == kind
		}
		return m.Kind != estimator.ClustererKind && m.Kind != estimator.PredictorKind && (e.Supervised || !m.IsSupervised())
	}
	var selected *estimator.Method
	if e.selectedPickerID == id {
		selected = e.selectedMethod
	}
	list := h.Select(h.ID(id), h.Aria("label", label), h.Aria("describedby", id+"-help"),
		on.HandleChange(func(methodID string) {
			e.selectedMethod, _ = registry.Resolver.FindMethod(methodID, kind != "") // the list's label names none
			e.selectedPickerID = id
		}),
		h.Option(h.Value(""), g.If(selected == nil, h.Selected()), g.Text(label)),
		g.Map(registry.Families, func(f registry.Family) g.Node {
			methods := slices.DeleteFunc(slices.Clone(f.Methods), func(m *estimator.Method) bool { return !isOffered(m) || !e.suitsTarget(m) })
			return g.If(len(methods) > 0, h.OptGroup(g.Attr("label", f.Title), g.Map(methods, func(m *estimator.Method) g.Node {
				return h.Option(h.Value(m.ID), g.If(m == selected, h.Selected()), g.Text(m.Title))
			})))
		}),
	)
	var help string
	if selected != nil {
		help = selected.Help
	}
	return h.Div(h.Class("stack tight"),
		components.RenderRow(list, components.RenderButton("Add", h.ID(id+"-confirm"), components.DisableIf(selected == nil), on.HandleClick(func() { e.selectedMethod = nil; add(selected) }))),
		h.P(h.ID(id+"-help"), h.Class("hint"), g.Text(help)),
	)
}
