package figure

import (
	"math"
	"slices"

	"pare/core/result"
)

// Sizes of a clustered heat map, in pixels.
const (
	treeDepth        = 64.0
	annotationHeight = 14.0
	minLabelSpacing  = 11.0
	maxLabelWidth    = 130.0
)

// annotationColours differ from the series' colours, which the bar of group names uses.
var annotationColours = []string{"#5b4fb3", "#88ccee", "#117733", "#ddcc77", "#aa4499", "#44aa99", "#999933", "#cc6677", "#6699cc", "#8c510a", "#888888"}

// drawClusteredHeatmap draws, from the top: the tree of X, the annotation bars, the
// cells with the tree of Y to their left and its names to their right, the names of
// X where they fit, the colour scale, and a legend for each annotation.
func (f *Figure) drawClusteredHeatmap(res *result.Result) {
	x, y := f.newCategoryAxis(f.x, maxCellCount), f.newCategoryAxis(f.y, maxCellCount)
	x.isHidden, y.isHidden, y.isInverted = true, true, true
	var annotations []result.Column
	if t := res.Table(f.spec.Annotations); t != nil {
		annotations = slices.DeleteFunc(slices.Clone(t.Columns), func(c result.Column) bool { return len(c.Text) != len(x.categoryIndex) })
	}
	labelWidth := min(maxLabelWidth, f.view.Width/4)
	p := &panel{rowGroup: rowGroup{rows: f.visibleRows}, x: x, y: y, left: min(treeDepth, f.view.Width/8) + 4, top: treeDepth + 8 + annotationHeight*float64(len(annotations))}
	p.width, p.height = max(20, f.view.Width-p.left-labelWidth-labelSpacing), float64(len(y.categoryIndex))*min(36, max(13, 360/float64(len(y.categoryIndex))))
	p.height = max(minPanelHeight, p.height+f.view.extraHeight)
	f.panels, f.Height = []*panel{p}, p.top+p.height+4
	f.Option["grid"] = []any{object{"left": p.left, "top": p.top, "width": p.width, "height": p.height, "outerBoundsMode": "none"}}
	f.Option["xAxis"], f.Option["yAxis"] = []any{f.buildAxisOption(x, 0, false)}, []any{f.buildAxisOption(y, 0, false)}

	f.drawMarginTree(res.Table(f.spec.XTree), func(position, depth float64) [2]float64 {
		return [2]float64{p.convertToPixels(position, 0)[0], 2 + treeDepth*(1-depth)}
	})
	f.drawMarginTree(res.Table(f.spec.YTree), func(position, depth float64) [2]float64 {
		return [2]float64{2 + (p.left-4)*(1-depth), p.convertToPixels(0, position)[1]}
	})
	for k, name := range y.labels {
		f.drawText(f.truncateText(name, labelWidth), p.left+p.width+6, p.convertToPixels(0, float64(k))[1], "left", f.view.Theme.Foreground)
	}
	if p.width/float64(len(x.categoryIndex)) >= minLabelSpacing {
		top := f.Height
		f.Height += f.fitLabels(x, len(x.categoryIndex), maxLabelWidth) + 4
		for k, name := range x.labels {
			f.drawText(name, p.convertToPixels(float64(k), 0)[0], top, "right", f.view.Theme.Muted)
			f.graphics[len(f.graphics)-1].(object)["rotation"] = math.Pi / 2
		}
	}
	f.drawCells()
	for index := range annotations {
		f.drawAnnotation(p, &annotations[index], index, labelWidth)
	}
}

// drawMarginTree draws the tree in t, which may be nil. locate maps a position and a height, as a fraction of the root's, to pixels.
func (f *Figure) drawMarginTree(t *result.Table, locate func(position, depth float64) [2]float64) {
	if t == nil {
		return
	}
	nodes, err := readTree(t)
	if err != nil || t.Len() == 0 || !(slices.Max(nodes.heights) > 0) {
		return
	}
	rootHeight := slices.Max(nodes.heights)
	for node := range nodes.parents {
		corners := nodes.traceEdge(node)
		for k, corner := range corners {
			corners[k] = locate(corner[0], corner[1]/rootHeight)
		}
		if corners != nil {
			f.drawPolyline(f.view.Theme.Muted, false, corners...)
		}
	}
}

// drawAnnotation draws bar number index above the cells, and appends its legend to the figure. An empty value has no colour.
func (f *Figure) drawAnnotation(p *panel, column *result.Column, index int, labelWidth float64) {
	values := slices.Compact(slices.SortedFunc(slices.Values(column.Text), compareNaturally))
	values = slices.DeleteFunc(values, func(value string) bool { return value == "" })
	colours := map[string]string{}
	for k, number := range f.view.Styles.assignStyleIndices(values) {
		if colours[values[k]] = annotationColours[(k+3*index)%len(annotationColours)]; column.HasGroupNames {
			colours[values[k]] = f.view.Theme.series[number%len(f.view.Theme.series)]
		}
	}
	top, cellWidth := treeDepth+5+annotationHeight*float64(index), p.width/float64(len(column.Text))
	for start, end := 0, 0; start < len(column.Text); start = end {
		for end < len(column.Text) && column.Text[end] == column.Text[start] {
			end++
		}
		if colour, found := colours[column.Text[start]]; found {
			f.fillRectangle(p.left+cellWidth*float64(start), top, cellWidth*float64(end-start), annotationHeight-2, colour)
		}
	}
	title := f.truncateText(column.Title, labelWidth)
	f.drawText(title, p.left+p.width+6, top+annotationHeight/2-1, "left", f.view.Theme.Foreground)["fontWeight"] = "bold"

	f.drawText(title, 2, f.Height+lineHeight/2, "left", f.view.Theme.Foreground)["fontWeight"] = "bold"
	left := 1.1*f.view.MeasureText(title) + legendSpacing
	for _, value := range values {
		label := f.truncateText(value, labelWidth)
		width := legendIconHeight + 4 + f.view.MeasureText(label)
		if left+width > f.view.Width {
			left, f.Height = legendSpacing, f.Height+lineHeight
		}
		f.fillRectangle(left, f.Height+(lineHeight-legendIconHeight)/2, legendIconHeight, legendIconHeight, colours[value])
		f.drawText(label, left+legendIconHeight+4, f.Height+lineHeight/2, "left", f.view.Theme.Foreground)
		left += width + legendSpacing
	}
	f.Height += lineHeight
}

func (f *Figure) fillRectangle(left, top, width, height float64, colour string) {
	shape := object{"x": left, "y": top, "width": width, "height": height}
	f.graphics = append(f.graphics, object{"type": "rect", "silent": true, "shape": shape, "style": object{"fill": colour}})
}
