package supervised_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"pare/core/internal/testkit"
	"pare/core/result"
	"pare/core/run/runtest"
	"pare/core/table"
)

// makeSpectraCSV returns 60 spectra from 1,000 to 1,390 nm, also as rows. The height of a peak at 1,100 nm is
// the outcome; a peak at 1,250 nm and the baseline vary on their own, so PLS needs three components.
func makeSpectraCSV(formatOutcome func(height float64) any) (text string, rows [][]float64) {
	const wavelengthCount = 40
	for j := range wavelengthCount {
		text += fmt.Sprint(1000+10*j, " nm,")
	}
	text += "class\n"
	for _, noise := range testkit.GenerateNoise(3, 60, wavelengthCount+3) {
		row, factors := noise[:wavelengthCount], noise[wavelengthCount:]
		for j := range row {
			row[j] = 0.02*row[j] + factors[0]*math.Exp(-math.Pow(float64(j-10)/3, 2)) + 3*factors[1]*math.Exp(-math.Pow(float64(j-25)/12, 2)) + 2*factors[2]
			text += fmt.Sprint(row[j], ",")
		}
		text, rows = text+fmt.Sprintln(formatOutcome(factors[0])), append(rows, row)
	}
	return text, rows
}

func findPeakWavelength(t *result.Table) float64 {
	return t.Column("wavelength").Numbers[floats.MaxIdx(t.Column("value").Numbers)]
}

func TestSpectraTabOfACalibration(t *testing.T) {
	text, rows := makeSpectraCSV(func(height float64) any { return height })
	r := runtest.NewRecipe("compare", "pipeline=none", "model=pls:components=3", "repeats=1")
	r.Roles = map[string]table.Role{"class": table.Outcome}
	res := runtest.RunRecipe(t, runtest.ReadCSV(t, text), r)
	rmsecv := res.Table("spectra_components").Column("score").Numbers
	if expected := findMeanScore(t, res, "rmse"); len(rmsecv) != 20 || math.Abs(rmsecv[2]-expected) > 1e-12 || rmsecv[1] < 3*rmsecv[2] {
		t.Errorf("RMSECV is %v, expected a drop to the comparison's %v at 3 components", rmsecv, expected)
	}
	if actual := findPeakWavelength(res.Table("spectra_coefficients")); math.Abs(actual-1100) > 10 {
		t.Errorf("the largest coefficient is at %v nm, expected 1100", actual)
	}
	var actualMean, expectedMean float64
	for stratum := range 3 {
		actualMean += res.Table("spectra_raw_mean").Column("value").Numbers[40*stratum+7] / 3
	}
	for _, row := range rows {
		expectedMean += row[7] / 60
	}
	sample := res.Table("spectra_raw").Column("value").Numbers[:40]
	if math.Abs(actualMean-expectedMean) > 1e-12 || !slices.ContainsFunc(rows, func(row []float64) bool { return slices.Equal(row, sample) }) {
		t.Errorf("the mean is %v, expected %v; or %v is not a row", actualMean, expectedMean, sample)
	}
	if redacted := res.WithoutRows(); redacted.Table("spectra_raw") != nil || redacted.Table("spectra_raw_mean") == nil || res.Table("spectra_preprocessed") != nil {
		t.Error("expected samples as row data, means as a summary, and no preprocessed spectra")
	}
}

func TestSpectraTabOfClasses(t *testing.T) {
	text, _ := makeSpectraCSV(func(height float64) any { return map[bool]string{true: "case", false: "control"}[height > 0] })
	res := runComparisonOn(t, text, "pipeline=snv+anova:keep=12", "model=lda", "repeats=1")
	if sample := res.Table("spectra_preprocessed").Column("value").Numbers[:40]; math.Abs(floats.Sum(sample)) > 1e-9 || res.WithoutRows().Table("spectra_preprocessed") != nil {
		t.Errorf("expected a centred spectrum, as row data: %v", sample)
	}
	var actual, expected []float64
	bands := res.Table("spectra_bands")
	for i, from := range bands.Column("from").Numbers {
		for wavelength := from; wavelength <= bands.Column("to").Numbers[i]; wavelength += 10 {
			actual = append(actual, wavelength)
		}
	}
	for j, coefficient := range res.Table("spectra_coefficients").Column("value").Numbers {
		if coefficient != 0 {
			expected = append(expected, float64(1000+10*j))
		}
	}
	if !slices.Equal(actual, expected) || len(actual) != 12 || bands.Len() == 12 {
		t.Errorf("%d bands cover %v, expected runs of the 12 wavelengths with coefficients, %v", bands.Len(), actual, expected)
	}
}

func TestTheMeanSpectrumOfASmallClassIsNotShown(t *testing.T) {
	rowIndex := 0
	text, _ := makeSpectraCSV(func(float64) any { rowIndex++; return makeRareClass(4)(rowIndex - 1) })
	res := runComparisonOn(t, text, "pipeline=none", "model=lda", "repeats=1")
	if actual := slices.Compact(res.Table("spectra_raw_mean").Column("series").Text); !slices.Equal(actual, []string{"All rows"}) {
		t.Errorf("the means are of %q", actual)
	}
}
