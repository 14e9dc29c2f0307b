// Package figure converts a chart specification and its table into an ECharts option. It computes every range, tick,
// label and position, so it can also map pixels to rows. It does not access the DOM.
package figure

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"pare/core/result"
)

// View holds every input of a layout except the data.
type View struct {
	Width float64
	// Height, if not 0, is the figure's total height, which the panels stretch or shrink to fill.
	Height float64
	// Title, if not empty, is drawn above the panels. XTitle and YTitle, if not empty, replace the titles of the
	// horizontal and vertical axes.
	Title, XTitle, YTitle string
	// extraHeight is added to the natural total height of the panels.
	extraHeight float64
	Theme       *Theme
	// MeasureText returns the width in pixels of a text in the chart's font.
	MeasureText func(string) float64
	Styles      Styles
	// Pick is the value to show of the chart's Pick column; by default, the first.
	Pick string
	// Azimuth and Elevation rotate a 3-D chart from its default angles, in radians.
	Azimuth, Elevation float64
	// Selected lists the row indices to highlight in a scatter plot.
	Selected []int
	// IsPreview subsamples a large table, to keep a drag responsive.
	IsPreview bool
	// Yield, if not nil, is called at short intervals during the passes over a long table. It may block.
	Yield func()
}

// chunkRows splits rows into chunks, and calls yield, unless it is nil, between them.
func chunkRows[T any](rows []T, yield func()) iter.Seq[[]T] {
	const chunkRowCount = 1 << 15
	return func(visit func([]T) bool) {
		for chunk := range slices.Chunk(rows, chunkRowCount) {
			if len(rows) > chunkRowCount && yield != nil {
				yield()
			}
			if !visit(chunk) {
				return
			}
		}
	}
}

// Figure is the computed layout of a chart.
type Figure struct {
	// Option is the ECharts option. In it, {"$points": k} is a placeholder for Points[k], and {"$text": {key: text}} for
	// a lookup formatter, which keeps user text out of ECharts' templates.
	Option map[string]any
	// Points holds the interleaved x and y coordinates of each point series.
	Points [][]float64
	Height float64

	source
	// truncationNote, if not empty, states what the chart omits.
	truncationNote string
	view           View
	panels         []*panel
	series         []any
	seriesRows     [][]int // the table's row for each point of each series; nil for decoration
	graphics       []any
	seriesStyles   []seriesStyle
	pixelPoints    []pixelPoint
}

type object = map[string]any

// ErrNoRows reports that a chart has no rows to draw.
var ErrNoRows = errors.New("there is nothing to draw")

// layOutFigure is BuildFigure without view.Height and view.Title.
func layOutFigure(res *result.Result, spec result.Chart, view View) (*Figure, error) {
	s, err := newSource(res, spec, view.Pick)
	if err != nil {
		return nil, err
	}
	f := &Figure{source: s, view: view}
	f.Option = object{"animation": false, "textStyle": object{"fontFamily": Font, "fontSize": fontSize}}
	switch spec.Kind {
	case result.Line:
		f.drawLines()
	case result.Profile:
		f.drawProfile()
	case result.Bar:
		f.drawBars()
	case result.Interval:
		f.drawIntervals()
	case result.Scatter:
		f.drawScatter(res.Table(spec.Arrows))
	case result.Scatter3D:
		f.drawScatter3D()
	case result.Heatmap:
		f.drawHeatmap()
	case result.Box:
		f.drawBoxes()
	case result.Dendrogram:
		err = f.drawDendrogram(res.Table(spec.Table))
	case result.ClusteredHeatmap:
		f.drawClusteredHeatmap(res)
	default:
		err = fmt.Errorf("this version of Pare cannot draw a chart of the kind %q", spec.Kind)
	}
	if err != nil {
		return nil, err
	}
	f.drawShadedRanges(res.Table(spec.Bands))
	f.drawGuides()
	f.drawInset()
	f.drawLegend()
	if f.truncationNote != "" {
		f.drawText(f.truncateText(f.truncationNote, view.Width), view.Width/2, f.Height+lineHeight/2+4, "center", view.Theme.Muted)
		f.Height += lineHeight + 4
	}
	f.Height = math.Ceil(f.Height)
	f.Option["series"], f.Option["graphic"], f.Option["tooltip"] = f.series, f.graphics, f.buildTooltipOption()
	return f, nil
}

// addSeries appends series to panel p. rows[k] is the table row of point k; rows is nil for a decorative series.
func (f *Figure) addSeries(p *panel, rows []int, series object) {
	if data, ok := series["data"].(object); ok && len(f.Points[data["$points"].(int)]) == 0 {
		return // ECharts fails on a large series without points
	}
	series["xAxisIndex"], series["yAxisIndex"] = p.index, p.index
	series["progressive"], series["emphasis"] = 0, object{"disabled": true}
	if rows == nil {
		series["silent"], series["tooltip"] = true, object{"show": false}
	}
	f.series, f.seriesRows = append(f.series, series), append(f.seriesRows, rows)
}

// newPointSeries returns a series of the given kind for the interleaved coordinates xy. NaN breaks a line.
func (f *Figure) newPointSeries(kind string, xy []float64) object {
	f.Points = append(f.Points, xy)
	return object{"type": kind, "dimensions": []string{"x", "y"}, "data": object{"$points": len(f.Points) - 1}}
}

// newLineSeries returns a line through xy, without symbols.
func (f *Figure) newLineSeries(xy []float64, colour string, width float64) object {
	line := f.newPointSeries("line", xy)
	line["symbol"], line["lineStyle"] = "none", object{"color": colour, "width": width}
	return line
}

// drawPolyline draws a line through points given in pixels.
func (f *Figure) drawPolyline(colour string, dashed bool, points ...[2]float64) {
	style := object{"stroke": colour, "lineWidth": 1}
	if dashed {
		style["lineDash"] = []int{5, 4}
	}
	f.graphics = append(f.graphics, object{"type": "polyline", "silent": true, "z": 4, "shape": object{"points": points}, "style": style})
}

// drawText draws text, vertically centred at the pixel (x, y), and returns its style.
func (f *Figure) drawText(text string, x, y float64, align, colour string) object {
	style := object{"text": text, "align": align, "verticalAlign": "middle", "fill": colour, "fontSize": fontSize, "fontFamily": Font}
	f.graphics = append(f.graphics, object{"type": "text", "silent": true, "z": 10, "x": x, "y": y, "style": style})
	return style
}

// drawOutlinedText draws text with an outline in the background colour, so that it is legible over points.
func (f *Figure) drawOutlinedText(text string, x, y float64, align string) {
	style := f.drawText(text, x, y, align, f.view.Theme.Foreground)
	style["stroke"], style["lineWidth"] = f.view.Theme.Background, 3
}

func isFinite(v float64) bool { return v >= -math.MaxFloat64 && v <= math.MaxFloat64 }
