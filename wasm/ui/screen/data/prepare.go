//go:build js && wasm

package data

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/format/recipe"
	"pare/core/result"
	"pare/core/table/prepare"
	"pare/core/table/roles"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
)

// preparationForm holds, by element id, the uncommitted text and the error of each control. It belongs to one file.
type preparationForm struct {
	hash   string
	inputs map[string]string
	errors map[string]error
}

// maxClassCheckboxCount is the number of classes above which they are chosen with a row filter.
const maxClassCheckboxCount = 30

// renderPreparation returns the collapsed card whose summary lists the active steps.
func (s *screen) renderPreparation() g.Node {
	if s.form.hash != s.Data.Hash || s.form.inputs == nil {
		s.form = preparationForm{s.Data.Hash, map[string]string{}, map[string]error{}}
	}
	renderGroup := func(children ...g.Node) g.Node { return h.Div(h.Class("stack"), g.Group(children)) }
	names := s.ColumnNames()
	return components.RenderCollapsedCard("prepare", "Prepare", s.summarizePreparation(),
		components.RenderError(s.GetPreparationError()),
		h.Div(h.Class("grid preparation"),
			renderGroup(h.H3(h.Class("eyebrow"), g.Text("Rows")), s.renderClasses(), s.renderPositiveClass(), s.renderRowFilters()),
			renderGroup(h.H3(h.Class("eyebrow"), g.Text("Columns")), s.renderMaxMissing(), s.renderAnnotations()),
			renderGroup(h.H3(h.Class("eyebrow"), g.Text("Features")), s.renderDerivations(), s.renderForcedColumns()),
		),
		h.DataList(h.ID("prepare-columns"), g.Map(names[:min(len(names), components.MaxOptionCount)], func(name string) g.Node { return h.Option(h.Value(name)) })),
	)
}

func (s *screen) summarizePreparation() string {
	view := s.View
	parts := slices.Concat(view.Where, view.ColumnWhere)
	addPart := func(isActive bool, text string) {
		if isActive {
			parts = append(parts, text)
		}
	}
	addPart(len(view.Exclude) > 0, result.FormatCount(len(view.Exclude), "row")+" excluded")
	addPart(s.GetPositiveClass() != "", "positive: "+s.GetPositiveClass())
	if view.MaxMissing != nil {
		addPart(true, "missing ≤ "+prepare.FormatFraction(*view.MaxMissing))
	}
	addPart(view.ColumnLabel != "", "named by "+view.ColumnLabel)
	addPart(len(view.Derive) > 0, result.FormatCount(len(view.Derive), "derived column"))
	addPart(len(view.Force) > 0, "forced: "+result.FormatList(view.Force, 3))
	addPart(len(parts) == 0, "Choose classes, filter rows and columns, derive or force columns")
	return strings.Join(parts, " · ")
}

// changeView applies change, shows any error at the control with that id, and reports whether it succeeded.
func (s *screen) changeView(id string, change func(view *recipe.View)) bool {
	form := s.form
	form.errors[id] = s.ChangeView(change)
	return form.errors[id] == nil
}

// renderField returns a labelled control, followed by its error and by extras.
func (s *screen) renderField(id, label, help string, control g.Node, extras ...g.Node) g.Node {
	return h.Div(h.Class("stack tight"), components.RenderField(id, label, help, control), s.renderFieldError(id), g.Group(extras))
}

func (s *screen) renderFieldError(id string) g.Node {
	return h.Div(h.ID(id+"-error"), h.Class("field-error"), components.RenderError(s.form.errors[id]))
}

// renderInput returns a text input that calls commit on Enter or on blur. It shows value, or the text that commit rejected.
func (s *screen) renderInput(id, value string, commit func(text string) bool, attributes ...g.Node) g.Node {
	if text, isUncommitted := s.form.inputs[id]; isUncommitted {
		value = text
	}
	return components.RenderTextInput(value, h.ID(id), h.Aria("describedby", id+"-error "+id+"-help"), g.If(s.form.errors[id] != nil, h.Aria("invalid", "true")), g.Group(attributes),
		on.HandleChange(func(text string) {
			form := s.form
			if form.inputs[id], form.errors[id] = text, nil; commit(strings.TrimSpace(text)) && form.inputs[id] == text {
				delete(form.inputs, id)
			}
		}))
}

// renderListField returns a field that appends to the list of the view that getList selects, with that list's items below it.
func (s *screen) renderListField(id, label, help string, getList func(*recipe.View) *[]string, attributes ...g.Node) g.Node {
	addItem := func(text string) bool {
		return text == "" || s.changeView(id, func(view *recipe.View) {
			if list := getList(view); !slices.Contains(*list, text) {
				*list = append(*list, text)
			}
		})
	}
	removeItem := func(view *recipe.View, text string) {
		*getList(view) = slices.DeleteFunc(*getList(view), func(item string) bool { return item == text })
	}
	return s.renderField(id, label, help, s.renderInput(id, "", addItem, attributes...), s.renderChips(id, *getList(&s.View), removeItem))
}

// renderChips returns items, each with a button that removes it and moves the focus to the control with that id.
func (s *screen) renderChips(id string, items []string, removeItem func(view *recipe.View, text string)) g.Node {
	return g.If(len(items) > 0, h.Ul(h.ID(id+"-list"), h.Class("chips"), g.Map(items, func(text string) g.Node {
		return h.Li(h.Span(g.Text(text)), components.RenderIconButton(components.CloseIcon, "Remove "+text, on.HandleEvent("click", func(event on.Event) {
			if event.ClickCount() > 1 { // the next item has moved under the pointer
				return
			}
			s.changeView(id, func(view *recipe.View) { removeItem(view, text) })
			s.FocusElement("#" + id)
		})))
	})))
}

func (s *screen) renderRowFilters() g.Node {
	const id = "prepare-where"
	excluded := result.FormatCount(len(s.View.Exclude), "row") + " excluded"
	return h.Div(h.Class("stack tight"),
		s.renderListField(id, "Row filter", "Use =, !=, <, >=, in, not in or is missing, then press Enter.", func(view *recipe.View) *[]string { return &view.Where }, h.Placeholder("age >= 18")),
		g.If(len(s.View.Exclude) > 0, components.RenderRow(h.Span(h.Class("hint"), g.Text(excluded+" by number")),
			components.RenderTextButton("Include them", on.HandleClick(func() {
				s.changeView(id, func(view *recipe.View) { view.Exclude = nil })
				s.FocusElement("#" + id)
			})))),
	)
}

func (s *screen) renderForcedColumns() g.Node {
	return s.renderListField("prepare-force", "Forced columns", "Kept in every model, and counted among its features.",
		func(view *recipe.View) *[]string { return &view.Force }, h.Placeholder("A column's name"), h.List("prepare-columns"))
}

// renderClasses returns a checkbox for each class. They edit the row filter on the outcome.
func (s *screen) renderClasses() g.Node {
	const id = "prepare-classes"
	report, outcome := s.GetRolesReport(), s.Outcome()
	classes := report.Preparation.Classes
	filterIndex, _ := s.FindClassFilter()
	if outcome == nil || report.Outcome != outcome.Name || len(classes) > maxClassCheckboxCount || len(classes) < 3 && filterIndex < 0 {
		return nil
	}
	var checkboxes g.Group
	for k, class := range classes {
		label := class + " (" + result.FormatInteger(report.Preparation.ClassRowCounts[k]) + ")"
		checkboxes = append(checkboxes, components.RenderCheckbox("prepare-class-"+strconv.Itoa(k), label, slices.Contains(s.ListIncludedClasses(classes), class), func(isChecked bool) {
			if !isChecked && len(s.ListIncludedClasses(classes)) == 1 {
				s.form.errors[id] = errors.New("that would leave no rows: tick another class first")
				return
			}
			s.changeView(id, func(view *recipe.View) { view.Where = s.ToggleClass(classes, class, isChecked) })
		}))
	}
	return h.FieldSet(h.ID(id), h.Legend(g.Text("Classes to compare")), h.Div(h.Class("row classes"), checkboxes), s.renderFieldError(id))
}

func (s *screen) renderPositiveClass() g.Node {
	report := s.GetRolesReport()
	if report.IsNumeric || len(report.Classes) < 2 || len(report.Classes) > maxClassCheckboxCount {
		return nil
	}
	automatic := components.Option{Label: "None: average over the classes"}
	if class := roles.ChoosePositiveClass(report.Classes, report.Counts); class != "" {
		automatic.Label = "Automatic: " + class
	}
	return components.RenderSelectField("prepare-positive", "Positive class", "Sensitivity, PPV and the ROC curve refer to it.", s.GetPositiveClass(),
		append([]components.Option{automatic}, components.NewOptions(report.Classes...)...), s.SetPositiveClass)
}

func (s *screen) renderMaxMissing() g.Node {
	const id = "prepare-missing"
	value, help := "", "Columns with more are ignored."
	if limit := s.View.MaxMissing; limit != nil {
		value, help = result.AsNumber.FormatValue(100**limit), "This ignores "+result.FormatCount(s.GetRolesReport().Preparation.MissingFilteredCount, "column")+"."
	}
	return s.renderField(id, "Maximum missing values (%)", help, s.renderInput(id, value, func(text string) bool {
		fraction, err := prepare.ParseFraction(strings.TrimSuffix(text, "%") + "%")
		if text != "" && err != nil {
			s.form.errors[id] = errors.New("give a percentage from 0 to 100, such as 20")
			return false
		}
		return s.changeView(id, func(view *recipe.View) {
			if view.MaxMissing = &fraction; text == "" {
				view.MaxMissing = nil
			}
		})
	}, h.Placeholder("No limit"), g.Attr("inputmode", "decimal")))
}
