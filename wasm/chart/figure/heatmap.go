package figure

import "math"

const (
	maxCellCount    = 200 // per axis
	heatmapBinCount = 41  // odd, so that zero has its own bin on a diverging scale
)

// drawHeatmap draws the cells of each colour as one series of rectangles, which
// ECharts paints far faster than a shape for each cell.
func (f *Figure) drawHeatmap() {
	x, y := f.newCategoryAxis(f.x, maxCellCount), f.newCategoryAxis(f.y, maxCellCount)
	if y.isInverted = true; x.title == y.title {
		x.title, y.title = "", ""
	}
	columnCount, rowCount := float64(len(x.categoryIndex)), float64(len(y.categoryIndex))
	f.layOutPanels(x, y, func(width float64) (float64, float64) {
		cell := min(width/columnCount, 84, max(24, 680/columnCount))
		return cell * columnCount, rowCount * min(max(cell, 12), 46, max(12, 560/rowCount))
	})
	f.drawCells()
}

// drawCells fills the panels, whose axes are categorical, and draws the colour bar.
func (f *Figure) drawCells() {
	z, colours := f.newNumericAxis("", f.z), f.view.Theme.sequentialScale
	z.includeValue(0)
	if z.min < 0 {
		z.max = max(z.max, -z.min)
		z.min, colours = -z.max, f.view.Theme.divergingScale
	}
	for _, p := range f.panels {
		width, height := p.width/float64(len(p.x.categoryIndex)), p.height/float64(len(p.y.categoryIndex))
		spacing := math.Min(1.5, min(width, height)/16)
		for step, rows := range binRows(f.z, p.rows, z.min, z.max, heatmapBinCount)[:heatmapBinCount] {
			if len(rows) == 0 {
				continue
			}
			colour, isDark := colours.interpolateColour(float64(step) / (heatmapBinCount - 1))
			cells := f.newPointSeries("scatter", p.listPositions(rows))
			cells["symbol"], cells["symbolSize"] = "rect", []float64{width - spacing, height - spacing}
			cells["large"], cells["largeThreshold"], cells["itemStyle"] = true, 0, object{"color": colour, "opacity": 1}
			f.addSeries(p, rows, cells)
			if height >= 15 && len(f.visibleRows) <= 1000 {
				f.drawCellValues(p, rows, width, isDark)
			}
		}
	}
	f.drawColourBar(f.z, colours, z.min, z.max)
}

// drawCellValues labels the cells whose formatted value fits. Zeros are omitted in a panel of over 100 cells.
func (f *Figure) drawCellValues(p *panel, rows []int, width float64, isDark bool) {
	textColour := Light.Foreground
	if isDark {
		textColour = Light.Background
	}
	for _, i := range rows {
		text, pixel := f.z.FormatCell(i), p.convertToPixels(p.x.getRowPosition(i), p.y.getRowPosition(i))
		if isFinite(pixel[0]+pixel[1]) && (f.z.Numbers[i] != 0 || len(p.rows) <= 100) && f.view.MeasureText(text)+6 <= width {
			f.drawText(text, pixel[0], pixel[1], "center", textColour)
		}
	}
}
