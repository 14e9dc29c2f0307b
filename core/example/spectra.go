package example

import (
	"fmt"
	"math"
	"math/rand/v2"

	"pare/core/dataset"
	"pare/core/estimator"
	"pare/core/table"
)

// spectralLine is a spectral line: its wavelength in ångströms and its relative strength.
type spectralLine struct{ wavelength, strength float64 }

var (
	balmerLines   = []spectralLine{{6564.6, 1}, {4862.7, 0.9}, {4341.7, 0.8}, {4102.9, 0.7}, {3971.2, 0.6}, {3890.2, 0.5}}
	metalLines    = []spectralLine{{3934.8, 1}, {3969.6, 0.9}, {4305.3, 0.4}, {5176.7, 0.6}, {5894.6, 0.6}, {8500.4, 0.3}, {8544.4, 0.5}, {8664.5, 0.4}}
	emissionLines = []spectralLine{{6564.6, 1}, {4862.7, 0.65}, {4341.7, 0.5}, {4102.9, 0.4}, {5877.3, 0.2}, {6680, 0.12}, {4472.7, 0.12}, {4687, 0.15}}
	// Temperatures run from 3,500 K to 21,000 K, and emission lines are 10 to 22 Å wide.
	temperatureSteps, widthSteps = 200, 5
)

type star struct {
	temperatureIndex, widthIndex                                        int
	brightness, hydrogenDepth, metalDepth, emissionStrength, noiseLevel float64
}

// SimulateSpectra simulates stars on 3800–9000 Å, laid out as SDSS files are when read:
// noisy black bodies with absorption lines, of which one in a hundred has the
// broad Balmer and helium emission of a cataclysmic variable instead.
func SimulateSpectra(seed uint64, trainCount, searchCount, wavelengthCount int) *table.Table {
	rng, rowCount := estimator.NewRand(seed, "spectra"), trainCount+searchCount
	stars, names := make([]star, rowCount), make([]string, rowCount)
	class, set, sn := make([]float64, rowCount), make([]float64, rowCount), make([]float64, rowCount)
	for i := range stars {
		if i%100 == 7 {
			class[i] = 1
		}
		if i >= trainCount {
			set[i] = 1
		}
		sn[i] = math.Round(10*max(2, 20*math.Exp(0.6*rng.NormFloat64()))) / 10
		stars[i], names[i] = newStar(rng, class[i] == 1, sn[i]), fmt.Sprintf("simulated-%05d", i+1)
	}
	t := &table.Table{RowCount: rowCount, Columns: []table.Column{
		{Name: "file", Kind: table.Text, Role: table.Identifier, Text: names},
		newOutcomeColumn("class", []string{"ordinary", "cataclysmic"}, class),
		{Name: "sn", Kind: table.Numeric, Role: table.Ignored, RoleReason: "it measures the observation, not the star", Values: sn},
		{Name: "set", Kind: table.Categorical, Role: table.Ignored, RoleReason: "it marks the rows to search", Levels: []string{"train", "search"}, Values: set},
	}}
	for j := range wavelengthCount {
		wavelength := 3800 * math.Pow(9000.0/3800, float64(j)/float64(wavelengthCount-1))
		t.Columns = append(t.Columns, dataset.NewNumericColumn(fmt.Sprintf("%.2f", wavelength), simulateFluxes(stars, wavelength, rng)))
	}
	return t
}

func newStar(rng *rand.Rand, isRare bool, sn float64) star {
	temperatureFraction := rng.Float64()
	s := star{brightness: 5 + 60*rng.Float64(), noiseLevel: 1 / sn}
	if isRare {
		temperatureFraction = 0.4 + 0.6*temperatureFraction
		s.emissionStrength, s.widthIndex = 1+3*rng.Float64(), rng.IntN(widthSteps)
	} else {
		// Hydrogen lines are deepest in A stars, and metal lines in cool ones.
		s.hydrogenDepth = (0.1 + 0.5*computeGaussian(temperatureFraction-0.55, 0.2)) * (0.7 + 0.3*rng.Float64())
		s.metalDepth = 0.55 * (1 - temperatureFraction) * (1 - temperatureFraction) * (0.4 + 0.6*rng.Float64())
	}
	s.temperatureIndex = int(temperatureFraction * float64(temperatureSteps-1))
	return s
}

// simulateFluxes returns every star's flux at one wavelength.
func simulateFluxes(stars []star, wavelength float64, rng *rand.Rand) []float64 {
	continuum, emissionProfile := make([]float64, temperatureSteps), make([]float64, widthSteps)
	for k := range continuum {
		kelvin := 3500 * math.Pow(6, float64(k)/float64(temperatureSteps-1))
		continuum[k] = computePlanckRadiance(wavelength, kelvin) / computePlanckRadiance(4700, kelvin)
	}
	for k := range emissionProfile {
		emissionProfile[k] = computeLineProfile(emissionLines, wavelength, 10+3*float64(k))
	}
	hydrogen, metal := computeLineProfile(balmerLines, wavelength, 9), computeLineProfile(metalLines, wavelength, 6)
	values := make([]float64, len(stars))
	for i := range stars {
		s := &stars[i]
		flux := continuum[s.temperatureIndex] * (1 - s.hydrogenDepth*hydrogen - s.metalDepth*metal + s.emissionStrength*emissionProfile[s.widthIndex])
		values[i] = float64(float32(s.brightness * (flux + s.noiseLevel*rng.NormFloat64())))
	}
	return values
}

func computePlanckRadiance(wavelength, kelvin float64) float64 {
	const secondRadiationConstant = 1.4388e8 // Å K
	return math.Pow(wavelength, -5) / math.Expm1(secondRadiationConstant/(wavelength*kelvin))
}

func computeLineProfile(lines []spectralLine, wavelength, width float64) (depth float64) {
	for _, l := range lines {
		depth += l.strength * computeGaussian(wavelength-l.wavelength, width)
	}
	return depth
}

func computeGaussian(x, width float64) float64 { return math.Exp(-x * x / (2 * width * width)) }
