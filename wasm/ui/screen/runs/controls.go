//go:build js && wasm

package runs

import (
	"context"
	"maps"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/result"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
)

// controlState holds the edits to a result's controls and group names that are not applied yet.
type controlState struct {
	// pendingSettings maps a control's setting to its value, where that differs from the run's.
	pendingSettings map[string]string
	// draftNames is nil unless the form for group names is open.
	draftNames []string
	namesErr   error
}

// renderControls returns the result's controls and the button that opens the form for its group names, or nil if it has neither.
func (s *resultScreen) renderControls() g.Node {
	res := s.run.Result
	if len(res.Controls) == 0 && len(res.GroupNames) == 0 {
		return nil
	}
	return h.Div(h.ID("result-controls"), h.Class("row result-controls"),
		g.Map(res.Controls, s.renderControl),
		g.If(len(res.Controls) > 0, components.RenderButton("Run with these", h.ID("apply-controls"), components.DisableIf(len(s.pendingSettings) == 0 || s.IsRunning()),
			on.HandleClick(func() { s.rerunWithSettings(s.pendingSettings) }))),
		g.If(len(res.GroupNames) > 0, components.RenderButton("Name the groups", h.ID("name-groups"), h.Aria("expanded", strconv.FormatBool(s.draftNames != nil)),
			on.HandleClick(func() {
				if s.draftNames == nil {
					s.draftNames, s.namesErr = slices.Clone(res.GroupNames), nil
				}
				s.FocusElement("#group-name-1")
			}))),
	)
}

func (s *resultScreen) renderControl(control result.Control) g.Node {
	value, isPending := s.pendingSettings[control.Setting]
	if !isPending {
		value = control.Value
	}
	options := make([]components.Option, len(control.Options))
	for i, option := range control.Options {
		options[i] = components.Option{Value: option.Value, Label: option.Title}
	}
	id := "control-" + control.Setting
	return h.Div(h.Label(h.For(id), g.Text(control.Title)), components.RenderSelect(value, options, func(chosen string) {
		if s.pendingSettings == nil {
			s.pendingSettings = map[string]string{}
		}
		if s.pendingSettings[control.Setting] = chosen; chosen == control.Value {
			delete(s.pendingSettings, control.Setting)
		}
	}, h.ID(id)))
}

// rerunWithSettings starts a new run with some settings changed. Its clusters may differ, so it has no names.
func (s *resultScreen) rerunWithSettings(settings map[string]string) {
	r := s.run.Recipe.Clone()
	maps.Copy(r.Settings, settings)
	delete(r.Settings, result.GroupNamesSetting)
	s.RerunRecord(s.run.Record, r)
}

func (s *resultScreen) renderNamesForm() g.Node {
	closeForm := func() { s.draftNames = nil; s.FocusElement("#name-groups") }
	saveNames := func() {
		if s.draftNames == nil { // a second click arrived before the form closed
			return
		}
		if s.namesErr = s.Workspace.RenameGroups(context.Background(), s.run, s.draftNames); s.namesErr == nil {
			s.AnnounceText("The groups are renamed.")
			closeForm()
		}
	}
	fields := make(g.Group, len(s.draftNames))
	for i, name := range s.draftNames {
		id := "group-name-" + strconv.Itoa(i+1)
		fields[i] = components.RenderField(id, "Name for "+s.run.Result.GroupNames[i], s.run.Result.DescribeGroup(i),
			components.RenderTextInput(name, h.ID(id), h.MaxLength("60"), h.Aria("describedby", id+"-help"), on.HandleInput(func(text string) {
				if s.draftNames != nil {
					s.draftNames[i] = text
				}
			})))
	}
	return h.Div(h.ID("group-names"), h.Class("card stack"), components.RenderFieldGrid(fields), components.RenderError(s.namesErr),
		components.RenderRow(components.RenderPrimaryButton("Save the names", h.ID("save-names"), on.HandleClick(saveNames)), components.RenderButton("Cancel", on.HandleClick(closeForm))))
}
