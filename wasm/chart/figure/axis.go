package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"pare/core/result"
)

// axis maps a column's cells to positions: numbers, their logarithms, or the indices of categories.
type axis struct {
	title         string
	column        *result.Column
	min, max      float64
	isLogarithmic bool
	ticks         []float64
	labels        []string
	// categoryIndex is nil on a numeric axis.
	categoryIndex map[string]int
	// isInverted puts the first category on top. isBanded lets ECharts lay out the bars within each category's band.
	isInverted, isBanded, isHidden bool
	// labelRotation is in degrees.
	labelRotation int
}

// getRowPosition returns the position of row i, or NaN if it has none.
func (a *axis) getRowPosition(i int) float64 {
	if a.categoryIndex == nil {
		return a.transformValue(a.column.Numbers[i])
	}
	if k, ok := a.categoryIndex[a.column.FormatCell(i)]; ok {
		return float64(k)
	}
	return math.NaN()
}

func (a *axis) transformValue(v float64) float64 {
	if a.isLogarithmic {
		v = math.Log10(v)
	}
	if !isFinite(v) {
		return math.NaN()
	}
	return v
}

// normalizePosition maps position from [min, max] to [0, 1].
func (a *axis) normalizePosition(position float64) float64 {
	return (position - a.min) / (a.max - a.min)
}

// includeValue extends the axis range to contain v.
func (a *axis) includeValue(v float64) {
	v = a.transformValue(v)
	if v < a.min {
		a.min = v
	}
	if v > a.max {
		a.max = v
	}
}

// newNumericAxis returns an axis that spans the visible rows of the non-nil columns and the guides for side ("x" or
// "y"). columns[0] provides its title. The caller may extend it, and must then call finalizeRange.
func (f *Figure) newNumericAxis(side string, columns ...*result.Column) *axis {
	a := &axis{title: columns[0].Title, column: columns[0], min: math.Inf(1), max: math.Inf(-1), isLogarithmic: side == "x" && f.spec.LogX}
	for _, c := range columns {
		if c == nil {
			continue
		}
		low, high := math.Inf(1), math.Inf(-1)
		for chunk := range chunkRows(f.visibleRows, f.view.Yield) {
			for _, i := range chunk {
				if v := c.Numbers[i]; !(v >= low && v <= high) && isFinite(a.transformValue(v)) {
					low, high = min(low, v), max(high, v)
				}
			}
		}
		a.includeValue(low)
		a.includeValue(high)
	}
	for _, guide := range f.spec.Guides {
		if guide.Axis == side {
			a.includeValue(guide.Value)
		}
	}
	return a
}

// buildXAxis returns the finalized numeric or categorical axis of the X column.
func (f *Figure) buildXAxis() *axis {
	if f.x.Format == result.AsText {
		return f.newCategoryAxis(f.x, math.MaxInt)
	}
	a := f.newNumericAxis("x", f.x).finalizeRange(f.computeTickCount())
	if a.isLogarithmic {
		a.setTicksAtValues(f.visibleRows)
	}
	return a
}

// buildYAxis returns the finalized axis of the Y, Low and High columns.
func (f *Figure) buildYAxis(fromZero bool) *axis {
	a := f.newNumericAxis("y", f.y, f.low, f.high)
	if fromZero {
		a.includeValue(0)
	}
	return f.finalizeYAxis(a, fromZero)
}

func (f *Figure) finalizeYAxis(a *axis, fromZero bool) *axis {
	if r := f.spec.YRange; len(r) == 2 && r[0] < r[1] {
		a.min, a.max = r[0], r[1]
	}
	startsAtZero := fromZero && a.min == 0
	if a.finalizeRange(6); startsAtZero {
		a.min = 0
	}
	return a
}

// maxSubdividedDecades is the extent up to which a logarithmic axis also has ticks at 2 and 5 times each power of ten.
const maxSubdividedDecades = 3.5

// finalizeRange pads both ends of the range, and generates approximately the given number of ticks.
func (a *axis) finalizeRange(ticks int) *axis {
	if a.min > a.max {
		a.min, a.max = 0, 1
	}
	if size := math.Abs(a.max); a.max-a.min <= 1e-12*size {
		halfExtent := size / 10
		if size == 0 || a.column.Format == result.AsCount {
			halfExtent = 1
		}
		a.min, a.max = a.min-halfExtent, a.max+halfExtent
	}
	margin := (a.max - a.min) * 0.03
	a.min, a.max = a.min-margin, a.max+margin
	step := roundStep((a.max - a.min) / float64(ticks))
	if a.isLogarithmic || a.column.Format == result.AsCount {
		step = max(1, step)
	}
	for k := math.Ceil(a.min / step); k*step <= a.max && len(a.ticks) < 3*ticks; k++ {
		v := k*step + 0 // adding 0 drops the sign of -0
		if a.isLogarithmic {
			a.addTick(v, formatTickLabel(a.column.Format, math.Pow(10, v), math.Pow(10, v)))
			for _, multiple := range []float64{2, 5} {
				if position := v + math.Log10(multiple); position <= a.max && a.max-a.min < maxSubdividedDecades {
					a.addTick(position, formatTickLabel(a.column.Format, multiple*math.Pow(10, v), math.Pow(10, v)))
				}
			}
		} else {
			a.addTick(v, formatTickLabel(a.column.Format, v, step))
		}
	}
	return a
}

func (a *axis) addTick(position float64, label string) {
	a.ticks, a.labels = append(a.ticks, position), append(a.labels, label)
}

// setTicksAtValues puts a tick at each distinct value in rows if there are at most 14, as in a sweep of 1, 2, 5, 10.
func (a *axis) setTicksAtValues(rows []int) {
	var values []float64
	for _, i := range rows {
		if v := a.column.Numbers[i]; isFinite(a.getRowPosition(i)) && !slices.Contains(values, v) {
			if values = append(values, v); len(values) > 14 {
				return
			}
		}
	}
	// Among integer counts, a non-integer mean over folds gets no tick.
	if integers := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return v != math.Trunc(v) }); len(integers) > max(2, len(values)/2) {
		values = integers
	}
	slices.Sort(values)
	a.ticks, a.labels = nil, nil
	for _, v := range values {
		a.addTick(a.transformValue(v), a.column.Format.FormatValue(v))
	}
}

// roundStep returns 1, 2 or 5 times a power of ten, near the given step.
func roundStep(step float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(step)))
	switch mantissa := step / power; {
	case mantissa > 7:
		return 10 * power
	case mantissa > 3:
		return 5 * power
	case mantissa > 1.4:
		return 2 * power
	}
	return power
}

// formatTickLabel formats v with the minimum precision that distinguishes ticks spaced by step.
func formatTickLabel(format result.Format, v, step float64) string {
	unit := ""
	switch format {
	case result.AsPercent:
		v, step, unit = 100*v, 100*step, " %"
	case result.AsSeconds:
		unit = " s"
	}
	magnitude := func(v float64) int { return int(math.Floor(math.Log10(math.Abs(v)) + 1e-9)) }
	var text string
	switch {
	case v == 0:
		text = "0"
	case step < 1e-5 || step >= 1e7 || math.Abs(v) >= 1e15:
		text = strconv.FormatFloat(v, 'e', max(0, magnitude(v)-magnitude(step)), 64)
	case step >= 1:
		text = result.FormatInteger(int(math.Round(v)))
	default:
		text = strconv.FormatFloat(v, 'f', -magnitude(step), 64)
	}
	return strings.ReplaceAll(text, "-", "−") + unit
}

// newCategoryAxis returns an axis of the first maxCount distinct values of c, in order of appearance.
func (f *Figure) newCategoryAxis(c *result.Column, maxCount int) *axis {
	list := listGroupNames(groupRows(c, f.visibleRows))
	if len(list) > maxCount {
		f.truncationNote = "The chart shows the first " + result.FormatInteger(maxCount) + " of " + result.FormatInteger(len(list)) + ". Its CSV file has them all."
		list = list[:maxCount]
	}
	a := &axis{title: c.Title, column: c, min: -0.5, max: float64(len(list)) - 0.5, categoryIndex: map[string]int{}}
	for k, name := range list {
		a.categoryIndex[name] = k
		a.addTick(float64(k), name)
	}
	return a
}

// fitLabels keeps at most maxCount evenly spaced labels, truncates them to width, and returns the largest resulting
// width.
func (f *Figure) fitLabels(a *axis, maxCount int, width float64) (maxWidth float64) {
	ticks, labels := a.ticks, a.labels
	a.ticks, a.labels = nil, nil
	for k := 0; k < len(ticks); k += (len(ticks)-1)/max(1, maxCount) + 1 {
		label := f.truncateText(labels[k], width)
		a.addTick(ticks[k], label)
		maxWidth = max(maxWidth, f.view.MeasureText(label))
	}
	return maxWidth
}

// buildAxisOption returns the ECharts option for an axis. Only the outer panels of a grid are labelled.
func (f *Figure) buildAxisOption(a *axis, panel int, labelled bool) object {
	theme, texts := f.view.Theme, map[string]string{}
	for k, tick := range a.ticks {
		texts[strconv.FormatFloat(tick, 'g', -1, 64)] = a.labels[k]
	}
	ticks := append([]float64{}, a.ticks...)
	label := object{"show": labelled, "color": theme.Muted, "fontFamily": Font, "formatter": object{"$text": texts}, "customValues": ticks, "hideOverlap": a.categoryIndex == nil}
	label["rotate"] = a.labelRotation
	option := object{
		"type": "value", "gridIndex": panel, "show": !a.isHidden, "inverse": a.isInverted, "min": a.min, "max": a.max, "axisLabel": label,
		"axisLine":     object{"show": true, "onZero": false, "lineStyle": object{"color": theme.Muted}},
		"axisTick":     object{"show": a.categoryIndex == nil, "length": 4, "customValues": ticks},
		"splitLine":    object{"show": a.categoryIndex == nil, "lineStyle": object{"color": theme.Grid}},
		"axisPointer":  object{"lineStyle": object{"color": theme.Muted}, "triggerEmphasis": false},
		"containShape": false,
	}
	if a.isBanded {
		bands := make([]string, len(a.categoryIndex))
		for k := range bands {
			bands[k] = strconv.Itoa(k)
		}
		option["type"], option["data"], option["min"], option["max"] = "category", bands, nil, nil
	}
	return option
}
