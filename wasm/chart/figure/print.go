package figure

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"html"
	"math"
	"slices"
	"strings"
)

// PrintSize is the physical size of an exported figure.
type PrintSize struct {
	// Width and Height are in millimetres. A Height of 0 is the chart's natural height.
	Width, Height float64
	// DotsPerInch is the resolution of a PNG file.
	DotsPerInch float64
	// FontPoints is the font size. Lines and markers scale with it.
	FontPoints float64
}

// DefaultPrintSize is the text width of a printed page, at about 96 layout pixels per inch.
var DefaultPrintSize = PrintSize{Width: 180, DotsPerInch: 300, FontPoints: 9}

const (
	millimetresPerInch, pointsPerInch = 25.4, 72
	minLayoutWidth                    = 180
	// maxPixelCount and maxPixelSide are within the canvas limits of desktop browsers.
	maxPixelCount, maxPixelSide = 64e6, 16384
)

// computePixelSize returns the length in millimetres of one layout pixel.
func (s PrintSize) computePixelSize() float64 {
	return s.FontPoints / pointsPerInch * millimetresPerInch / fontSize
}

// ResizeView returns view with the layout size at which its text prints at s.FontPoints.
func (s PrintSize) ResizeView(view View) (View, error) {
	view.Width, view.Height = s.Width/s.computePixelSize(), s.Height/s.computePixelSize()
	if view.Width < minLayoutWidth {
		return view, fmt.Errorf("a font of %v pt needs a width of at least %v mm: increase the width or reduce the font size", s.FontPoints, math.Ceil(minLayoutWidth*s.computePixelSize()))
	}
	return view, nil
}

// ComputePixelRatio returns the number of PNG pixels for each layout pixel of f.
func (s PrintSize) ComputePixelRatio(f *Figure) (float64, error) {
	// A canvas truncates its size, so the extra 0.01 keeps rounding errors from dropping a pixel.
	width := math.Round(s.Width/millimetresPerInch*s.DotsPerInch) + 0.01
	ratio := width / f.view.Width
	if height := ratio * f.Height; width*height > maxPixelCount || max(width, height) > maxPixelSide {
		return 0, fmt.Errorf("a PNG of %.0f × %.0f pixels is too large for a browser: reduce the resolution or the size, or use SVG", width, height)
	}
	return ratio, nil
}

// AnnotateSVG gives ECharts' rendering of f its size in millimetres and its text alternative.
func (s PrintSize) AnnotateSVG(svg string, f *Figure) string {
	_, content, _ := strings.Cut(svg, ">")
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="%.6gmm" height="%.6gmm" viewBox="0 0 %.6g %.6g" role="img"><title>%s</title>%s`,
		s.Width, f.Height*s.computePixelSize(), f.view.Width, f.Height, html.EscapeString(RemoveControlCharacters(f.FormatSummary())), content)
}

// AnnotatePNG returns png with s.DotsPerInch in a pHYs chunk, in place of any that it has.
func (s PrintSize) AnnotatePNG(png []byte) ([]byte, error) {
	// A chunk has a length, a type and a checksum of 4 bytes each. The signature and the IHDR chunk come first.
	const chunkOverhead, headerLength, metreUnit = 12, 33, 1
	if len(png) < headerLength {
		return nil, errors.New("the browser could not make an image of this size: reduce the resolution, or use SVG")
	}
	order, pixelsPerMetre := binary.BigEndian, uint32(math.Round(s.DotsPerInch*1000/millimetresPerInch))
	chunk := append(order.AppendUint32(order.AppendUint32([]byte("pHYs"), pixelsPerMetre), pixelsPerMetre), metreUnit)
	annotated := append(order.AppendUint32(slices.Clone(png[:headerLength]), uint32(len(chunk)-4)), chunk...)
	annotated = order.AppendUint32(annotated, crc32.ChecksumIEEE(chunk))
	for rest := png[headerLength:]; len(rest) >= chunkOverhead; {
		length := min(len(rest), chunkOverhead+int(order.Uint32(rest)))
		if !bytes.Equal(rest[4:8], chunk[:4]) {
			annotated = append(annotated, rest[:length]...)
		}
		rest = rest[length:]
	}
	return annotated, nil
}
