//go:build js && wasm

package chart

import (
	"encoding/json"
	"fmt"
	"math"
	"sync"
	"syscall/js"
	"time"
	"weak"

	"pare/core/kernel"
	"pare/core/result"
	"pare/wasm/chart/figure"
	"pare/wasm/dom"
	"pare/wasm/ui/components"
)

// getChartModule returns the exports of site/src/charts.ts.
func getChartModule() js.Value { return js.Global().Get("pare").Get("charts") }

func (p *plot) schedulePaint(element js.Value) {
	getChartModule().Call("schedulePaint", element, getPlotOwner())
}

// getPlotOwner returns the Owner of charts.ts, a singleton that serves every plot.
var getPlotOwner func() js.Value

func init() {
	getPlotOwner = sync.OnceValue(func() js.Value {
		return js.ValueOf(map[string]any{
			"computeLayout": newPlotCallback(func(p *plot, args []js.Value) any { return p.computeLayout(args, nil) }),
			"startLayout":   js.FuncOf(startLayout),
			"formatTooltip": newPlotCallback((*plot).formatTooltip),
			"handleDrag":    newPlotCallback((*plot).handleDrag),
			"deletePlot":    newPlotCallback(func(p *plot, _ []js.Value) any { delete(plots, p.id); return nil }),
		})
	})
}

func newPlotCallback(f func(p *plot, args []js.Value) any) js.Func {
	return js.FuncOf(func(_ js.Value, args []js.Value) any { return callOnPlot(args, f) })
}

// callOnPlot calls f with the plot whose id is args[0], and the other arguments. A panic is returned as an error
// message, since it would otherwise terminate the page's Go program.
func callOnPlot(args []js.Value, f func(p *plot, args []js.Value) any) (returnValue any) {
	defer func() {
		if panicValue := recover(); panicValue != nil {
			returnValue = fmt.Sprintf("A fault in Pare stopped this chart (%v).", panicValue)
		}
	}()
	if p := plots[args[0].String()]; p != nil {
		return f(p, args[1:])
	}
	return ""
}

// computeLayout returns the figure for a width and a theme, or an error message. yield is that of figure.View.
func (p *plot) computeLayout(args []js.Value, yield func()) any {
	p.view.Width, p.view.Theme = args[0].Float(), figure.Light
	if args[1].Bool() {
		p.view.Theme = figure.Dark
	}
	res, view := p.res, p.view
	view.Selected, view.IsPreview, view.Yield = p.selection.Rows, p.dragStartView != nil, yield
	laidOut, jsFigure, err := buildFigure(res, p.spec, view)
	if p.res == res {
		p.figure = laidOut
	}
	if err != nil {
		return components.FormatSentence(err.Error())
	}
	return jsFigure
}

// startLayout is the JavaScript function that calls computeLayout in a goroutine, and passes the result to its last
// argument. The goroutine returns to the event loop at intervals, so that a long table does not block the page.
func startLayout(_ js.Value, args []js.Value) any {
	const maxTaskDuration = 25 * time.Millisecond
	taskStart := time.Now()
	yield := func() {
		if time.Since(taskStart) > maxTaskDuration {
			resumed := make(chan struct{})
			dom.SetTimeout(0, func() { close(resumed) })
			<-resumed
			taskStart = time.Now()
		}
	}
	go func() {
		args[len(args)-1].Invoke(callOnPlot(args, func(p *plot, args []js.Value) any { return p.computeLayout(args, yield) }))
	}()
	return nil
}

// buildFigure lays out a chart, and also returns it as the Figure type of charts.ts.
func buildFigure(res *result.Result, spec result.Chart, view figure.View) (*figure.Figure, any, error) {
	view.MeasureText, view.Styles = newTextMeasurer(), getCachedStyles(res, view.Yield)
	f, err := figure.BuildFigure(res, spec, view)
	if err != nil {
		return nil, nil, err
	}
	option, err := json.Marshal(f.Option)
	points := make([]any, len(f.Points))
	for k, xy := range f.Points {
		array := js.Global().Get("Uint8Array").New(8 * len(xy))
		js.CopyBytesToJS(array, kernel.ViewBytes(xy))
		points[k] = array
	}
	return f, map[string]any{"option": string(option), "points": points, "width": view.Width, "height": f.Height, "summary": f.FormatSummary()}, err
}

// newTextMeasurer returns a function that measures text widths in the browser and memoizes them.
func newTextMeasurer() func(string) float64 {
	widths, module := map[string]float64{}, getChartModule()
	return func(text string) float64 {
		if _, isCached := widths[text]; !isCached {
			widths[text] = module.Call("measureText", text, "12px "+figure.Font).Float()
		}
		return widths[text]
	}
}

// styleCache holds the styles of the most recently drawn result, with a weak reference to that result.
var styleCache struct {
	res    weak.Pointer[result.Result]
	styles figure.Styles
}

func getCachedStyles(res *result.Result, yield func()) figure.Styles {
	if styleCache.res.Value() != res {
		styleCache.res, styleCache.styles = weak.Make(res), figure.NewStyles(res, yield)
	}
	return styleCache.styles
}

func (p *plot) formatTooltip(args []js.Value) any {
	lines := []any{}
	if p.figure == nil {
		return lines
	}
	points := make([][2]int, args[0].Length())
	for k := range points {
		points[k] = [2]int{args[0].Index(k).Index(0).Int(), args[0].Index(k).Index(1).Int()}
	}
	for _, line := range p.figure.FormatTooltip(points) {
		lines = append(lines, line)
	}
	return lines
}

func (p *plot) handleDrag(args []js.Value) any {
	x0, y0, x1, y1, hasEnded, isAdditive := args[0].Float(), args[1].Float(), args[2].Float(), args[3].Float(), args[4].Bool(), args[5].Bool()
	isClick := p.dragStartView == nil && math.Hypot(x1-x0, y1-y0) < 4
	switch {
	case p.spec.Kind == result.Scatter3D && !isClick:
		p.rotateByDrag(x1-x0, y1-y0, hasEnded)
	case !hasEnded || p.figure == nil || p.selection.OnSelect == nil:
	case p.spec.Kind == result.Dendrogram:
		if isClick {
			p.selection.OnSelect(p.figure.FindCutNode(y1), false)
		}
	case p.spec.Kind == result.Line:
		if isClick {
			p.selection.OnSelect(p.figure.FindNearestRowByX(x1), false)
		}
	case isClick:
		p.selection.OnSelect(p.figure.FindNearestRow(x1, y1), isAdditive)
	default:
		p.selection.OnSelect(p.figure.FindRowsInRectangle(x0, y0, x1, y1), isAdditive)
	}
	return nil
}

// rotateByDrag rotates the view for a drag of (deltaX, deltaY) pixels from its start.
func (p *plot) rotateByDrag(deltaX, deltaY float64, hasEnded bool) {
	const radiansPerPixel = 0.008
	if p.dragStartView == nil {
		p.dragStartView = new(p.view)
	}
	if p.rotateView(*p.dragStartView, -deltaX*radiansPerPixel, deltaY*radiansPerPixel); hasEnded {
		p.dragStartView = nil
	}
	p.schedulePaint(dom.GetElementByID(p.id).Value)
}
