//go:build js && wasm

package chart

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"strings"
	"time"
	"unicode"

	"pare/core/result"
	"pare/wasm/chart/figure"
	"pare/wasm/dom"
	"pare/wasm/rpc"
)

var errNoLibrary = errors.New("the charts have not loaded: check the connection, and try again")

// RenderSVG renders a chart in the light theme for one value of its Pick column. It first yields to the event loop,
// so that a report's many charts do not block the page.
func RenderSVG(res *result.Result, spec result.Chart, pick string) (string, error) {
	time.Sleep(time.Millisecond)
	if _, err := rpc.AwaitPromise(getChartModule().Call("loadLibrary")); err != nil {
		return "", errNoLibrary
	}
	return exportSVG(res, spec, figure.View{Pick: pick}, figure.DefaultPrintSize)
}

// buildPrintFigure is buildFigure in the light theme, at a physical size.
func buildPrintFigure(res *result.Result, spec result.Chart, view figure.View, size figure.PrintSize) (*figure.Figure, any, error) {
	if !getChartModule().Call("isLibraryLoaded").Bool() {
		return nil, nil, errNoLibrary
	}
	view, err := size.ResizeView(view)
	if err != nil {
		return nil, nil, err
	}
	view.Theme = figure.Light
	return buildFigure(res, spec, view)
}

func exportSVG(res *result.Result, spec result.Chart, view figure.View, size figure.PrintSize) (string, error) {
	f, jsFigure, err := buildPrintFigure(res, spec, view, size)
	if err != nil {
		return "", err
	}
	return size.AnnotateSVG(getChartModule().Call("renderSVG", jsFigure).String(), f), nil
}

// getExportView returns the chart's view with the labels from its export menu.
func (p *plot) getExportView() figure.View {
	view := p.view
	view.Title, view.XTitle, view.YTitle = p.menu.title, p.menu.xTitle, p.menu.yTitle
	return view
}

func (p *plot) saveSVG() error {
	size, err := parsePrintSize()
	if err != nil {
		return err
	}
	svg, err := exportSVG(p.res, p.spec, p.getExportView(), size)
	if err == nil {
		dom.DownloadBytes(p.formatFileName()+".svg", []byte(svg))
	}
	return err
}

func (p *plot) savePNG() error {
	size, err := parsePrintSize()
	if err != nil {
		return err
	}
	f, jsFigure, err := buildPrintFigure(p.res, p.spec, p.getExportView(), size)
	if err != nil {
		return err
	}
	pixelRatio, err := size.ComputePixelRatio(f)
	if err != nil {
		return err
	}
	_, encoded, _ := strings.Cut(getChartModule().Call("renderPNG", jsFigure, pixelRatio).String(), ",")
	png, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return err
	}
	if png, err = size.AnnotatePNG(png); err == nil {
		dom.DownloadBytes(p.formatFileName()+".png", png)
	}
	return err
}

func (p *plot) saveCSV() error {
	var csv bytes.Buffer
	err := p.res.Table(p.spec.Table).WriteCSV(&csv)
	if err == nil {
		dom.DownloadBytes(FormatFileName(p.spec.Title)+".csv", csv.Bytes())
	}
	return err
}

func (p *plot) formatFileName() string { return FormatFileName(p.spec.Title + " " + p.view.Pick) }

// FormatFileName converts a title to a file name: its words in lower case, joined by hyphens and truncated to 80
// characters. Combining marks, such as Devanagari vowel signs, and pictographs are parts of words. A title with
// no word gives "untitled".
func FormatFileName(title string) string {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark, unicode.So) })
	name := []rune(strings.Join(words, "-"))
	return cmp.Or(string(name[:min(len(name), 80)]), "untitled")
}
