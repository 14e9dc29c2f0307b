package fits

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pare/core/internal/testkit"
)

const (
	dr7Cards      = "SIMPLE=T BITPIX=-32 NAXIS=2 NAXIS1=4 NAXIS2=4 COEFF0=3 COEFF1=0.25 "
	dr8PixelCards = "TFORM1='E' TTYPE1='flux' TFORM2='E' TTYPE2='loglam' TFORM3='E' TTYPE3='ivar'"
)

var (
	// Pixel 1 has no error estimate, and pixel 2 is masked.
	dr7Pixels = encodeValues([]float32{1, 50, 60, 7, 0, 0, 0, 0, 1, 0, 1, 1, 0, 0, 1 << 24, 1 << 30})
	dr8Pixels = encodeValues([]float32{1, 3.6, 1, 2, 3.7, 1})
)

func parseSpectrum(t *testing.T, units ...[]byte) *Spectrum {
	t.Helper()
	file, err := Parse(slices.Concat(units...))
	if err != nil {
		t.Fatal(err)
	}
	return file.ReadSpectrum()
}

func TestInvalidPixelsAreInterpolated(t *testing.T) {
	spectrum, flux := parseSpectrum(t, encodeHDU(dr7Cards, dr7Pixels)), make([]float64, 4)
	first, last := spectrum.Wavelengths[0], spectrum.Wavelengths[3]
	spectrum.InterpolateFlux([]float64{first - 1, first, (first + last) / 2, last + 1}, flux)
	if !math.IsNaN(flux[0]) || !math.IsNaN(flux[3]) {
		t.Errorf("actual flux %v, expected NaN at both ends", flux)
	}
	testkit.AssertNear(t, "flux", flux[1:3], []float64{1, 4}, 1e-12)
}

func describeClass(s *Spectrum) string {
	return fmt.Sprintf("%s/%s/%v/%t", s.Class, s.Subclass, s.ZWarning, s.HasNoTarget)
}

func TestDR7ClassesMapToThoseOfDR8(t *testing.T) {
	for cards, expected := range map[string]string{
		"SPEC_CLN=0":               "//NaN/false",
		"SPEC_CLN=3 Z_WARNIN=129":  "QSO//129/false",
		"SPEC_CLN=4":               "QSO/HIZ_QSO/NaN/false",
		"SPEC_CLN=5":               "//NaN/true",
		"SPEC_CLN=6":               "STAR/STAR_LATE/NaN/false",
		"SPEC_CLN=7":               "GALAXY/GAL_EM/NaN/false",
		"SPEC_CLN=2 OBJTYPE='SKY'": "//NaN/true",
	} {
		if actual := describeClass(parseSpectrum(t, encodeHDU(dr7Cards+cards, dr7Pixels))); actual != expected {
			t.Errorf("%s: actual %s, expected %s", cards, actual, expected)
		}
	}
}

func TestSkyAndUnpluggedFibresHaveNoClass(t *testing.T) {
	for warning, expected := range map[int32]string{0: "QSO/AGN/0/false", 4: "QSO/AGN/4/false", 5: "//5/true", 128: "//128/true"} {
		object := encodeTable("BINTABLE", "TFORM1='3A' TTYPE1='CLASS' TFORM2='3A' TTYPE2='SUBCLASS' TFORM3='J' TTYPE3='ZWARNING'", 1, encodeValues("QSOAGN", warning), nil)
		spectrum := parseSpectrum(t, encodeHDU(emptyPrimary, nil), encodeTable("BINTABLE", dr8PixelCards, 2, dr8Pixels, nil), object)
		if actual := describeClass(spectrum); actual != expected {
			t.Errorf("ZWARNING %d: actual %s, expected %s", warning, actual, expected)
		}
	}
}

func TestSpectraAgreeWithAstropy(t *testing.T) {
	readShared := func(name string) []byte {
		content, err := os.ReadFile(testkit.RequireSharedPath(t, "data/spectra/"+name))
		if err != nil {
			t.Fatal(err)
		}
		return content
	}
	rows, err := csv.NewReader(bytes.NewReader(readShared("index.csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows[1:] {
		if strings.HasSuffix(row[0], ".gz") {
			continue // package load decompresses
		}
		spectrum, fluxSum := parseSpectrum(t, readShared(row[0])), 0.0
		for _, flux := range spectrum.Flux {
			fluxSum += flux
		}
		// The index has about six significant digits.
		pixelCount := len(spectrum.Flux)
		for k, actual := range []float64{float64(pixelCount), spectrum.Wavelengths[0], spectrum.Wavelengths[pixelCount-1], spectrum.Flux[1000], fluxSum} {
			expected, _ := strconv.ParseFloat(row[9+k], 64)
			testkit.AssertNear(t, row[0]+" "+rows[0][9+k], []float64{actual}, []float64{expected}, 1e-5*math.Abs(expected))
		}
	}
}
