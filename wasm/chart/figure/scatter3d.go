package figure

import (
	"math"
	"slices"
)

// The default camera angles of a 3-D chart, in radians.
const (
	defaultAzimuth   = 0.6
	defaultElevation = 0.35
)

// MaxElevation bounds the magnitude of View.Elevation, so that the chart is never inverted.
const MaxElevation = 1.15

// camera is an orthographic projection of the cube [-1, 1]³.
type camera struct{ sinAzimuth, cosAzimuth, sinElevation, cosElevation float64 }

func newCamera(view View) (c camera) {
	c.sinAzimuth, c.cosAzimuth = math.Sincos(defaultAzimuth + view.Azimuth)
	c.sinElevation, c.cosElevation = math.Sincos(defaultElevation + view.Elevation)
	return c
}

// projectPoint returns the screen coordinates of v and its depth.
func (c camera) projectPoint(v [3]float64) (right, up, depth float64) {
	right, back := v[0]*c.cosAzimuth+v[1]*c.sinAzimuth, v[1]*c.cosAzimuth-v[0]*c.sinAzimuth
	return right, v[2]*c.cosElevation + back*c.sinElevation, back*c.cosElevation - v[2]*c.sinElevation
}

// drawScatter3D draws the 2-D projection of a 3-D scatter plot in its bounding box. That needs no WebGL, and is
// exported like any other chart.
func (f *Figure) drawScatter3D() {
	const halfExtent = 1.8 // slightly more than half the cube's diagonal
	axes := [3]*axis{f.newNumericAxis("", f.x).finalizeRange(4), f.newNumericAxis("", f.y).finalizeRange(4), f.newNumericAxis("", f.z).finalizeRange(4)}
	if stride := len(f.visibleRows) / (2 * densePointCount); f.view.IsPreview && stride > 1 {
		f.visibleRows = slices.DeleteFunc(f.visibleRows, func(i int) bool { return i%stride != 0 })
	}
	f.styleSeries()
	f.layOutPanels(&axis{min: -halfExtent, max: halfExtent, isHidden: true}, &axis{min: -halfExtent, max: halfExtent, isHidden: true},
		func(width float64) (float64, float64) {
			return min(max(width-60, 20), 500), min(max(width-60, 20), 500)
		})
	c := newCamera(f.view)
	for _, p := range f.panels {
		for axisIndex, a := range axes {
			f.drawAxis3D(p, c, axisIndex, a)
		}
		f.drawPoints(p, func(i int) (float64, float64) {
			right, up, _ := c.projectPoint([3]float64{2*axes[0].normalizePosition(f.x.Numbers[i]) - 1, 2*axes[1].normalizePosition(f.y.Numbers[i]) - 1, 2*axes[2].normalizePosition(f.z.Numbers[i]) - 1})
			return right, up
		})
	}
	f.drawShadeScale()
}

// drawAxis3D draws one axis: its grid lines on the two back planes that it spans, and its labels along an outer edge
// of the box.
func (f *Figure) drawAxis3D(p *panel, c camera, axisIndex int, a *axis) {
	var backSigns [3]float64
	for k := range backSigns {
		var unit [3]float64
		unit[k] = 1
		_, _, depth := c.projectPoint(unit)
		backSigns[k] = math.Copysign(1, depth)
	}
	// corner projects the point at position on this axis whose other coordinates are on the back planes, except that of
	// flippedAxis.
	corner := func(position float64, flippedAxis int) (right, up float64) {
		v := backSigns
		if v[axisIndex] = 2*a.normalizePosition(position) - 1; flippedAxis != axisIndex {
			v[flippedAxis] = -v[flippedAxis]
		}
		right, up, _ = c.projectPoint(v)
		return right, up
	}
	second, third := (axisIndex+1)%3, (axisIndex+2)%3
	var grid []float64
	for _, tick := range append([]float64{a.min, a.max}, a.ticks...) {
		for _, flippedAxis := range []int{second, axisIndex, third} {
			right, up := corner(tick, flippedAxis)
			grid = append(grid, right, up)
		}
		grid = append(grid, math.NaN(), math.NaN())
	}
	lines := f.newLineSeries(grid, f.view.Theme.Grid, 1)
	lines["z"] = 1
	f.addSeries(p, nil, lines)

	middle, outer := (a.min+a.max)/2, 1-axisIndex // X and Y are labelled on the floor, and Z on the left
	if axisIndex == 2 {
		outer = 0
		if right, _ := corner(middle, 0); right > 0 {
			outer = 1
		}
	}
	from, to := p.convertToPixels(corner(a.min, outer)), p.convertToPixels(corner(a.max, outer))
	f.drawPolyline(f.view.Theme.Muted, false, from, to)
	f.labelAxis3D(p, a, from, to)
}

// labelAxis3D draws an axis's tick labels and title beside its edge, outside the box.
func (f *Figure) labelAxis3D(p *panel, a *axis, from, to [2]float64) {
	dx, dy, centre := to[0]-from[0], to[1]-from[1], p.convertToPixels(0, 0)
	length := math.Hypot(dx, dy)
	if length < 50 {
		return // the edge is nearly parallel to the view direction
	}
	outX, outY := dy/length, -dx/length
	if outX*(from[0]-centre[0])+outY*(from[1]-centre[1]) < 0 {
		outX, outY = -outX, -outY
	}
	var placedLabels labelLayout
	for k, tick := range a.ticks {
		x, y, width := from[0]+dx*a.normalizePosition(tick)+16*outX, from[1]+dy*a.normalizePosition(tick)+13*outY, f.view.MeasureText(a.labels[k])
		if placedLabels.reserveSpace(x-width/2, y, width) {
			f.drawText(a.labels[k], x, y, "center", f.view.Theme.Muted)
		}
	}
	f.drawText(f.truncateText(a.title, max(length, 120)), from[0]+dx/2+42*outX, from[1]+dy/2+36*outY, "center", f.view.Theme.Foreground)
	if dx < 0 || dx < 1e-6 && dy > 0 {
		dx, dy = -dx, -dy
	}
	f.graphics[len(f.graphics)-1].(object)["rotation"] = math.Atan2(-dy, dx)
}
