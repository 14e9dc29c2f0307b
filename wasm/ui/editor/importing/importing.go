// Package importing shows how a file was read, and lets the user change each decision.
package importing

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/result"
	"pare/core/table/load"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
)

// RenderDecisions returns a field, whose id starts with prefix, for each decision in report. onChange receives each
// change; an empty value restores automatic detection.
func RenderDecisions(prefix string, report *load.Report, onChange func(setting, value string)) g.Node {
	return components.RenderFieldGrid(g.Map(report.Decisions, func(d load.Decision) g.Node {
		id, help := prefix+"-"+d.Name, components.FormatSentence(d.Help)
		change := func(value string) { onChange(d.Name, value) }
		var options []components.Option
		for _, c := range d.Choices {
			options = append(options, components.Option{Value: c.Value, Label: c.Title})
		}
		switch {
		case len(options) == 0:
			return components.RenderTextField(id, d.Title, help, d.Value, change)
		case d.IsUserSet && !d.IsBoolean:
			options = append(options, components.Option{Label: "Detect automatically"})
		}
		return components.RenderField(id, d.Title, help, h.Div(h.Class("or-other"),
			components.RenderSelect(d.Value, options, change, h.ID(id), h.Aria("describedby", id+"-help")),
			g.If(d.AllowsOtherValues && len(d.Choices) > 0, components.RenderTextInput("", h.Placeholder("other"), h.Aria("label", "Another "+strings.ToLower(d.Title)), on.HandleChange(change))),
		))
	}))
}

// FormatRowCounts returns a sentence with the number of rows in each category of report.
func FormatRowCounts(report *load.Report) string {
	var parts []string
	for _, t := range report.RowCounts {
		parts = append(parts, t.Name+": "+result.FormatInteger(t.RowCount))
	}
	return components.FormatSentence(strings.Join(parts, "; "))
}

// RenderRawLines returns the first lines of a text file, unparsed.
func RenderRawLines(report *load.Report) g.Node {
	return g.If(len(report.Lines) > 0, components.RenderListing("The start of the file, as it is", strings.Join(report.Lines, "\n")))
}

// previewRowCount is small enough that the settings below the preview stay visible.
const previewRowCount = 6

// RenderPreview returns a table of head, the first cells of the first rows, under the first column names.
func RenderPreview(names []string, head [][]string) g.Node {
	if len(head) == 0 {
		return nil
	}
	title := "The first rows, as Pare read them"
	if len(head[0]) < len(names) {
		title += " (" + result.FormatInteger(len(head[0])) + " of " + result.FormatCount(len(names), "column") + ")"
	}
	return h.Div(h.ID("preview"), h.Class("table preview"), h.H3(g.Text(title)), components.RenderScrollRegion(title, h.Table(
		h.THead(h.Tr(g.Map(names[:len(head[0])], func(name string) g.Node { return h.Th(g.Attr("scope", "col"), g.Text(name)) }))),
		h.TBody(g.Map(head[:min(len(head), previewRowCount)], func(row []string) g.Node {
			return h.Tr(g.Map(row, func(cell string) g.Node {
				if cell == "" {
					return h.Td(h.Class("missing"), g.Text("missing"))
				}
				return h.Td(g.Text(cell))
			}))
		})),
	)))
}
