//go:build js && wasm

package resultview

import (
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/result"
	"pare/wasm/chart"
	"pare/wasm/dom"
	"pare/wasm/ui/on"
)

// ExtraPanel is content that a screen appends to a tab.
type ExtraPanel struct {
	Tab    result.Tab
	Render func() g.Node
}

// RenderTabs returns the tab list and the open tab's sections. placeholder is appended to each section whose row data is missing.
func (v *Viewer) RenderTabs(res *result.Result, placeholder g.Node, extraPanels ...ExtraPanel) g.Node {
	layout := v.getLayout(res)
	for _, panel := range extraPanels {
		layout.AddTab(panel.Tab)
	}
	tabs := layout.Tabs
	if len(tabs) == 0 {
		return nil
	}
	openTab := tabs[max(0, slices.Index(tabs, v.OpenTab))]
	var content g.Group
	for index, section := range layout.Sections[openTab] {
		section.IsCollapsed = section.IsCollapsed && index > 0
		content = append(content, v.renderSection(res, section, placeholder, section.Title == string(openTab)))
	}
	for _, panel := range extraPanels {
		if panel.Tab == openTab {
			content = append(content, panel.Render())
		}
	}
	return h.Div(h.ID("details"), h.Class("screen"),
		h.Nav(h.Class("tabs"), h.Aria("label", "Parts of the result"), g.Map(tabs, func(tab result.Tab) g.Node {
			id := "tab-" + chart.FormatFileName(string(tab))
			return h.Button(h.Type("button"), h.ID(id), g.If(tab == openTab, h.Aria("current", "true")), g.Text(string(tab)), on.HandleClick(func() {
				v.OpenTab = tab
				dom.GetElementByID(id).ScrollIntoView() // on the first screen, the panel is below the viewport
			}))
		})),
		// The panel describes the previous size until the pending one is fitted.
		h.Div(h.ID("panel-"+chart.FormatFileName(string(openTab))), h.Class("screen panel"), g.If(v.PendingSize > 0, g.Attr("inert")), content),
	)
}
