package cell

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// assertMatchesStrconv checks that ParsePlainNumber agrees with strconv bit for bit, with either decimal separator.
// It reports whether text is a plain number.
func assertMatchesStrconv(t *testing.T, text string) (plain bool) {
	t.Helper()
	actual, plain := ParsePlainNumber(text, '.')
	expected, err := strconv.ParseFloat(text, 64)
	if plain && (err != nil || math.Float64bits(actual) != math.Float64bits(expected)) {
		t.Fatalf("%q: actual %v, expected %v (%v)", text, actual, expected, err)
	}
	if other, ok := ParsePlainNumber(strings.ReplaceAll(text, ".", ","), ','); plain && (!ok || other != actual) {
		t.Fatalf("%q with a comma: actual %v", text, other)
	}
	return plain
}

func TestPlainNumbersAreCorrectlyRounded(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 40_000 {
		v := rng.NormFloat64() * math.Pow(10, float64(rng.IntN(20)-8))
		// Halfway between two floats, a wrong last bit is likeliest.
		tie := strconv.FormatInt(1<<49+rng.Int64N(1<<48), 10) + "." + []string{"0625", "1875", "062", "063"}[rng.IntN(4)]
		for _, text := range []string{
			strconv.FormatFloat(v, 'f', -1, 64), strconv.FormatFloat(v, 'f', rng.IntN(22), 64), strconv.FormatFloat(v, 'E', rng.IntN(20), 64),
			strconv.FormatFloat(math.Float64frombits(rng.Uint64()>>2), 'e', -1, 64), tie,
		} {
			if !assertMatchesStrconv(t, text) && len(text) < 40 {
				t.Fatalf("%q is not read", text)
			}
		}
	}
	for _, text := range []string{"", "-", ".", "e5", "1e", "1e999", "007", "1234567890123456", "1_0", "0x1", "1.2.3", "1 "} {
		if assertMatchesStrconv(t, text) {
			t.Errorf("%q is read as a plain number", text)
		}
	}
}

func TestRowsOfNumbersAreScannedAsSingleCells(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	const characters = "0001234567899..--e x"
	for range 20_000 {
		cells := make([]string, 1+rng.IntN(6))
		for j := range cells {
			text := []byte(strconv.FormatFloat(rng.NormFloat64()*math.Pow10(rng.IntN(10)), 'f', rng.IntN(9), 64))
			if text = text[:1+rng.IntN(len(text))]; rng.IntN(4) == 0 {
				text[rng.IntN(len(text))] = characters[rng.IntN(len(characters))]
			}
			cells[j] = string(text)
		}
		line, row := strings.Join(cells, ";"), make([]float64, 6)
		count, _, _ := ScanNumbers([]byte(line+"\n1;2;"+strings.Repeat("3", ScanPadding)), 0, row, ';', '.')
		for j, text := range cells[:min(count+1, len(cells))] {
			if expected, isPlain := ParsePlainNumber(text, '.'); count > len(cells) || isPlain != (j < count) || isPlain && math.Float64bits(row[j]) != math.Float64bits(expected) {
				t.Fatalf("%q: actual %v, expected %v (plain: %t) at index %d", line, row[:count], expected, isPlain, j)
			}
		}
	}
}

func TestEachDistinctTokenIsStoredOnce(t *testing.T) {
	rng, cells := rand.New(rand.NewPCG(1, 2)), make([]string, 20_000)
	for i := range cells {
		cells[i] = strings.Repeat("é", rng.IntN(40)) + strconv.Itoa(rng.IntN(300))
	}
	builder := NewTextBuilder(len(cells), func(i int) string { return cells[i] })
	for i, expected := range cells {
		if actual := builder.tokens[int(builder.Values[i])]; actual != expected {
			t.Fatalf("row %d: actual %q, expected %q", i, actual, expected)
		}
	}
	if expected := len(slices.Compact(slices.Sorted(slices.Values(cells)))); len(builder.tokens) != expected {
		t.Errorf("actual %d tokens, expected %d", len(builder.tokens), expected)
	}
}

func TestIsValueRejectsOtherText(t *testing.T) {
	for _, text := range []string{"1.2.10", "10-20", "12G", "S1", "1,23,4", "1st", "31/02/2024", "25:61", "192.168.0.1", "3+", "1 2 2024", "May"} {
		if IsValue(text) {
			t.Errorf("%q is read as a number or a time", text)
		}
	}
}

func FuzzCell(f *testing.F) {
	for _, seed := range []string{"-12.5e-3", "0.00012345678901234567", "($1,234.50)", "1 234,5 kg", "2024-01-31T10:49:41.5+01:00", "Jan 5, 24 4:05 pm", "-2 days +125:00:01.5", "≤ 0,5 mg", "#SPILL!"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		assertMatchesStrconv(t, text)
		if v, _, ok := ParseNumber(text, ','); ok && (math.IsNaN(v) || math.IsInf(v, 0)) {
			t.Errorf("%q is read as %v", text, v)
		}
		if v, ok := ParseDuration(text); ok && (math.IsNaN(v) || math.IsInf(v, 0) || IsMissing(text)) {
			t.Errorf("%q is read as a duration of %v", text, v)
		}
		if v, _, ok := ParseCensored(text, '.'); ok && (math.IsNaN(v) || !IsCensored(text)) {
			t.Errorf("%q is read as a limit of %v", text, v)
		}
		if m, ok := ParseTime(text); ok && math.IsNaN(m.DayFirst) && math.IsNaN(m.MonthFirst) {
			t.Errorf("%q is read as no time", text)
		}
	})
}
