package fits

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pare/core/internal/testkit"
	"pare/core/table"
)

const emptyPrimary = "SIMPLE=T BITPIX=8 NAXIS=0"

var testLimits = table.Limits{MaxCells: 1e4, MaxColumns: 100}

// encodeHDU returns a unit with the given "KEY=value" cards and data, which is not padded.
func encodeHDU(cards string, data []byte) []byte {
	var header string
	for card := range strings.FieldsSeq(cards) {
		keyword, value, _ := strings.Cut(card, "=")
		if keyword == "CONTINUE" {
			header += fmt.Sprintf("CONTINUE  %-70s", value)
		} else {
			header += fmt.Sprintf("%-8s= %-70s", keyword, value)
		}
	}
	return append(fmt.Appendf(nil, "%-2880s", header+"END"), data...)
}

func padBlock(unit []byte) []byte {
	return append(unit, make([]byte, blockSize-1-(len(unit)-1)%blockSize)...)
}

// encodeValues concatenates strings and big-endian numbers.
func encodeValues(values ...any) (data []byte) {
	for _, value := range values {
		if text, ok := value.(string); ok {
			value = []byte(text)
		}
		var err error
		if data, err = binary.Append(data, binary.BigEndian, value); err != nil {
			panic(err)
		}
	}
	return data
}

// encodeTable returns a table extension. The cards describe its fields.
func encodeTable(extension, cards string, rowCount int, rows, heap []byte) []byte {
	return padBlock(encodeHDU(fmt.Sprintf("XTENSION='%s' BITPIX=8 NAXIS=2 NAXIS1=%d NAXIS2=%d PCOUNT=%d TFIELDS=%d %s",
		extension, len(rows)/rowCount, rowCount, len(heap), strings.Count(cards, "TFORM"), cards), slices.Concat(rows, heap)))
}

func readFirstTable(units ...[]byte) (*table.Reading, error) {
	file, err := Parse(slices.Concat(units...))
	if err != nil {
		return nil, err
	}
	reading, _, err := file.ReadTable("", testLimits)
	return reading, err
}

func TestBinaryFields(t *testing.T) {
	const minInt64, unsignedCards = math.MinInt64, "TFORM1='K' TZERO1=9223372036854775808"
	for name, testCase := range map[string]struct {
		cards      string
		rows, heap []byte
		expected   []string
	}{
		"small uint64": {unsignedCards, encodeValues([]int64{minInt64 + 5, minInt64 + 600, minInt64 + 1500}), nil, []string{"x numeric: 5|600|1500"}},
		"uint64 ids": {unsignedCards, encodeValues([]int64{minInt64 + 1<<60, minInt64 + 1<<60 + 1, math.MaxInt64}), nil,
			[]string{"x categorical: 1152921504606846976|1152921504606846977|18446744073709551615"}},
		"negative ids": {"TFORM1='K'", encodeValues([]int64{-1 << 60, -1<<60 - 1, 7}), nil, []string{"x categorical: -1152921504606846976|-1152921504606846977|7"}},
		"null among ids": {"TFORM1='K' TNULL1=-9223372036854775808", encodeValues([]int64{1 << 60, minInt64, minInt64 + 1}), nil,
			[]string{"x categorical: 1152921504606846976||-9223372036854775807"}},
		"null among counts":   {"TFORM1='K' TNULL1=-9223372036854775808", encodeValues([]int64{3, minInt64, 1<<53 - 1}), nil, []string{"x numeric: 3||9007199254740991"}},
		"null before scaling": {"TFORM1='I' TNULL1=10 TSCAL1=2 TZERO1=4", encodeValues([]int16{10, 3, -1}), nil, []string{"x numeric: |10|2"}},
		"unsigned null":       {"TFORM1='I' TNULL1=65535 TZERO1=32768", encodeValues([]int16{32767, -32768, 0}), nil, []string{"x numeric: |0|32768"}},
		"signed bytes":        {"TFORM1='B' TZERO1=-128", []byte{0, 128, 255}, nil, []string{"x numeric: -128|0|127"}},
		"logical":             {"TFORM1='L' TNULL1=0 TSCAL1=2", encodeValues("TF\x00"), nil, []string{"x categorical: true|false|"}},
		"complex": {"TFORM1='C' TSCAL1=2 TZERO1=1", encodeValues([]float32{1, 2, 3, 4, float32(math.Inf(1)), -1}), nil,
			[]string{"x_real numeric: 3|7|", "x_imag numeric: 4|8|-2"}},
		"string array":        {"TFORM1='5A' TDIM1='(2,2)'", encodeValues("abcd!e f\x00!gh  !"), nil, []string{"x_1 categorical: ab|e|gh", "x_2 categorical: cd|f|"}},
		"substrings":          {"TFORM1='2A1'", encodeValues("abcdef"), nil, []string{"x_1 categorical: a|c|e", "x_2 categorical: b|d|f"}},
		"padded array":        {"TFORM1='2B' TDIM1='(1)' TFORM2='0A' TFORM3='0PE'", []byte{1, 9, 2, 9, 3, 9}, nil, []string{"x numeric: 1|2|3"}},
		"bits in the heap":    {"TFORM1='PX(2)'", encodeValues([]int32{2, 0, 1, 1, 0, 99}), []byte{0x40, 0xff}, []string{"x_1 numeric: 0|1|", "x_2 numeric: 1||"}},
		"strings in the heap": {"TFORM1='1QA' THEAP=50", encodeValues([]int64{3, 0, 0, 0, 1, 3}), encodeValues("..abcd"), []string{"x categorical: abc||d"}},
		"continued name":      {"TFORM1='B' TTYPE1='long_&' CONTINUE='name'", []byte{1, 2, 3}, nil, []string{"long_name numeric: 1|2|3"}},
	} {
		t.Run(name, func(t *testing.T) {
			actual, err := readFirstTable(encodeHDU(emptyPrimary, nil), encodeTable("BINTABLE", "TTYPE1='x' "+testCase.cards, 3, testCase.rows, testCase.heap))
			if err != nil {
				t.Fatal(err)
			}
			testkit.AssertColumns(t, &actual.Table, testCase.expected...)
		})
	}
}

func TestASCIIFields(t *testing.T) {
	for _, testCase := range []struct {
		cards, cells, expected string
		hasNotice              bool
	}{
		{"TFORM1='F20.2'", "1234|12.50|-5|1234.", "numeric: 12.34|12.5|-0.05|1234", false},
		{"TFORM1='E20.4'", "1.5000+03|2.5D-1|15000E2|1.0-002", "numeric: 1500|0.25|150|0.01", false},
		{"TFORM1='I20' TNULL1='-99' TSCAL1=0.5", "1234|-99|+007", "numeric: 617||3.5", false},
		{"TFORM1='F20.1' TNULL1='*'", "1.5|*", "numeric: 1.5|", false},
		{"TFORM1='F20.1'", "1.5||****", "numeric: 1.5||", true},
		{"TFORM1='I20' TNULL1='0'", "1237648720693755918|0|18446744073709551615", "categorical: 1237648720693755918||18446744073709551615", false},
		{"TFORM1='A20' TNULL1='none'", "007|none", "categorical: 007|", false},
	} {
		var rows []byte
		for text := range strings.SplitSeq(testCase.cells, "|") {
			rows = fmt.Appendf(rows, "%20s", text)
		}
		actual, err := readFirstTable(encodeHDU(emptyPrimary, nil), encodeTable("TABLE", "TTYPE1='x' TBCOL1=1 "+testCase.cards, len(rows)/20, rows, nil))
		if err != nil {
			t.Fatal(err)
		}
		testkit.AssertColumns(t, &actual.Table, "x "+testCase.expected)
		testkit.AssertNotice(t, &actual.Table, "missing values", testCase.hasNotice)
	}
}

func TestRandomGroupsAndCompressedImagesAreSkipped(t *testing.T) {
	actual, err := readFirstTable(
		padBlock(encodeHDU("SIMPLE=T BITPIX=8 NAXIS=2 NAXIS1=0 NAXIS2=2000 GROUPS=T PCOUNT=1 GCOUNT=2", make([]byte, 4002))),
		encodeTable("BINTABLE", "TFORM1='B' ZIMAGE=T", 1, []byte{9}, nil),
		encodeTable("BINTABLE", "TFORM1='B' TTYPE1='x'", 1, []byte{1}, nil))
	if err != nil {
		t.Fatal(err)
	}
	testkit.AssertColumns(t, &actual.Table, "x numeric: 1")
}

func TestUnreadableTablesAreRefused(t *testing.T) {
	for cards, expected := range map[string]string{
		"TFORM1='PJ'":         "corrupt or truncated", // the array ends after the heap
		"TFORM1='3J'":         "corrupt or truncated",
		"TFORM1='K' ZTABLE=T": "funpack",
	} {
		_, err := readFirstTable(encodeHDU(emptyPrimary, nil), encodeTable("BINTABLE", cards, 1, encodeValues([]int32{2, 0}), make([]byte, 7)))
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: actual error %v, expected %q", cards, err, expected)
		}
	}
}

// FuzzParse mutates the cards as text, since few mutations of 2,880 raw bytes give a valid header.
func FuzzParse(f *testing.F) {
	const shape = " BITPIX=8 NAXIS=2 NAXIS1=12 NAXIS2=2 "
	f.Add(dr7Cards, "", dr7Pixels)
	f.Add(emptyPrimary, "XTENSION='BINTABLE'"+shape+"TFIELDS=3 "+dr8PixelCards, dr8Pixels)
	f.Add(emptyPrimary, "XTENSION='BINTABLE'"+shape+"PCOUNT=4 TFIELDS=4 TFORM1='PI(3)' TFORM2='2A1' TFORM3='L' TFORM4='3X' TNULL1=0 TDIM2='(1,2)'", make([]byte, 28))
	f.Add(emptyPrimary, "XTENSION='BINTABLE'"+shape+"TFIELDS=2 TFORM1='K' TFORM2='2I' TSCAL2=2", []byte(strings.Repeat("x", 24)))
	f.Add(emptyPrimary, "XTENSION='TABLE'"+shape+"TFIELDS=2 TFORM1='E8.2' TBCOL1=1 TFORM2='A4' TBCOL2=9", []byte("   1.5D2abcd       *efgh"))
	f.Fuzz(func(t *testing.T, primary, extension string, data []byte) {
		content := encodeHDU(primary, data)
		if extension != "" {
			content = append(encodeHDU(primary, nil), encodeHDU(extension, data)...)
		}
		file, err := Parse(content)
		if err != nil {
			return
		}
		if spectrum := file.ReadSpectrum(); spectrum != nil {
			spectrum.InterpolateFlux([]float64{1000, 4000, 5000}, make([]float64, 3))
		}
		if reading, _, err := file.ReadTable("", testLimits); err == nil && len(reading.FormatHead(reading.RowCount, len(reading.Columns))) != reading.RowCount {
			t.Errorf("the columns do not have %d rows", reading.RowCount)
		}
	})
}
