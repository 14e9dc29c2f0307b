package dataset

import (
	"fmt"
	"testing"
)

func TestWavelengthsDifferFromNumberedColumns(t *testing.T) {
	for _, c := range []struct {
		format        string
		first, step   float64
		expectedTitle string
	}{
		{"%.2f", 3800, 1.5, "Wavelength"}, {"%v nm", 400, 2, "Wavelength (nm)"}, {"X%v", 1100, 2, "Wavelength"}, {"%v", 350, 1, "Wavelength"},
		{"%v cm-1", 4000, -4, "Wavenumber (cm⁻¹)"}, {"nm_%v", 900, 1, "Wavelength (nm)"}, {"abs%v", 900, 2, "Wavelength"},
		{"%.3e", 900, 2, "Wavelength"}, {"%v ppm", 2, -0.25, "Chemical shift (ppm)"},
		{"%v", 0, 1, ""}, {"X%v", 1, 1, ""}, {"X%v", 3, 1, ""}, {"gene %v", 100, 1, ""}, {"%v", 5, 0, ""}, {"%v", 1990, 1, ""},
	} {
		names := []string{"temperature", "batch 2"}
		for j := range 20 {
			names = append(names, fmt.Sprintf(c.format, c.first+c.step*float64(j)))
		}
		axis := FindSpectralAxis(names)
		if (axis != nil) != (c.expectedTitle != "") || axis != nil && (axis.Title != c.expectedTitle || axis.Wavelengths[1] != c.first+c.step || axis.ColumnIndices[1] != 3) {
			t.Errorf("%q gave %v", names[2:4], axis)
		}
		if ParseWavelengths(names) != nil || (ParseWavelengths(names[2:]) != nil) != (axis != nil) {
			t.Errorf("ParseWavelengths must accept only a complete axis: %q", names[2:4])
		}
	}
	var identifiers, decimalCommas []string
	for j := range 20 {
		identifiers, decimalCommas = append(identifiers, fmt.Sprint("gene", 200+j*j*3)), append(decimalCommas, fmt.Sprint(900+j, ",5"))
	}
	if actual := ParseWavelengths(identifiers); actual != nil {
		t.Errorf("sorted identifiers gave %v", actual)
	}
	if actual := ParseWavelengths(decimalCommas); actual == nil || actual[1] != 901.5 {
		t.Errorf("decimal commas gave %v", actual)
	}
}
