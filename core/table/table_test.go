package table

import (
	"bytes"
	"fmt"
	"math"
	"testing"
)

func newSampleTable() *Table {
	return &Table{Name: "t.csv", Hash: "ab", RowCount: 4, SourceRowIndex: []int{0, 2, 3, 300}, Notices: []string{"One."}, Columns: []Column{
		{Name: "x", Kind: Numeric, Role: Feature, Values: []float64{math.Copysign(0, -1), math.NaN(), 12, 0.1}},
		{Name: "c", Kind: Categorical, Role: Outcome, RoleReason: "so", Levels: []string{"a", "", "é"}, Values: []float64{2, 0, 2, 2}},
		{Name: "s", Kind: Numeric, Role: Feature, Sparse: true, Index: []int32{3}, Values: []float64{-6}},
		{Name: "t", Kind: Text, Role: Ignored, Text: []string{"", "", "", "hi"}},
		{Name: "d", Kind: Time, Role: Ignored, Values: []float64{86400, 86400, 86400, 90000.5}},
	}}
}

func encodeTable(t testing.TB, table *Table) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := Encode(&b, table); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func TestEncodingIsLossless(t *testing.T) {
	actual, err := Decode(bytes.NewReader(encodeTable(t, newSampleTable())))
	if err != nil || fmt.Sprintf("%#v", actual) != fmt.Sprintf("%#v", newSampleTable()) {
		t.Errorf("actual %#v, %v", actual, err)
	}
	long := &Table{RowCount: 3 << 19, Columns: []Column{{Kind: Numeric, Values: make([]float64, 3<<19)}}}
	long.Columns[0].Values[5], long.Columns[0].Values[long.RowCount-1] = 1, 2
	if actual, err := Decode(bytes.NewReader(encodeTable(t, long))); err != nil || actual.Columns[0].At(5) != 1 || actual.Columns[0].At(long.RowCount-1) != 2 {
		t.Errorf("a column that arrives in parts: %v", err)
	}
}

func TestDecodeRejectsAnyCorruption(t *testing.T) {
	b := encodeTable(t, newSampleTable())
	for offset := range b {
		if _, err := Decode(bytes.NewReader(b[:offset])); err == nil {
			t.Errorf("cut at byte %d: no error", offset)
		}
		for _, bit := range []byte{1, 16, 128} {
			b[offset] ^= bit
			if _, err := Decode(bytes.NewReader(b)); err == nil {
				t.Errorf("byte %d changed by %d: no error", offset, bit)
			}
			b[offset] ^= bit
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encodeTable(f, newSampleTable()))
	f.Fuzz(func(t *testing.T, b []byte) {
		if actual, err := Decode(bytes.NewReader(b)); err == nil && len(actual.SummarizeColumns()) != len(actual.Columns) {
			t.Error("a column has no summary")
		}
	})
}

func TestSummaries(t *testing.T) {
	expected := []string{
		"1 3 -0 to 12 [2 0 0 0 0 0 0 0 0 0 0 1] [] []",
		"0 2  [3 1] [é a] []",
		"0 2 -6 to 0 [1 0 0 0 0 0 0 0 0 0 0 3] [] []",
		"3 1  [] [] [constant]",
		"0 2 1970-01-02 to 1970-01-02 01:00:00.5 [3 0 0 0 0 0 0 0 0 0 0 1] [] []",
	}
	for j, s := range newSampleTable().SummarizeColumns() {
		if actual := fmt.Sprintf("%d %d %s %v %v %v", s.MissingCount, s.DistinctCount, s.Range, s.Counts, s.Levels, s.Flags); actual != expected[j] {
			t.Errorf("%s: actual %q, expected %q", s.Name, actual, expected[j])
		}
	}
}

func TestTakeRepeatsRows(t *testing.T) {
	actual := newSampleTable().TakeRows([]int{3, 1, 3})
	if cells := fmt.Sprint(actual.FormatHead(9, 4), actual.SourceRowIndex); cells != "[[0.1 é -6 hi] [ a 0 ] [0.1 é -6 hi]] [300 2 300]" {
		t.Errorf("actual %s", cells)
	}
}

func TestCopiedNoticesKeepTheirFixes(t *testing.T) {
	var source, target Table
	source.AddNoticef("Plain.")
	source.AddNotice("Decided.", Fix{"Undo", "totals", "keep"}, Fix{"Retype", "kind", "a b=text"}, Fix{"Swap", "transpose", "true"})
	target.CopyNotices(&source, "a.csv: ")
	expected := `[a.csv: Plain. a.csv: Decided. [Undo: --totals keep] [Retype: --kind "a b=text"] [Swap: --transpose=true]]`
	if actual := fmt.Sprint(target.FormatNotices()); actual != expected {
		t.Errorf("actual %s, expected %s", actual, expected)
	}
}
