package figure

import "slices"

const (
	// minSymbolSize is the size below which ECharts uses its fast path, which paints plain squares.
	minSymbolSize = 4.0
	// densePointCount is the number of points above which overlapping points are subsampled.
	densePointCount = 3000
	// smallSeriesPointCount is the size up to which a series is never subsampled.
	smallSeriesPointCount = 300
	shadeBinCount         = 16
)

// pixelPoint is the pixel position of a table row.
type pixelPoint struct {
	row  int32
	x, y float32
}

// locator gives the positions of a row on a panel's axes.
type locator func(row int) (x, y float64)

// drawPoints draws a panel's rows coloured by series or by shade, and highlights the selected ones.
func (f *Figure) drawPoints(p *panel, locate locator) {
	size, opacity := 8.0, 0.8
	switch n := len(p.rows); {
	case n > densePointCount:
		size = 2.6
	case n > smallSeriesPointCount:
		size, opacity = 5.5, 0.7
	}
	pixelPoints := f.computePixelPoints(p, p.rows, locate)
	if f.pixelPoints == nil {
		f.pixelPoints = pixelPoints
	} else {
		f.pixelPoints = append(f.pixelPoints, pixelPoints...)
	}
	isSampled := f.subsampleByCell(p, pixelPoints)
	draw := func(k seriesStyle, rows []int) []float64 {
		rarity := 1 - float64(len(rows))/float64(len(p.rows))
		if len(p.rows) > densePointCount && len(rows) > smallSeriesPointCount {
			rows = filterRows(rows, isSampled)
		}
		xy := locate.locateRows(rows)
		points := k.applyMarker(f.newPointSeries("scatter", xy), size, opacity)
		points["z"] = 2 + rarity // so that a common series does not hide a rare one
		points["large"], points["largeThreshold"] = len(f.visibleRows) > smallSeriesPointCount, 0
		f.addSeries(p, rows, points)
		return xy
	}
	if f.shade == nil {
		var placedLabels labelLayout
		f.forEachSeries(p, func(k seriesStyle, rows []int) {
			if xy := draw(k, rows); len(f.seriesStyles) > len(f.view.Theme.series) && len(f.seriesStyles) <= maxLegendEntryCount {
				f.labelSeriesCentroid(p, &placedLabels, k.name, xy)
			}
		})
	} else {
		scale := f.newNumericAxis("", f.shade)
		binned := binRows(f.shade, p.rows, scale.min, scale.max, shadeBinCount)
		for step, rows := range binned[:shadeBinCount] {
			colour, _ := shadeScale.interpolateColour(float64(step) / (shadeBinCount - 1))
			draw(seriesStyle{colour: colour, symbol: "circle"}, rows)
		}
		draw(seriesStyle{colour: f.view.Theme.Muted, symbol: "rect", isHollow: true}, binned[shadeBinCount])
	}
	f.markSelected(p, locate, size)
}

// markSelected circles the selected rows or, if there are many, darkens them.
func (f *Figure) markSelected(p *panel, locate locator, size float64) {
	rows, opacity := f.view.Selected, 1.0
	if size += 7; len(rows) > smallSeriesPointCount {
		rows, size, opacity = filterRows(rows, f.subsampleByCell(p, f.computePixelPoints(p, rows, locate))), 3, 0.8
		if len(p.rows) > densePointCount {
			opacity = 0.3
		}
	}
	ring := seriesStyle{colour: f.view.Theme.Foreground, symbol: "circle", isHollow: true}
	outlines := ring.applyMarker(f.newPointSeries("scatter", locate.locateRows(rows)), size, opacity)
	outlines["large"], outlines["largeThreshold"], outlines["z"] = true, 0, 5
	f.addSeries(p, nil, outlines)
}

// locateRows returns the interleaved x and y positions of rows.
func (locate locator) locateRows(rows []int) []float64 {
	xy := make([]float64, 2*len(rows))
	for k, i := range rows {
		xy[2*k], xy[2*k+1] = locate(i)
	}
	return xy
}

// computePixelPoints returns the pixel positions of the rows that are inside the panel.
func (f *Figure) computePixelPoints(p *panel, rows []int, locate locator) []pixelPoint {
	pixelPoints := make([]pixelPoint, 0, len(rows))
	for chunk := range chunkRows(rows, f.view.Yield) {
		for _, i := range chunk {
			x, y := locate(i)
			if right, up := p.x.normalizePosition(x), p.y.normalizePosition(y); right >= 0 && right <= 1 && up >= 0 && up <= 1 {
				pixelPoints = append(pixelPoints, pixelPoint{int32(i), float32(p.left + p.width*right), float32(p.top + p.height*(1-up))})
			}
		}
	}
	return pixelPoints
}

// subsampleByCell returns a mask over the table's rows that selects one point in each occupied 2 × 2 pixel cell. The point is
// chosen by a hash of its row, so overlapping series are sampled proportionally in any row order.
func (f *Figure) subsampleByCell(p *panel, pixelPoints []pixelPoint) []bool {
	const cellSize = 2
	columnCount := int(p.width)/cellSize + 2
	cellRows := make([]uint32, columnCount*(int(p.height)/cellSize+2)) // a row plus 1, or 0
	hashRow := func(rowNumber uint32) uint32 { return rowNumber * 2654435761 }
	for chunk := range chunkRows(pixelPoints, f.view.Yield) {
		for _, point := range chunk {
			cell := int(point.y-float32(p.top))/cellSize*columnCount + int(point.x-float32(p.left))/cellSize
			if rowNumber := uint32(point.row + 1); hashRow(rowNumber) > hashRow(cellRows[cell]) {
				cellRows[cell] = rowNumber
			}
		}
	}
	flags := make([]bool, f.rowCount+1)
	for _, rowNumber := range cellRows {
		flags[rowNumber] = true
	}
	return flags[1:]
}

func filterRows(rows []int, flags []bool) []int {
	filtered := []int{}
	for _, i := range rows {
		if flags[i] {
			filtered = append(filtered, i)
		}
	}
	return filtered
}

// labelSeriesCentroid draws a series' name at the centroid of xy, for charts with more series than colours.
func (f *Figure) labelSeriesCentroid(p *panel, placedLabels *labelLayout, name string, xy []float64) {
	var sum [2]float64
	for k, v := range xy {
		sum[k%2] += 2 * v / float64(len(xy))
	}
	name, centroid := f.truncateText(f.trimCommonPrefix(name), 70), p.convertToPixels(sum[0], sum[1])
	if width := f.view.MeasureText(name); len(xy) > 0 && isFinite(centroid[0]+centroid[1]) && placedLabels.reserveSpace(centroid[0]-width/2, centroid[1], width) {
		f.drawOutlinedText(name, centroid[0], centroid[1], "center")
	}
}

func (f *Figure) drawShadeScale() {
	if f.shade == nil {
		return
	}
	if scale := f.newNumericAxis("", f.shade); scale.min <= scale.max {
		f.drawColourBar(f.shade, shadeScale, scale.min, scale.max)
	}
}

// FindRowsInRectangle returns the sorted rows of a scatter plot inside the rectangle with the given corners, in
// pixels.
func (f *Figure) FindRowsInRectangle(x0, y0, x1, y1 float64) []int {
	left, right, top, bottom := float32(min(x0, x1)), float32(max(x0, x1)), float32(min(y0, y1)), float32(max(y0, y1))
	var rows []int
	for _, p := range f.pixelPoints {
		if p.x >= left && p.x <= right && p.y >= top && p.y <= bottom {
			rows = append(rows, int(p.row))
		}
	}
	slices.Sort(rows)
	return rows
}

// FindNearestRow returns the row of a scatter plot nearest to the pixel (x, y), or nil if none is within 12 pixels.
func (f *Figure) FindNearestRow(x, y float64) []int {
	var nearest []int
	minSquaredDistance := 12.0 * 12
	for _, p := range f.pixelPoints {
		dx, dy := float64(p.x)-x, float64(p.y)-y
		if distance := dx*dx + dy*dy; distance < minSquaredDistance {
			nearest, minSquaredDistance = []int{int(p.row)}, distance
		}
	}
	return nearest
}
