package screens

import (
	"fmt"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pare/site/browser"
)

// makeSpectraCSV returns 60 spectra with a random gain and offset. The height of the peak at 1,200 nm is "protein".
func makeSpectraCSV() string {
	rng, text := rand.New(rand.NewPCG(7, 0)), new(strings.Builder)
	text.WriteString("sample,protein")
	for j := range 50 {
		fmt.Fprintf(text, ",%d nm", 1100+8*j)
	}
	for i := range 60 {
		protein, water, gain, offset := 10+4*rng.Float64(), 20+2*rng.Float64(), 1+0.1*rng.NormFloat64(), 0.1*rng.NormFloat64()
		fmt.Fprintf(text, "\nwheat-%d,%.2f", i+1, protein)
		for j := range 50 {
			absorbance := protein*math.Exp(-math.Pow((float64(j)-12.5)/5, 2)) + water*math.Exp(-math.Pow(float64(j-35)/8, 2))
			fmt.Fprintf(text, ",%.5f", 1+offset+gain*absorbance/40+0.002*rng.NormFloat64())
		}
	}
	return text.String()
}

func TestCalibrationFromSpectraToFiguresAndReport(t *testing.T) {
	p, spectra := browser.OpenPage(t, "#/data"), makeSpectraCSV()
	openFile(p, "wheat.csv", spectra)
	p.SetFieldValue("#outcome", "protein")
	setGrid(p, "snv\nsnv+anova:keep=5", "pls")
	p.ClickElement("#run")
	p.WaitForElement("#report")
	p.OpenResultTab("spectra")

	const title, menu = "RMSECV by PLS component count", `[data-chart="spectra_components"] .chart-export`
	downloadChart := func(format string) string {
		_, content := p.CaptureDownload(func() { p.ClickLabel("Download " + title + " as " + format) })
		return content
	}
	p.ClickLabel("Export " + title)
	p.SetFieldValue(menu+" [name=width]", "wide")
	waitForElementText(p, menu, "Width (mm) must be a number")
	for name, value := range map[string]string{"width": "85", "height": "60", "font": "7", "resolution": "600", "title": "<b>Wheat</b>", "y-title": "RMSECV (%)"} {
		p.SetFieldValue(menu+" [name="+name+"]", value)
	}
	svg, picture, numbers := downloadChart("SVG"), downloadChart("PNG"), downloadChart("CSV")
	assertContains(t, "the SVG", svg, `width="85mm" height="60mm"`, "&lt;b&gt;Wheat&lt;/b&gt;</text>", "RMSECV (%)</text>")
	if size, err := png.DecodeConfig(strings.NewReader(picture)); err != nil || size.Width != 2008 || size.Height != 1417 || !strings.Contains(picture, "pHYs") {
		t.Errorf("the PNG is %d × %d pixels, expected 2008 × 1417 with a resolution: %v", size.Width, size.Height, err)
	}
	p.AssertAccessible()

	p.OpenResultTab("export")
	_, report := p.CaptureDownload(func() { p.ClickElement("#report") })
	if assertContains(t, "the report", report, "<title>"+title, "<title>Mean preprocessed spectrum", "<title>Coefficients by wavelength"); strings.Contains(report, "<title>Raw spectra") {
		t.Error("the report shows single spectra")
	}
	_, recipe := p.CaptureDownload(func() { p.ClickLabel("Download the recipe") })
	outputDirectory := t.TempDir()
	command := exec.Command(browser.GetArtifactPath(t, "bin/pare"), "run", p.WriteTempFile("recipe.json", recipe), p.WriteTempFile("wheat.csv", spectra), "--out", outputDirectory)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	// Native kernels use fused multiply-add and WebAssembly ones do not, so the last digits differ.
	areCellsEqual := func(a, b string) bool {
		x, errX := strconv.ParseFloat(a, 64)
		y, errY := strconv.ParseFloat(b, 64)
		return a == b || errX == nil && errY == nil && math.Abs(x-y) < 1e-9
	}
	splitCells := func(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }
	if actual, err := os.ReadFile(filepath.Join(outputDirectory, "spectra_components.csv")); err != nil || !slices.EqualFunc(splitCells(string(actual)), splitCells(numbers), areCellsEqual) {
		t.Errorf("the command line's RMSECV is (%v)\n%s\nexpected\n%s", err, actual, numbers)
	}
}
