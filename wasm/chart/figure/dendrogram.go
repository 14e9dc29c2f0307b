package figure

import (
	"fmt"
	"math"
	"slices"

	"pare/core/result"
)

// tree holds the columns of a table made by result.NewTreeTable.
type tree struct {
	positions, heights, parents []float64
}

// findNumericColumns returns the named columns of t, each numeric and of full length.
func findNumericColumns(t *result.Table, names ...string) ([]*result.Column, error) {
	columns := make([]*result.Column, len(names))
	for j, name := range names {
		if columns[j] = t.Column(name); columns[j] == nil || len(columns[j].Numbers) != t.Len() {
			return nil, fmt.Errorf("the table %q lacks the numeric column %q that this chart needs", t.Name, name)
		}
	}
	return columns, nil
}

func readTree(t *result.Table) (tree, error) {
	columns, err := findNumericColumns(t, "position", "height", "parent")
	if err != nil {
		return tree{}, err
	}
	return tree{columns[0].Numbers, columns[1].Numbers, columns[2].Numbers}, nil
}

// traceEdge returns the position and height of the three corners of the line from
// node to its parent, or nil for the root and for values that cannot be drawn.
func (t tree) traceEdge(node int) [][2]float64 {
	if !(t.parents[node] >= 0 && t.parents[node] < float64(len(t.parents))) {
		return nil
	}
	parent := int(t.parents[node])
	if !isFinite(t.positions[node] + t.heights[node] + t.positions[parent] + t.heights[parent]) {
		return nil
	}
	return [][2]float64{{t.positions[node], t.heights[node]}, {t.positions[node], t.heights[parent]}, {t.positions[parent], t.heights[parent]}}
}

// drawDendrogram colours each subtree below the cut by its series. Nodes above the cut have an empty series name.
func (f *Figure) drawDendrogram(t *result.Table) error {
	nodes, err := readTree(t)
	if err != nil {
		return err
	}
	f.styleSeries()
	x := f.newNumericAxis("x", f.x).finalizeRange(2)
	x.isHidden, x.title = true, ""
	f.layOutPanels(x, f.buildYAxis(true), computeDefaultSize)
	for _, p := range f.panels {
		f.forEachSeries(p, func(k seriesStyle, rows []int) {
			var xy []float64
			for _, node := range rows {
				for _, corner := range nodes.traceEdge(node) {
					xy = append(xy, corner[:]...)
				}
				xy = append(xy, math.NaN(), math.NaN())
			}
			if k.name == "" {
				k.colour = f.view.Theme.Muted
			}
			edges := f.newLineSeries(xy, k.colour, 1.3)
			edges["name"], edges["itemStyle"] = k.id, object{"color": k.colour}
			f.addSeries(p, nil, edges)
		})
	}
	f.seriesStyles = slices.DeleteFunc(f.seriesStyles, func(k seriesStyle) bool { return k.name == "" })
	return nil
}

// FindCutNode returns the table row of the lowest dendrogram node above the pixel row y, or nil if there is none.
func (f *Figure) FindCutNode(y float64) (rows []int) {
	for _, i := range f.visibleRows {
		height := f.y.Numbers[i]
		if f.panels[0].convertToPixels(0, height)[1] < y && (rows == nil || height < f.y.Numbers[rows[0]]) {
			rows = []int{i}
		}
	}
	return rows
}
