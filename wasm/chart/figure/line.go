package figure

import (
	"cmp"
	"math"
	"slices"
)

func (f *Figure) drawLines() {
	f.styleSeries()
	f.layOutPanels(f.buildXAxis(), f.buildYAxis(false), computeDefaultSize)
	for _, p := range f.panels {
		f.forEachSeries(p, func(k seriesStyle, rows []int) {
			if f.trace != nil {
				f.drawTraces(p, k, rows)
				return
			}
			rows = sortByPosition(p.x, rows)
			line := k.applyMarker(f.newPointSeries("line", p.listPositions(rows)), 6, 1)
			width := 2.0
			if float64(len(rows)) > p.width/2 {
				width, line["sampling"] = 1.2, "minmax"
			}
			if float64(len(rows)) > 2*p.width {
				k.dash = dashes[0] // on a dense line, dashes would look like missing values
			}
			if float64(len(rows)) > p.width/16 {
				line["symbol"] = "none"
			}
			line["lineStyle"] = object{"color": k.colour, "width": width, "type": k.dash}
			f.addSeries(p, rows, line)
			if f.spec.Setting != "" {
				f.pixelPoints = append(f.pixelPoints, f.computePixelPoints(p, rows, p.locateRow)...)
				f.markSelected(p, p.locateRow, 9)
			}
			if f.low != nil && f.high != nil {
				f.drawBand(p, k, rows)
			}
		})
	}
}

// listPositions returns the interleaved x and y positions of rows.
func (p *panel) listPositions(rows []int) []float64 { return locator(p.locateRow).locateRows(rows) }

func (p *panel) locateRow(row int) (x, y float64) {
	return p.x.getRowPosition(row), p.y.getRowPosition(row)
}

// sortByPosition sorts rows stably by their position on x. Rows in descending order are reversed first, which
// preserves the step order of a curve with ties.
func sortByPosition(x *axis, rows []int) []int {
	rows = slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return math.IsNaN(x.getRowPosition(i)) })
	if len(rows) > 1 && x.getRowPosition(rows[0]) > x.getRowPosition(rows[len(rows)-1]) {
		slices.Reverse(rows)
	}
	slices.SortStableFunc(rows, func(i, j int) int { return cmp.Compare(x.getRowPosition(i), x.getRowPosition(j)) })
	return rows
}

// drawBand fills the polygon between the High and Low curves.
func (f *Figure) drawBand(p *panel, k seriesStyle, rows []int) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return !isFinite(f.low.Numbers[i] + f.high.Numbers[i]) })
	var xy []float64
	for _, i := range rows {
		xy = append(xy, p.x.getRowPosition(i), f.high.Numbers[i])
	}
	for _, i := range slices.Backward(rows) {
		xy = append(xy, p.x.getRowPosition(i), f.low.Numbers[i])
	}
	band := f.newLineSeries(xy, k.colour, 0)
	band["name"], band["z"] = k.id, 1
	band["areaStyle"] = object{"color": k.colour, "opacity": max(0.05, 0.2/math.Sqrt(float64(len(f.seriesStyles))))}
	f.addSeries(p, nil, band)
}

// drawProfile draws the series consecutively, with equal width per row.
func (f *Figure) drawProfile() {
	f.styleSeries()
	x := &axis{title: "Rows", max: 1}
	if f.seriesColumn != nil {
		x.title = "Rows, by " + f.seriesColumn.Title
	}
	f.layOutPanels(x, f.buildYAxis(true), computeDefaultSize)
	for _, p := range f.panels {
		rowOffset, rowWidth := 0, 1/float64(len(p.rows))
		var placedLabels labelLayout
		f.forEachSeries(p, func(k seriesStyle, rows []int) {
			var xy []float64
			var drawn []int
			for start, stride := 0, 1+len(p.rows)/int(2*p.width); start < len(rows); start += stride {
				end := min(start+stride, len(rows))
				first, last := rows[start], rows[end-1]
				xy = append(xy, float64(rowOffset+start)*rowWidth, p.y.getRowPosition(first), float64(rowOffset+end)*rowWidth, p.y.getRowPosition(last))
				drawn = append(drawn, first, last)
			}
			shape := f.newLineSeries(xy, k.colour, 0)
			shape["areaStyle"] = object{"color": k.colour, "opacity": 0.9, "origin": 0}
			f.addSeries(p, drawn, shape)
			centre := p.convertToPixels((float64(rowOffset)+float64(len(rows))/2)*rowWidth, 0)[0]
			name := f.truncateText(f.trimCommonPrefix(k.name), max(70, p.width*float64(len(rows))*rowWidth))
			if width := f.view.MeasureText(name); placedLabels.reserveSpace(centre-width/2, 0, width+6) {
				f.drawText(name, centre, p.top+p.height+13, "center", f.view.Theme.Muted)
			}
			rowOffset += len(rows)
		})
	}
}

// FindNearestRowByX returns the row of a selectable line whose horizontal position is nearest to the pixel x, or nil.
func (f *Figure) FindNearestRowByX(x float64) []int {
	if len(f.pixelPoints) == 0 {
		return nil
	}
	nearest := slices.MinFunc(f.pixelPoints, func(a, b pixelPoint) int { return cmp.Compare(math.Abs(float64(a.x)-x), math.Abs(float64(b.x)-x)) })
	return []int{int(nearest.row)}
}
