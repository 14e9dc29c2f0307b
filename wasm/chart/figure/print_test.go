package figure

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"math"
	"strings"
	"testing"

	"pare/core/result"
)

func TestExportedFiguresHaveTheRequestedSize(t *testing.T) {
	res := newSampleResult(20, func(i int) (_, _, _ float64, _ string) { return float64(i), float64(i % 7), 1, "abc"[i%3:] })
	size := PrintSize{Width: 85, Height: 70, DotsPerInch: 600, FontPoints: 7}
	view, err := size.ResizeView(newTestView(res, 0))
	if actual := fontSize * 85 / view.Width / 25.4 * 72; err != nil || math.Abs(actual-7) > 1e-9 {
		t.Fatalf("the font is %v pt: %v", actual, err)
	}
	view.Title = "Figure 1"
	for _, spec := range []result.Chart{
		{Kind: result.Line, X: "x", IsSquare: true}, {Kind: result.Line, X: "x", Facet: "name"}, {Kind: result.Scatter, X: "x", Series: "name"},
		{Kind: result.Bar, X: "name"}, {Kind: result.Scatter3D, X: "x", Z: "z"}, {Kind: result.ClusteredHeatmap, X: "name", Z: "z"},
	} {
		spec.Table, spec.Y = "t", "y"
		f, err := BuildFigure(res, spec, view)
		if err != nil {
			t.Fatal(spec, err)
		}
		ratio, err := size.ComputePixelRatio(f)
		if svg := size.AnnotateSVG("<svg></svg>", f); err != nil || int(ratio*view.Width) != 2008 || !strings.Contains(svg, `width="85mm" height="70mm"`) {
			t.Errorf("%s is %v pixels wide (%v), with the SVG %s", spec.Kind, ratio*view.Width, err, svg)
		}
		if p := f.panels[0]; spec.IsSquare && p.width != p.height {
			t.Errorf("the square panel is %v × %v", p.width, p.height)
		}
	}
	view.Height = 60
	if _, err := BuildFigure(res, result.Chart{Kind: result.Line, Table: "t", X: "x", Y: "y"}, view); !errors.Is(err, ErrTooShort) {
		t.Errorf("a height of 60 pixels gave %v", err)
	}
}

func TestPNGRecordsItsResolutionOnce(t *testing.T) {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, image.NewGray(image.Rect(0, 0, 3, 2))); err != nil {
		t.Fatal(err)
	}
	annotated := encoded.Bytes()
	for _, dotsPerInch := range []float64{72, 300} {
		var err error
		if annotated, err = (PrintSize{DotsPerInch: dotsPerInch}).AnnotatePNG(annotated); err != nil {
			t.Fatal(err)
		}
	}
	const expected = "pHYs\x00\x00\x2e\x23\x00\x00\x2e\x23\x01" // 11,811 pixels per metre
	if _, err := png.Decode(bytes.NewReader(annotated)); err != nil || bytes.Count(annotated, []byte("pHYs")) != 1 || !bytes.Contains(annotated, []byte(expected)) {
		t.Errorf("%q: %v", annotated, err)
	}
}
