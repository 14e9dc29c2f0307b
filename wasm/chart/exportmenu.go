//go:build js && wasm

package chart

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"pare/core/result"
	"pare/wasm/chart/figure"
	"pare/wasm/ui/components"
	"pare/wasm/ui/on"
)

// exportMenu is the state of one chart's export menu.
type exportMenu struct {
	isOpen                bool
	title, xTitle, yTitle string
	// err is the error of the last download.
	err error
}

// sizeField is a numeric field of the export menu.
type sizeField struct {
	name, label string
	min, max    float64
	getValue    func(*figure.PrintSize) *float64
	// text is the user's input. If it is empty, the default applies.
	text string
}

// sizeFields are shared by all charts, so that the figures of one paper match.
var sizeFields = []*sizeField{
	{name: "width", label: "Width (mm)", min: 30, max: 1000, getValue: func(s *figure.PrintSize) *float64 { return &s.Width }},
	{name: "height", label: "Height (mm)", min: 20, max: 1000, getValue: func(s *figure.PrintSize) *float64 { return &s.Height }},
	{name: "font", label: "Font size (pt)", min: 4, max: 48, getValue: func(s *figure.PrintSize) *float64 { return &s.FontPoints }},
	{name: "resolution", label: "Resolution (dpi)", min: 72, max: 2400, getValue: func(s *figure.PrintSize) *float64 { return &s.DotsPerInch }},
}

// parseInto sets the field's value in size, unless its text is empty or invalid.
func (f *sizeField) parseInto(size *figure.PrintSize) error {
	if f.text == "" {
		return nil
	}
	value, err := strconv.ParseFloat(strings.Replace(f.text, ",", ".", 1), 64)
	if isInRange := value >= f.min && value <= f.max; err != nil || !isInRange {
		return fmt.Errorf("%s must be a number from %v to %v", f.label, f.min, f.max)
	}
	*f.getValue(size) = value
	return nil
}

func parsePrintSize() (size figure.PrintSize, err error) {
	size = figure.DefaultPrintSize
	for _, field := range sizeFields {
		err = cmp.Or(err, field.parseInto(&size))
	}
	return size, err
}

func (p *plot) renderExportButton() g.Node {
	return components.RenderTextButton("Export", components.DownloadIcon.RenderSVG(), h.Aria("label", "Export "+p.spec.Title),
		h.Aria("expanded", strconv.FormatBool(p.menu.isOpen)), on.HandleClick(func() { p.menu.isOpen, p.menu.err = !p.menu.isOpen, nil }))
}

func (p *plot) renderExportMenu() g.Node {
	if !p.menu.isOpen {
		return nil
	}
	renderField := func(name, label, placeholder string, text *string, attributes ...g.Node) g.Node {
		return components.RenderTextField(p.id+"-"+name, label, "", *text, func(value string) { *text, p.menu.err = strings.TrimSpace(value), nil },
			h.Name(name), h.Placeholder(placeholder), g.Group(attributes))
	}
	renderSizeField := func(f *sizeField) g.Node {
		placeholder := "Auto"
		if value := *f.getValue(&figure.DefaultPrintSize); value > 0 {
			placeholder = fmt.Sprint(value)
		}
		return renderField(f.name, f.label, placeholder, &f.text, g.Attr("inputmode", "decimal"), g.If(f.parseInto(new(figure.PrintSize)) != nil, h.Aria("invalid", "true")))
	}
	renderDownloadButton := func(format string, save func() error) g.Node {
		return components.RenderButton(format, components.DownloadIcon.RenderSVG(), h.Aria("label", "Download "+p.spec.Title+" as "+format), on.HandleClick(func() { p.menu.err = save() }))
	}
	_, sizeError := parsePrintSize()
	hasAxisTitles := p.spec.Kind != result.Scatter3D && p.spec.Kind != result.ClusteredHeatmap
	return h.Div(h.Class("chart-export"), h.Role("group"), h.Aria("label", "Export settings for "+p.spec.Title),
		components.RenderFieldGrid(g.Map(sizeFields, renderSizeField), renderField("title", "Title", "None", &p.menu.title),
			g.If(hasAxisTitles, g.Group{renderField("x-title", "Horizontal axis", "As shown", &p.menu.xTitle), renderField("y-title", "Vertical axis", "As shown", &p.menu.yTitle)})),
		components.RenderRow(renderDownloadButton("SVG", p.saveSVG), renderDownloadButton("PNG", p.savePNG), renderDownloadButton("CSV", p.saveCSV)),
		components.RenderError(cmp.Or(sizeError, p.menu.err)),
	)
}
