package figure

import (
	"math"

	"pare/core/result"
)

func computeScatterSize(width float64) (float64, float64) {
	return min(width, 760), max(190, min(440, 0.82*width))
}

func (f *Figure) drawScatter(arrows *result.Table) {
	f.styleSeries()
	x, y := f.buildXAxis(), f.newNumericAxis("y", f.y)
	outlines := map[[2]string][]float64{}
	if f.spec.Ellipses && x.categoryIndex == nil && !x.isLogarithmic {
		x = f.newNumericAxis("x", f.x)
		for _, facet := range groupRows(f.facet, f.visibleRows) {
			for _, series := range f.groupBySeries(facet.rows) {
				ring := computeEllipse(f.x.Numbers, f.y.Numbers, series.rows, f.view.Yield)
				outlines[[2]string{facet.name, series.name}] = ring
				for offset := 0; offset < len(ring); offset += 2 {
					x.includeValue(ring[offset])
					y.includeValue(ring[offset+1])
				}
			}
		}
		x.finalizeRange(f.computeTickCount())
	}
	f.layOutPanels(x, f.finalizeYAxis(y, false), computeScatterSize)
	for _, p := range f.panels {
		locate := p.locateRow
		if x.categoryIndex == nil && !x.isLogarithmic { // the common case, inlined to avoid three calls per row
			locate = func(i int) (float64, float64) { return f.x.Numbers[i], f.y.Numbers[i] }
		}
		f.drawPoints(p, locate)
		for _, k := range f.seriesStyles {
			if ring := outlines[[2]string{p.name, k.name}]; ring != nil {
				if len(p.rows) > densePointCount {
					k.colour = f.view.Theme.Foreground // the series colour would be invisible among its points
				}
				line := f.newLineSeries(ring, k.colour, 1.3)
				line["lineStyle"].(object)["type"] = k.dash
				f.addSeries(p, nil, line)
			}
		}
		if arrows != nil {
			f.drawArrows(p, arrows)
		}
	}
	f.drawShadeScale()
}

// computeEllipse returns the interleaved coordinates of the 95 % ellipse of the normal distribution with the mean
// and covariance of rows, or nil for fewer than three rows.
func computeEllipse(xs, ys []float64, rows []int, yield func()) []float64 {
	var n, meanX, meanY, xx, xy, yy float64
	for chunk := range chunkRows(rows, yield) {
		for _, i := range chunk {
			if dx, dy := xs[i]-meanX, ys[i]-meanY; isFinite(dx + dy) {
				n++
				meanX, meanY = meanX+dx/n, meanY+dy/n
				xx, xy, yy = xx+dx*(xs[i]-meanX), xy+dx*(ys[i]-meanY), yy+dy*(ys[i]-meanY)
			}
		}
	}
	if n < 3 || xx == 0 {
		return nil
	}
	// The covariance's Cholesky factor maps a circle to the ellipse. The squared
	// radius is the quantile of chi-squared with two degrees of freedom.
	radius := math.Sqrt(-2 * math.Log(0.05) / (n - 1))
	a, b, c := math.Sqrt(xx), xy/math.Sqrt(xx), math.Sqrt(max(0, yy-xy*xy/xx))
	const corners = 72
	var outline []float64
	for k := range corners + 1 {
		sin, cos := math.Sincos(2 * math.Pi * float64(k) / corners)
		outline = append(outline, meanX+radius*a*cos, meanY+radius*(b*cos+c*sin))
	}
	return outline
}

// drawArrows draws the rows of arrows as vectors from the origin, scaled by a common factor to fill the panel.
func (f *Figure) drawArrows(p *panel, arrows *result.Table) {
	xs, ys := arrows.Column(f.spec.X), arrows.Column(f.spec.Y)
	if xs == nil || ys == nil {
		return
	}
	count := min(arrows.Len(), len(xs.Numbers), len(ys.Numbers))
	scale := math.Inf(1)
	for i := range count {
		for a, v := range map[*axis]float64{p.x: xs.Numbers[i], p.y: ys.Numbers[i]} {
			if v != 0 {
				scale = min(scale, 0.85*max(a.min/v, a.max/v))
			}
		}
	}
	var placedLabels labelLayout
	for i := range count {
		from, to := p.convertToPixels(0, 0), p.convertToPixels(scale*xs.Numbers[i], scale*ys.Numbers[i])
		if !isFinite(to[0] + to[1]) {
			continue
		}
		angle := math.Atan2(to[1]-from[1], to[0]-from[0])
		offsetFromTip := func(turn, length float64) [2]float64 {
			return [2]float64{to[0] + length*math.Cos(angle+turn), to[1] + length*math.Sin(angle+turn)}
		}
		f.drawPolyline(f.view.Theme.Foreground, false, from, to, offsetFromTip(0.4, -7), to, offsetFromTip(-0.4, -7))
		name, anchor := f.truncateText(arrows.Columns[0].FormatCell(i), 130), offsetFromTip(0, 8)
		width := f.view.MeasureText(name)
		x := max(p.left, min(anchor[0]-width*(1-math.Cos(angle))/2, f.view.Width-width))
		for _, shift := range []float64{0, -7, 7, -14, 14, -26, 26} {
			if placedLabels.reserveSpace(x, anchor[1]+shift, width) {
				f.drawOutlinedText(name, x, anchor[1]+shift, "left")
				break
			}
		}
	}
}
