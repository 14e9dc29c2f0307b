package importing

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/result"
	"pare/core/table"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
)

// RenderNotices lists a reader's notices, each with a button for every fix in
// fixes[notice]. A click calls applyFix. In a long list, the notices that have
// a fix stay visible and the others after the first few are collapsed.
func RenderNotices(id string, notices []string, fixes map[string][]table.Fix, applyFix func(table.Fix)) g.Node {
	const minVisibleCount = 3
	var visible, collapsed g.Group
	for i, notice := range notices {
		item := h.Li(g.Text(notice), g.Map(fixes[notice], func(fix table.Fix) g.Node {
			return g.Group{g.Text(" "), components.RenderTextButton(fix.Title, h.Data("setting", fix.Setting), on.HandleClick(func() { applyFix(fix) }))}
		}))
		if i < minVisibleCount || len(notices) == minVisibleCount+1 || len(fixes[notice]) > 0 {
			visible = append(visible, item)
		} else {
			collapsed = append(collapsed, item)
		}
	}
	return h.Div(h.ID(id), components.RenderCallout(components.Info, h.Div(h.Ul(h.Class("bullets"), visible),
		g.If(len(collapsed) > 0, h.Details(h.ID(id+"-more"), h.Class("more"),
			h.Summary(g.Text(result.FormatInteger(len(collapsed))+" more")), h.Ul(h.Class("bullets"), collapsed))))))
}
