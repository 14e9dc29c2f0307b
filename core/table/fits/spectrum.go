package fits

import (
	"math"
	"slices"
)

// Spectrum is one SDSS spectrum on its observed wavelength grid.
type Spectrum struct {
	// Wavelengths ascend, in ångströms. Flux and IsValid have one element for each.
	Wavelengths, Flux []float64
	IsValid           []bool
	// Class is STAR, GALAXY or QSO, as the survey pipeline assigned it, or empty.
	// Subclass may be empty too.
	Class, Subclass string
	// HasNoTarget reports a sky fibre or an unplugged one. Its Class and Subclass are empty.
	HasNoTarget bool
	// ZWarning is the pipeline's warning mask, ZWARNING or DR7's Z_WARNIN, or NaN.
	ZWarning float64
	// SignalToNoise is the ratio in the g band, or NaN.
	SignalToNoise float64
}

const (
	// invalidPixelMask has the pixel mask bits NOPLUG, FULLREJECT and NODATA. The others are warnings.
	invalidPixelMask = 1<<0 | 1<<18 | 1<<24
	// noTargetMask has the ZWARNING bits SKY and UNPLUGGED.
	noTargetMask = 1<<0 | 1<<7
	// dr7SkyClass is the SPEC_CLN of a sky fibre.
	dr7SkyClass = 5
)

// dr7Classes maps SPEC_CLN to the class of DR8 and later. DR7's finer classes
// become subclasses; UNKNOWN and SKY have no class.
var dr7Classes = map[float64]struct{ class, subclass string }{
	1: {"STAR", ""}, 2: {"GALAXY", ""}, 3: {"QSO", ""}, 4: {"QSO", "HIZ_QSO"}, 6: {"STAR", "STAR_LATE"}, 7: {"GALAXY", "GAL_EM"},
}

// ReadSpectrum returns the file's spectrum, or nil if it holds none.
func (f File) ReadSpectrum() *Spectrum {
	s, inverseVariance := f.readTableSpectrum()
	if s == nil {
		s, inverseVariance = f[0].readImageSpectrum()
	}
	if s == nil || len(s.Flux) < 2 {
		return nil
	}
	if s.HasNoTarget {
		s.Class, s.Subclass = "", ""
	}
	var ratios []float64
	for i, wavelength := range s.Wavelengths {
		if math.IsInf(wavelength, 0) || math.IsNaN(wavelength) || i > 0 && wavelength <= s.Wavelengths[i-1] {
			return nil
		}
		s.IsValid[i] = s.IsValid[i] && inverseVariance[i] > 0 && math.Abs(s.Flux[i]) <= math.MaxFloat32
		if s.IsValid[i] && wavelength >= 4000 && wavelength <= 5500 {
			ratios = append(ratios, s.Flux[i]*math.Sqrt(inverseVariance[i]))
		}
	}
	medianRatio := math.NaN()
	if slices.Sort(ratios); len(ratios) > 0 {
		medianRatio = (ratios[len(ratios)/2] + ratios[(len(ratios)-1)/2]) / 2
	}
	s.SignalToNoise = f[0].getNumber("SN_G", medianRatio)
	return s
}

// openTable returns the unit at index as a table, or nil if it is not a valid one with rows.
func (f File) openTable(index int) *tableHDU {
	if index >= len(f) || !f[index].isTable() || f[index].getCount("NAXIS2") == 0 {
		return nil
	}
	t, _ := newTableHDU(f[index]) // nil on error
	return t
}

// readTableSpectrum reads the layout of DR8 and later: a table with a row for
// each pixel, and a second table that describes the object.
func (f File) readTableSpectrum() (s *Spectrum, inverseVariance []float64) {
	pixels := f.openTable(1)
	if pixels == nil || pixels.findField("flux") == nil || pixels.findField("loglam") == nil || pixels.findField("ivar") == nil {
		return nil, nil
	}
	readField := func(name string) []float64 { return pixels.readNumbers(pixels.findField(name), 0) }
	s = &Spectrum{Wavelengths: readField("loglam"), Flux: readField("flux"), IsValid: slices.Repeat([]bool{true}, pixels.rowCount), ZWarning: math.NaN()}
	for i, logarithm := range s.Wavelengths {
		s.Wavelengths[i] = math.Exp(logarithm * math.Ln10)
	}
	if pixels.findField("and_mask") != nil {
		for i, mask := range readField("and_mask") {
			s.IsValid[i] = isValidPixel(mask)
		}
	}
	if object := f.openTable(2); object != nil {
		s.Class, s.Subclass = object.readFirstString("CLASS"), object.readFirstString("SUBCLASS")
		if warning := object.findField("ZWARNING"); warning != nil {
			s.ZWarning = object.readNumbers(warning, 0)[0]
			s.HasNoTarget = math.Abs(s.ZWarning) < 1<<32 && int64(s.ZWarning)&noTargetMask != 0
		}
	}
	return s, readField("ivar")
}

func isValidPixel(mask float64) bool {
	return math.Abs(mask) < 1<<32 && int64(mask)&invalidPixelMask == 0
}

// readFirstString returns row 0 of the named character field, or "" if there is no such field.
func (t *tableHDU) readFirstString(name string) string {
	if f := t.findField(name); f != nil && f.typeCode == 'A' {
		return t.readString(f, 0, 0)
	}
	return ""
}

// readImageSpectrum reads the layout of DR7: an image whose rows are the flux, the
// flux minus its continuum, the standard error and the pixel mask.
func (u hdu) readImageSpectrum() (s *Spectrum, inverseVariance []float64) {
	pixelCount, logStart, logStep := u.getCount("NAXIS1"), u.getNumber("COEFF0", 0), u.getNumber("COEFF1", 0)
	if u.cards["BITPIX"] != "-32" || u.getCount("NAXIS") != 2 || u.getCount("NAXIS2") < 4 || u.getCount("NAXIS2") > 5 || logStep <= 0 {
		return nil, nil
	}
	s = &Spectrum{Wavelengths: make([]float64, pixelCount), Flux: make([]float64, pixelCount), IsValid: make([]bool, pixelCount)}
	inverseVariance = make([]float64, pixelCount)
	for i := range pixelCount {
		readPixel := func(row int) float64 { return decodeFloat(u.data[4*(row*pixelCount+i):][:4]) }
		s.Wavelengths[i], s.Flux[i], s.IsValid[i] = math.Exp((logStart+logStep*float64(i))*math.Ln10), readPixel(0), isValidPixel(readPixel(3))
		if sigma := readPixel(2); sigma > 0 {
			inverseVariance[i] = 1 / (sigma * sigma)
		}
	}
	code := u.getNumber("SPEC_CLN", 0)
	s.Class, s.Subclass, s.ZWarning = dr7Classes[code].class, dr7Classes[code].subclass, u.getNumber("Z_WARNIN", math.NaN())
	s.HasNoTarget = code == dr7SkyClass || u.cards["OBJTYPE"] == "SKY" // Z_WARNIN has no bit for it
	return s, inverseVariance
}

// InterpolateFlux sets flux[k] to the flux at wavelengths[k], which must ascend, by
// linear interpolation between valid pixels. Outside their range it sets NaN.
func (s *Spectrum) InterpolateFlux(wavelengths, flux []float64) {
	lower, upper := -1, 0
	for k, wavelength := range wavelengths {
		for ; upper < len(s.Flux) && (!s.IsValid[upper] || s.Wavelengths[upper] <= wavelength); upper++ {
			if s.IsValid[upper] {
				lower = upper
			}
		}
		switch {
		case lower >= 0 && s.Wavelengths[lower] == wavelength:
			flux[k] = s.Flux[lower]
		case lower < 0 || upper == len(s.Flux):
			flux[k] = math.NaN()
		default:
			fraction := (wavelength - s.Wavelengths[lower]) / (s.Wavelengths[upper] - s.Wavelengths[lower])
			flux[k] = s.Flux[lower] + fraction*(s.Flux[upper]-s.Flux[lower])
		}
	}
}
