package figure

import (
	"pare/core/result"
)

const (
	maxLegendEntryCount = 60
	legendIconWidth     = 26.0
	legendIconHeight    = 10.0
	legendSpacing       = 12.0
	maxTooltipRowCount  = 12
)

// drawLegend draws the legend below the panels, wrapped to the chart's width.
func (f *Figure) drawLegend() {
	if f.seriesColumn == nil || len(f.seriesStyles) == 0 || f.seriesColumn == f.x || f.spec.Kind == result.Profile {
		return
	}
	if len(f.seriesStyles) > maxLegendEntryCount {
		f.truncationNote = "There are too many series for a legend. Point at a mark to see its name."
		return
	}
	icon := legendIconHeight
	if f.spec.Kind == result.Line {
		icon = legendIconWidth
	}
	var ids []string
	texts, availableWidth, lines, used := map[string]string{}, f.view.Width-16, 1.0, 0.0
	maxLabelWidth := availableWidth - icon - 10
	if len(f.seriesStyles) > 8 {
		maxLabelWidth = min(maxLabelWidth, max(140, availableWidth/3-icon-2*legendSpacing))
	}
	for _, k := range f.seriesStyles {
		ids, texts[k.id] = append(ids, k.id), f.truncateText(k.name, maxLabelWidth)
		width := icon + 7 + f.view.MeasureText(texts[k.id])
		if used+width > availableWidth && used > 0 {
			lines, used = lines+1, 0
		}
		used += width + legendSpacing
	}
	f.Option["legend"] = object{
		"data": ids, "formatter": object{"$text": texts}, "top": f.Height + 8, "left": "center", "width": availableWidth, "padding": 0,
		"itemWidth": icon, "itemHeight": legendIconHeight, "itemGap": legendSpacing, "inactiveColor": f.view.Theme.Grid,
		"selectedMode": f.pixelPoints == nil, // a hidden point would still be selected by a drag
		"textStyle":    object{"color": f.view.Theme.Foreground, "fontFamily": Font},
	}
	f.Height += 4 + lines*(fontSize+legendSpacing+1)
}

// drawColourBar draws the colour scale for column c, from low to high, below the panels.
func (f *Figure) drawColourBar(c *result.Column, colours colourScale, low, high float64) {
	const width, steps = 140.0, 28
	p, theme := f.panels[0], f.view.Theme
	left, top := min(p.left+p.width/2, f.view.Width-width)-width/2, f.Height+lineHeight+6
	f.drawText(f.truncateText(c.Title, 2*width), left+width/2, top-10, "center", theme.Foreground)
	for k := range steps {
		colour, _ := colours.interpolateColour(float64(k) / (steps - 1))
		f.fillRectangle(left+width*float64(k)/steps, top, width/steps+0.5, legendIconHeight, colour)
	}
	f.drawText(c.Format.FormatValue(low), left-6, top+legendIconHeight/2, "right", theme.Muted)
	f.drawText(c.Format.FormatValue(high), left+width+6, top+legendIconHeight/2, "left", theme.Muted)
	f.Height = top + legendIconHeight + 8
}

// binRows assigns rows to steps equal-width bins of column c from low to high. An extra last bin holds the rows with
// a non-finite value.
func binRows(c *result.Column, rows []int, low, high float64, steps int) [][]int {
	binned := make([][]int, steps+1)
	for _, i := range rows {
		k := steps
		if v := c.Numbers[i]; isFinite(v) && low < high {
			k = int((v-low)/(high-low)*float64(steps-1) + 0.5)
		} else if isFinite(v) {
			k = 0
		}
		binned[k] = append(binned[k], i)
	}
	return binned
}

func (f *Figure) buildTooltipOption() object {
	theme, trigger := f.view.Theme, "item"
	if f.spec.Kind == result.Line || f.spec.Kind == result.Profile {
		trigger = "axis"
	}
	return object{
		"trigger": trigger, "confine": true, "transitionDuration": 0, "padding": []int{6, 9},
		"backgroundColor": theme.Background, "borderColor": theme.Muted, "textStyle": object{"color": theme.Foreground, "fontSize": fontSize},
	}
}

// FormatTooltip returns the tooltip lines for points, each a series index and a point index.
func (f *Figure) FormatTooltip(points [][2]int) []string {
	var rows []int
	for _, mark := range points {
		if series, point := mark[0], mark[1]; series < len(f.seriesRows) && point >= 0 && point < len(f.seriesRows[series]) {
			rows = append(rows, f.seriesRows[series][point])
		}
	}
	var lines []string
	if len(rows) > 1 && f.spec.Kind == result.Line && f.seriesColumn != nil {
		lines = append(lines, f.x.Title+": "+f.x.FormatCell(rows[0]))
		for _, i := range rows[:min(len(rows), maxTooltipRowCount)] {
			lines = append(lines, f.seriesColumn.FormatCell(i)+": "+f.y.FormatCell(i))
		}
		if more := len(rows) - maxTooltipRowCount; more > 0 {
			lines = append(lines, "and "+result.FormatInteger(more)+" more")
		}
	} else if len(rows) > 0 {
		for _, c := range f.listColumns() {
			lines = append(lines, c.Title+": "+c.FormatCell(rows[0]))
		}
	}
	return lines
}

// FormatSummary returns a text alternative of the chart for screen readers.
func (f *Figure) FormatSummary() string {
	text := f.y.Title
	switch {
	case f.spec.Kind == result.Heatmap || f.spec.Kind == result.ClusteredHeatmap:
		text = f.z.Title + " by " + f.y.Title + " and " + f.x.Title
	case f.spec.Kind == result.Scatter3D:
		text = result.FormatList([]string{f.x.Title, f.y.Title, f.z.Title}, 3)
	case f.x != nil:
		text += " against " + f.x.Title
	}
	if f.seriesColumn != nil {
		var list []string
		for _, k := range f.seriesStyles {
			list = append(list, k.name)
		}
		text += ", for " + result.FormatList(list, 8)
	}
	return f.spec.Title + ": " + text + ". " + result.FormatCount(len(f.visibleRows), "value") + "."
}
