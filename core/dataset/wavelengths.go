package dataset

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// SpectralAxis holds the columns whose names are wavelengths.
type SpectralAxis struct {
	// ColumnIndices ascends, and Wavelengths[k] is the number in the name of column ColumnIndices[k].
	ColumnIndices []int
	Wavelengths   []float64
	// Title is the quantity, with its unit if the names have one.
	Title string
}

const minWavelengthCount = 16

// axisTitleByAffix maps the letters of a known prefix or unit, in lower case, to an axis title.
var axisTitleByAffix = map[string]string{
	"nm": "Wavelength (nm)", "um": "Wavelength (µm)", "µm": "Wavelength (µm)", "μm": "Wavelength (µm)", "å": "Wavelength (Å)",
	"cm": "Wavenumber (cm⁻¹)", "wn": "Wavenumber", "wavenumber": "Wavenumber", "ppm": "Chemical shift (ppm)", "hz": "Frequency (Hz)",
	"wl": "Wavelength", "wavelength": "Wavelength", "lambda": "Wavelength", "nir": "Wavelength",
}

// FindSpectralAxis returns the largest set of names that differ only in a number, such as "3800.5", "400 nm" or
// "X400", if there are at least minWavelengthCount and the numbers are strictly monotonic. Otherwise, and for
// numbers that are indices, identifiers or years, it returns nil.
func FindSpectralAxis(names []string) *SpectralAxis {
	axisByAffixes, axis, affixes := map[[2]string]*SpectralAxis{}, new(SpectralAxis), [2]string{}
	for j, name := range names {
		value, key, ok := splitNumber(strings.TrimSpace(name))
		if !ok {
			continue
		}
		if axisByAffixes[key] == nil {
			axisByAffixes[key] = new(SpectralAxis)
		}
		a := axisByAffixes[key]
		if a.ColumnIndices, a.Wavelengths = append(a.ColumnIndices, j), append(a.Wavelengths, value); len(a.Wavelengths) > len(axis.Wavelengths) {
			axis, affixes = a, key
		}
	}
	values := axis.Wavelengths
	if len(values) < minWavelengthCount {
		return nil
	}
	steps := make([]float64, len(values)-1)
	for k := range steps {
		steps[k] = (values[k+1] - values[k]) * math.Copysign(1, values[1]-values[0])
	}
	if slices.Sort(steps); steps[0] <= 0 {
		return nil
	}
	for _, affix := range slices.Backward(affixes[:]) {
		if axis.Title = axisTitleByAffix[strings.ToLower(strings.Trim(affix, " ._-/^1⁻¹()[]"))]; axis.Title != "" {
			return axis
		}
	}
	axis.Title = "Wavelength"
	hasUnitStep, minimum, maximum := steps[0] == 1, slices.Min(values), slices.Max(values)
	if hasUnitStep && (minimum < 100 || minimum >= 1800 && maximum <= 2100) {
		return nil // indices or years
	}
	// After an unknown prefix, integers are identifiers unless their step is regular and above 1.
	isBare := affixes[1] == "" && (affixes[0] == "" || affixes[0] == "X")
	isRegular := !hasUnitStep && steps[len(steps)*9/10] <= 1.5*steps[0]
	if !isBare && !isRegular && !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) }) {
		return nil
	}
	return axis
}

// ParseWavelengths returns the wavelength of every one of names, or nil unless FindSpectralAxis finds them all.
func ParseWavelengths(names []string) []float64 {
	if axis := FindSpectralAxis(names); axis != nil && len(axis.Wavelengths) == len(names) {
		return axis.Wavelengths
	}
	return nil
}

// splitNumber returns the first number in name, which may have a decimal comma, and the texts before and after it.
func splitNumber(name string) (value float64, affixes [2]string, ok bool) {
	start := strings.IndexAny(name, "0123456789")
	if start < 0 {
		return 0, affixes, false
	}
	if name[:start] == "-" {
		start = 0
	}
	for end := len(name) - len(strings.TrimLeft(name[start:], "0123456789.,eE+-")); end > start; end-- {
		if value, err := strconv.ParseFloat(strings.Replace(name[start:end], ",", ".", 1), 64); err == nil {
			return value, [2]string{name[:start], name[end:]}, true
		}
	}
	return 0, affixes, false
}
