package run_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"testing"

	"pare/core/format/recipe"
	"pare/core/result"
	"pare/core/run"
	"pare/core/run/runtest"
	"pare/core/table/load"
)

// encodeSpectrum returns a DR7 file from startWavelength to endWavelength, in
// ångströms. A quasar has an emission line at 6000 Å, and a star has none.
func encodeSpectrum(index int, isQuasar bool, startWavelength, endWavelength float64) load.File {
	const pixelCount, blockSize = 400, 2880
	step, class, lineHeight := math.Log10(endWavelength/startWavelength)/(pixelCount-1), 1, 0.0
	if isQuasar {
		class, lineHeight = 3, 5
	}
	var content []byte
	for _, card := range [][2]any{
		{"SIMPLE", "T"}, {"BITPIX", -32}, {"NAXIS", 2}, {"NAXIS1", pixelCount}, {"NAXIS2", 4},
		{"COEFF0", math.Log10(startWavelength)}, {"COEFF1", step}, {"SPEC_CLN", class},
	} {
		content = fmt.Appendf(content, "%-8s= %-70v", card[0], card[1])
	}
	content = fmt.Appendf(content, "%-*s", blockSize-len(content), "END")
	image := make([]float32, 4*pixelCount) // flux, flux less its continuum, error, mask
	for i := range pixelCount {
		offset := (startWavelength*math.Pow(10, step*float64(i)) - 6000) / 200
		image[i], image[2*pixelCount+i] = float32(10+0.1*math.Sin(float64(i*(index+1)))+lineHeight*math.Exp(-offset*offset)), 1
	}
	content, _ = binary.Append(content, binary.BigEndian, image) // a slice of floats always encodes
	return load.NewMemoryFile(fmt.Sprintf("spSpec-%d.fit", index), append(content, make([]byte, blockSize-len(content)%blockSize)...))
}

func TestSpectraAreResampledToTheModelsGrid(t *testing.T) {
	var files []load.File
	for index := range 12 {
		files = append(files, encodeSpectrum(index, index%2 == 0, 3700, 9100))
	}
	export := result.Export{Kind: result.FittedModel, Name: "detector", Pipeline: "pca:keep=1", Model: "logistic"}
	_, model := exportFile(t, recipe.New("compare"), export, files...)
	applyToSpectra := func(files ...load.File) *result.Result {
		res, err := runtest.ApplyModel(t.Context(), model, run.ApplyOptions{}, files...)
		if err != nil {
			t.Fatal(err)
		}
		return res
	}
	quasar := encodeSpectrum(20, true, 3700, 9100)
	batch := applyToSpectra(quasar, encodeSpectrum(21, false, 4100, 9100), encodeSpectrum(22, true, 3700, 8200))
	assertColumn(t, batch, "predicted", "QSO", "STAR", "QSO")
	assertNoProblem(t, batch)
	runtest.AssertContains(t, batch.Notices, "extended with their nearest valid flux: “spSpec-21.fit” and “spSpec-22.fit”")
	if alone := listProbabilities(applyToSpectra(quasar))[0]; !areClose(alone, listProbabilities(batch)[0]) {
		t.Errorf("the probabilities are %v alone and %v beside shorter spectra", alone, listProbabilities(batch)[0])
	}
}
