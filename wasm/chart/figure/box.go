package figure

import (
	"math"

	"pare/core/result"
)

// drawBoxes draws horizontal box plots. Facets hold different quantities, so each has its own value axis.
func (f *Figure) drawBoxes() {
	const bandHeight, halfBox = 22, 0.3
	columns := []*result.Column{f.low, f.boxLow, f.y, f.boxHigh, f.high}
	f.styleSeries()
	f.layOutHorizontally(f.newCategoryAxis(f.x, maxCategoryCount), &axis{max: 1}, bandHeight)
	for _, p := range f.panels {
		p.x = &axis{column: f.y, min: math.Inf(1), max: math.Inf(-1)}
		for _, i := range p.rows {
			for _, column := range columns {
				p.x.includeValue(column.Numbers[i])
			}
		}
		f.Option["xAxis"].([]any)[p.index] = f.buildAxisOption(p.x.finalizeRange(f.computeTickCount()), p.index, true)
		f.forEachSeries(p, func(k seriesStyle, rows []int) {
			var outlines, medians []float64
			for _, i := range rows {
				low, left, median, right, high := columns[0].Numbers[i], columns[1].Numbers[i], p.x.getRowPosition(i), columns[3].Numbers[i], columns[4].Numbers[i]
				y, lineBreak := p.y.getRowPosition(i), math.NaN()
				top, bottom := y-halfBox, y+halfBox
				outlines = append(outlines, low, y, left, y, left, top, right, top, right, bottom, left, bottom, left, y, lineBreak, lineBreak,
					right, y, high, y, lineBreak, lineBreak, median, top, median, bottom, lineBreak, lineBreak)
				medians = append(medians, median, y)
			}
			f.addSeries(p, nil, f.newLineSeries(outlines, k.colour, 1.8))
			f.addSeries(p, rows, k.applyMarker(f.newPointSeries("scatter", medians), 7, 1))
		})
	}
}
