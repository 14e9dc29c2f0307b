package figure

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"pare/core/dataset"
	"pare/core/result"
)

// Font is the charts' font stack. Its fonts are metric-compatible, so an exported SVG keeps its layout on another
// computer.
const Font = "Arial, Helvetica, Liberation Sans, sans-serif"

const fontSize = 12

// Theme holds a chart's colours.
type Theme struct {
	Background, Foreground, Muted, Grid string
	series                              [8]string
	// sequentialScale is for non-negative values, and divergingScale for signed ones.
	sequentialScale, divergingScale colourScale
}

// The themes. Their series follow Okabe and Ito's palette, which stays distinct
// under the common kinds of colour blindness.
var (
	Light = &Theme{
		Background: "#ffffff", Foreground: "#1c2127", Muted: "#59636e", Grid: "#e7eaee",
		series:          [8]string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444b54", "#882255"},
		sequentialScale: colourScale{0xf4f8fc, 0x8cbddd, 0x0072b2, 0x08306b},
		divergingScale:  colourScale{0x1d5ea3, 0x8fc0de, 0xf7f7f7, 0xf2a37f, 0xb0282b},
	}
	Dark = &Theme{
		Background: "#1a2126", Foreground: "#e6e9ee", Muted: "#a3adb9", Grid: "#303842",
		series:          [8]string{"#4aa3e0", "#f07f35", "#25bd90", "#dd93bd", "#f0c23c", "#a5dcf7", "#c3c9d1", "#b48cf2"},
		sequentialScale: colourScale{0x212933, 0x1f5c8c, 0x4aa3e0, 0xcfeafc},
		divergingScale:  colourScale{0x7cc0f2, 0x2f6a99, 0x262b33, 0xa3502c, 0xf7a36b},
	}
)

// shadeScale colours points by a numeric value. Like viridis, it has monotonic lightness, but it omits both extremes
// so as to be visible in either theme.
var shadeScale = colourScale{0x5b3a9b, 0x3470a3, 0x1f9e89, 0x6cc644, 0xe8c511}

// colourScale is a colour scale through evenly spaced RGB stops.
type colourScale []int

// interpolateColour returns the colour at the fraction t of the scale, and whether it is dark.
func (r colourScale) interpolateColour(t float64) (colour string, isDark bool) {
	t = max(0, min(1, t)) * float64(len(r)-1)
	k := min(int(t), len(r)-2)
	mix := func(shift int) int {
		from, to := float64(r[k]>>shift&255), float64(r[k+1]>>shift&255)
		return int(math.Round(from + (to-from)*(t-float64(k))))
	}
	red, green, blue := mix(16), mix(8), mix(0)
	return fmt.Sprintf("#%02x%02x%02x", red, green, blue), 3*red+6*green+blue < 1350
}

// Styles assigns each series name of a result a style index, which determines its colour, symbol and dash pattern in
// every chart.
type Styles struct {
	styleIndices map[string]int
	// series caches the rows of each series, which are expensive to group in a long table.
	series map[[2]string][]rowGroup
}

// NewStyles assigns style indices to the series of a result's charts. A name gets the lowest index that is unused in
// its first chart. yield is that of View.
func NewStyles(res *result.Result, yield func()) Styles {
	styles := Styles{map[string]int{}, map[[2]string][]rowGroup{}}
	for _, section := range res.Sections {
		for _, spec := range section.Charts {
			t, id := res.Table(spec.Table), [2]string{spec.Table, spec.Series}
			if t == nil || t.Column(spec.Series) == nil || styles.series[id] != nil {
				continue
			}
			styles.series[id] = groupRowsYielding(t.Column(spec.Series), dataset.ListIndices(t.Len()), yield)
			list := listSeriesNames(spec.Kind, styles.series[id])
			for k, n := range styles.assignStyleIndices(list) {
				if _, isAssigned := styles.styleIndices[list[k]]; !isAssigned {
					styles.styleIndices[list[k]] = n
				}
			}
		}
	}
	return styles
}

// groupBySeries groups a subset of the visible rows by series. The caller must not modify the result.
func (f *Figure) groupBySeries(rows []int) []rowGroup {
	if cached := f.view.Styles.series[[2]string{f.spec.Table, f.spec.Series}]; cached != nil && len(rows) == f.rowCount {
		return cached
	}
	return groupRows(f.seriesColumn, rows)
}

// assignStyleIndices returns distinct style indices for the series of one chart, reusing each name's assigned index
// where possible.
func (s Styles) assignStyleIndices(names []string) []int {
	numbers, taken := slices.Repeat([]int{-1}, len(names)), map[int]bool{}
	for k, name := range names {
		if n, isAssigned := s.styleIndices[name]; isAssigned && !taken[n] {
			numbers[k], taken[n] = n, true
		}
	}
	next := 0
	for k := range numbers {
		for ; numbers[k] < 0; next++ {
			if !taken[next] {
				numbers[k] = next
			}
		}
	}
	return numbers
}

// seriesStyle is the appearance of one series.
type seriesStyle struct {
	id, name, colour, symbol string
	isHollow                 bool
	dash                     any
}

// Eight colours and seven symbols give 56 distinct styles.
var (
	symbols = []string{"circle", "triangle", "rect", "diamond", "circle", "triangle", "rect"}
	dashes  = []any{"solid", []int{7, 4}, []int{2, 3}, []int{9, 3, 2, 3}, []int{13, 5}}
)

const filledSymbolCount = 4

// styleSeries assigns a style to each series of the chart.
func (f *Figure) styleSeries() {
	list, colours := listSeriesNames(f.spec.Kind, f.groupBySeries(f.visibleRows)), f.view.Theme.series
	for k, n := range f.view.Styles.assignStyleIndices(list) {
		f.seriesStyles = append(f.seriesStyles, seriesStyle{
			id: strconv.Itoa(k), name: list[k], colour: colours[n%len(colours)],
			symbol: symbols[n%len(symbols)], isHollow: n%len(symbols) >= filledSymbolCount, dash: dashes[n%len(dashes)],
		})
	}
}

// trimCommonPrefix removes the first word of name, as in "Cluster 12", if all series share it and they outnumber the
// colours.
func (f *Figure) trimCommonPrefix(name string) string {
	word, rest, _ := strings.Cut(name, " ")
	if len(f.seriesStyles) <= len(f.view.Theme.series) || slices.ContainsFunc(f.seriesStyles, func(k seriesStyle) bool { return !strings.HasPrefix(k.name, word+" ") }) {
		return name
	}
	return rest
}

// forEachSeries visits the series that have rows in a panel, in the legend's order.
func (f *Figure) forEachSeries(p *panel, visit func(k seriesStyle, rows []int)) {
	rows := map[string][]int{}
	for _, part := range f.groupBySeries(p.rows) {
		rows[part.name] = part.rows
	}
	for _, k := range f.seriesStyles {
		if len(rows[k.name]) > 0 {
			visit(k, rows[k.name])
		}
	}
}

// applyMarker sets the style's symbol on series, with size in pixels.
func (k seriesStyle) applyMarker(series object, size, opacity float64) object {
	style := object{"color": k.colour, "opacity": opacity}
	if k.isHollow && size >= minSymbolSize {
		style = object{"color": "transparent", "borderColor": k.colour, "borderWidth": 1.3, "opacity": 1}
		size--
	} else if size >= minSymbolSize && (k.symbol == "triangle" || k.symbol == "diamond") {
		size *= 1.2 // these cover less of their box
	}
	series["name"], series["symbol"], series["symbolSize"], series["itemStyle"] = k.id, k.symbol, size, style
	return series
}
