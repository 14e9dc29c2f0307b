package figure

import (
	"cmp"
	"math"
	"strings"
	"unicode"
)

// panel is one pair of axes: the whole chart, or one of its facets.
type panel struct {
	index int
	rowGroup
	x, y                     *axis
	left, top, width, height float64
}

// convertToPixels maps the axis positions (x, y) to pixel coordinates.
func (p *panel) convertToPixels(x, y float64) [2]float64 {
	verticalFraction := 1 - p.y.normalizePosition(y)
	if p.y.isInverted {
		verticalFraction = 1 - verticalFraction
	}
	return [2]float64{p.left + p.width*p.x.normalizePosition(x), p.top + p.height*verticalFraction}
}

// Sizes in pixels.
const (
	lineHeight    = 18.0
	labelSpacing  = 10.0
	panelSpacing  = 22.0
	minPanelWidth = 210.0
	maxPanelCount = 24
)

// countPanelColumns returns the number of columns in the facet grid, balanced across its rows.
func (f *Figure) countPanelColumns() int {
	facets := min(maxPanelCount, len(groupRows(f.facet, f.visibleRows)))
	fit := max(1, int((f.view.Width-40)/minPanelWidth))
	rows := (facets + fit - 1) / fit
	return (facets + rows - 1) / rows
}

func (f *Figure) computeTickCount() int {
	return max(3, min(8, int(f.view.Width/float64(f.countPanelColumns())/85)))
}

// computeDefaultSize returns the width and height of a panel whose height is independent of its content.
func computeDefaultSize(width float64) (float64, float64) {
	return width, max(170, min(330, 0.62*width))
}

// layOutPanels creates one panel per facet, on shared axes. size maps the available width to a panel's width and
// height.
func (f *Figure) layOutPanels(x, y *axis, size func(width float64) (float64, float64)) {
	x.title, y.title = cmp.Or(f.view.XTitle, x.title), cmp.Or(f.view.YTitle, y.title)
	facets, columnCount := groupRows(f.facet, f.visibleRows), f.countPanelColumns()
	if len(facets) > maxPanelCount {
		facets, f.truncationNote = facets[:maxPanelCount], "The chart shows only the first panels. Its CSV file has them all."
	}
	left := f.fitLabels(y, len(y.ticks), 0.5*f.view.Width) + labelSpacing + 4
	if y.title != "" {
		left += lineHeight + 4
	}
	availableWidth := max(40, (f.view.Width-left-panelSpacing*float64(columnCount))/float64(columnCount))
	width, height := f.fitPanelSize(size, availableWidth, (len(facets)+columnCount-1)/columnCount)
	f.fitLabels(y, int(height/11), math.Inf(1))
	below := f.fitXLabels(x, width, left)
	used := float64(columnCount)*(width+panelSpacing) - panelSpacing
	left += max(0, f.view.Width-left-used-panelSpacing) / 2
	above := 10.0
	if f.facet != nil || y.categoryIndex != nil && len(f.spec.Guides) > 0 {
		above += lineHeight + 4
	}
	var grids, xs, ys []any
	for k, facet := range facets {
		p := &panel{k, facet, x, y, left + float64(k%columnCount)*(width+panelSpacing), above + float64(k/columnCount)*(above+height+below), width, height}
		f.panels = append(f.panels, p)
		grids = append(grids, object{"left": p.left, "top": p.top, "width": width, "height": height, "outerBoundsMode": "none"})
		xs, ys = append(xs, f.buildAxisOption(x, k, true)), append(ys, f.buildAxisOption(y, k, k%columnCount == 0))
		if f.facet != nil {
			f.drawText(f.truncateText(facet.name, width*0.92), p.left, p.top-12, "left", f.view.Theme.Foreground)["fontWeight"] = "bold"
		}
		f.Height = p.top + height + below
	}
	f.Option["grid"], f.Option["xAxis"], f.Option["yAxis"] = grids, xs, ys
	f.drawAxisTitles(x, y, left+used/2, (above+f.Height-below)/2)
}

// fitXLabels fits the tick labels below a panel, rotating categories if necessary, and returns their height.
func (f *Figure) fitXLabels(x *axis, width, left float64) float64 {
	horizontalWidth, rotatedWidth := width/float64(max(1, len(x.ticks)))-6, min(150, 1.3*left+20)
	maxWidth := f.fitLabels(x, int(width/11), max(horizontalWidth, rotatedWidth))
	switch availableWidth := width / float64(len(x.ticks)); {
	case x.categoryIndex == nil || maxWidth <= availableWidth-6:
		return lineHeight + 6
	case availableWidth < 16:
		x.labelRotation = 90
		return maxWidth + labelSpacing + 4
	}
	x.labelRotation = 45
	return 0.71*maxWidth + labelSpacing + 12
}

// drawAxisTitles draws each axis title once for all panels, centred at (centre, middle).
func (f *Figure) drawAxisTitles(x, y *axis, centre, middle float64) {
	if y.title != "" {
		titleX := f.panels[0].left - f.fitLabels(y, len(y.ticks), math.Inf(1)) - labelSpacing - 15
		f.drawText(f.truncateText(y.title, 2*middle), titleX, middle, "center", f.view.Theme.Foreground)
		f.graphics[len(f.graphics)-1].(object)["rotation"] = math.Pi / 2
	}
	if x.title != "" {
		f.drawText(f.truncateText(x.title, 2*min(centre, f.view.Width-centre)), centre, f.Height+lineHeight/2, "center", f.view.Theme.Foreground)
		f.Height += lineHeight + 2
	}
}

// RemoveControlCharacters replaces line ends, and the characters that XML does not allow, by spaces.
func RemoveControlCharacters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == 0xfffe || r == 0xffff {
			return ' '
		}
		return r
	}, text)
}

// truncateText removes control characters and shortens text to width. It elides the middle, since long names tend to
// differ at their ends.
func (f *Figure) truncateText(text string, width float64) string {
	text = RemoveControlCharacters(text)
	runes := []rune(text)
	for keptCount := len(runes); keptCount > 3; {
		measured := f.view.MeasureText(text)
		if measured <= width {
			break
		}
		keptCount = max(3, min(keptCount-1, int(float64(keptCount)*width/measured)))
		text = strings.TrimSpace(string(runes[:keptCount-keptCount/2])) + "…" + strings.TrimSpace(string(runes[len(runes)-keptCount/2:]))
	}
	return text
}

// drawGuides draws the reference lines in each panel, and labels them in the first.
func (f *Figure) drawGuides() {
	for _, p := range f.panels {
		var placedLabels labelLayout
		for _, guide := range f.spec.Guides {
			from, to, ok := p.computeGuideEndpoints(guide.Axis, guide.Value, p.y.column != f.y)
			if !ok {
				continue
			}
			f.drawPolyline(f.view.Theme.Muted, true, from, to)
			if p.index == 0 && guide.Label != "" {
				f.labelGuide(p, &placedLabels, f.truncateText(guide.Label, p.width*0.6), from, to)
			}
		}
	}
}

func (f *Figure) labelGuide(p *panel, placedLabels *labelLayout, text string, from, to [2]float64) {
	width := f.view.MeasureText(text)
	x, y := to[0]-width-4, to[1]-9
	if y < p.top+6 {
		y = to[1] + 11
	}
	switch {
	case p.y.categoryIndex != nil && f.facet == nil:
		x, y = min(to[0]-width/2, f.view.Width-width), p.top-9
	case from[0] == to[0] && to[0]+width+8 < p.left+p.width:
		x = to[0] + 5
	case from[0] != to[0] && from[1] != to[1]:
		x, y = from[0]+0.7*(to[0]-from[0])+10, from[1]+0.7*(to[1]-from[1])+6
	}
	for !placedLabels.reserveSpace(x, y, width) {
		y += lineHeight
	}
	f.drawOutlinedText(text, x, y, "left")
}

// computeGuideEndpoints returns a guide's endpoints in pixels, and whether it intersects the panel. If isHorizontal,
// the Y column is on the horizontal axis.
func (p *panel) computeGuideEndpoints(side string, value float64, isHorizontal bool) (from, to [2]float64, ok bool) {
	if side == "diagonal" {
		low, high := max(p.x.min, p.y.min), min(p.x.max, p.y.max)
		return p.convertToPixels(low, low), p.convertToPixels(high, high), low < high
	}
	a := p.y
	if side == "x" || isHorizontal {
		a = p.x
	}
	position := a.transformValue(value)
	pixel := p.convertToPixels(position, position)
	from, to = [2]float64{p.left, pixel[1]}, [2]float64{p.left + p.width, pixel[1]}
	if a == p.x {
		from, to = [2]float64{pixel[0], p.top + p.height}, [2]float64{pixel[0], p.top}
	}
	return from, to, a.categoryIndex == nil && position >= a.min && position <= a.max
}

// labelLayout holds the left x, centre y and width of each placed label, for collision detection.
type labelLayout [][3]float64

// reserveSpace records a label and returns true, unless it would overlap another.
func (l *labelLayout) reserveSpace(x, y, width float64) bool {
	for _, other := range *l {
		if x < other[0]+other[2]+3 && other[0] < x+width+3 && math.Abs(y-other[1]) < fontSize+1 {
			return false
		}
	}
	*l = append(*l, [3]float64{x, y, width})
	return true
}
