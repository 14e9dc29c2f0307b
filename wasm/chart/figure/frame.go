package figure

import (
	"errors"
	"math"
	"slices"
	"strings"

	"pare/core/result"
)

// Sizes in pixels.
const (
	minPanelHeight = 40.0
	maxSquareSide  = 380.0
	titleHeight    = lineHeight + 6
)

// ErrTooShort reports that View.Height leaves no space for the panels.
var ErrTooShort = errors.New("the labels do not fit in this height: increase the height or reduce the font size")

// BuildFigure lays out one of a result's charts.
func BuildFigure(res *result.Result, spec result.Chart, view View) (*Figure, error) {
	top := 0.0
	if view.Title != "" {
		top = titleHeight
	}
	f, err := layOutFigure(res, spec, view)
	// The margins depend on the panels' size through the tick labels, so one correction may not be exact.
	const maxPassCount = 4
	for pass := 0; err == nil && view.Height > 0 && pass < maxPassCount; pass++ {
		view.extraHeight += math.Floor(view.Height-top) - f.Height
		if f, err = layOutFigure(res, spec, view); err == nil && top+f.Height <= view.Height {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	if view.Height > 0 && top+f.Height > view.Height {
		return nil, ErrTooShort
	}
	height := max(view.Height, top+f.Height)
	if offset := top + (height-top-f.Height)/2; offset > 0 {
		f.shiftDown(offset)
	}
	if f.Height = height; view.Title != "" {
		f.drawText(f.truncateText(view.Title, view.Width-8), view.Width/2, titleHeight/2, "center", view.Theme.Foreground)["fontWeight"] = "bold"
	}
	f.Option["graphic"] = f.graphics
	return f, nil
}

// shiftDown translates the option by offset pixels. It is for export: it does not update the pixels that pointer events read.
func (f *Figure) shiftDown(offset float64) {
	positioned, _ := f.Option["grid"].([]any)
	for _, element := range append(slices.Clip(positioned), f.Option["legend"]) {
		if option, ok := element.(object); ok {
			option["top"] = option["top"].(float64) + offset
		}
	}
	if len(f.graphics) > 0 {
		f.graphics = []any{object{"type": "group", "y": offset, "children": f.graphics}}
	}
}

// fitPanelSize returns the size of each panel in a grid of rowCount rows, from the natural size and view.extraHeight.
func (f *Figure) fitPanelSize(computeSize func(width float64) (float64, float64), availableWidth float64, rowCount int) (width, height float64) {
	extraHeight := f.view.extraHeight / float64(rowCount)
	hasDiagonal := slices.ContainsFunc(f.spec.Guides, func(g result.Guide) bool { return g.Axis == "diagonal" })
	width, height = computeSize(availableWidth)
	if f.spec.IsSquare || f.spec.Kind == result.Line && hasDiagonal {
		height = min(availableWidth, maxSquareSide)
	} else if f.spec.Kind != result.Scatter3D {
		return width, max(min(height, minPanelHeight), height+extraHeight)
	}
	side := min(availableWidth, max(min(height, minPanelHeight), height+extraHeight))
	return side, side
}

// drawInset draws the chart's Inset in the lower right corner of its first panel.
func (f *Figure) drawInset() {
	if f.spec.Inset == "" {
		return
	}
	p := f.panels[0]
	lines := []string{f.spec.Inset}
	if head, tail, ok := strings.Cut(f.spec.Inset, " ("); ok && f.view.MeasureText(f.spec.Inset) > 0.75*p.width {
		lines = []string{"(" + tail, head}
	}
	for k, line := range lines {
		f.drawOutlinedText(f.truncateText(line, p.width-8), p.left+p.width-6, p.top+p.height-12-float64(k)*(fontSize+3), "right")
	}
}

// drawShadedRanges shades, in every panel, the range of X between the first two columns of each row of t, which may be nil.
func (f *Figure) drawShadedRanges(t *result.Table) {
	if t == nil || len(t.Columns) < 2 {
		return
	}
	const minWidth, opacitySuffix = 2, "38"
	for _, p := range f.panels {
		for i := range min(len(t.Columns[0].Numbers), len(t.Columns[1].Numbers)) {
			from, to := p.convertToPixels(p.x.transformValue(t.Columns[0].Numbers[i]), 0)[0], p.convertToPixels(p.x.transformValue(t.Columns[1].Numbers[i]), 0)[0]
			if width := math.Abs(to-from) + minWidth; isFinite(width) {
				f.fillRectangle((from+to-width)/2, p.top, width, p.height, f.view.Theme.Muted+opacitySuffix)
			}
		}
	}
}

// drawTraces draws one solid line without markers for each value of the Trace column among rows.
func (f *Figure) drawTraces(p *panel, k seriesStyle, rows []int) {
	traces := groupRows(f.trace, rows)
	for _, group := range traces {
		sorted := sortByPosition(p.x, group.rows)
		line := f.newLineSeries(p.listPositions(sorted), k.colour, 1.5)
		if line["name"], line["itemStyle"] = k.id, (object{"color": k.colour, "opacity": 0}); len(traces) > 1 {
			line["lineStyle"] = object{"color": k.colour, "width": 0.8, "opacity": 0.75}
		}
		f.addSeries(p, sorted, line)
	}
}
