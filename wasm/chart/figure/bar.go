package figure

import (
	"math"
	"slices"
)

// maxCategoryCount bounds the height of a horizontal chart.
const maxCategoryCount = 60

func (f *Figure) drawBars() {
	f.styleSeries()
	categories, values := f.newCategoryAxis(f.x, maxCategoryCount), f.buildYAxis(true)
	categories.isBanded = true
	dodgeCount := f.countDodgedSeries()
	band := (f.view.Width - 80) / float64(f.countPanelColumns()*len(categories.ticks))
	isVertical := f.fitLabels(categories, maxCategoryCount, math.Inf(1))+8 <= band && band >= 6*dodgeCount
	if isVertical {
		f.layOutPanels(categories, values, computeDefaultSize)
	} else {
		f.layOutHorizontally(categories, values, max(20, 10*dodgeCount+8))
	}
	for _, p := range f.panels {
		f.forEachSeries(p, func(k seriesStyle, rows []int) {
			rows = slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return math.IsNaN(p.x.getRowPosition(i) + p.y.getRowPosition(i)) })
			data := make([][2]float64, len(rows))
			for index, i := range rows {
				data[index] = [2]float64{p.x.getRowPosition(i), p.y.getRowPosition(i)}
			}
			bars := object{"type": "bar", "name": k.id, "data": data, "barMaxWidth": 44, "barGap": "10%", "barCategoryGap": "28%", "itemStyle": object{"color": k.colour}}
			if dodgeCount == 1 {
				bars["barGap"] = "-100%"
			}
			f.addSeries(p, rows, bars)
		})
	}
}

// countDodgedSeries returns the number of series drawn side by side in a category, which is 1 if no category has
// several rows.
func (f *Figure) countDodgedSeries() float64 {
	for _, facet := range groupRows(f.facet, f.visibleRows) {
		if len(groupRows(f.x, facet.rows)) < len(facet.rows) {
			return float64(len(f.seriesStyles))
		}
	}
	return 1
}

// layOutHorizontally puts the categories on the vertical axis, each in a band of the given height.
func (f *Figure) layOutHorizontally(categories, values *axis, band float64) {
	categories.isInverted, categories.title = true, ""
	f.layOutPanels(values, categories, func(width float64) (float64, float64) {
		return width, min(2400, max(60, band*float64(len(categories.categoryIndex))))
	})
}

func (f *Figure) drawIntervals() {
	f.styleSeries()
	dodgeCount := f.countDodgedSeries()
	f.layOutHorizontally(f.newCategoryAxis(f.x, maxCategoryCount), f.buildYAxis(false), max(24, 11*dodgeCount+10))
	for _, p := range f.panels {
		for _, tick := range p.y.ticks {
			gridLine := f.newLineSeries([]float64{p.x.min, tick, p.x.max, tick}, f.view.Theme.Grid, 1)
			gridLine["z"] = 1
			f.addSeries(p, nil, gridLine)
		}
		slotIndex := 0.0
		f.forEachSeries(p, func(k seriesStyle, rows []int) {
			offset := 0.0
			if dodgeCount > 1 {
				offset, slotIndex = 0.75*((slotIndex+0.5)/dodgeCount-0.5), slotIndex+1
			}
			var points, whiskers []float64
			for _, i := range rows {
				y := p.y.getRowPosition(i) + offset
				points = append(points, p.x.getRowPosition(i), y)
				if f.low != nil && f.high != nil {
					whiskers = append(whiskers, max(p.x.min, f.low.Numbers[i]), y, min(p.x.max, f.high.Numbers[i]), y, math.NaN(), math.NaN())
				}
			}
			f.addSeries(p, rows, k.applyMarker(f.newPointSeries("scatter", points), 9, 1))
			whisker := f.newLineSeries(whiskers, k.colour, 2)
			whisker["name"], whisker["z"] = k.id, 2
			f.addSeries(p, nil, whisker)
		})
	}
}
